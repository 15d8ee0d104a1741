package condense

import (
	"regexp"
	"slices"
	"strings"
)

// lexState is what carries over from one line to the next.
type lexState struct {
	closer      string // of the string that is open
	isRaw       bool   // that string has no escapes
	isTemplate  bool   // it may hold code, in braces
	braces      int    // that are open in it
	isInComment bool
	brackets    int  // that are open, where they join lines
	isContinued bool // the line before ended in a backslash
	isDirective bool
	// isLost is set for the rest of a file once the lexer has met something that it may have misread.
	isLost bool
}

// lexedLine is a line without the white space that means nothing.
type lexedLine struct {
	// tokens each end in a NUL, so that those of several lines can be joined. Space that has a meaning is a token.
	tokens     string
	start, end lexState
}

// lexer reads a file line by line. Where it is unsure, it keeps text exactly, so that it then compares unequal.
type lexer struct {
	*language
	lexState
	rest   string // of the line
	tokens []byte
}

func (l *lexer) lex(text string) lexedLine {
	start := l.lexState
	l.advance(text)
	return lexedLine{tokens: string(l.tokens), start: start, end: l.lexState}
}

// advance reads a line.
func (l *lexer) advance(text string) {
	text, hasCR := strings.CutSuffix(text, "\r")
	l.rest = text
	l.tokens = l.tokens[:0]
	// Compilers end a line at these too, or fail on them.
	l.isLost = l.isLost || strings.ContainsAny(text, "\r\f\x00")
	l.startLine()
	for l.rest != "" && !l.isLost {
		l.next()
	}
	l.endLine(hasCR)
}

func (l *lexer) emit(kind, token string) {
	l.tokens = append(l.tokens, kind...)
	l.tokens = append(l.tokens, token...)
	l.tokens = append(l.tokens, 0)
}

// take emits the next bytes as a token.
func (l *lexer) take(length int) {
	l.emit("", l.rest[:length])
	l.rest = l.rest[length:]
}

var (
	functionMacro = regexp.MustCompile(`^#\s*define\s+\w+\(`)
	inclusion     = regexp.MustCompile(`^#\s*(include|import)\b`)
)

func (l *lexer) startLine() {
	isContinued := l.isContinued
	l.isContinued = false
	if l.closer != "" {
		l.readString()
		return
	}
	indent := indentOf(l.rest)
	l.rest = l.rest[len(indent):]
	if l.rest == "" || isContinued {
		return
	}
	switch {
	case l.lines == mayEndAStatement: // even inside a comment
		l.emit("\n", "")
	case l.isInComment:
	case l.lines == opensAStatement && l.brackets == 0 && !strings.HasPrefix(l.rest, l.lineComment):
		l.emit("\n", indent)
	case l.hasDirectives && l.rest[0] == '#':
		l.isDirective = true
		l.emit("\n#", "")
		if functionMacro.MatchString(l.rest) {
			l.emit("(", "")
		}
		if inclusion.MatchString(l.rest) {
			l.keepRest()
		}
	}
}

func (l *lexer) endLine(hasCR bool) {
	if l.closer != "" {
		l.emit("\n", "")
	}
	if l.isDirective && !l.isContinued && !l.isInComment && l.closer == "" {
		l.isDirective = false
		l.emit("\n", "")
	}
	// A change of line endings is not hidden as layout.
	if hasCR && len(l.tokens) > 0 {
		l.emit("\r", "")
	}
}

func (l *lexer) next() {
	first := l.rest[0]
	switch {
	case isSpaceByte(first):
		length := tokenEnd(l.rest, 0)
		if l.hasUnreadableLines && length < len(l.rest) {
			l.emit("", l.rest[:length])
		}
		l.rest = l.rest[length:]
	case l.isInComment:
		l.readBlockComment()
	case strings.HasPrefix(l.rest, l.lineComment):
		l.readLineComment()
	case l.hasBlockComments && strings.HasPrefix(l.rest, "/*"):
		l.isInComment = true
		l.take(len("/*"))
	case first == '/' && l.hasUnreadableLines:
		l.keepRest()
	case first == '\\':
		l.readBackslash()
	case isWordByte(first):
		l.readWord()
	case first == '"' || first == '\'' || (first == '`' && slices.Contains(l.longQuotes, "`")):
		l.openString("")
	default:
		l.readOperator()
	}
}

