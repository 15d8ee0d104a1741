package pr

import "strings"

// Suggestion returns the lines that a comment proposes, and the text around them.
func Suggestion(body string) (lines []string, before, after string, ok bool) {
	all := strings.Split(strings.ReplaceAll(body, "\r\n", "\n"), "\n")
	fence, start, suggests := "", 0, false
	for i, line := range all {
		line = strings.TrimSpace(line)
		info := strings.TrimLeft(line, "`")
		ticks := line[:len(line)-len(info)]
		switch {
		case fence == "" && len(ticks) >= 3:
			fence, start, suggests = ticks, i, strings.TrimSpace(info) == "suggestion"
		case fence != "" && info == "" && len(ticks) >= len(fence):
			if suggests {
				indent := len(all[start]) - len(strings.TrimLeft(all[start], " "))
				for j := start + 1; j < i; j++ { // Markdown takes the fence's own indentation off each line
					all[j] = all[j][min(indent, len(all[j])-len(strings.TrimLeft(all[j], " "))):]
				}
				return all[start+1 : i], strings.Join(all[:start], "\n"), strings.Join(all[i+1:], "\n"), true
			}
			fence = ""
		}
	}
	return nil, "", "", false
}

// Suggest writes a comment that proposes the text, fenced so that backticks in it stay text.
func Suggest(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text != "" {
		text += "\n"
	}
	return fence + "suggestion\n" + text + fence
}
