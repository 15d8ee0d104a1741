package diff

import (
	"regexp"
	"strings"
)

// Span is a range of bytes in a line.
type Span struct{ Start, End int }

var word = regexp.MustCompile(`[\pL\pN\pM_]+|\s+|(?s:.)`)

// Words finds the parts that differ between two versions of a line. It finds none when so much
// differs that marking it would not help.
func Words(before, after string) (deleted, added []Span) {
	oldWords, newWords := word.FindAllString(before, -1), word.FindAllString(after, -1)
	oldAt, newAt := offsets(oldWords), offsets(newWords)
	changed := 0
	for _, e := range edits(oldWords, newWords) {
		deleted = appendSpan(deleted, Span{oldAt[e.oldStart], oldAt[e.oldEnd]})
		added = appendSpan(added, Span{newAt[e.newStart], newAt[e.newEnd]})
		changed += oldAt[e.oldEnd] - oldAt[e.oldStart]
	}
	isMostlyChanged := changed*4 > len(strings.TrimSpace(before))*3
	if isMostlyChanged && strings.TrimSpace(before) != strings.TrimSpace(after) {
		return nil, nil
	}
	return deleted, added
}

func offsets(words []string) []int {
	at := make([]int, len(words)+1)
	for i, w := range words {
		at[i+1] = at[i] + len(w)
	}
	return at
}

// appendSpan joins spans that are one byte apart, which read as one change.
func appendSpan(spans []Span, next Span) []Span {
	switch last := len(spans) - 1; {
	case next.Start == next.End:
	case last >= 0 && next.Start-spans[last].End <= 1:
		spans[last].End = next.End
	default:
		spans = append(spans, next)
	}
	return spans
}
