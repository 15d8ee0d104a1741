package actions_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
)

// bump opens a green one that needs an approval.
func (u user) bump(number int) *fakehub.Pull {
	u.Repo.NeedsApproval = true
	pull := fakehub.Pull{Number: number, Title: "Raise a version", Author: "dependabot[bot]"}
	return u.Repo.Open(pull, fakehub.Files{fmt.Sprint(number, ".lock"): "2\n"}).Pass("CI", "test")
}

func (u user) open(numbers ...int) {
	for _, number := range numbers {
		Must(u.t, u.Marks.MarkSeen(u.Read("a/b", number).Brief))
	}
}

func (u user) wroteTo(want ...string) {
	u.t.Helper()
	var got []string
	for _, write := range u.Hub.Writes() {
		got = append(got, fmt.Sprint(write.Action, " #", write.Number))
	}
	if !slices.Equal(got, want) {
		u.t.Errorf("GitHub has taken %q, want %q", got, want)
	}
}

func TestOpenedBumpsAreApprovedAndMergedTogether(t *testing.T) {
	u := newUser(t)
	u.bump(2)
	u.bump(3).Push("Raise", fakehub.Files{"setup.py": "2\n"}).Pass("CI", "test").Review("me", "APPROVED", "")
	u.open(2, 3)
	u.act(keys.Merge, u.selected(2, 3)...)
	u.Shows("can run: ⚠ install setup.py")
	u.Press(keys.Yes)
	u.wroteTo()
	u.Press(keys.ForceYes)
	u.wroteTo("APPROVED #2", "merge #2", "merge #3")
}

func TestEachOfSeveralIsReportedAsItEnds(t *testing.T) {
	u := newUser(t)
	for number := 2; number <= 4; number++ {
		u.bump(number)
		u.open(number)
	}
	u.act(keys.Merge, u.selected(2, 3, 4)...)
	var midway string
	look := func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		midway = u.Text()
		return forward()
	}
	u.Network.Break(On("pulls/3/merge", 1, look))
	u.Press(keys.ForceYes)
	for _, want := range []string{"✓ a/b#2 done: approve", "● a/b#3 is being sent", "○ a/b#4 waits"} {
		if !strings.Contains(midway, want) {
			t.Errorf("%q is not in:\n%s", want, midway)
		}
	}
	u.Shows("✓ a/b#4 done: ")
}

func TestOpenedBumpsCanBeOnlyApproved(t *testing.T) {
	u := newUser(t)
	u.bump(2)
	u.bump(3)
	u.open(1, 2)
	u.act(keys.Approve, u.selected(1, 2, 3)...)
	u.Settle()
	u.Press(keys.Yes)
	u.wroteTo("APPROVED #2")
}

func TestAPersonsCommitInABumpIsNamedAndNeedsForce(t *testing.T) {
	u := newUser(t)
	u.bump(2).PushAs("dev", "Mend", fakehub.Files{"more.py": "more\n"}).Pass("CI", "test")
	u.open(2)
	u.act(keys.Approve, u.selected(2)...)
	u.Shows("it has commits by dev")
	u.Press(keys.Yes)
	u.wroteTo()
}

