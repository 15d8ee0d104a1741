package condense

import (
	"strings"

	"revq/internal/rules/diff"
)

// GeneratedFiles finds the files that the base says a program writes. Give it a pull request's own diff,
// since the old side of any other may be the author's work. A header is looked for in the blobs too.
func GeneratedFiles(own *diff.Set, blobs map[diff.OID]diff.Blob) map[string]string {
	reasons := map[string]string{}
	for i := range own.Files {
		f := &own.Files[i]
		if reason := f.Bulk(); reason != "" {
			reasons[f.Path] = reason
		} else if !f.Renamed() && diff.SaysGenerated(aboveFirstHunk(f, blobs[f.New.ID].Text)) {
			reasons[f.Path] = diff.GeneratedByHeader
		}
	}
	return reasons
}

// aboveFirstHunk is the start of a file that is the same on both sides.
func aboveFirstHunk(f *diff.File, head string) string {
	if !diff.SaysGenerated(head) {
		return ""
	}
	hunks, _ := diff.Parse(f.Patch)
	if len(hunks) == 0 {
		return ""
	}
	firstChange := hunks[0].NewStart
	for _, line := range hunks[0].Lines {
		if line.Op != diff.Keep {
			break
		}
		firstChange++
	}
	lines := strings.SplitAfterN(head, "\n", firstChange)
	return strings.Join(lines[:min(firstChange-1, len(lines))], "")
}

func (w *work) foldGenerated() {
	for _, f := range w.files {
		if reason := w.sources.Generated[f.Path]; reason != "" {
			f.isClosed = true
			f.coverAll(w.addFold(Fold{Kind: Generated, At: Place{Path: f.Path}, Text: reason}))
		}
	}
}

func (f *file) coverAll(id FoldID) {
	for line := range f.lines() {
		if line.Op != diff.Keep {
			line.Fold = id
		}
	}
}
