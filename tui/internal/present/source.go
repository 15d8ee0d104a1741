package present

import (
	"strings"
	"unicode/utf8"

	"revq/internal/rules/hidden"
	"revq/internal/rules/safetext"
	"revq/tui/internal/syntax"
	"revq/tui/internal/ui"
)

// Source draws a line of a file in its colours, with a marker for each hidden character, as a diff does.
func Source(path, line string, tokens []syntax.Token) ui.Line {
	var parts []ui.Line
	done := 0
	addUpTo := func(limit int) {
		for _, token := range tokens {
			if end := pastJoiners(line[:limit], token.End); end > done {
				parts = append(parts, ui.Code(ui.Style{Foreground: token.Role}, line[done:end]))
				done = end
			}
		}
		parts = append(parts, ui.Code(ui.Plain, line[done:limit]))
	}
	for run := range safetext.Runs(hidden.Drawn(line, hidden.ContentOf(path))) {
		addUpTo(run.Offset)
		style := LevelStyle(run.Level)
		style.Reverse = true
		parts = append(parts, ui.Code(style, run.Label()))
		done = run.End
	}
	addUpTo(len(line))
	return ui.Join(parts...)
}

// pastJoiners moves a cut to the next ASCII character, since a joiner must stay with its letter.
func pastJoiners(text string, cut int) int {
	rest := text[min(cut, len(text)):]
	return len(text) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r >= utf8.RuneSelf }))
}

// Window cuts about this many bytes out of a line, between characters, and says where they start.
func Window(line string, from, size int) (part string, start int) {
	start = runeStart(line, from)
	return line[start:runeStart(line, start+size)], start
}

// runeStart gives up after the length of one rune, since the text need not be UTF-8.
func runeStart(text string, offset int) int {
	limit := min(offset+utf8.UTFMax, len(text))
	for offset < limit && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return min(offset, len(text))
}
