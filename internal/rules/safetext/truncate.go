package safetext

import "strings"

// Truncate keeps at most so many bytes of a text, and no half of a character. An ellipsis marks the cut.
func Truncate(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
