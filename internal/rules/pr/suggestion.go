package pr

import "strings"

// Suggestion returns the lines that a comment first proposes, and the text around them. It reads no
// further than they go, so that a caller can go on from there at no extra cost.
func Suggestion(body string) (lines []string, before, after string, ok bool) {
	var fence, opening string // of the block that is open
	suggests := false
	start, end := 0, 0
	for line := range strings.Lines(body) {
		at := end
		end += len(line)
		trimmed := strings.TrimSpace(line)
		info := strings.TrimLeft(trimmed, "`")
		ticks := trimmed[:len(trimmed)-len(info)]
		switch {
		case fence == "" && len(ticks) >= 3:
			fence, opening = ticks, line
			start = at
			suggests = strings.TrimSpace(info) == "suggestion"
		case fence != "" && info == "" && len(ticks) >= len(fence):
			if suggests {
				lines = fencedLines(body[start+len(opening):at], indentOf(opening))
				return lines, withoutLineEnd(body[:start]), body[end:], true
			}
			fence = ""
		}
	}
	return nil, "", "", false
}

// fencedLines takes the fence's own indentation off each line, as Markdown does.
func fencedLines(text string, indent int) []string {
	lines := make([]string, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		lines = append(lines, withoutLineEnd(line[min(indent, indentOf(line)):]))
	}
	return lines
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func withoutLineEnd(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// Suggest writes a comment that proposes the text, fenced so that backticks in it stay text.
func Suggest(text string) string {
	longest := 2
	for ticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(ticks))
	}
	fence := strings.Repeat("`", longest+1)
	if text != "" {
		text += "\n"
	}
	return fence + "suggestion\n" + text + fence
}
