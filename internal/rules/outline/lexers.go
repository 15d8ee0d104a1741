package outline

import (
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// lexerForFiles need only tell code from comments and strings. For the two languages whose files are
// largest, a few rules do that several times faster than chroma's own, which also misread C++'s raw strings.
func (l *language) lexerForFiles() chroma.Lexer {
	switch l {
	case cFamily:
		return plainC
	case python:
		return plainPython
	}
	return lexers.Get(l.lexer)
}

var plainC = chroma.MustNewLexer(&chroma.Config{Name: "plain C++"}, func() chroma.Rules {
	return chroma.Rules{"root": {
		{Pattern: `^[ \t]*#(?:\\\n|/\*[\s\S]*?(?:\*/|\z)|.)*`, Type: chroma.CommentPreproc},
		{Pattern: `//.*|/\*[\s\S]*?(?:\*/|\z)`, Type: chroma.Comment},
		{Pattern: `(?:u8|[uUL])?R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|\z)`, Type: chroma.LiteralString},
		{Pattern: `"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`, Type: chroma.LiteralString},
		{Pattern: `\d[\w.']*`, Type: chroma.LiteralNumber},
		{Pattern: `(?:(?!(?:u8|[uUL])?R")[\p{L}_]\w*|[^\w"'/\n])+|[\s\S]`, Type: chroma.Text},
	}}
})

var plainPython = chroma.MustNewLexer(&chroma.Config{Name: "plain Python"}, func() chroma.Rules {
	return chroma.Rules{"root": {
		{Pattern: `[^"'#]+`, Type: chroma.Text},
		{Pattern: `#.*`, Type: chroma.Comment},
		{Pattern: `("""|''')(?:\\[\s\S]|[^\\])*?(?:\1|\z)`, Type: chroma.LiteralString},
		{Pattern: `"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?`, Type: chroma.LiteralString},
	}}
})
