package condense

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// The checks in this file decide what is folded. Each makes the new lines from the old ones and the
// claim alone, and compares the bytes. They trust nothing that a finder worked out.

// apply indents a line. It fails if the line lacks the indentation to remove.
func (s Shift) apply(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, s.Remove)
	return s.Add + rest, ok
}

// replaysMoved reports whether a line, shifted, is another. A blank line may also stay as it was.
func replaysMoved(before, after *Line, shift Shift) bool {
	if before.NoEOL || after.NoEOL {
		return false
	}
	shifted, ok := shift.apply(before.Text)
	return (ok && shifted == after.Text) || (before.Text == after.Text && isBlank(before.Text))
}

// replaysSubstitution reports whether making the edits throughout one line gives the other.
func replaysSubstitution(before, after *Line, rules []Rule) bool {
	return before.NoEOL == after.NoEOL && substitute(before.Text+lineEnd, rules) == after.Text+lineEnd
}

// substitute applies rules in one pass from the left, to whole tokens. Of two that fit, the longer wins.
func substitute(text string, rules []Rule) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		var fitting Rule
		for _, rule := range rules {
			if len(rule.Old) > len(fitting.Old) && hasTokensAt(text, at, rule.Old) {
				fitting = rule
			}
		}
		if fitting.Old != "" {
			out.WriteString(fitting.New)
			at += len(fitting.Old)
			continue
		}
		end := tokenEnd(text, at)
		out.WriteString(text[at:end])
		at = end
	}
	return out.String()
}

// replaysRepeat reports whether some lines are the example over again.
func replaysRepeat(example, lines []*Line) bool {
	return slices.EqualFunc(example, lines, func(a, b *Line) bool {
		return a.Op == b.Op && a.Text == b.Text && a.NoEOL == b.NoEOL
	})
}

// replaysLayout reports whether two stretches of lines have the same tokens, and are read from the
// same state and into the same state.
func replaysLayout(before, after []lexedLine) bool {
	oldEnd, newEnd := len(before)-1, len(after)-1
	if before[0].start != after[0].start || before[oldEnd].end != after[newEnd].end || before[oldEnd].end.isLost {
		return false
	}
	return joinTokens(before) == joinTokens(after)
}

func joinTokens(lines []lexedLine) string {
	var tokens strings.Builder
	for _, line := range lines {
		tokens.WriteString(line.tokens)
	}
	return tokens.String()
}

// replaysText reports whether the intermediate text of a whole file's lines is the given one.
func replaysText(lines []Line, text string) bool {
	for i := range lines {
		line := &lines[i]
		if !line.isIntermediate() {
			continue
		}
		rest, ok := strings.CutPrefix(text, line.Text)
		if ok && !line.NoEOL {
			rest, ok = strings.CutPrefix(rest, "\n")
		}
		if !ok {
			return false
		}
		text = rest
	}
	return text == ""
}

// isIntermediate reports whether the line is in the text that the folds make of the base.
func (l *Line) isIntermediate() bool {
	switch l.Op {
	case diff.Add:
		return l.IsFolded()
	case diff.Delete:
		return !l.IsFolded()
	}
	return true
}
