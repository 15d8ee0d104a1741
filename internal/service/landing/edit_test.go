package landing_test

import (
	"context"
	"testing"
	"testing/synctest"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	. "revq/internal/support/testrig"
)

type planner func(*landing.Service, context.Context, *pr.Detail) (landing.Plan, error)

var (
	toggleOpen   planner = (*landing.Service).ToggleOpen
	toggleDraft  planner = (*landing.Service).ToggleDraft
	updateBranch planner = (*landing.Service).UpdateBranch
	nudge        planner = (*landing.Service).Nudge
)

func setField(field landing.Field, value string, present bool) planner {
	return func(service *landing.Service, ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return service.Set(ctx, d, field, map[string]bool{value: present})
	}
}

func planAndRun(t *testing.T, s *Scene, plan planner) error {
	shown, err := plan(s.Landing, t.Context(), s.Detail())
	if err != nil {
		return err
	}
	_, err = s.Landing.Run(t.Context(), shown)
	return err
}

func asItIs(*Scene)      {}
func closeIt(s *Scene)   { s.Pull.Close() }
func asAReader(s *Scene) { s.Repo.Permission = "READ" }

func requestAmy(s *Scene) { s.Pull.Requested = []string{"amy"} }

func outdateReviews(s *Scene) {
	s.Pull.Review("bob", "APPROVED", "").Review("me", "APPROVED", "")
	s.Push()
}

const reminder = " could you take a look when you have a moment?"

var housekeeping = map[string]struct {
	arrange func(*Scene)
	plan    planner
	wrote   string
}{
	"close":                {asItIs, toggleOpen, "closed"},
	"reopen":               {closeIt, toggleOpen, "open"},
	"make a draft":         {asItIs, toggleDraft, "MarkDraft"},
	"mark ready":           {func(s *Scene) { s.Pull.Draft = true }, toggleDraft, "MarkReady"},
	"update the branch":    {asItIs, updateBranch, "update-branch"},
	"add a label":          {asItIs, setField(landing.Labels, "bug", true), "POST labels bug"},
	"assign":               {asItIs, setField(landing.Assignees, "amy", true), "POST assignees amy"},
	"request a review":     {asItIs, setField(landing.Reviewers, "amy", true), "POST requested_reviewers amy"},
	"request a team's":     {asItIs, setField(landing.Reviewers, "any/gpu", true), "POST requested_reviewers any/gpu"},
	"withdraw a request":   {requestAmy, setField(landing.Reviewers, "amy", false), "DELETE requested_reviewers amy"},
	"nudge a stale review": {outdateReviews, nudge, "POST requested_reviewers bob"},
	"nudge those awaited": {
		func(s *Scene) {
			outdateReviews(s)
			s.Pull.Review("cy", "APPROVED", "")
			s.Pull.Requested = []string{"amy", "bob", "me"}
		},
		nudge, "comment @amy @bob" + reminder,
	},
	"nudge with no right to request": {
		func(s *Scene) {
			outdateReviews(s)
			asAReader(s)
		},
		nudge, "comment @bob" + reminder,
	},
}

func TestHousekeeping(t *testing.T) {
	for name, c := range housekeeping {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			c.arrange(s)
			Must(t, planAndRun(t, s, c.plan))
			s.Wrote(c.wrote)
		})
	}
}

func TestHousekeepingLooksWhetherAnUnansweredWriteLanded(t *testing.T) {
	for name, c := range housekeeping {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := NewScene(t, plainRepo)
				c.arrange(s)
				s.Network.Break(OnWrites(Answer(502, "")))
				Says(t, planAndRun(t, s, c.plan), "not known whether")
				s.Network.Break(OnWrites(LoseReply))
				Must(t, planAndRun(t, s, c.plan))
				s.Wrote(c.wrote)
			})
		})
	}
}

func TestHousekeepingIsRefusedWithTheReason(t *testing.T) {
	addBug := setField(landing.Labels, "bug", true)
	for name, c := range map[string]struct {
		arrange func(*Scene)
		plan    planner
		says    string
	}{
		"reopen a merged one":    {func(s *Scene) { s.Pull.Merge() }, toggleOpen, "is merged"},
		"close as a reader":      {asAReader, toggleOpen, "needs triage access"},
		"draft a closed one":     {closeIt, toggleDraft, "is closed"},
		"draft as a triager":     {func(s *Scene) { s.Repo.Permission = "TRIAGE" }, toggleDraft, "needs write access"},
		"update a closed one":    {closeIt, updateBranch, "is closed"},
		"update a fork's branch": {func(s *Scene) { s.Pull.Fork = true }, updateBranch, "cannot push"},
		"label as a reader":      {asAReader, addBug, "needs triage access"},
		"label twice":            {func(s *Scene) { s.Pull.Labels = []string{"Bug"} }, addBug, "that way already"},
		"nudge nobody":           {asItIs, nudge, "nobody else's review"},
		"nudge on a closed one":  {closeIt, nudge, "is closed"},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			c.arrange(s)
			s.Refused(planAndRun(t, s, c.plan), c.says)
		})
	}
}

func TestACloseNeverTurnsIntoAReopen(t *testing.T) {
	s := NewScene(t, plainRepo)
	plan, err := s.Landing.ToggleOpen(t.Context(), s.Detail())
	Must(t, err)
	s.Pull.Close()
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "has changed since this was shown")
}

func TestGitHubIsToldWhichHeadToUpdate(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.PushBeforeWrite()
	Says(t, planAndRun(t, s, updateBranch), "didn't match")
	s.Wrote()
}

func TestANudgeMentionsNoTeamWhoseNameIsHidden(t *testing.T) {
	s := NewScene(t, plainRepo)
	d := s.Detail()
	d.Requests = []pr.Request{{Reviewer: "a team"}} // which would notify the user "a"
	_, err := s.Landing.Nudge(t.Context(), d)
	s.Refused(err, "nobody else's review")
}
