package outline

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// longestLine is in bytes. A longer one is data or minified code, on which a lexer can take minutes.
const longestLine = 2000

type tokenKind uint8

const (
	symbol tokenKind = iota // one character
	word
	literal
)

type token struct {
	text           string
	kind           tokenKind
	isKeyword      bool
	line, lastLine int
	column         int // in bytes
}

// tokenize leaves out space, comments and directives.
func tokenize(lexer chroma.Lexer, text string, deadline time.Time) ([]token, error) {
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, withoutLongLines(text))
	if err != nil {
		return nil, err
	}
	t := tokenizer{line: 1}
	for piece := next(); piece != chroma.EOF; piece = next() {
		if time.Now().After(deadline) {
			return nil, ErrTooSlow
		}
		isDocComment := piece.Type == chroma.LiteralStringDoc && lexer.Config().Name == "Rust"
		switch {
		case piece.Type.InCategory(chroma.Comment), isDocComment:
			t.pass(piece.Value)
		case piece.Type.InCategory(chroma.Literal):
			t.add(piece.Value, literal, false)
			t.countInterpolation(piece)
		default:
			t.split(piece.Value, piece.Type.InCategory(chroma.Keyword) || piece.Type == chroma.OperatorWord)
		}
	}
	return t.tokens, nil
}

func withoutLongLines(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if len(line) <= longestLine {
			kept.WriteString(strings.TrimRight(line, "\r\n"))
		}
		kept.WriteByte('\n')
	}
	return kept.String()
}

type tokenizer struct {
	tokens       []token
	line, column int
	// interpolations counts each ${ that is open. chroma ends one at its first brace, so brackets in it do not count.
	interpolations int
}

func (t *tokenizer) countInterpolation(piece chroma.Token) {
	switch {
	case piece.Type != chroma.LiteralStringInterpol:
	case piece.Value == "${":
		t.interpolations++
	case piece.Value == "}":
		t.interpolations = max(t.interpolations-1, 0)
	}
}

func (t *tokenizer) pass(text string) {
	t.column += len(text)
	if at := strings.LastIndexByte(text, '\n'); at >= 0 {
		t.line += strings.Count(text, "\n")
		t.column = len(text) - at - 1
	}
}

func (t *tokenizer) add(text string, kind tokenKind, isKeyword bool) {
	next := token{text: text, kind: kind, isKeyword: isKeyword, line: t.line, column: t.column}
	t.pass(text)
	next.lastLine = t.line
	if text != "" {
		t.tokens = append(t.tokens, next)
	}
}

// split cuts code into words and symbols, since each lexer groups them in a way of its own.
func (t *tokenizer) split(code string, isKeyword bool) {
	for code != "" {
		first, size := utf8.DecodeRuneInString(code)
		switch {
		case unicode.IsSpace(first):
			t.pass(code[:size])
		case isWordPart(first):
			size = len(code) - len(strings.TrimLeftFunc(code, isWordPart))
			t.add(code[:size], word, isKeyword)
		case t.interpolations > 0:
			t.add(code[:size], literal, false)
		default:
			t.add(code[:size], symbol, false)
		}
		code = code[size:]
	}
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

var namePattern = regexp.MustCompile(`\b[\pL_][\pL\pN_]*`)

// Words lists all that could be a name in a line, once each.
func Words(line string) []string {
	return withoutRepeats(namePattern.FindAllString(line[:min(len(line), longestLine)], -1))
}

// Names lists the names in a line of code, those that are called first. If it has none, as in a
// comment or in an unknown language, they are its Words.
func Names(file, line string, deadline time.Time) []string {
	lang := languageOf(file)
	if lang == nil {
		return Words(line)
	}
	tokens, _ := tokenize(lexers.Get(lang.lexer), line, deadline) // with no tokens, the words will do
	var called, others []string
	for i, t := range tokens {
		switch {
		case t.kind != word || t.isKeyword:
		case i+1 < len(tokens) && tokens[i+1].text == "(":
			called = append(called, t.text)
		default:
			others = append(others, t.text)
		}
	}
	if len(called)+len(others) == 0 {
		return Words(line)
	}
	return withoutRepeats(slices.Concat(called, others))
}

func withoutRepeats(names []string) []string {
	isSeen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		isRepeat := isSeen[name]
		isSeen[name] = true
		return isRepeat
	})
}