// keepRest takes the rest of the line as it is. What follows cannot be trusted if that may open something.
func (l *lexer) keepRest() {
	l.isLost = l.isLost || strings.Contains(l.rest, "/*") || strings.ContainsAny(l.rest, "`") ||
		strings.HasSuffix(strings.TrimSpace(l.rest), `\`)
	l.take(len(l.rest))
}

// readLineComment marks the words as a comment's, so that code cannot join or leave one unnoticed. The
// first keeps its place at the marker, since tools give "//go:build" and "#!" a meaning.
func (l *lexer) readLineComment() {
	l.isLost = l.hasDirectives && strings.HasSuffix(strings.TrimSpace(l.rest), `\`)
	for i, word := range strings.FieldsFunc(l.rest, isSpace) {
		if i > 0 || word != l.lineComment {
			l.emit("\x01", word)
		}
	}
	l.rest = ""
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' }

func (l *lexer) readBlockComment() {
	text, rest, isClosed := strings.Cut(l.rest, "*/")
	// A backslash could join a star to a slash on the next line.
	l.isLost = strings.HasSuffix(strings.TrimSpace(l.rest), `*\`)
	for word := range strings.FieldsFuncSeq(text, isSpace) {
		l.emit("\x01", word)
	}
	l.rest = rest
	if isClosed {
		l.isInComment = false
		l.emit("*/", "")
	}
}

// readBackslash treats one that ends a line as a space, unless it may join two halves of a token.
func (l *lexer) readBackslash() {
	joinsLines := l.hasDirectives || l.lines == opensAStatement
	if l.rest != `\` || !joinsLines {
		l.isLost = true
		return
	}
	l.isContinued = true
	l.rest = ""
}

func (l *lexer) readWord() {
	length := tokenEnd(l.rest, 0)
	for isDigit(l.rest[0]) && length < len(l.rest) && l.continuesNumber(length) {
		length++
	}
	next := l.rest[length:]
	if strings.HasPrefix(next, `"`) || strings.HasPrefix(next, `'`) {
		prefix := l.rest[:length]
		l.rest = next
		l.openString(prefix)
		return
	}
	l.take(length)
	l.keepSplice()
}

// keepSplice notes a backslash that directly follows a token, which C joins to the next line's first.
func (l *lexer) keepSplice() {
	if l.rest == `\` && l.hasDirectives {
		l.isLost = true
	}
}

func (l *lexer) continuesNumber(at int) bool {
	b := l.rest[at]
	isExponentSign := (b == '+' || b == '-') && l.rest[at-1]|0x20 == 'e'
	return isWordByte(b) || b == '.' || isExponentSign || (b == '\'' && l.hasDirectives)
}

// operators are those of all the languages, longest first. One that a language lacks only makes less fold.
var operators = strings.Fields(`>>>= <<= >>= >>> <<< ... <=> ->* **= //= &^= === !==
	-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= @= :: ## ** // := => .* &^ <- <: :> <% %> %: [[ ]]`)

func (l *lexer) readOperator() {
	length := 1
	for _, operator := range operators {
		if l.rest[0] == operator[0] && strings.HasPrefix(l.rest, operator) {
			length = len(operator)
			break
		}
	}
	if l.rest[0] == '.' && len(l.rest) > 1 && isDigit(l.rest[1]) {
		length = tokenEnd(l.rest, 1)
	}
	if l.lines == opensAStatement {
		if strings.IndexByte("([{)]}", l.rest[0]) >= 0 {
			length = 1
		}
		l.brackets += strings.Count("([{", l.rest[:1]) - strings.Count(")]}", l.rest[:1])
		l.isLost = l.brackets < 0
	}
	isSeparator := strings.IndexByte(";,(){}", l.rest[0]) >= 0
	l.take(length)
	if !isSeparator {
		l.keepSplice()
	}
}
