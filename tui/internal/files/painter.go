package files

import (
	"context"
	"slices"
	"time"

	"github.com/alecthomas/chroma/v2"

	"revq/internal/rules/diff"
	"revq/tui/internal/syntax"
	"revq/tui/internal/ui"
)

const (
	chunkLines    = 120         // coloured together, so that a string or a comment can span lines
	colouringTime = time.Second // for one side of a chunk
)

// paint is a line's syntax colours and changed words.
type paint struct {
	tokens []syntax.Token
	words  []diff.Span
}

// paintOf has nothing for a line until its chunk has been coloured.
func (s *section) paintOf(line int32) paint {
	chunk, ok := s.paints[int(line)/chunkLines]
	if !ok {
		return paint{}
	}
	return chunk[line%chunkLines]
}

// painter colours code off the UI's goroutine. It does one chunk at a time, so that two cores leave one for the keys.
type painter struct {
	host   ui.Host
	isBusy bool
}

// request starts on a line's chunk, unless that is done or the painter is busy. The next frame asks again.
func (p *painter) request(f *file, s *section, line int32) {
	chunk := int(line) / chunkLines
	if p.isBusy || line == noLine || s.paints[chunk] != nil {
		return
	}
	p.isBusy = true
	start := chunk * chunkLines
	lines := s.lines[start:min(start+chunkLines, len(s.lines))]
	p.host.Go(func(context.Context) func() {
		painted := paintLines(lines, lexerFor(f.Path, s.language))
		return func() {
			if s.paints == nil {
				s.paints = map[int][]paint{}
			}
			s.paints[chunk] = painted
			p.isBusy = false
		}
	})
}

func lexerFor(path, language string) chroma.Lexer {
	if language != "" {
		return syntax.ForLanguage(language)
	}
	return syntax.ForFile(path)
}

func paintLines(lines []diff.Line, lexer chroma.Lexer) []paint {
	painted := make([]paint, len(lines))
	if slices.ContainsFunc(lines, func(line diff.Line) bool { return line.Op == diff.Delete }) {
		colourSide(painted, lines, diff.Add, lexer)
	}
	colourSide(painted, lines, diff.Delete, lexer)
	markChangedWords(painted, lines)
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

func markChangedWords(painted []paint, lines []diff.Line) {
	for _, pair := range diff.Pairs(lines) {
		if !pair.IsEdit {
			continue
		}
		before, after := lines[pair.Old].Text, lines[pair.New].Text
		if max(len(before), len(after)) <= longLine {
			painted[pair.Old].words, painted[pair.New].words = diff.Words(before, after)
		}
	}
}
