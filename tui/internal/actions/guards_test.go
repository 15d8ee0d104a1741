package actions_test

import (
	"strings"
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/actions"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

// user acts on a scene's pull requests as from the inbox.
type user struct {
	*Scene
	*uitest.Host
	t *testing.T
}

func newUser(t *testing.T) user {
	s := NewScene(t, "a/b")
	s.Pull.Pass("CI", "test")
	return user{s, uitest.New(t), t}
}

func (u user) row() ui.Target { return ui.Target{Pull: &u.Detail().Pull} }

func (u user) selected(numbers ...int) (targets []ui.Target) {
	for _, number := range numbers {
		targets = append(targets, ui.Target{Pull: &u.Read("a/b", number).Pull, Selected: true})
	}
	return targets
}

func (u user) act(action keys.Action, targets ...ui.Target) {
	a := actions.Actions{Host: u.Host, Pulls: u.Pulls, Marks: u.Marks, Reviews: u.Reviews, Landing: u.Landing, Outbox: u.Outbox}
	a.Related = u.Related
	if !a.Handlers(targets).Dispatch(u.Host, keys.Press{Action: action}) {
		u.t.Fatalf("%s is not an action on pull requests", action)
	}
}

func (u user) saveDraft(kind pr.DraftKind) {
	d := u.Detail()
	changes, err := u.Content.Changes(u.t.Context(), d.Brief)
	Must(u.t, err)
	draft, err := review.Place(review.NewDraft(d.ID, kind, ""), pr.Anchor{Path: "a.py"}, changes)
	Must(u.t, err)
	draft.Body = "from last week"
	Must(u.t, u.Reviews.Save(draft))
}

func unchanged(user) {}

func pushHidden(u user) {
	u.PushHidden()
	u.Pull.Pass("CI", "test")
}

func pushUnseen(u user) {
	u.See()
	u.Scene.Push()
	u.Pull.Pass("CI", "test")
}

func failCI(u user) { u.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"}) }

func TestAYesTypedAheadSendsWhatIsRoutine(t *testing.T) {
	u := newUser(t)
	u.act(keys.Approve, u.row())
	u.PressAhead(keys.Yes)
	u.Shows("You approved")
	u.act(keys.Merge, u.row())
	u.PressAhead(keys.ForceYes)
	u.Shows("Done on a/b#1")
	u.Wrote("APPROVED", "merge")
}

func TestAYesTypedAheadSendsNothingThatShouldBeReadFirst(t *testing.T) {
	withCommand := func(u user) {
		lgtm := conventions.Action{Kind: conventions.Approve, Comment: "/lgtm"}
		u.Conventions.Use([]conventions.Convention{{Repo: "a/b", Actions: []conventions.Action{lgtm}}})
	}
	for name, c := range map[string]struct {
		action  keys.Action
		arrange func(user)
	}{
		"approve hidden Unicode":     {keys.Approve, pushHidden},
		"approve an unseen push":     {keys.Approve, pushUnseen},
		"approve with auto-merge on": {keys.Approve, func(u user) { u.Pull.AutoMerge = true }},
		"approve a pending review":   {keys.Approve, func(u user) { u.Pull.Review("me", "PENDING", "hm") }},
		"approve with a draft":       {keys.Approve, func(u user) { u.saveDraft(pr.LineDraft) }},
		"approve with a message":     {keys.Approve, func(u user) { u.saveDraft(pr.MessageDraft) }},
		"approve with a command":     {keys.Approve, withCommand},
		"merge hidden Unicode":       {keys.Merge, pushHidden},
		"merge an unseen push":       {keys.Merge, pushUnseen},
		"merge with red CI":          {keys.Merge, failCI},
		"close":                      {keys.ToggleOpen, unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			c.arrange(u)
			u.act(c.action, u.row())
			u.PressAhead(keys.ForceYes)
			u.Shows("something to read first")
			u.Wrote()
		})
	}
}

func TestWhatIsGraveNeedsACapitalY(t *testing.T) {
	holdRiskyRun := func(u user) {
		u.Pull.Fork = true
		u.PushHidden()
		u.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "ACTION_REQUIRED"})
	}
	for name, c := range map[string]struct {
		action  keys.Action
		arrange func(user)
		wrote   string
	}{
		"approve hidden Unicode": {keys.Approve, pushHidden, "APPROVED"},
		"approve an unseen push": {keys.Approve, pushUnseen, "APPROVED"},
		"merge":                  {keys.Merge, unchanged, "merge"},
		"start a risky fork":     {keys.StartCI, holdRiskyRun, "approve test"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			c.arrange(u)
			u.act(c.action, u.row())
			u.Press(keys.Yes)
			u.Shows("needs a capital")
			u.Wrote()
			u.Press(keys.ForceYes)
			u.Wrote(c.wrote)
		})
	}
}

