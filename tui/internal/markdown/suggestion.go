package markdown

import (
	"strings"

	"revq/internal/rules/diff"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Each suggestion repeats the lines that it would replace. Past any of these, the rest of a comment's
// suggestions are drawn as blocks of code.
const (
	mostSuggestions    = 10
	mostSuggestedLines = 2000
	mostSuggestedBytes = 128 << 10

	mostCompared = 8 << 10 // bytes; past it, changed words are not marked
)

// suggested counts what a text's suggestions have drawn.
type suggested struct{ count, lines, bytes int }

// side is how the old lines or the new ones look.
type side struct {
	sign       ui.Line
	line, word string
}

var (
	oldSide = side{ui.Text(ui.Bad, "- "), theme.Deleted, theme.DeletedWord}
	newSide = side{ui.Text(ui.Good, "+ "), theme.Added, theme.AddedWord}
)

// suggestion draws a small diff against the lines that it would replace.
func (p *page) suggestion(proposed []string) {
	total := &p.suggested
	total.count++
	total.lines += len(p.Replaced) + len(proposed)
	total.bytes += sizeOf(p.Replaced) + sizeOf(proposed)
	title := "suggested change"
	if len(proposed) == 0 {
		title += ": delete the lines"
	}
	p.add(ui.Text(ui.Faint, title).Wrap(p.room())...)
	if total.count > mostSuggestions || total.lines > mostSuggestedLines || total.bytes > mostSuggestedBytes {
		p.code(proposed, "")
		return
	}
	replaced := make([]string, len(p.Replaced))
	for i, line := range p.Replaced {
		replaced[i] = strings.TrimSuffix(line, "\r")
	}
	var deleted, added map[int][]diff.Span
	if total.bytes+total.lines <= mostCompared {
		deleted, added = changedWords(replaced, proposed)
	}
	p.side(oldSide, replaced, deleted)
	p.side(newSide, proposed, added)
}

func sizeOf(lines []string) (size int) {
	for _, line := range lines {
		size += len(line)
	}
	return size
}

// changedWords gives, by each line's index, the parts in which it differs from its counterpart.
func changedWords(before, after []string) (deleted, added map[int][]diff.Span) {
	if len(before) == 0 || len(after) == 0 {
		return nil, nil
	}
	deleted = map[int][]diff.Span{}
	added = map[int][]diff.Span{}
	lines := diff.Align(strings.Join(before, "\n")+"\n", strings.Join(after, "\n")+"\n")
	for _, pair := range diff.Pairs(lines) {
		if pair.Old >= 0 && pair.New >= 0 && pair.Old != pair.New {
			i, j := lines[pair.Old].Old-1, lines[pair.New].New-1
			deleted[i], added[j] = diff.Words(before[i], after[j])
		}
	}
	return deleted, added
}

func (p *page) side(look side, lines []string, changed map[int][]diff.Span) {
	for i, line := range lines {
		var parts []ui.Line
		done := 0
		for _, span := range changed[i] {
			word := ui.Code(ui.Style{Background: look.word}, line[span.Start:span.End])
			parts = append(parts, ui.Code(ui.Plain, line[done:span.Start]), word)
			done = span.End
		}
		parts = append(parts, ui.Code(ui.Plain, line[done:]))
		p.codeLine(look.sign, ui.Join(parts...), look.line)
	}
}
