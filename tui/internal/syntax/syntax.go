// Package syntax colours code, and gives up where that would take long.
//
// chroma's lexers are backtracking regular expressions, so no size tells what a text will cost. They
// are run token by token, on the caller's goroutine, and simply not asked again once time is up.
package syntax

import (
	"path"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"revq/tui/internal/theme"
)

const (
	maxLineLength = 1000 // bytes; a longer one has no colours
	maxNameLength = 40   // of a language
)

// Token is a part of a line: where it ends, and its role in the theme, if it has one.
type Token struct {
	End  int
	Role string
}

// ForLanguage finds a lexer by a name such as "python" or "py", or returns nil. A miss takes milliseconds.
func ForLanguage(name string) chroma.Lexer {
	if name == "" || len(name) > maxNameLength {
		return nil
	}
	return lexers.Get(name)
}

// lexerByName keeps what ForFile has found, since matching a name against every lexer takes milliseconds.
var lexerByName sync.Map

// ForFile finds a lexer by a file's name, or returns nil.
func ForFile(file string) chroma.Lexer {
	name := typicalName(file)
	known, ok := lexerByName.Load(name)
	if !ok {
		known = lexers.Match(name)
		lexerByName.Store(name, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}

// typicalName gives all files of a language one name, so that they share a lookup.
func typicalName(file string) string {
	switch extension := path.Ext(file); extension {
	case "", ".txt": // the whole name tells, as with Makefile and CMakeLists.txt
		return path.Base(file)
	case ".ipynb":
		return "f.json"
	case ".cu", ".cuh":
		return "f.cpp"
	default:
		return "f" + extension
	}
}

// Colour gives the tokens of each line. Those that it has not reached by the deadline have none.
// A line's last token ends past its text, where its line break would be.
func Colour(lexer chroma.Lexer, lines []string, deadline time.Time) [][]Token {
	coloured := make([][]Token, len(lines))
	if lexer == nil {
		return coloured
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, joinShortLines(lines))
	if err != nil {
		return coloured
	}
	var tokens []Token // of the present line
	var line, offset int
	for line < len(lines) && time.Now().Before(deadline) {
		token := next()
		if token == chroma.EOF {
			break
		}
		for piece := range strings.Lines(token.Value) {
			offset += len(piece)
			tokens = extend(tokens, Token{End: offset, Role: roleOf(token.Type)})
			if strings.HasSuffix(piece, "\n") && line < len(lines) {
				coloured[line] = tokens
				line++
				tokens = nil
				offset = 0
			}
		}
	}
	return coloured
}

// joinShortLines leaves a line blank if it is too long to colour.
func joinShortLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		if len(line) <= maxLineLength {
			text.WriteString(line)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// extend adds a token, or lengthens the last if it has the same role.
func extend(tokens []Token, next Token) []Token {
	if last := len(tokens) - 1; last >= 0 && tokens[last].Role == next.Role {
		tokens = tokens[:last]
	}
	return append(tokens, next)
}

func roleOf(kind chroma.TokenType) string {
	switch kind {
	case chroma.OperatorWord, chroma.GenericHeading, chroma.GenericSubheading:
		return theme.Keyword
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameClass, chroma.NameDecorator, chroma.NameTag,
		chroma.NameBuiltin:
		return theme.Function
	case chroma.GenericInserted:
		return theme.Good
	case chroma.GenericDeleted:
		return theme.Bad
	}
	switch {
	case kind.InCategory(chroma.Keyword), kind.InSubCategory(chroma.CommentPreproc):
		return theme.Keyword
	case kind.InCategory(chroma.Comment):
		return theme.Comment
	case kind.InSubCategory(chroma.LiteralString):
		return theme.String
	case kind.InSubCategory(chroma.LiteralNumber):
		return theme.Number
	}
	return ""
}