func TestEachKeyOfHousekeepingDoesItsOwn(t *testing.T) {
	u := newUser(t)
	u.Repo.Collaborators = []string{"amy", "bob"}
	u.act(keys.Reviewers, u.row())
	u.Type("amy")
	u.Press(keys.Accept)
	for _, action := range []keys.Action{keys.Nudge, keys.UpdateBranch, keys.ToggleDraft, keys.ToggleOpen} {
		u.act(action, u.row())
		u.Press(keys.Yes)
		u.Shows("Done on a/b#1")
	}
	nudge := "comment @amy could you take a look when you have a moment?"
	u.Wrote("POST requested_reviewers amy", nudge, "update-branch", "MarkDraft", "closed")
}

func TestAForbiddenActionOpensNothing(t *testing.T) {
	u := newUser(t)
	refuses := func(action keys.Action, target ui.Target, says string) {
		t.Helper()
		u.Flash("")
		u.act(action, target)
		u.Shows(says)
		if u.Depth() > 0 {
			t.Fatalf("%s opened:\n%s", action, u.Text())
		}
	}
	u.Repo.Permission = "READ"
	row := u.row()
	for _, action := range []keys.Action{
		keys.Merge, keys.Rerun, keys.StartCI, keys.UpdateBranch, keys.ToggleDraft, keys.ToggleOpen,
		keys.Labels, keys.Assignees, keys.Reviewers,
	} {
		refuses(action, row, "access to a/b")
	}

	u.Pull.Author = "me"
	refuses(keys.Reject, u.selected(1)[0], "your own pull request")
	a := actions.Actions{Landing: u.Landing}
	IsRefusal(t, a.Handlers([]ui.Target{u.row()}).WhyOff(keys.Approve), "your own pull request")

	u.Repo.Archived = true
	refuses(keys.Comment, u.row(), "read-only")
}

func TestAnActionIsForTheHeadOfItsRow(t *testing.T) {
	for name, learn := range map[string]func(user){
		"from the details": func(u user) { u.Detail() },
		"from a listing": func(u user) {
			listed, err := u.GitHub.Pull(u.t.Context(), u.Ref)
			Must(u.t, err)
			u.Pulls.StoreListing([]pr.Brief{listed.Brief})
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			row := u.row()
			u.Scene.Push()
			learn(u)
			u.act(keys.Approve, row)
			u.Shows("moved from")
			u.Press(keys.ForceYes)
			u.Wrote()
		})
	}
}

func TestAnActionIsNotForOlderDetailsThanItsRow(t *testing.T) {
	u := newUser(t)
	u.Detail()
	u.Scene.Push()
	listed, err := u.GitHub.Pull(t.Context(), u.Ref)
	Must(t, err)
	u.Pulls.StoreListing([]pr.Brief{listed.Brief})
	u.Network.Break(Answer(429, "", "Retry-After", "3600")) // so only the stored details are to be had
	u.act(keys.Approve, ui.Target{Pull: u.Pulls.Row(u.Ref)})
	u.Shows("moved from")
}

