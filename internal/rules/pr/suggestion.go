package pr

import (
	"strings"

	"revq/internal/rules/markup"
)

// Suggestions gives the lines of each change that a comment proposes.
func Suggestions(body string) [][]string { return markup.Suggestions(body) }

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
