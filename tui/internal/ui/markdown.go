package ui

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"revq/internal/rules/safetext"
	"revq/tui/internal/syntax"
)

// Markdown is a stranger's text, so its cost is bounded at each step: in parsing (markdown_parse.go),
// in styling (markdown_glamour.go) and here, in laying out its blocks. A block that is past a bound is
// shown as it was typed, and those around it are still rendered.
const (
	longestMarkdown = 256 << 10 // GitHub's 65,536 characters, in any script

	// Past any of these, the rest of a text's code has no colours.
	mostColoured  = 16 << 10
	mostLanguages = 8
	colouringTime = 150 * time.Millisecond
)

var htmlImage = regexp.MustCompile(`(?i)<img\b[^>]*\bsrc="([^"\s]+)"[^>]*>`)

// AsTyped wraps text without reading it as Markdown.
func AsTyped(text string, width int) []Line {
	var lines []Line
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, Text(Plain, strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return lines
}

// RenderMarkdown is slow: keep it off the UI's goroutine.
func RenderMarkdown(text string, width int) []Line {
	if len(text) > longestMarkdown {
		return AsTyped(text, width)
	}
	source := []byte(safetext.Markdown(htmlImage.ReplaceAllString(text, "(image: $1)")))
	if len(source) > longestMarkdown { // a marker is longer than the character that it stands for
		return AsTyped(text, width)
	}
	p := page{
		parsed: parseMarkdown(source), source: source, width: width, inline: newInlineDrawer(),
		budget: markdownBudget, lexers: map[string]chroma.Lexer{},
	}
	p.children(p.root, Plain)
	return p.lines
}

// page lays out a text's blocks. Each row is written once, behind its margin, however deep it lies.
type page struct {
	*parsed
	source []byte
	width  int
	inline inlineDrawer
	budget int

	lexers    map[string]chroma.Lexer
	coloured  int // bytes
	colouring time.Duration

	lines  []Line
	margin Line  // of the next row, which may hold a bullet
	indent Line  // of the rows after it
	gap    *Line // a blank row that is owed, if anything follows
}

func (p *page) children(parent ast.Node, style Style) {
	start := len(p.lines)
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling() // a table leaves the tree as it is drawn
		isTight := parent.Kind() == ast.KindListItem && !node.HasBlankPreviousLines()
		if len(p.lines) > start && !isTight {
			p.gap = new(p.indent)
		}
		p.block(node, style)
		node = next
	}
	if len(p.lines) > start {
		p.gap = nil
	}
}

func (p *page) block(node ast.Node, style Style) {
	switch node := node.(type) {
	case *ast.Blockquote:
		p.nested(node, Text(Faint, "│ "), "│ ", Faint)
	case *ast.List:
		p.list(node, style)
	case *ast.Heading:
		p.heading(node)
	case *ast.ThematicBreak:
		p.add(Text(style, "--------").Break(p.room()))
	case *ast.FencedCodeBlock:
		p.code(node, string(node.Language(p.source)))
	case *ast.CodeBlock:
		p.code(node, "")
	case *east.Table:
		p.table(node, style)
	case *ast.Paragraph, *ast.TextBlock, *ast.HTMLBlock:
		p.prose(node, "", style)
	}
}

func (p *page) room() int { return p.width - p.indent.Width() }

func (p *page) add(rows []Line) {
	for _, row := range rows {
		if p.gap != nil {
			p.lines = append(p.lines, *p.gap)
			p.gap = nil
		}
		if len(p.margin.spans) > 0 {
			row = Join(p.margin, row)
		}
		p.lines = append(p.lines, row)
		p.margin = p.indent
	}
}

// nested draws a quote or an item, with a mark before its first row and an indent before the others.
func (p *page) nested(node ast.Node, mark Line, indent string, style Style) {
	outer, start := p.indent, len(p.lines)
	if outer.Width()+mark.Width() <= p.width/2 { // the text keeps half of the width
		p.margin = Join(Text(Faint, p.margin.String()), mark) // two spans at any depth
		p.indent = Text(Faint, outer.String()+indent)
	}
	p.children(node, style)
	if len(p.lines) == start {
		p.add([]Line{{}})
	}
	p.margin, p.indent = outer, outer
}

