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
	longestLine = 1000 // bytes; a longer one has no colours
	longestName = 40   // of a language
)

// Token is a part of a line: where it ends, and its role in the theme, if it has one.
type Token struct {
	End  int
	Role string
}

// ForLanguage finds a lexer by a name such as "python" or "py", or returns nil. A miss takes milliseconds.
func ForLanguage(name string) chroma.Lexer {
	if name == "" || len(name) > longestName {
		return nil
	}
	return lexers.Get(name)
}

// Matching a name against every lexer takes milliseconds.
var byFileName sync.Map

// ForFile finds a lexer by a file's name, or returns nil.
func ForFile(file string) chroma.Lexer {
	name := path.Base(file)
	switch extension := path.Ext(name); {
	case extension == ".ipynb":
		name = "f.json"
	case extension == ".cu" || extension == ".cuh":
		name = "f.cpp"
	case extension != "" && extension != ".txt":
		name = "f" + extension
	}
	known, ok := byFileName.Load(name)
	if !ok {
		known = lexers.Match(name)
		byFileName.Store(name, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}

// Colour gives the tokens of each line. Those that it has not reached by the deadline have none.
// A line's last token ends past its text, where its line break would be.
func Colour(lexer chroma.Lexer, lines []string, deadline time.Time) [][]Token {
	coloured := make([][]Token, len(lines))
	if lexer == nil {
		return coloured
	}
	var text strings.Builder
	for _, line := range lines {
		if len(line) <= longestLine {
			text.WriteString(line)
		}
		text.WriteByte('\n')
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text.String())
	if err != nil {
		return coloured
	}
	var current []Token
	done, end := 0, 0
	for done < len(lines) && time.Now().Before(deadline) {
		token := next()
		if token == chroma.EOF {
			break
		}
		for piece := range strings.Lines(token.Value) {
			end += len(piece)
			current = extend(current, Token{end, roleOf(token.Type)})
			if strings.HasSuffix(piece, "\n") && done < len(lines) {
				coloured[done] = current
				done++
				current, end = nil, 0
			}
		}
	}
	return coloured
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
