package analysis_test

import (
	"strings"
	"testing"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// viewer has marked one file of a pull request viewed.
type viewer struct {
	*testrig.Scene
	t *testing.T
}

var longText = strings.Repeat("step()\n", 20)

func newViewer(t *testing.T) viewer {
	v := viewer{testrig.NewScene(t, "a/b"), t}
	v.Pull.Push("Add", fakehub.Files{"long.py": longText})
	v.mark(true)
	v.openFiles()
	return v
}

// mark leaves no record, like a click in the browser.
func (v viewer) mark(isViewed bool) {
	send, err := v.Reviews.SetViewed(v.Detail().Brief, "long.py", isViewed)
	if err != nil {
		v.t.Fatal(err)
	}
	if err := send(v.t.Context()); err != nil {
		v.t.Fatal(err)
	}
}

func (v viewer) changes() *diff.Set {
	own, err := v.Content.Changes(v.t.Context(), v.Detail().Brief)
	if err != nil {
		v.t.Fatal(err)
	}
	return own
}

func (v viewer) openFiles() {
	d := v.Detail()
	if err := v.Analysis.RecordViewed(d.Brief, v.changes(), d.Viewed); err != nil {
		v.t.Fatal(err)
	}
}

func (v viewer) wantFolded(want int) {
	v.t.Helper()
	own := v.changes()
	folds, err := v.Analysis.Folds(v.t.Context(), v.Analysis.NewFolding(v.Detail(), own, own, true))
	if got := folds.Changed - folds.Shown; err != nil || got != want {
		v.t.Errorf("%d lines are folded, want %d: %v", got, want, err)
	}
}

func TestAMarkThatAPushClearsStillFolds(t *testing.T) {
	v := newViewer(t)
	v.Pull.Push("Mend", fakehub.Files{"long.py": longText + "done()\n"})
	v.openFiles()
	v.wantFolded(20)
}

func TestAMarkThatIsTakenOffAfterAPushFoldsNothing(t *testing.T) {
	v := newViewer(t)
	v.Push()
	v.wantFolded(20)
	v.mark(false)
	v.wantFolded(0)

	v.openFiles()
	v.Pull.Push("Mend", fakehub.Files{"long.py": longText + "done()\n"})
	v.wantFolded(0)
}

func TestAnApprovalCountsAFileWhoseMarkWasTakenOffElsewhere(t *testing.T) {
	v := newViewer(t)
	before := v.Analysis.Unviewed(t.Context(), v.Detail())
	v.mark(false)
	later := *v.Detail()
	later.ReadAt = later.ReadAt.Add(time.Minute)
	if after := v.Analysis.Unviewed(t.Context(), &later); after.Lines != before.Lines+20 {
		t.Errorf("it was %q, and is %q", before, after)
	}
}
