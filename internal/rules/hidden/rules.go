package hidden

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const bidiSize = 3 // bytes, for every bidi control

func (s *scanner) bidiLevel() Level {
	first := strings.IndexFunc(s.line, isBidi)
	if first < 0 {
		return None
	}
	rest := s.line[first+bidiSize:]
	latinFollows := strings.ContainsFunc(rest, isLatin)
	switch closed := closesInPlace(s.line[first:]); {
	case closed && s.rightToLeft:
		return Note
	case closed, !latinFollows && s.quoted(first, bidiSize) && !strings.ContainsFunc(rest, isBidi):
		return s.level(Warning, Note)
	case latinFollows && !s.rightToLeft:
		return s.level(Danger, Warning)
	}
	return s.level(Danger, Note)
}

// closesInPlace reports whether every opener is closed before it could leave its string or comment.
func closesInPlace(text string) bool {
	closer := edge
	for _, r := range text {
		switch {
		case closer != edge && r == closer:
			closer = edge
		case closer != edge && (isBidi(r) || strings.ContainsRune("\"'`/*#>", r)), r == 0x202D, r == 0x202E:
			return false
		case r == 0x202A, r == 0x202B:
			closer = 0x202C
		case between(r, 0x2066, 0x2068):
			closer = 0x2069
		}
	}
	return closer == edge
}

var subdivisionFlags = []string{
	"\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F", // England
	"\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", // Scotland
	"\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F", // Wales
}

func (s *scanner) runAt(start int) run {
	rest := s.line[start:]
	text := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isInvisible))]
	first := firstRune(text)
	alike := true
	var length, carriers int
	for _, r := range text {
		alike = alike && r == first
		length++
		if isTag(r) || isSelector(r) {
			carriers++
		}
	}
	before, after := s.neighbours(start, len(text))
	return run{
		end: start + len(text), before: before, after: after,
		flag:    before == blackFlag && slices.Contains(subdivisionFlags, text),
		message: !alike && (length >= 8 || carriers >= 3),
	}
}

func (s *scanner) invisibleLevel(m *Mark) Level {
	if m.Offset >= s.run.end {
		s.run = s.runAt(m.Offset)
	}
	r := m.Rune
	run := s.run
	before, after := s.neighbours(m.Offset, m.Size)
	switch {
	case run.flag:
		return None
	case run.message:
		return Danger
	case isSpelling(before, r, after):
		return None
	case r == byteOrder && m.Column == 1, isDirection(r) && s.rightToLeft, s.quoted(m.Offset, m.Size),
		isForeign(run.before), isForeign(run.after):
		return Note
	case isWord(run.before) && isWord(run.after) && r != softHyphen:
		return s.level(Danger, Warning)
	case s.bare() && (isWord(run.before) || isFiller(r)):
		return s.level(Danger, Note)
	}
	return s.level(Warning, Note)
}

// isSpelling reports whether a script or an emoji needs the invisible r between these neighbours.
func isSpelling(before, r, after rune) bool {
	switch {
	case r == nonJoiner, r == joiner:
		joinsEmoji := r == joiner && (isEmoji(before) || before == emojiStyle) && isEmoji(after)
		return joinsEmoji || joinsInSpelling(before) || joinsInSpelling(after)
	case isSelector(r):
		hasVariants := before == '©' || before == '®' || (before >= 0x2000 && isForeign(before))
		isKeycap := r == emojiStyle && after == keycap
		return hasVariants || isKeycap
	}
	return false
}

func (s *scanner) controlLevel(r rune, offset, size int) Level {
	switch {
	case s.content == Text:
		return Note
	case isLineBreak(r) && s.inComment && offset+size < s.lastInk: // what follows may run as code
		return Danger
	case r == escape && rewritesScreen(s.line[offset+size:]):
		return Danger
	case r == '\f', s.quoted(offset, size):
		return Note
	}
	return Warning
}

func rewritesScreen(afterEscape string) bool {
	if parameters, ok := strings.CutPrefix(afterEscape, "["); ok {
		return !strings.HasPrefix(strings.TrimLeft(parameters, "0123456789;"), "m")
	}
	return strings.HasPrefix(afterEscape, "]")
}

func (s *scanner) spaceLevel(m *Mark) Level {
	if !s.pastIndent || strings.HasPrefix(s.line[m.Offset+m.Size:], "#") {
		return s.level(Warning, None)
	}
	return s.level(Note, None)
}

func (s *scanner) stretchAt(offset int) stretch {
	inWord := func(r rune) bool { return isWord(r) || isLetterOrMark(r) }
	start := len(strings.TrimRightFunc(s.line[:offset], inWord))
	end := len(s.line) - len(strings.TrimLeftFunc(s.line[offset:], inWord))
	if strings.HasSuffix(s.line[:start], `\`) { // the n of \n belongs to no word
		_, size := utf8.DecodeRuneInString(s.line[start:])
		start += size
	}
	word := s.line[start:end]
	honest := strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && !isLookAlike(r) })
	return stretch{start: start, end: end, spoofed: !honest && strings.ContainsFunc(word, isLatin)}
}

func (s *scanner) lookAlikeLevel(m *Mark) Level {
	if m.Offset >= s.stretch.end {
		s.stretch = s.stretchAt(m.Offset)
	}
	inRegexRange := strings.HasPrefix(s.line[m.Offset+m.Size:], "-")
	switch {
	case !s.stretch.spoofed, m.Offset < s.stretch.start, inRegexRange:
		return None
	case s.bare():
		return s.level(Danger, Note)
	}
	return s.level(Warning, Note)
}
