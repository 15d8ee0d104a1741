package condense

import (
	"slices"
	"strings"
)

// openString starts at a quote. The prefix is the word that touches it, such as the f of an f-string.
func (l *lexer) openString(prefix string) {
	opener := l.rest[:1]
	for _, quote := range l.longQuotes {
		if strings.HasPrefix(l.rest, quote) {
			opener = quote
		}
	}
	l.closer = opener
	l.isRaw = opener == l.rawQuote
	isFString := l.lines == opensAStatement && strings.ContainsAny(prefix, "fFtT") && len(prefix) <= 2
	l.isTemplate = isFString || (opener == "`" && !l.isRaw)
	if l.hasDirectives && opener == `"` && slices.Contains([]string{"R", "LR", "uR", "UR", "u8R"}, prefix) {
		delimiter, _, ok := strings.Cut(l.rest[1:], "(")
		l.isLost = !ok
		l.isRaw = true
		l.closer = ")" + delimiter + `"`
	}
	l.emit(prefix, opener)
	l.rest = l.rest[len(opener):]
	l.readString()
}

// readString takes the text of the open string, exactly, up to its end or the line's.
func (l *lexer) readString() {
	at := 0
	for at < len(l.rest) && !strings.HasPrefix(l.rest[at:], l.closer) {
		switch b := l.rest[at]; {
		case b == '\\' && !l.isRaw:
			at++
		case b == '{' && l.isTemplate:
			l.braces++
		case b == '}' && l.isTemplate:
			l.braces = max(l.braces-1, 0)
		}
		at++
	}
	if at >= len(l.rest) {
		l.leaveStringOpen(at > len(l.rest))
		return
	}
	// A quote inside a template's braces opens another string, which this lexer cannot follow.
	l.isLost = l.isLost || l.braces > 0
	end := at + len(l.closer)
	if end < len(l.rest) && isWordByte(l.rest[end]) { // a suffix, as in C++
		end = tokenEnd(l.rest, end)
	}
	l.closeString()
	l.take(end)
}

// leaveStringOpen ends a line inside a string. If the string cannot span lines, its quote was perhaps
// an apostrophe in markup or in a directive.
func (l *lexer) leaveStringOpen(endsInBackslash bool) {
	if l.isRaw || endsInBackslash || slices.Contains(l.longQuotes, l.closer) {
		l.take(len(l.rest))
		return
	}
	l.closeString()
	l.keepRest()
	l.isLost = l.isLost || (!l.hasUnreadableLines && !l.isDirective)
}

func (l *lexer) closeString() {
	l.closer = ""
	l.isRaw = false
	l.isTemplate = false
	l.braces = 0
}
