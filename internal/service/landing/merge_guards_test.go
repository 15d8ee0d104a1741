package landing_test

import (
	"cmp"
	"strings"
	"testing"
	"testing/synctest"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const (
	plainRepo    = "any/repo"
	mergeBotRepo = "pytorch/pytorch"
)

func mergeNow(t *testing.T, s *Scene, head diff.OID, options landing.MergeOptions) (landing.Plan, error) {
	plan, _, err := s.Landing.MergeUnattended(t.Context(), s.Ref, head, false, options, showNothing)
	return plan, err
}

func TestAMergeIsRefusedWithTheReason(t *testing.T) {
	needApproval := func(s *Scene) { s.Repo.NeedsApproval = true }
	for name, c := range map[string]struct {
		repo    string
		arrange func(*Scene)
		options landing.MergeOptions
		says    string
	}{
		"archived":       {arrange: func(s *Scene) { s.Repo.Archived = true }, says: "read-only"},
		"closed":         {arrange: func(s *Scene) { s.Pull.Close() }, says: "is closed"},
		"a draft":        {arrange: func(s *Scene) { s.Pull.Draft = true }, says: "is a draft"},
		"a conflict":     {arrange: func(s *Scene) { s.Pull.Conflict = true }, says: "#1 conflicts with main"},
		"a reader":       {arrange: func(s *Scene) { s.Repo.Permission = "READ" }, says: "needs write access"},
		"queued":         {arrange: func(s *Scene) { s.Pull.Enqueue() }, says: "already in the merge queue"},
		"a ghstack":      {arrange: func(s *Scene) { s.Pull.Branch = "gh/dev/3/head" }, says: "ghstack land"},
		"blocked":        {arrange: needApproval, says: "is blocked: needs a review"},
		"hidden Unicode": {arrange: (*Scene).PushHidden, says: "U+202E"},
		"a partial scan": {arrange: (*Scene).PushUnscannable, says: "not complete"},
		"a rule that revq cannot judge": {
			arrange: func(s *Scene) {
				s.Repo.Rules = []string{"UPDATE"}
				s.Pull.Pass("CI", "test").Review("amy", "APPROVED", "")
			},
			says: "offers to try",
		},
		"a forbidden method": {
			arrange: func(s *Scene) { s.Repo.RuleMethods = []string{"SQUASH"} },
			options: landing.MergeOptions{Method: pr.Rebase},
			says:    `does not allow the method "rebase"`,
		},
		"no method left": {
			arrange: func(s *Scene) {
				s.Repo.Rules = []string{"REQUIRED_LINEAR_HISTORY"}
				s.Repo.RuleMethods = []string{"MERGE"}
			},
			says: "allow no way to merge",
		},
		"auto-merge twice": {
			arrange: func(s *Scene) {
				needApproval(s)
				s.Pull.AutoMerge = true
			},
			options: landing.MergeOptions{Auto: true},
			says:    "already on",
		},
		"auto-merge where it is off": {
			arrange: func(s *Scene) {
				needApproval(s)
				s.Repo.NoAutoMerge = true
			},
			options: landing.MergeOptions{Auto: true},
			says:    "does not allow auto-merge",
		},
		"by a bot, with no approval":    {repo: mergeBotRepo, arrange: needApproval, says: "is blocked"},
		"by a bot, with hidden Unicode": {repo: mergeBotRepo, arrange: (*Scene).PushHidden, says: "U+202E"},
		"by a bot, with a required job red": {
			repo: mergeBotRepo,
			arrange: func(s *Scene) {
				s.Repo.Required = []string{"test"}
				s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
			},
			says: "is blocked",
		},
		"by a label that the user may not set": {
			repo:    "jax-ml/jax",
			arrange: func(s *Scene) { s.Repo.Permission = "READ" },
			says:    "may not set labels",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, cmp.Or(c.repo, plainRepo))
			c.arrange(s)
			_, err := mergeNow(t, s, "", c.options)
			s.Refused(err, c.says)
		})
	}
}

func TestABotIsNotAskedToMergeOverAnObjection(t *testing.T) {
	s := NewScene(t, mergeBotRepo)
	d := s.Detail()
	d.Decision = pr.ReviewRejected
	_, err := s.Landing.Merge(t.Context(), d, landing.MergeOptions{})
	s.Refused(err, "is blocked")
}

func TestAMergeIsOfTheHeadThatWasNamedOrSeen(t *testing.T) {
	s := NewScene(t, plainRepo)
	first := s.Pull.Head.ID
	s.Push()
	_, err := mergeNow(t, s, first, landing.MergeOptions{})
	s.Refused(err, "moved from")

	s.See()
	s.Retarget()
	_, err = mergeNow(t, s, "", landing.MergeOptions{})
	s.Refused(err, "changed from main to stable")

	s.PushHidden()
	_, _, err = s.Landing.MergeUnattended(t.Context(), s.Ref, "", true, landing.MergeOptions{}, showNothing)
	s.Refused(err, "moved from")

	_, _, err = s.Landing.MergeUnattended(t.Context(), s.Ref, s.Pull.Head.ID[:7], true, landing.MergeOptions{}, showNothing)
	Must(t, err)
	s.Wrote("merge")
}

