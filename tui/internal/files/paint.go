package files

import (
	"context"
	"slices"
	"time"

	"github.com/alecthomas/chroma/v2"

	"revq/internal/diff"
	"revq/tui/internal/syntax"
)

const (
	chunkLines    = 120         // coloured together, so that a string or a comment can span lines
	paintsAtOnce  = 1           // so that two cores leave one for the keys
	colouringTime = time.Second // for one side of a chunk
)

// paint is a line's syntax colours and changed words.
type paint struct {
	tokens []syntax.Token
	words  []diff.Span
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

func lexerFor(file, language string) chroma.Lexer {
	if language != "" {
		return syntax.ForLanguage(language)
	}
	return syntax.ForFile(file)
}

func paintLines(lines []diff.Line, lexer chroma.Lexer) []paint {
	painted := make([]paint, len(lines))
	if slices.ContainsFunc(lines, func(line diff.Line) bool { return line.Op == diff.Delete }) {
		colourSide(painted, lines, diff.Add, lexer)
	}
	colourSide(painted, lines, diff.Delete, lexer)
	for _, pair := range diff.Pairs(lines) {
		if pair.Old < 0 || pair.New < 0 || pair.Old == pair.New {
			continue
		}
		if before, after := lines[pair.Old].Text, lines[pair.New].Text; max(len(before), len(after)) <= longLine {
			painted[pair.Old].words, painted[pair.New].words = diff.Words(before, after)
		}
	}
	return painted
}

// colourSide colours the old or the new text: all lines but the absent kind.
func colourSide(painted []paint, lines []diff.Line, absent diff.Op, lexer chroma.Lexer) {
	var texts []string
	var side []*paint
	for i, line := range lines {
		if line.Op != absent {
			texts = append(texts, line.Text)
			side = append(side, &painted[i])
		}
	}
	for i, tokens := range syntax.Colour(lexer, texts, time.Now().Add(colouringTime)) {
		side[i].tokens = tokens
	}
}
