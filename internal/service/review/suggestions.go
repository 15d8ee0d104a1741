package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"revq/internal/rules/pr"
)

// Suggestion is a comment that proposes lines, with its thread.
type Suggestion struct {
	ID      SuggestionID
	Thread  pr.Thread
	Comment pr.Comment
	Lines   []string
}

// SuggestionID tells apart the suggestions of one comment.
type SuggestionID struct {
	Comment pr.ID
	Nth     int
}

// Suggestions lists those that have been made on a pull request.
func Suggestions(d *pr.Detail) (all []Suggestion) {
	for _, thread := range d.Threads {
		for _, comment := range thread.Comments {
			for nth, lines := range pr.Suggestions(comment.Body) {
				all = append(all, Suggestion{SuggestionID{comment.ID, nth}, thread, comment, lines})
			}
		}
	}
	return all
}

// Applicable refuses a suggestion that can be told, without its file, not to apply.
func (s Suggestion) Applicable() error {
	a := s.Thread.Anchor
	var why string
	switch {
	case s.Comment.Pending:
		why = "belongs to a pending review"
	case s.Thread.Resolved:
		why = "is in a resolved thread"
	case s.Thread.Outdated:
		why = "is outdated, or has been applied already"
	case a.Line == 0:
		why = "is on a whole file, not on lines"
	case a.Side == pr.Left || a.StartSide == pr.Left:
		why = "is on deleted lines"
	default:
		return nil
	}
	return pr.Refuse("the suggestion on %s %s", a, why)
}

// splice applies suggestions to a file's text, keeping its line endings.
func splice(text string, batch []Suggestion) (string, error) {
	lines := slices.Collect(strings.Lines(text))
	lastFirst := func(a, b Suggestion) int { return b.Thread.Anchor.Line - a.Thread.Anchor.Line }
	batch = slices.SortedFunc(slices.Values(batch), lastFirst) // so that no edit moves the lines of the next
	untouched := len(lines)
	for i, s := range batch {
		a := s.Thread.Anchor
		switch {
		case a.Line > untouched && i > 0:
			return "", pr.Refuse("two suggestions in the batch touch %s:%d; apply one of them", a.Path, a.Line)
		case a.Line > untouched, a.First() > a.Line:
			return "", pr.Refuse("the suggestion on %s is past the end of the file", a)
		}
		old := lines[a.First()-1 : a.Line]
		replacement := withEndings(s.Lines, old, usesCRLF(lines, a.First()-1))
		switch {
		case slices.Equal(old, replacement):
			return "", pr.Refuse("the suggestion on %s changes nothing: the lines already read that way", a)
		case !endsOn(s.Thread.Hunk, old[len(old)-1]):
			return "", pr.Refuse("the suggestion on %s was written for a line that reads otherwise now", a)
		case standsAround(lines, replacement, a.First()-1, a.Line):
			return "", pr.Refuse("the suggestion on %s has been applied already", a)
		}
		lines = slices.Replace(lines, a.First()-1, a.Line, replacement...)
		untouched = a.First() - 1
	}
	return strings.Join(lines, ""), nil
}

// endsOn reports whether a thread's hunk, which stops at the line commented on, stops at this one.
// GitHub updates a thread's line number a while after a push. With no hunk, it is taken at its word.
func endsOn(hunk, line string) bool {
	for _, last := range slices.Backward(strings.Split(hunk, "\n")) {
		if last != "" && strings.Contains("+ ", last[:1]) {
			trim := func(text string) string { return strings.Trim(text, " \t\r\n\uFEFF") }
			return trim(last[1:]) == trim(line) || !utf8.ValidString(line)
		}
	}
	return true
}

// standsAround reports whether a replacement that only adds to lines[from:to] is there already.
// Such a suggestion is not outdated by being applied, since its own lines stay.
func standsAround(lines, replacement []string, from, to int) bool {
	inked := func(lines []string) int { return len(strings.TrimSpace(strings.Join(lines, ""))) }
	for start := max(to-len(replacement), 0); start <= from && start+len(replacement) <= len(lines); start++ {
		if slices.Equal(lines[start:start+len(replacement)], replacement) {
			return inked(replacement) > inked(lines[from:to])
		}
	}
	return false
}

// usesCRLF goes by a line's own ending. A last line that has none goes by the line before it.
func usesCRLF(lines []string, at int) bool {
	if !strings.HasSuffix(lines[at], "\n") && at > 0 {
		at--
	}
	return strings.HasSuffix(lines[at], "\r\n")
}

func withEndings(suggested, old []string, crlf bool) []string {
	const byteOrderMark = "\uFEFF"
	lines := make([]string, len(suggested))
	for i, line := range suggested {
		if i == 0 && strings.HasPrefix(old[0], byteOrderMark) {
			line = byteOrderMark + strings.TrimPrefix(line, byteOrderMark)
		}
		switch {
		case i == len(suggested)-1 && !strings.HasSuffix(old[len(old)-1], "\n"):
		case crlf:
			line += "\r\n"
		default:
			line += "\n"
		}
		lines[i] = line
	}
	return lines
}
