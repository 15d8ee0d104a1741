package review_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func withSuggestion(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	s.Pull.Review("amy", "COMMENTED", "", suggest(1, 1, "uno"))
	return s
}

func TestAPreparedCommitStopsAtAChange(t *testing.T) {
	for says, change := range map[string]func(*Scene){
		"moved from":      (*Scene).Push,
		"is closed":       func(s *Scene) { s.Pull.Close() },
		"queued to merge": func(s *Scene) { s.Pull.Enqueue() },
		"cannot push":     func(s *Scene) { s.Pull.Fork = true },
		"read-only":       func(s *Scene) { s.Repo.Archived = true },
	} {
		t.Run(says, func(t *testing.T) {
			s := withSuggestion(t)
			d := s.Detail()
			commit, err := s.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
			Must(t, err)
			change(s)
			_, err = s.Reviews.Apply(t.Context(), commit)
			s.Refused(err, says)
		})
	}
}

func TestGitHubIsToldWhichHeadToCommitOn(t *testing.T) {
	s := withSuggestion(t)
	d := s.Detail()
	commit, err := s.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
	Must(t, err)
	s.PushBeforeWrite()
	_, err = s.Reviews.Apply(t.Context(), commit)
	Says(t, err, "has moved")
	s.Wrote()
}

func TestASuggestionWithNoPlaceToGoIsRefused(t *testing.T) {
	s := withSuggestion(t)
	for name, c := range map[string]struct {
		alter func(*pr.Detail, *pr.Anchor)
		says  string
	}{
		"a deleted fork":       {func(d *pr.Detail, _ *pr.Anchor) { d.HeadRepo = "" }, "cannot push"},
		"a whole file":         {func(_ *pr.Detail, a *pr.Anchor) { a.Line = 0 }, "on a whole file"},
		"a deleted first line": {func(_ *pr.Detail, a *pr.Anchor) { a.StartSide = pr.Left }, "deleted lines"},
		"past the end":         {func(_ *pr.Detail, a *pr.Anchor) { a.Line = 4 }, "past the end"},
		"a backward range":     {func(_ *pr.Detail, a *pr.Anchor) { a.StartLine = 3 }, "past the end"},
		"a missing file":       {func(_ *pr.Detail, a *pr.Anchor) { a.Path = "gone.py" }, "not an ordinary file"},
	} {
		d := s.Detail()
		c.alter(d, &d.Threads[0].Anchor)
		_, err := s.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
		t.Run(name, func(t *testing.T) { IsRefusal(t, err, c.says) })
	}
}

func TestADraftOnAFileThatIsGoneStaysBehind(t *testing.T) {
	s := NewScene(t, "a/b")
	saveLineDraft(t, s)
	s.Pull.Push("Replace", fakehub.Files{"a.py": fakehub.Deleted, "b.py": "other\n"})
	plan, err := s.Reviews.Prepare(t.Context(), s.Detail(), pr.Approved)
	Must(t, err)
	if len(plan.Drafts) != 0 || len(plan.Lost) != 1 {
		t.Errorf("%+v would go out, and %+v stay", plan.Drafts, plan.Lost)
	}
}