func TestAMergeThatWasShownStopsAtAChange(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Scene)
		says   string
	}{
		"a push":           {(*Scene).Push, "moved from"},
		"another base":     {(*Scene).Retarget, "changed from main to stable"},
		"a new block":      {func(s *Scene) { s.Repo.NeedsApproval = true }, "is blocked"},
		"a different step": {func(s *Scene) { s.Repo.Queue = true }, "has changed since this was shown"},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			plan, err := s.Landing.Merge(t.Context(), s.Detail(), landing.MergeOptions{})
			Must(t, err)
			c.change(s)
			_, err = s.Landing.Run(t.Context(), plan)
			s.Refused(err, c.says)
		})
	}
}

func TestGitHubIsToldWhichHeadToMerge(t *testing.T) {
	for name, arrange := range map[string]func(*fakehub.Repo){
		"at once":    func(*fakehub.Repo) {},
		"by a queue": func(repo *fakehub.Repo) { repo.Queue = true },
		"auto-merge": func(repo *fakehub.Repo) { repo.NeedsApproval = true },
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			arrange(s.Repo)
			s.PushBeforeWrite()
			if _, err := mergeNow(t, s, "", landing.MergeOptions{Auto: true}); err == nil {
				t.Error("there was no error")
			}
			s.Wrote()
		})
	}
}

func TestAPushWhileGitHubWorksOutMergeabilityStopsTheMerge(t *testing.T) {
	s := NewScene(t, plainRepo)
	d := s.Detail()
	d.Merge = pr.MergeUnknown
	s.Push()
	_, err := s.Landing.Merge(t.Context(), d, landing.MergeOptions{})
	s.Refused(err, "moved from")
}

func TestTheBranchIsKeptWithTheReason(t *testing.T) {
	for name, c := range map[string]struct {
		arrange     func(*Scene)
		wrote, says string
	}{
		"a fork's":   {func(s *Scene) { s.Pull.Fork = true }, "merge", "it is in a fork"},
		"a queue":    {func(s *Scene) { s.Repo.Queue = true }, "Enqueue", "yet to happen"},
		"auto-merge": {func(s *Scene) { s.Repo.NeedsApproval = true }, "AutoMerge", "yet to happen"},
		"another's base": {
			func(s *Scene) { s.Repo.Open(fakehub.Pull{Number: 2, Base: "topic"}, nil) }, "merge", "#2 is open",
		},
		"another's head": {
			func(s *Scene) { s.Repo.Open(fakehub.Pull{Number: 2, Branch: "topic"}, nil) }, "merge", "#2 is open",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			c.arrange(s)
			plan, err := mergeNow(t, s, "", landing.MergeOptions{Auto: true, DeleteBranch: true})
			Must(t, err)
			s.Wrote(c.wrote)
			if !strings.Contains(strings.Join(plan.Notes, "; "), c.says) {
				t.Errorf("the notes are %q", plan.Notes)
			}
		})
	}
}

func TestTheBranchIsKeptIfItsUsersCannotBeListed(t *testing.T) {
	s := NewScene(t, plainRepo)
	d := s.Detail()
	s.Network.Break(On("GET /repos/any/repo/pulls", 1, Answer(403, "")))
	plan, err := s.Landing.Merge(t.Context(), d, landing.MergeOptions{DeleteBranch: true})
	Must(t, err)
	if len(plan.Steps) != 1 || !strings.Contains(strings.Join(plan.Notes, "; "), "could not check") {
		t.Fatalf("there are %d steps, with the notes %q", len(plan.Steps), plan.Notes)
	}

	// They can be listed now, but the user was told that the branch stays.
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "look again")
}

func TestTheBranchIsKeptIfTheMergeFails(t *testing.T) {
	for status, says := range map[int]string{405: "Not mergeable", 502: "not known whether"} {
		synctest.Test(t, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			s.Network.Break(On("PUT", 1, Answer(status, `{"message": "Not mergeable"}`)))
			_, err := mergeNow(t, s, "", landing.MergeOptions{DeleteBranch: true})
			Says(t, err, says)
			s.Wrote()
		})
	}
}

func TestAutoMergeDoesNotTryPastARule(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Repo.Rules = []string{"UPDATE"}
	s.Pull.Pass("CI", "test").Review("amy", "APPROVED", "")
	_, err := mergeNow(t, s, "", landing.MergeOptions{Auto: true, TryPastRule: true})
	Must(t, err)
	s.Wrote("AutoMerge")
}
