package files

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"revq/internal/diff"
	"revq/tui/internal/theme"
)

const (
	chunkLines     = 120 // coloured together, so that a string or a comment can span lines
	paintsAtOnce   = 1   // so that two cores leave one for the keys
	longestPainted = 1000
)

// paint is a line's syntax colours and changed words.
type paint struct {
	tokens []token
	words  []diff.Span
}

type token struct {
	end  int
	role string
}

// paintOf has nothing for a line until its chunk has been coloured, off the UI's goroutine.
func (t *Tab) paintOf(f *file, s *section, at int) paint {
	chunk := at / chunkLines
	painted, asked := s.paints[chunk]
	if painted != nil {
		return painted[at%chunkLines]
	}
	if !asked && t.paints < paintsAtOnce {
		if s.paints == nil {
			s.paints = map[int][]paint{}
		}
		s.paints[chunk] = nil
		t.paints++
		t.host.Go(func(context.Context) func() {
			painted := paintLines(s.lines[chunk*chunkLines:min((chunk+1)*chunkLines, len(s.lines))], lexerFor(f.Path, s.language))
			return func() { s.paints[chunk], t.paints = painted, t.paints-1 }
		})
	}
	return paint{}
}

// Matching a name against every lexer takes milliseconds.
var lexerCache sync.Map

func lexerFor(file, language string) chroma.Lexer {
	name := path.Base(file)
	switch extension := path.Ext(name); {
	case language != "":
		return lexers.Get(language)
	case extension == ".ipynb":
		name = "f.json"
	case extension == ".cu" || extension == ".cuh":
		name = "f.cpp"
	case extension != "" && extension != ".txt":
		name = "f" + extension
	}
	known, ok := lexerCache.Load(name)
	if !ok {
		known = lexers.Match(name)
		lexerCache.Store(name, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}

func paintLines(lines []diff.Line, lexer chroma.Lexer) []paint {
	painted := make([]paint, len(lines))
	for _, absent := range []diff.Op{diff.Add, diff.Delete} {
		var text strings.Builder
		var side []*paint
		worthIt := absent == diff.Delete
		for i, line := range lines {
			if line.Op == absent {
				continue
			}
			if len(line.Text) <= longestPainted {
				text.WriteString(line.Text)
			}
			text.WriteByte('\n')
			side, worthIt = append(side, &painted[i]), worthIt || line.Op == diff.Delete
		}
		if lexer != nil && worthIt {
			colour(side, text.String(), lexer)
		}
	}
	for _, pair := range diff.Pairs(lines) {
		if pair.Old >= 0 && pair.New >= 0 && pair.Old != pair.New && max(len(lines[pair.Old].Text), len(lines[pair.New].Text)) <= longLine {
			painted[pair.Old].words, painted[pair.New].words = diff.Words(lines[pair.Old].Text, lines[pair.New].Text)
		}
	}
	return painted
}

func colour(side []*paint, text string, lexer chroma.Lexer) {
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return
	}
	var current []token
	end := 0
	for next := tokens(); next != chroma.EOF; next = tokens() {
		for piece := range strings.Lines(next.Value) {
			if end += len(piece); len(current) > 0 && current[len(current)-1].role == roleOf(next.Type) {
				current = current[:len(current)-1]
			}
			if current = append(current, token{end, roleOf(next.Type)}); strings.HasSuffix(piece, "\n") && len(side) > 0 {
				side[0].tokens, side, current, end = current, side[1:], nil, 0
			}
		}
	}
}

func roleOf(kind chroma.TokenType) string {
	switch {
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind.InSubCategory(chroma.CommentPreproc), kind == chroma.GenericHeading, kind == chroma.GenericSubheading:
		return theme.Keyword
	case kind.InCategory(chroma.Comment):
		return theme.Comment
	case kind.InSubCategory(chroma.LiteralString):
		return theme.String
	case kind.InSubCategory(chroma.LiteralNumber):
		return theme.Number
	case kind == chroma.NameFunction, kind == chroma.NameFunctionMagic, kind == chroma.NameClass, kind == chroma.NameDecorator, kind == chroma.NameTag, kind == chroma.NameBuiltin:
		return theme.Function
	}
	return ""
}
