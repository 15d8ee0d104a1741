package files_test

import (
	"slices"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
)

func (r reader) isAt(t *testing.T, commit diff.OID, place string, lines ...string) {
	t.Helper()
	location, err := r.tab.Location()
	Must(t, err)
	want := r.Detail().RepoURL() + "/blob/" + string(commit) + "/" + place
	if location.URL() != want || !slices.Equal(location.Lines, lines) {
		t.Errorf("got %s with %q, want %s with %q", location.URL(), location.Lines, want, lines)
	}
}

func TestALocationIsOfTheSideThatHasItsLines(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	detail := r.Detail()
	r.isAt(t, detail.Head, "a.py")
	r.goTo("line 20;")
	r.isAt(t, detail.BaseCommit, "m.py#L20", "line 20;")
	r.Press(keys.Up, keys.SelectLines, keys.Down, keys.Down)
	r.isAt(t, detail.Head, "m.py#L19-L20", "line 19;", "twenty")
}

func TestAThreadsLocationIsItsLine(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"))
	r.Press(keys.NextThread)
	r.isAt(t, r.Detail().Head, "a.py#L2", "two")
}

func TestALineOfAnEarlierCommitIsLocatedThere(t *testing.T) {
	r := openFiles(t, withFile("a.py", "rewritten\n"))
	r.showCommit(0)
	r.goTo("three")
	r.isAt(t, r.Detail().Commits()[0].Commit, "a.py#L3", "three")
}

func TestALineDeletedSinceMyReviewIsLocatedAtTheHead(t *testing.T) {
	approve := func(s *Scene) { s.Pull.Review("me", "APPROVED", "") }
	r := openFiles(t, approve, withFile("a.py", "zero\none\nthree\n"))
	r.Press(keys.SinceReview)
	r.goTo("two")
	r.isAt(t, r.Detail().Head, "a.py#L3", "two")
}

func TestAFolderOfTheTreeIsALocation(t *testing.T) {
	r := openFiles(t, withFolders)
	r.pickInTree("sum.cu")
	r.Press(keys.Left)
	r.isAt(t, r.Detail().Head, "src/gpu")
}

func TestASelectionAcrossFilesHasNoLocation(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Pull.Push("Add", fakehub.Files{"b.py": "four\n"}) })
	r.Press(keys.SelectLines, keys.Bottom)
	_, err := r.tab.Location()
	Says(t, err, "within one file")
}