func (p *page) list(list *ast.List, style Style) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		mark := "• "
		if list.IsOrdered() {
			mark = strconv.Itoa(number) + ". "
			number++
		}
		if box := taskBox(item); box != "" && !p.unread[item.FirstChild()] {
			mark = box
		}
		p.nested(item, Text(style, mark), strings.Repeat(" ", safetext.Width(mark)), style)
	}
}

func taskBox(item ast.Node) string {
	if !item.HasChildren() {
		return ""
	}
	box, isTask := item.FirstChild().FirstChild().(*east.TaskCheckBox)
	switch {
	case !isTask:
		return ""
	case box.IsChecked:
		return "[x] "
	}
	return "[ ] "
}

func (p *page) heading(heading *ast.Heading) {
	prefix := ""
	if heading.Level > 2 {
		prefix = strings.Repeat("#", heading.Level) + " "
	}
	p.prose(heading, prefix, Title)
}

func (p *page) afford(price int) bool {
	if price > p.budget {
		return false
	}
	p.budget -= price
	return true
}

func (p *page) prose(node ast.Node, prefix string, style Style) {
	if p.unread[node] || !p.afford(inlinePrice(node, p.source, 0)) {
		p.asTyped(string(node.Lines().Value(p.source)))
		return
	}
	drawn, err := p.inline.draw(node, p.source)
	if err != nil {
		p.asTyped(string(node.Lines().Value(p.source)))
		return
	}
	p.addDrawn(prefix+drawn, style)
}

func (p *page) asTyped(text string) { p.add(AsTyped(text, p.room())) }

// addDrawn adds glamour's output, with no blank rows around it and no two in a row.
func (p *page) addDrawn(drawn string, style Style) {
	start := len(p.lines)
	for row := range strings.SplitSeq(drawn, "\n") {
		if line := fromGlamour(row, style); line.Width() > 0 {
			p.add(line.Wrap(p.room()))
		} else if len(p.lines) > start {
			p.gap = new(p.indent)
		}
	}
	if len(p.lines) > start {
		p.gap = nil
	}
}

func (p *page) table(table *east.Table, style Style) {
	fits := len(table.Alignments)*narrowestColumn <= p.room()
	if fits && !p.hasUnreadCell(table) && p.afford(tablePrice(table, p.source)) {
		if drawn, err := drawTable(table, p.source, p.room()); err == nil {
			p.addDrawn(drawn, style)
			return
		}
	}
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		p.asTyped(p.lineAt(row.Pos()))
		if row.Kind() == east.KindTableHeader { // the row of dashes is not in the tree
			p.asTyped(strings.TrimLeft(p.lineAt(row.Pos()+len(p.lineAt(row.Pos()))), "> \t"))
		}
	}
}

func (p *page) hasUnreadCell(table *east.Table) bool {
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if p.unread[cell] {
				return true
			}
		}
	}
	return false
}

// lineAt is the source from an offset to the end of its line, with the line break.
func (p *page) lineAt(offset int) string {
	for line := range bytes.Lines(p.source[offset:]) {
		return string(line)
	}
	return ""
}

func (p *page) code(node ast.Node, language string) {
	text := string(node.Lines().Value(p.source))
	if text == "" {
		return
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	tokens := p.colour(lines, language)
	for i, line := range lines {
		if line == "" {
			p.add([]Line{{}})
			continue
		}
		spans := appendText(nil, Plain, "  ")
		done := 0
		if i < len(tokens) {
			for _, token := range tokens[i] {
				end := min(token.End, len(line))
				spans = appendText(spans, Style{Foreground: token.Role}, line[done:end])
				done = end
			}
		}
		p.add(Line{appendText(spans, Plain, line[done:])}.Break(p.room()))
	}
}

// colour gives the tokens of as many of the first lines as the text can still afford.
func (p *page) colour(lines []string, language string) [][]syntax.Token {
	if language == "" || p.coloured >= mostColoured || p.colouring >= colouringTime {
		return nil
	}
	start := time.Now()
	defer func() { p.colouring += time.Since(start) }()
	if _, known := p.lexers[language]; !known && len(p.lexers) < mostLanguages {
		p.lexers[language] = syntax.ForLanguage(language)
	}
	if p.lexers[language] == nil {
		return nil
	}
	count := 0
	for ; count < len(lines) && p.coloured < mostColoured; count++ {
		p.coloured += len(lines[count]) + 1
	}
	return syntax.Colour(p.lexers[language], lines[:count], start.Add(colouringTime-p.colouring))
}
