package pr

import (
	"strings"

	"revq/internal/rules/diff"
)

// Edit names the fields of a pull request to change. A nil one is left as it is.
type Edit struct{ Title, Body, Base *string }

// WithPlainLineEnds undoes the CRLF that a browser puts in a text.
func WithPlainLineEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// SameText ignores what GitHub may change in a text that it stores: line ends, and space at the end.
func SameText(a, b string) bool { return tidyText(a) == tidyText(b) }

func tidyText(text string) string { return strings.TrimRight(WithPlainLineEnds(text), " \t\n") }

var editMarkers = diff.Markers{Base: "<<<<<<< on GitHub now", Reviewed: ">>>>>>> yours"}

// CombineEdits makes one text of two edits of the same one. Where they overlap, it has both, between markers.
func CombineEdits(original, mine, theirs string) string {
	ended := func(text string) string { return tidyText(text) + "\n" }
	combined, _ := diff.Merge(ended(original), ended(mine), ended(theirs), editMarkers)
	return strings.TrimSuffix(combined, "\n")
}

// HasEditMarkers reports whether a text still has one of the markers from CombineEdits.
func HasEditMarkers(text string) bool {
	for line := range strings.SplitSeq(text, "\n") {
		if line == editMarkers.Base || line == editMarkers.Reviewed {
			return true
		}
	}
	return false
}
