package hidden

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Marks yields the flagged characters of one line, in order. Trailing CRs are not judged.
func Marks(line string, content Content) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		line := strings.TrimRight(line, "\r")
		if Plain(line) {
			return
		}
		s := newScanner(line, content)
		for offset, column := 0, 1; offset < len(line); column++ {
			r, size := utf8.DecodeRuneInString(line[offset:])
			mark := Mark{Offset: offset, Size: size, Column: column, Rune: r}
			s.judge(&mark)
			if mark.Level != None && !yield(mark) {
				return
			}
			s.pass(r, offset)
			offset += size
		}
	}
}

// scanner holds what is known of the whole line, and what has been passed so far.
type scanner struct {
	line        string
	content     Content
	rightToLeft bool
	bidi        Level
	lastInk     int // where the last non-blank character ends

	inComment, inDouble, inSingle, pastIndent, pastForeign bool

	run     run
	stretch stretch
}

// run is adjacent invisible characters.
type run struct {
	end           int
	before, after rune
	flag          bool // it spells the flag of a country's subdivision
	message       bool // it is long and varied enough to encode hidden text
}

// stretch is a word, in any script.
type stretch struct {
	start, end int
	spoofed    bool // it mixes Latin letters with look-alikes, and has no other foreign letter
}

func newScanner(line string, content Content) *scanner {
	s := &scanner{line: line, content: content}
	s.rightToLeft = strings.ContainsFunc(line, isRightToLeft)
	s.lastInk = len(strings.TrimRightFunc(line, unicode.IsSpace))
	s.bidi = s.bidiLevel()
	return s
}

// pass notes a character that has been judged.
func (s *scanner) pass(r rune, offset int) {
	switch {
	case r == '"':
		s.inDouble = !s.inDouble
	case r == '\'':
		s.inSingle = !s.inSingle
	case r == '#', r == '/' && offset > 0 && s.line[offset-1] == '/':
		s.inComment = true
	case r >= 0x400 && !s.pastForeign:
		s.pastForeign = unicode.IsLetter(r) && !isInvisible(r) && !isLookAlike(r)
	}
	if !s.pastIndent {
		s.pastIndent = r != ' ' && r != '\t' && !isOddSpace(r)
	}
}

// bare guesses that this point is live code, not a string, a comment or prose.
func (s *scanner) bare() bool { return !s.inComment && !s.inDouble && !s.inSingle && !s.pastForeign }

func (s *scanner) level(inCode, inText Level) Level {
	if s.content == Text {
		return inText
	}
	return inCode
}

func (s *scanner) neighbours(offset, size int) (before, after rune) {
	return lastRune(s.line[:offset]), firstRune(s.line[offset+size:])
}

// quoted reports whether a character is all that is between two quotes.
func (s *scanner) quoted(offset, size int) bool {
	before, after := s.neighbours(offset, size)
	return before == after && (before == '"' || before == '\'')
}

// judge sets the class and the level of a mark.
func (s *scanner) judge(m *Mark) {
	switch r := m.Rune; {
	case between(r, ' ', '~'):
	case r == utf8.RuneError && m.Size == 1:
		m.Rune = rune(s.line[m.Offset])
		m.Class = InvalidByte
		m.Level = s.controlLevel(edge, m.Offset, m.Size)
	case isControl(r):
		m.Class = Control
		m.Level = s.controlLevel(r, m.Offset, m.Size)
	case isBidi(r):
		m.Class = Bidi
		m.Level = s.bidi
	case isInvisible(r):
		m.Class = Invisible
		m.Level = s.invisibleLevel(m)
	case isOddSpace(r):
		m.Class = Space
		m.Level = s.spaceLevel(m)
	case isLookAlike(r):
		m.Class = LookAlike
		m.Level = s.lookAlikeLevel(m)
	}
}