func TestAPersonWhoAmendedTheBotsCommitIsNamed(t *testing.T) {
	const bot = "dependabot[bot]"
	u := newUser(t)
	u.bump(2)
	for want, event := range map[string]pr.Event{
		"":    {Kind: pr.Committed, Actor: bot, Writers: []string{bot, "web-flow", "me"}},
		"ann": {Kind: pr.Committed, Actor: bot, Writers: []string{bot, "ann"}},
		"bob": {Kind: pr.ForcePushed, Actor: "bob"},
	} {
		d := u.Read("a/b", 2)
		d.Events = append(d.Events, event)
		if got := u.Reviews.PersonWhoCommitted(d); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABumpWhoseTimelineIsCutIsLeftOut(t *testing.T) {
	u := newUser(t)
	u.bump(2)
	u.open(2)
	d := u.Read("a/b", 2)
	d.Talk.Partial = true
	_, err := u.Reviews.PrepareBump(t.Context(), d)
	IsRefusal(t, err, "who has pushed to it")
}

func TestEachBumpHasItsOwnGuards(t *testing.T) {
	more := fakehub.Files{"more.py": "more\n"}
	thenOpen := func(change func(*fakehub.Pull)) func(user, *fakehub.Pull) {
		return func(u user, p *fakehub.Pull) {
			change(p)
			u.open(p.Number)
		}
	}
	for reason, spoil := range map[string]func(user, *fakehub.Pull){
		"you have not opened it": func(user, *fakehub.Pull) {},
		"the head of a/b#3 moved": func(u user, p *fakehub.Pull) {
			u.open(3)
			p.Push("Again", more).Pass("CI", "test")
		},
		"it is not a bot's": thenOpen(func(p *fakehub.Pull) { p.Author = "dependabot" }),
		"it has hidden Unicode": thenOpen(func(p *fakehub.Pull) {
			p.Push("Hide", fakehub.Files{"hidden.py": "a\u202eb\n"}).Pass("CI", "test")
		}),
		"it has drafts":    thenOpen(func(p *fakehub.Pull) { p.Review("me", "PENDING", "Hm.") }),
		"CI is failing":    thenOpen(func(p *fakehub.Pull) { p.Run(fakehub.Job{Name: "gpu", State: "FAILURE"}) }),
		"a/b#3 conflicts":  thenOpen(func(p *fakehub.Pull) { p.Conflict = true }),
		"a/b#3 is blocked": thenOpen(func(p *fakehub.Pull) { p.Review("ann", "CHANGES_REQUESTED", "No.") }),
	} {
		t.Run(reason, func(t *testing.T) {
			u := newUser(t)
			u.bump(2)
			u.open(2)
			spoil(u, u.bump(3))
			u.act(keys.Merge, u.selected(2, 3)...)
			u.Shows("a/b#3 left out: " + reason)
			u.Press(keys.ForceYes)
			u.wroteTo("APPROVED #2", "merge #2")
		})
	}
}

func TestABumpThatMovesAfterItWasShownStopsNoOther(t *testing.T) {
	u := newUser(t)
	moving := u.bump(2)
	u.bump(3)
	u.open(2, 3)
	u.act(keys.Merge, u.selected(2, 3)...)
	u.Settle()
	moving.Push("Again", fakehub.Files{"2.lock": "3\n"})
	u.Press(keys.ForceYes)
	u.Shows("✗ a/b#2 not merged")
	u.wroteTo("APPROVED #3", "merge #3")
}

func TestARepositorysMergeMethodIsRememberedWhereItIsAllowed(t *testing.T) {
	u := newUser(t)
	u.bump(2)
	u.Repo.NeedsApproval = false
	u.Hub.Repo("a/other", nil).Open(fakehub.Pull{Number: 1, Author: "dev"}, fakehub.Files{"a.py": "1\n"})
	u.act(keys.Merge, u.row())
	u.Press(keys.NextChoice)
	u.Shows("into main (merge)")
	u.Press(keys.ForceYes)
	u.Rig = u.Again()
	usual := func(repo string, number int) pr.MergeMethod { return u.Read(repo, number).Methods[0] }
	if here, elsewhere := usual("a/b", 2), usual("a/other", 1); here != pr.MergeCommit || elsewhere != pr.Squash {
		t.Errorf("it offers %s here and %s elsewhere", here, elsewhere)
	}
	u.Repo.RuleMethods = []string{"REBASE"}
	if got := usual("a/b", 2); got != pr.Rebase {
		t.Errorf("it offers %s where only a rebase is allowed", got)
	}
}

func TestDoneIsTakenBackByTheSameKey(t *testing.T) {
	u := newUser(t)
	for _, step := range []struct {
		before func()
		says   string
	}{
		{func() {}, "It is not your turn on a/b#1"},
		{func() { u.Pull.Comment("dev", "@me, a word?") }, "Done with a/b#1"},
		{func() {}, "It is your turn again on a/b#1"},
	} {
		step.before()
		u.act(keys.MarkDone, u.row())
		u.Shows(step.says)
	}
}
