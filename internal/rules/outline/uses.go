package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"revq/internal/rules/diff"
)

// Use is a line that has a name in it.
type Use struct {
	diff.Line
	IsInHunk bool
	Defines  Kind // empty unless it is where the name is defined
}

// Uses finds a name as a whole word, also in comments and strings: in a file's new text, and in its
// deleted lines. With no text, it looks only in the hunks.
func Uses(name, after string, hunks []diff.Hunk) []Use {
	type placed struct {
		Use
		near int // the line of the new text that it is on, or comes before
	}
	var found []placed
	isInHunk := map[int]bool{}
	for _, hunk := range hunks {
		near := hunk.NewStart
		for _, line := range hunk.Lines {
			if hasWord(line.Text, name) {
				isInHunk[line.New] = true
				found = append(found, placed{Use{Line: line, IsInHunk: true}, near})
			}
			near = max(near, line.New+1)
		}
	}
	number := 0
	for text := range strings.Lines(after) {
		number++
		if !isInHunk[number] && hasWord(text, name) {
			line := diff.Line{Op: diff.Keep, New: number, Text: strings.TrimSuffix(text, "\n")}
			found = append(found, placed{Use{Line: line}, number})
		}
	}
	slices.SortStableFunc(found, func(a, b placed) int { return cmp.Compare(a.near, b.near) })
	uses := make([]Use, len(found))
	for i := range found {
		uses[i] = found[i].Use
	}
	return uses
}

// MarkDefinitions says which of a name's uses define it.
func MarkDefinitions(uses []Use, name string, before, after []Definition) {
	byLine := func(definitions []Definition) map[int]Kind {
		kinds := map[int]Kind{}
		for _, definition := range definitions {
			if definition.Name == name {
				kinds[definition.Line] = definition.Kind
			}
		}
		return kinds
	}
	oldKinds, newKinds := byLine(before), byLine(after)
	for i, use := range uses {
		uses[i].Defines = newKinds[use.New]
		if use.Op == diff.Delete {
			uses[i].Defines = oldKinds[use.Old]
		}
	}
}

// hasWord reports whether a text has a name in it, other than as a part of a longer one.
func hasWord(text, name string) bool {
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(name)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		next, _ := utf8.DecodeRuneInString(text[from:])
		if !isWordPart(before) && !isWordPart(next) {
			return true
		}
	}
	return false
}
