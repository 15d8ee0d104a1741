package markup

import (
	"regexp"
	"strings"

	"revq/internal/rules/diff"
)

var (
	tableStart = regexp.MustCompile(`^.*\|.*\n[ |:]*-[ |:-]*\n`)
	fenceStart = regexp.MustCompile("^(```|~~~).*\n")
)

// Abridge shortens two versions of a long table or block of code to the lines around their differences.
// Any other piece needs all of its lines to mean the same, and is left whole.
func Abridge(before, after Piece) (Piece, Piece) {
	const mostLines = 12
	if max(before.Last-before.First, after.Last-after.First) <= mostLines {
		return before, after
	}
	for _, start := range []*regexp.Regexp{tableStart, fenceStart} {
		oldHead, newHead := start.FindString(before.Text), start.FindString(after.Text)
		if oldHead == "" || newHead == "" {
			continue
		}
		lines := diff.Align(before.Text[len(oldHead):]+"\n", after.Text[len(newHead):]+"\n")
		before.Text = oldHead + nearChanges(lines, diff.Add)
		after.Text = newHead + nearChanges(lines, diff.Delete)
		break
	}
	return before, after
}

// nearChanges writes one side: all lines but the absent kind, with an ellipsis for each run that is left out.
func nearChanges(lines []diff.Line, absent diff.Op) string {
	const context = 2
	isNear := make([]bool, len(lines))
	for i, line := range lines {
		if line.Op == diff.Keep {
			continue
		}
		for near := max(i-context, 0); near <= min(i+context, len(lines)-1); near++ {
			isNear[near] = true
		}
	}
	var text strings.Builder
	for i, line := range lines {
		switch {
		case line.Op == absent:
		case isNear[i]:
			text.WriteString(line.Text + "\n")
		case i == 0 || isNear[i-1]:
			text.WriteString("…\n")
		}
	}
	return text.String()
}
