package pr

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Excerpt is the code that a thread was made on, which ends at its line. Only its side's lines are numbered.
func (t *Thread) Excerpt() []diff.Line {
	var lines []diff.Line
	for text := range strings.Lines(t.Hunk) {
		if op := diff.Op(text[0]); op == diff.Keep || op == diff.Add || op == diff.Delete {
			lines = append(lines, diff.Line{Op: op, Text: strings.TrimSuffix(text[1:], "\n")})
		}
	}
	number := t.Anchor.Line
	for i := len(lines) - 1; i >= 0 && number > 0; i-- {
		switch {
		case t.Anchor.Side == Left && lines[i].Op != diff.Add:
			lines[i].Old = number
			number--
		case t.Anchor.Side != Left && lines[i].Op != diff.Delete:
			lines[i].New = number
			number--
		}
	}
	return lines
}

// Replaced are the lines that a suggestion in the thread would replace, or nil if its hunk lacks some.
func (t *Thread) Replaced() []string {
	var texts []string
	for _, line := range t.Excerpt() {
		if line.New > 0 && line.New >= t.Anchor.First() {
			texts = append(texts, line.Text)
		}
	}
	if len(texts) != t.Anchor.Line-t.Anchor.First()+1 {
		return nil
	}
	return texts
}

// Covers reports whether a line of a diff is one of the anchor's, on the side where it ends.
func (a Anchor) Covers(line diff.Line) bool {
	first := a.First()
	if a.StartSide != a.Side {
		first = a.Line
	}
	number := a.Side.Number(line)
	return number > 0 && number >= first && number <= a.Line
}

// Around gives the anchor's lines with some on each side, from the hunk that has them. It is nil if none has.
func (a Anchor) Around(hunks []diff.Hunk, context int) []diff.Line {
	for _, hunk := range hunks {
		start := slices.IndexFunc(hunk.Lines, a.Covers)
		end := slices.IndexFunc(hunk.Lines, func(line diff.Line) bool { return a.Side.Number(line) == a.Line })
		if start >= 0 && end >= 0 {
			return hunk.Lines[max(start-context, 0):min(end+1+context, len(hunk.Lines))]
		}
	}
	return nil
}
