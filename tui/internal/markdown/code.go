package markdown

import (
	"time"

	"github.com/alecthomas/chroma/v2"

	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Past any of these, the rest of a text's code has no colours.
const (
	mostColoured  = 16 << 10
	mostLanguages = 8
	colouringTime = 150 * time.Millisecond
)

var (
	codeGutter = ui.Space(2)
	wrapGutter = ui.Text(ui.Faint, "↪ ")
)

func (p *page) code(lines []string, language string) {
	tokens := p.colours.colour(lines, language)
	if language != "" && len(tokens) < len(lines) {
		p.wentWithout = true
	}
	blank := ui.Space(p.room()).On(theme.Panel)
	for i, line := range lines {
		switch {
		case line == "":
			p.add(blank)
		case i < len(tokens):
			p.codeLine(codeGutter, coloured(line, tokens[i]), theme.Panel)
		default:
			p.codeLine(codeGutter, ui.Code(ui.Plain, line), theme.Panel)
		}
	}
}

// codeLine breaks a line anywhere and drops no space, and marks the rows that carry it on.
func (p *page) codeLine(gutter, line ui.Line, tint string) {
	for _, row := range line.Break(p.room() - gutter.Width()) {
		padding := ui.Space(p.room() - gutter.Width() - row.Width())
		p.add(ui.Join(gutter, row, padding).On(tint))
		gutter = wrapGutter
	}
}

func coloured(line string, tokens []syntax.Token) ui.Line {
	parts := make([]ui.Line, 0, len(tokens)+1)
	done := 0
	for _, token := range tokens {
		end := min(token.End, len(line))
		parts = append(parts, ui.Code(ui.Style{Foreground: token.Role}, line[done:end]))
		done = end
	}
	return ui.Join(append(parts, ui.Code(ui.Plain, line[done:]))...)
}

// colourer keeps count of what one text's colours have cost.
type colourer struct {
	lexers    map[string]chroma.Lexer
	bytesLeft int
	spent     time.Duration
}

// colour gives the tokens of as many of the first lines as the text can still afford.
func (c *colourer) colour(lines []string, language string) [][]syntax.Token {
	if language == "" || c.bytesLeft <= 0 || c.spent >= colouringTime {
		return nil
	}
	start := time.Now()
	defer func() { c.spent += time.Since(start) }()
	if c.lexers == nil {
		c.lexers = map[string]chroma.Lexer{}
	}
	if _, known := c.lexers[language]; !known && len(c.lexers) < mostLanguages {
		c.lexers[language] = syntax.ForLanguage(language)
	}
	if c.lexers[language] == nil {
		return nil
	}
	count := 0
	for ; count < len(lines) && c.bytesLeft > 0; count++ {
		c.bytesLeft -= len(lines[count]) + 1
	}
	return syntax.Colour(c.lexers[language], lines[:count], start.Add(colouringTime-c.spent))
}
