package files

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"revq/internal/diff"
	"revq/internal/hidden"
	"revq/internal/safetext"
	"revq/tui/internal/present"
	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Of a longer line, only a window of this many bytes is drawn.
const longLine = 2000

type tint struct {
	sign       ui.Style
	line, word string
}

var tints = map[diff.Op]tint{diff.Add: {ui.Good, theme.Added, theme.AddedWord}, diff.Delete: {ui.Bad, theme.Deleted, theme.DeletedWord}}

func (t *Tab) codeWidth(f *file) int {
	if t.split {
		return max((t.width-2)/2-f.digits-3, 2)
	}
	return max(t.width-2*f.digits-5, 2)
}

func (t *Tab) drawCode(f *file, r row) []ui.Line {
	s := f.sections[r.section]
	number := func(n int) string {
		if n == 0 {
			return strings.Repeat(" ", f.digits+1)
		}
		return fmt.Sprintf("%*d ", f.digits, n)
	}
	if !t.split {
		line := s.lines[r.left]
		return t.drawSide(f, s, int(r.left), number(line.Old)+number(line.New))
	}
	left, right := t.drawSide(f, s, int(r.left), number(lineAt(s, r.left).Old)), t.drawSide(f, s, int(r.right), number(lineAt(s, r.right).New))
	rows := ui.Fill(left, max(len(left), len(right)))
	for i, line := range ui.Fill(right, len(rows)) {
		rows[i] = ui.Join(rows[i].Fit((t.width-2)/2), ui.Text(ui.Border, "│"), line)
	}
	return rows
}

func (t *Tab) drawSide(f *file, s *section, at int, numbers string) []ui.Line {
	if at < 0 {
		return nil
	}
	line, room := s.lines[at], t.codeWidth(f)
	colours := tints[line.Op]
	code, skipped := t.drawText(f, line, t.paintOf(f, s, at), colours)
	rows := []ui.Line{code}
	if t.ViewPrefs.scrollSideways {
		if _, rows[0] = code.Split(t.sideway - skipped); t.sideway > 0 && code.Width() > 0 {
			rows[0] = ui.Join(ui.Text(ui.Faint, "…"), rows[0])
		}
	} else {
		rows = code.Break(room)
	}
	gutter := ui.Text(ui.Faint, numbers).Add(colours.sign, string(line.Op)+" ")
	for i, text := range rows {
		if rows[i] = ui.Join(gutter, text.Clip(room)); line.Op != diff.Keep {
			rows[i] = rows[i].Fit(gutter.Width() + room).On(colours.line)
		}
		gutter = ui.Space(len(numbers)).Add(ui.Faint, "↪ ")
	}
	return rows
}

// window cuts a part out of a long line, between characters.
func window(text string, from int) (part string, start int) {
	if len(text) <= longLine {
		return text, 0
	}
	boundary := func(at int) int {
		for steps := 0; at < len(text) && steps < utf8.UTFMax && !utf8.RuneStart(text[at]); steps++ {
			at++
		}
		return min(at, len(text))
	}
	start = boundary(min(from, len(text)-1))
	return text[start:boundary(start+longLine)], start
}

// drawText gives a line its colours, its changed words and its markers. Skipped is where a long line's window starts.
func (t *Tab) drawText(f *file, line diff.Line, p paint, colours tint) (code ui.Line, skipped int) {
	whole, crlf := strings.CutSuffix(line.Text, "\r")
	text, skipped := window(whole, t.sideway)
	var parts []ui.Line
	if skipped > 0 && !t.ViewPrefs.scrollSideways {
		parts = append(parts, ui.Text(ui.Warn, "["+diff.Size(int64(skipped))+" before] "))
	}
	done := 0
	for run := range safetext.Runs(hidden.Marks(text, hidden.ContentOf(f.Path))) {
		style := present.LevelStyle(run.Level)
		style.Reverse = true
		parts, done = append(p.apply(parts, text, done, run.Offset, colours), ui.Code(style, run.Label())), run.End
	}
	parts = p.apply(parts, text, done, len(text), colours)
	if rest := len(whole) - skipped - len(text); rest > 0 {
		parts = append(parts, ui.Text(ui.Warn, " ["+diff.Size(int64(rest))+" more: scroll right]"))
	}
	if crlf && f.mixedEOL {
		parts = append(parts, ui.Text(ui.Style{Foreground: theme.Faint, Reverse: true}, "CR"))
	}
	if line.NoEOL {
		parts = append(parts, ui.Space(1), ui.Text(ui.Style{Foreground: theme.Faint, Reverse: true}, "no newline"))
	}
	return ui.Join(parts...).Highlight(t.needle), skipped
}

// apply appends a part of the text, cut wherever its colour or its being a changed word changes.
func (p paint) apply(parts []ui.Line, text string, from, to int, colours tint) []ui.Line {
	for from < to {
		end, style := to, ui.Plain
		if at := slices.IndexFunc(p.tokens, func(t syntax.Token) bool { return t.End > from }); at >= 0 {
			end, style.Foreground = min(end, p.tokens[at].End), p.tokens[at].Role
		}
		if at := slices.IndexFunc(p.words, func(w diff.Span) bool { return w.End > from }); at >= 0 && p.words[at].Start > from {
			end = min(end, p.words[at].Start)
		} else if at >= 0 {
			end, style.Background = min(end, p.words[at].End), colours.word
		}
		if rest := text[end:to]; end < to && !hidden.Plain(rest[:1]) { // a joiner or a selector must stay with its letter
			end += len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r >= utf8.RuneSelf }))
		}
		parts, from = append(parts, ui.Code(style, text[from:end])), end
	}
	return parts
}
