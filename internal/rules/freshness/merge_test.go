package freshness

import (
	"testing"

	"revq/internal/rules/diff"
)

func TestWhatNeedsNoLinesIsMergedByIDAndMode(t *testing.T) {
	var absent diff.Entry
	a := diff.Entry{ID: "a", Mode: diff.Regular}
	b := diff.Entry{ID: "b", Mode: diff.Regular}
	executableA := diff.Entry{ID: "a", Mode: diff.Executable}
	executableB := diff.Entry{ID: "b", Mode: diff.Executable}
	link := diff.Entry{ID: "c", Mode: diff.Symlink}
	for name, c := range map[string]struct {
		origin, reviewed, base diff.Entry
		want                   expectation
	}{
		"the base left it alone":         {a, b, a, expectation{b, false}},
		"both made the same change":      {a, b, b, expectation{b, false}},
		"both deleted it":                {a, absent, absent, expectation{absent, false}},
		"the base changed only the mode": {a, b, executableA, expectation{executableB, false}},
		"edited, and the base deleted":   {a, b, absent, expectation{b, true}},
		"deleted, and the base edited":   {a, absent, b, expectation{absent, true}},
		"the base made it a link":        {a, b, link, expectation{b, true}},
	} {
		got, err := new(replay).merge(diff.File{Old: c.origin, New: c.reviewed}, c.base)
		if err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
