package condense

import (
	"strings"
	"unicode/utf8"
)

// lineEnd is the last token of a line, so that an edit can be tied to the end.
const lineEnd = "\n"

// isWordByte counts every byte past ASCII, so that no token splits a character.
func isWordByte(b byte) bool {
	isLetter := b|0x20 >= 'a' && b|0x20 <= 'z'
	return isLetter || isDigit(b) || b == '_' || b >= utf8.RuneSelf
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isSpaceByte(b byte) bool { return b == ' ' || b == '\t' }

// continuesToken reports whether the byte at an index belongs to the token before it.
func continuesToken(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	previous, next := text[at-1], text[at]
	if previous == '.' || next == '.' {
		return isPointInNumber(text, at-1) || isPointInNumber(text, at)
	}
	return (isWordByte(previous) && isWordByte(next)) || (isSpaceByte(previous) && isSpaceByte(next))
}

// isPointInNumber keeps a version whole, so that a rule for 2.11 cannot also cover 3.11.
func isPointInNumber(text string, at int) bool {
	return text[at] == '.' && at > 0 && at+1 < len(text) && isDigit(text[at-1]) && isDigit(text[at+1])
}

// lastWord is empty if a line has none.
func lastWord(text string) string {
	end := len(text)
	for end > 0 && !isWordByte(text[end-1]) {
		end--
	}
	start := max(end-1, 0)
	for continuesToken(text, start) {
		start--
	}
	return text[start:end]
}

// tokenEnd gives the end of the word, the run of spaces or the one other byte that starts at an index.
func tokenEnd(text string, at int) int {
	end := at + 1
	for continuesToken(text, end) {
		end++
	}
	return end
}

func hasTokensAt(text string, at int, tokens string) bool {
	return strings.HasPrefix(text[at:], tokens) && !continuesToken(text, at) && !continuesToken(text, at+len(tokens))
}

// indexTokens finds some whole tokens from an index on, or gives -1.
func indexTokens(text string, from int, tokens string) int {
	for {
		found := strings.Index(text[from:], tokens)
		if found < 0 {
			return -1
		}
		from += found
		if hasTokensAt(text, from, tokens) {
			return from
		}
		from++
	}
}

func countTokens(text, tokens string) (count int) {
	for at := indexTokens(text, 0, tokens); at >= 0; at = indexTokens(text, at+len(tokens), tokens) {
		count++
	}
	return count
}

func hasLetter(text string) bool {
	for _, b := range []byte(text) {
		if isWordByte(b) && !isDigit(b) {
			return true
		}
	}
	return false
}

// tokenized is a line, cut into tokens.
type tokenized struct {
	text   string
	starts []int32  // of each token, and then the end of the text
	hashes []uint32 // of each token, for quick comparison
}

// set reuses the memory of the line before.
func (t *tokenized) set(text string) {
	t.text = text
	t.starts = t.starts[:0]
	t.hashes = t.hashes[:0]
	for at := 0; at < len(text); {
		end := tokenEnd(text, at)
		var hash uint32
		for _, b := range []byte(text[at:end]) {
			hash = hash*16777619 ^ uint32(b)
		}
		t.starts = append(t.starts, int32(at))
		t.hashes = append(t.hashes, hash)
		at = end
	}
	t.starts = append(t.starts, int32(len(text)))
}

func (t *tokenized) count() int { return len(t.hashes) }

// slice gives the tokens from one index to before another.
func (t *tokenized) slice(from, to int) string { return t.text[t.starts[from]:t.starts[to]] }

func (t *tokenized) isSpace(index int) bool { return isSpaceByte(t.text[t.starts[index]]) }

// weight counts the tokens of a range that are not spaces.
func (t *tokenized) weight(from, to int) (count int) {
	for index := from; index < to; index++ {
		if !t.isSpace(index) {
			count++
		}
	}
	return count
}
