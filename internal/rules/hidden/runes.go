package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	edge       rune = -1 // before the first character or after the last
	escape     rune = 0x1B
	softHyphen rune = 0xAD
	nonJoiner  rune = 0x200C
	joiner     rune = 0x200D
	emojiStyle rune = 0xFE0F
	keycap     rune = 0x20E3
	blackFlag  rune = 0x1F3F4
	byteOrder  rune = 0xFEFF
)

func between(r, low, high rune) bool { return low <= r && r <= high }

var invisibles = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1}, {Lo: 0x034F, Hi: 0x034F, Stride: 1}, {Lo: 0x061C, Hi: 0x061C, Stride: 1},
		{Lo: 0x115F, Hi: 0x1160, Stride: 1}, {Lo: 0x17B4, Hi: 0x17B5, Stride: 1}, {Lo: 0x180B, Hi: 0x180F, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1}, {Lo: 0x2060, Hi: 0x2065, Stride: 1}, {Lo: 0x206A, Hi: 0x206F, Stride: 1},
		{Lo: 0x3164, Hi: 0x3164, Stride: 1}, {Lo: 0xFE00, Hi: 0xFE0F, Stride: 1}, {Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
		{Lo: 0xFFA0, Hi: 0xFFA0, Stride: 1}, {Lo: 0xFFF0, Hi: 0xFFFB, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1BCA0, Hi: 0x1BCA3, Stride: 1}, {Lo: 0x1D173, Hi: 0x1D17A, Stride: 1},
		{Lo: 0xE0000, Hi: 0xE0FFF, Stride: 1},
	},
}

// Greek and Cyrillic letters that are drawn like Latin ones.
const lookAlikes = "\u0391\u0392\u0395\u0396\u0397\u0399\u039A\u039C\u039D\u039F\u03A1\u03A4\u03A5\u03A7\u03BF" +
	"\u0405\u0406\u0408\u0410\u0412\u0415\u041A\u041C\u041D\u041E\u0420\u0421\u0422\u0425\u0430\u0435\u043E" +
	"\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04BB\u0501"

func isInvisible(r rune) bool { return r >= softHyphen && unicode.Is(invisibles, r) }
func isSelector(r rune) bool  { return between(r, 0xFE00, 0xFE0F) || between(r, 0xE0100, 0xE01EF) }
func isTag(r rune) bool       { return between(r, 0xE0000, 0xE007F) }
func isBidi(r rune) bool      { return between(r, 0x202A, 0x202E) || between(r, 0x2066, 0x2069) }
func isEmoji(r rune) bool     { return between(r, 0x2190, 0x2BFF) || between(r, 0x1F000, 0x1FAFF) }
func isFiller(r rune) bool    { return r == 0x115F || r == 0x1160 || r == 0x3164 || r == 0xFFA0 }
func isDirection(r rune) bool { return r == 0x200E || r == 0x200F || r == 0x061C }
func isLineBreak(r rune) bool { return r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029 }
func isLatin(r rune) bool     { return between(r, 'a', 'z') || between(r, 'A', 'Z') }
func isWord(r rune) bool      { return isLatin(r) || between(r, '0', '9') || r == '_' }

func isLookAlike(r rune) bool { return between(r, 0x391, 0x501) && strings.ContainsRune(lookAlikes, r) }

func isLetterOrMark(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func isControl(r rune) bool {
	return (between(r, 0, 0x1F) && r != '\t') || between(r, 0x7F, 0x9F) || r == 0x2028 || r == 0x2029
}

func isOddSpace(r rune) bool {
	switch r {
	case 0xA0, 0x1680, 0x202F, 0x205F, 0x2800, 0x3000:
		return true
	}
	return between(r, 0x2000, 0x200A)
}

// isForeign reports whether r is a visible character outside ASCII.
func isForeign(r rune) bool {
	return r >= utf8.RuneSelf && !isInvisible(r) && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S)
}

func isRightToLeft(r rune) bool {
	return (between(r, 0x590, 0x8FF) || between(r, 0xFB1D, 0xFDFF) || between(r, 0xFE70, 0xFEFC)) && unicode.IsLetter(r)
}

// joinsInSpelling covers Arabic and the Indic scripts, which are spelled with joiners.
func joinsInSpelling(r rune) bool { return between(r, 0x600, 0xDFF) && isLetterOrMark(r) }

// firstRune and lastRune give edge for an invalid byte, which is no neighbour that excuses anything.
func firstRune(s string) rune { return orEdge(utf8.DecodeRuneInString(s)) }
func lastRune(s string) rune  { return orEdge(utf8.DecodeLastRuneInString(s)) }

func orEdge(r rune, size int) rune {
	if r == utf8.RuneError && size <= 1 {
		return edge
	}
	return r
}
