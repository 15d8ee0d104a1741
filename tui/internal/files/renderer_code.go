package files

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
	"revq/internal/rules/safetext"
	"revq/tui/internal/present"
	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Of a longer line, only a window of this many bytes is drawn.
const longLine = 2000

// tint is how an added or a deleted line is set off.
type tint struct {
	sign       ui.Style
	line, word string // backgrounds
}

var tints = map[diff.Op]tint{
	diff.Add:    {sign: ui.Good, line: theme.Added, word: theme.AddedWord},
	diff.Delete: {sign: ui.Bad, line: theme.Deleted, word: theme.DeletedWord},
}

// endMarker is the style of what is said about a line's ending.
var endMarker = ui.Style{Foreground: theme.Faint, Reverse: true}

func (r *renderer) code(f *file, at row) []ui.Line {
	s := r.layout.sectionOf(at)
	oldNumber := lineNumber(s.line(at.left).Old, f.digits)
	newNumber := lineNumber(s.line(at.right).New, f.digits)
	if !r.layout.splits(f) {
		return r.side(f, s, at.left, oldNumber+newNumber)
	}
	left := r.side(f, s, at.left, oldNumber)
	right := r.side(f, s, at.right, newNumber)
	height := max(len(left), len(right))
	lines := ui.Fill(left, height)
	for i, line := range ui.Fill(right, height) {
		lines[i] = ui.Join(lines[i].Fit(r.layout.sideWidth()), ui.Text(ui.Border, "│"), line)
	}
	return lines
}

// lineNumber is blank for 0, which is the number on the side that lacks the line.
func lineNumber(number, digits int) string {
	if number == 0 {
		return strings.Repeat(" ", digits+1)
	}
	return fmt.Sprintf("%*d ", digits, number)
}

// side draws one line of a section behind its numbers and its sign.
func (r *renderer) side(f *file, s *section, index int32, numbers string) []ui.Line {
	if index == noLine {
		return nil
	}
	if s.rendered != nil {
		return r.piece(f, s, index, numbers)
	}
	line := s.lines[index]
	colours := tints[line.Op]
	width := r.layout.codeWidth(f)
	text, skipped := r.text(f, line, s.paintOf(index))
	var lines []ui.Line
	if r.ViewPrefs.scrollSideways {
		lines = []ui.Line{r.scrolled(text, skipped)}
	} else {
		lines = f.wrap(s, text, width)
	}
	gutter := ui.Text(ui.Faint, numbers).Add(colours.sign, string(line.Op)+" ")
	if mark := s.mark(index); mark.IsFolded() {
		gutter = ui.Text(ui.Faint, numbers).Add(foldStyle, foldedSign+" ")
	}
	for i, part := range lines {
		if i == 1 {
			gutter = ui.Space(len(numbers)).Add(ui.Faint, "↪ ")
		}
		lines[i] = ui.Join(gutter, part.Clip(width))
		if line.Op != diff.Keep {
			lines[i] = lines[i].Fit(gutter.Width() + width).On(colours.line)
		}
	}
	return lines
}

// wrap cuts prose between words, and code anywhere.
func (f *file) wrap(s *section, text ui.Line, width int) []ui.Line {
	if s.language == "markdown" || f.IsProse() {
		return text.Wrap(width)
	}
	return text.Break(width)
}

// scrolled cuts off what lies to the left of the view. Of a long line, some is already skipped.
func (r *renderer) scrolled(text ui.Line, skipped int) ui.Line {
	_, rest := text.Split(r.cursor.scrollX - skipped)
	if r.cursor.scrollX > 0 && text.Width() > 0 {
		return ui.Join(ui.Text(ui.Faint, "…"), rest)
	}
	return rest
}

// text gives a line its colours, its changed words and its markers. Skipped is where a long line's window starts.
func (r *renderer) text(f *file, line diff.Line, p paint) (text ui.Line, skipped int) {
	full, hasCR := strings.CutSuffix(line.Text, "\r")
	shown, skipped := window(full, r.cursor.scrollX)
	var parts []ui.Line
	if skipped > 0 && !r.ViewPrefs.scrollSideways {
		parts = append(parts, ui.Text(ui.Warn, "["+diff.FormatSize(int64(skipped))+" before] "))
	}
	wordTint := tints[line.Op].word
	done := 0
	for run := range safetext.Runs(hidden.Drawn(shown, hidden.ContentOf(f.Path))) {
		style := present.LevelStyle(run.Level)
		style.Reverse = true
		parts = p.appendText(parts, shown, done, run.Offset, wordTint)
		parts = append(parts, ui.Code(style, run.Label()))
		done = run.End
	}
	parts = p.appendText(parts, shown, done, len(shown), wordTint)
	if rest := len(full) - skipped - len(shown); rest > 0 {
		parts = append(parts, ui.Text(ui.Warn, " ["+diff.FormatSize(int64(rest))+" more: scroll right]"))
	}
	if hasCR && f.text.hasMixedEOL {
		parts = append(parts, ui.Text(endMarker, "CR"))
	}
	if line.NoEOL {
		parts = append(parts, ui.Space(1), ui.Text(endMarker, "no newline"))
	}
	return ui.Join(parts...).Highlight(r.finder.query), skipped
}

// window cuts a part out of a long line, between characters.
func window(text string, from int) (part string, start int) {
	if len(text) <= longLine {
		return text, 0
	}
	return present.Window(text, min(from, len(text)-1), longLine)
}

// appendText appends a part of the text, cut wherever its style changes.
func (p paint) appendText(parts []ui.Line, text string, from, to int, wordTint string) []ui.Line {
	for from < to {
		style, end := p.styleAt(from, to, wordTint)
		// A joiner or a variation selector must stay with its letter.
		if rest := text[end:to]; rest != "" && !hidden.Plain(rest[:1]) {
			end = to - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r >= utf8.RuneSelf }))
		}
		parts = append(parts, ui.Code(style, text[from:end]))
		from = end
	}
	return parts
}

// styleAt gives the style at an offset, and where that style ends, up to a limit.
func (p paint) styleAt(offset, limit int, wordTint string) (style ui.Style, end int) {
	style = ui.Plain
	end = limit
	if i := slices.IndexFunc(p.tokens, func(token syntax.Token) bool { return token.End > offset }); i >= 0 {
		style.Foreground = p.tokens[i].Role
		end = min(end, p.tokens[i].End)
	}
	i := slices.IndexFunc(p.words, func(word diff.Span) bool { return word.End > offset })
	if i < 0 {
		return style, end
	}
	if p.words[i].Start > offset {
		return style, min(end, p.words[i].Start)
	}
	style.Background = wordTint
	return style, min(end, p.words[i].End)
}
