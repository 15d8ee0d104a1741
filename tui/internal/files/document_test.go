package files

import (
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/filetree"
)

func TestOnlyAFileWhoseLinesAloneChangeGoesAmongTheFoldedOnes(t *testing.T) {
	regular := diff.Entry{ID: diff.BlobID("a"), Mode: diff.Regular}
	executable := diff.Entry{ID: diff.BlobID("b"), Mode: diff.Executable}
	for name, c := range map[string]struct {
		source diff.File
		want   filetree.Group
	}{
		"edited":       {diff.File{OldPath: "a", Path: "a", Old: regular, New: regular}, filetree.Folded},
		"renamed":      {diff.File{OldPath: "a", Path: "b", Old: regular, New: regular}, filetree.ToRead},
		"another mode": {diff.File{OldPath: "a", Path: "a", Old: regular, New: executable}, filetree.ToRead},
	} {
		quiet := &file{File: &c.source, quietTag: "a → b"}
		if got := new(document).groupOf(quiet); got != c.want {
			t.Errorf("%s: it is among %v", name, got)
		}
	}
}