func TestNothingEmptyOrUnfinishedIsPosted(t *testing.T) {
	u := newUser(t)
	u.act(keys.Approve)
	u.Shows("no pull request here")

	u.Flash("")
	u.act(keys.Comment, u.row())
	u.Press(keys.Done)
	if u.Text() != "" {
		t.Errorf("an empty comment led to %q", u.Text())
	}

	u.act(keys.Comment, u.row())
	u.Type("half a thought")
	u.Press(keys.Leave)
	u.Shows("Kept as a draft")

	u.act(keys.Labels, u.row())
	u.Press(keys.Accept)
	u.Shows("Nothing was changed")

	u.act(keys.Reject, u.row())
	u.Press(keys.Yes)
	u.Shows("your message")
	u.Wrote()
}

// withTwoRebased has two pull requests that the user approved and that were only rebased since. The
// first has hidden Unicode.
func withTwoRebased(t *testing.T) user {
	u := newUser(t)
	u.PushHidden()
	second := u.Repo.Open(fakehub.Pull{Number: 2, Author: "dev"}, fakehub.Files{"b.py": "b\n"})
	for _, p := range []*fakehub.Pull{u.Pull, second} {
		p.Review("me", "APPROVED", "").Rebase(fakehub.Files{"README": p.Branch}, nil)
	}
	return u
}

func TestApprovingSeveralLeavesOutHiddenUnicode(t *testing.T) {
	u := withTwoRebased(t)
	u.act(keys.Approve, u.selected(1, 2)...)
	u.PressAhead(keys.ForceYes)
	u.Shows("a/b#1 left out: it has hidden Unicode")
	u.Wrote()

	u.Press(keys.ForceYes)
	u.Shows("Done for 1 of 2")
	if writes := u.Hub.Writes(); len(writes) != 1 || writes[0].Number != 2 {
		t.Errorf("GitHub has taken %+v", writes)
	}

	u.act(keys.Approve, u.selected(1, 2)...)
	u.Press(keys.ForceYes)
	u.Shows("there is nothing to send")
}

func TestApprovingSeveralNeedsACapitalYForAnUnseenHead(t *testing.T) {
	u := newUser(t)
	u.See()
	u.Pull.Review("me", "APPROVED", "").Rebase(fakehub.Files{"README": "news"}, nil)
	u.act(keys.Approve, u.selected(1)...)
	u.Press(keys.Yes)
	u.Shows("needs a capital")
	u.Wrote()
}

func TestSeveralAreNeverMergedAtOnce(t *testing.T) {
	u := withTwoRebased(t)
	u.act(keys.Merge, u.selected(1, 2)...)
	u.Shows("clear the selection")
}

func TestLabellingSeveralAsksFirst(t *testing.T) {
	u := withTwoRebased(t)
	u.act(keys.Labels, u.selected(1, 2)...)
	u.Type("bug")
	u.Press(keys.Accept)
	u.Wrote()
	u.Press(keys.Yes)
	u.Wrote("POST labels bug", "POST labels bug")
}

func TestRerunningSeveralStartsNoHeldRun(t *testing.T) {
	u := withTwoRebased(t)
	u.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "ACTION_REQUIRED"})
	u.act(keys.Rerun, u.selected(1, 2)...)
	u.Press(keys.ForceYes)
	u.Wrote()
	if strings.Count(u.Text(), "no job has failed") != 2 {
		t.Errorf("the screen is:\n%s", u.Text())
	}
}

func TestApprovingSeveralShowsTheBotCommand(t *testing.T) {
	u := withTwoRebased(t)
	u.Conventions.Use([]conventions.Convention{{Repo: "a/b", Actions: []conventions.Action{{Kind: conventions.Approve, Comment: "/lgtm"}}}})
	u.act(keys.Approve, u.selected(1, 2)...)
	u.Shows("then comment: /lgtm")
}
