package pulls_test

import (
	"slices"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestConflictsAreStoredUntilTheBaseMovesAgain(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Push()
	s.Pull.Conflict = true
	s.Repo.Advance("main", fakehub.Files{"a.py": "uno\n"})
	s.Detail()
	if got := s.Again().Pulls.Snapshot(s.Ref).Detail.Conflicts; !slices.Equal(got.Paths, []string{"a.py"}) {
		t.Errorf("what is stored is %+v", got)
	}

	s.Repo.Advance("main", fakehub.Files{"more.py": "less\n"})
	d, err := s.Pulls.Refresh(t.Context(), s.Ref)
	Must(t, err)
	if len(d.Conflicts.Paths) > 0 || d.Conflicts.Doubt() == "" {
		t.Errorf("the answer for the old base still stands: %+v", d.Conflicts)
	}
	s.Network.Break(On("Trees", 10, Answer(403, `{"message": "No"}`)))
	if got := s.Pulls.Enrich(t.Context(), d).Conflicts; len(got.Paths) > 0 || got.Problem == "" {
		t.Errorf("with no trees, the answer is %+v", got)
	}
	s.Network.Break(nil)
	if got := s.Detail().Conflicts; !slices.Equal(got.Paths, []string{"a.py", "more.py"}) || got.Doubt() != "" {
		t.Errorf("the conflicts are %+v", got)
	}
}
