package hidden

import (
	"iter"
	"unicode/utf8"
)

// Drawn yields the marks that stand for characters when a line is drawn. They are its Marks, unless it
// is not UTF-8: a run of its bytes may then spell a letter by chance, so each byte past ASCII has a mark.
func Drawn(line string, content Content) iter.Seq[Mark] {
	if utf8.ValidString(line) {
		return Marks(line, content)
	}
	return func(yield func(Mark) bool) {
		least := Warning
		if content == Text {
			least = Note
		}
		done := 0
		bytesUntil := func(end int, level Level) bool {
			for ; done < end; done++ {
				mark := Mark{Offset: done, Size: 1, Column: done + 1, Rune: rune(line[done]), Class: InvalidByte, Level: level}
				if line[done] >= utf8.RuneSelf && !yield(mark) {
					return false
				}
			}
			return true
		}
		for mark := range Marks(line, content) {
			isASCII := line[mark.Offset] < utf8.RuneSelf
			if !bytesUntil(mark.Offset, least) || !bytesUntil(mark.Offset+mark.Size, max(mark.Level, least)) {
				return
			}
			if isASCII && !yield(mark) {
				return
			}
		}
		bytesUntil(len(line), least)
	}
}
