// Package markdown lays out the tree that markup reads, as rows of the screen.
//
// The text is a stranger's, so what is slow has a budget: colours, grids and the diffs of suggestions.
// Past it the same words are drawn more plainly.
package markdown

import (
	"strconv"
	"strings"

	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// Render draws a text in full. It can be slow: keep it off the UI's goroutine.
func Render(doc ui.Document, width int) ui.Drawn {
	return newPage(doc, width, mostGridCost, mostColoured).draw()
}

// Sketch draws a text with no colours in its code, and with only small tables as grids, which is quick
// if the text is short. It reports whether Render would draw the same.
func Sketch(doc ui.Document, width int) (drawn ui.Drawn, isComplete bool) {
	p := newPage(doc, width, mostGridCost/20, 0)
	drawn = p.draw()
	return drawn, !p.wentWithout
}

// page lays out a text's blocks. Each row is written once, behind its margin, however deep it lies.
type page struct {
	ui.Document
	width int

	gridBudget  int
	places      int // in tables, so far
	colours     colourer
	suggested   suggested
	permalinks  []pr.Permalink
	wentWithout bool // something was past its budget

	lines  []ui.Line
	depth  int
	margin ui.Line  // of the next row, which may hold a bullet
	indent ui.Line  // of the rows after it
	gap    *ui.Line // a blank row that is owed, if anything follows
}

func newPage(doc ui.Document, width, gridBudget, colourBudget int) *page {
	return &page{Document: doc, width: width, gridBudget: gridBudget, colours: colourer{bytesLeft: colourBudget}}
}

func (p *page) draw() ui.Drawn {
	root := markup.Parse(p.Text, markup.Options{URL: p.URL, IsFile: p.IsFile})
	p.apart(root.Children, ui.Plain)
	return ui.Drawn{Lines: p.lines, HasDetails: root.HasShutDetails(), Permalinks: p.permalinks}
}

// apart draws blocks with a blank row between them, except between details that are shut.
func (p *page) apart(blocks []*markup.Block, style ui.Style) {
	start := len(p.lines)
	for i, block := range blocks {
		if len(p.lines) > start && (!p.isShut(block) || !p.isShut(blocks[i-1])) {
			p.gap = new(p.indent)
		}
		p.block(block, style)
	}
	if len(p.lines) > start {
		p.gap = nil
	}
}

func (p *page) together(blocks []*markup.Block, style ui.Style) {
	for _, block := range blocks {
		p.block(block, style)
	}
}

func (p *page) block(block *markup.Block, style ui.Style) {
	switch block.Kind {
	case markup.Paragraph:
		for _, line := range block.Lines {
			p.paragraphLine(line, style)
		}
	case markup.Heading:
		p.together(block.Children, headingStyle(block.Level))
	case markup.Rule:
		p.add(ui.Rule(ui.Line{}, p.room()))
	case markup.CodeBlock:
		p.code(block.Code, block.Language)
	case markup.Suggestion:
		p.suggestion(block.Code)
	case markup.Quote:
		p.quote(block)
	case markup.List:
		p.list(block, style)
	case markup.Item: // outside any list
		p.item(block, ui.Line{}, false, style)
	case markup.Table:
		p.table(block, style)
	case markup.Details:
		p.details(block, style)
	default:
		p.apart(block.Children, style)
	}
}

func (p *page) room() int { return p.width - p.indent.Width() }

func (p *page) add(rows ...ui.Line) {
	for _, row := range rows {
		if p.gap != nil {
			p.lines = append(p.lines, *p.gap)
			p.gap = nil
		}
		p.lines = append(p.lines, behind(p.margin, row))
		p.margin = p.indent
	}
}

// behind joins a margin and a row, with no copy if either is empty.
func behind(margin, row ui.Line) ui.Line {
	switch {
	case margin.Width() == 0:
		return row
	case row.Width() == 0:
		return margin
	}
	return ui.Join(margin, row)
}

// nested draws something with a mark before its first row, and an indent before the others.
func (p *page) nested(mark, indent ui.Line, draw func()) {
	outer, start := p.indent, len(p.lines)
	p.depth++
	if outer.Width()+mark.Width() <= p.width/2 { // the text keeps half of the width
		p.margin = behind(p.flattened(p.margin), mark)
		p.indent = behind(p.flattened(outer), indent)
	}
	draw()
	if len(p.lines) == start {
		p.add(ui.Line{})
	}
	p.depth--
	p.margin = outer
	p.indent = outer
}

// flattened gives a deep margin one look, since every row holds a copy of each of its pieces.
func (p *page) flattened(margin ui.Line) ui.Line {
	const deepestColoured = 3
	if p.depth <= deepestColoured {
		return margin
	}
	return ui.Text(ui.Faint, margin.String())
}

func headingStyle(level int) ui.Style {
	if level <= 2 {
		return ui.Title
	}
	return ui.Bold
}

var alertStyles = map[markup.Alert]ui.Style{
	markup.Note:      ui.Accent,
	markup.Tip:       ui.Good,
	markup.Important: ui.Merged,
	markup.Warning:   ui.Warn,
	markup.Caution:   ui.Bad,
}

func (p *page) quote(quote *markup.Block) {
	style, isAlert := alertStyles[quote.Alert]
	if !isAlert {
		bar := ui.Text(ui.Faint, "│ ")
		p.nested(bar, bar, func() { p.apart(quote.Children, ui.Faint) })
		return
	}
	bar := ui.Text(style, "┃ ")
	style.Bold = true
	p.nested(bar, bar, func() {
		p.add(ui.Text(style, string(quote.Alert)).Break(p.room())...)
		p.apart(quote.Children, ui.Plain)
	})
}

func (p *page) list(list *markup.Block, style ui.Style) {
	number := list.Start
	for i, item := range list.Children {
		if item.Kind != markup.Item {
			p.block(item, style)
			continue
		}
		if list.IsLoose && i > 0 {
			p.gap = new(p.indent)
		}
		var mark ui.Line
		if list.IsOrdered {
			mark = ui.Text(ui.Faint, strconv.Itoa(number)+". ")
			number++
		}
		p.item(item, mark, list.IsLoose, style)
	}
}

var bullet = ui.Text(ui.Faint, "• ")

// item takes its number as its mark. With none it gets a bullet, unless it has a box.
func (p *page) item(item *markup.Block, mark ui.Line, isLoose bool, style ui.Style) {
	if item.Task == markup.NoTask && mark.Width() == 0 {
		mark = bullet
	}
	switch item.Task {
	case markup.ToDo:
		mark = mark.Add(ui.Faint, "[ ] ")
	case markup.Done:
		mark = mark.Add(ui.Good, "[✓] ")
	}
	p.nested(mark, ui.Space(mark.Width()), func() {
		if isLoose {
			p.apart(item.Children, style)
		} else {
			p.together(item.Children, style)
		}
	})
}

func (p *page) isShut(block *markup.Block) bool {
	return block.Kind == markup.Details && !block.IsOpen && !p.Open
}

func (p *page) details(details *markup.Block, style ui.Style) {
	summary, content := details.SplitSummary()
	title := oneLine(summary, style)
	if title.Width() == 0 {
		title = ui.Text(style, "Details")
	}
	if p.isShut(details) {
		size := ui.Text(ui.Faint, " · "+measure(content))
		title = title.Clip(max(p.room()-size.Width()-2, p.room()/2))
		p.add(ui.Join(ui.Text(ui.Accent, "▸ "), title, size).Clip(p.room()))
		return
	}
	p.nested(ui.Text(ui.Accent, "▾ "), ui.Space(2), func() {
		p.add(title.Wrap(p.room())...)
		p.apart(content, style)
	})
}

// measure says how much is in some blocks, in a way that does not depend on the width.
func measure(blocks []*markup.Block) string {
	suggestions := 0
	for _, block := range blocks {
		for inner := range block.All() {
			if inner.Kind == markup.Suggestion {
				suggestions++
			}
		}
	}
	size := []string{pr.Plural(countLines(blocks), "line")}
	if suggestions > 0 {
		size = append(size, pr.Plural(suggestions, "suggestion"))
	}
	return strings.Join(size, ", ")
}

func countLines(blocks []*markup.Block) (count int) {
	for _, block := range blocks {
		if block.Kind != markup.Row {
			count += len(block.Lines) + len(block.Code) + countLines(block.Children)
			continue
		}
		tallest := 0
		for _, cell := range block.Children {
			tallest = max(tallest, countLines(cell.Children))
		}
		count += tallest
	}
	return count
}
