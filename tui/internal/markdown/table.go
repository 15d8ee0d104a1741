package markdown

import (
	"slices"
	"strings"

	"revq/internal/rules/markup"
	"revq/internal/rules/safetext"
	"revq/tui/internal/ui"
)

const (
	narrowestGrid = 20 // screen columns; in less room, a table is stacked
	columnGap     = len(" | ")
	mostPlaces    = 20_000 // rows times columns, in one text's tables together
)

// table is its cells by row and column. A place that is empty, or that another cell spans, is nil.
type table struct {
	rows        [][]*markup.Block
	columns     int
	hasHeadings bool // in its first row
}

// table draws a grid, with its cells wrapped to fit. Columns that still do not fit go into further
// grids below it. Where there can be no grid, the cells are stacked.
func (p *page) table(block *markup.Block, style ui.Style) {
	var rows []*markup.Block
	for _, child := range block.Children {
		if child.Kind == markup.Row {
			rows = append(rows, child)
		} else {
			p.block(child, style) // a caption
		}
	}
	t, ok := place(rows, mostPlaces-p.places)
	if !ok {
		p.places = mostPlaces
		p.apart(rows, style)
		return
	}
	p.places += len(t.rows) * t.columns
	if t.columns == 0 {
		return
	}
	if p.room() < narrowestGrid || !t.holdsOnlyText() || !p.grids(t, style) {
		p.stack(t, style)
	}
}

// place sets cells beside and below those that span several places. It fails past a number of places.
func place(rows []*markup.Block, most int) (t table, ok bool) {
	var freeFrom []int // by column: the first row that no cell above reaches into
	for y, row := range rows {
		var cells []*markup.Block
		for _, cell := range row.Children {
			for len(cells) < len(freeFrom) && freeFrom[len(cells)] > y {
				cells = append(cells, nil)
			}
			start := len(cells)
			if start+max(cell.Columns, 1) > most/len(rows) {
				return table{}, false
			}
			cells = append(cells, asCell(cell))
			cells = padded(cells, start+cell.Columns)
			freeFrom = padded(freeFrom, len(cells))
			for x := start; x < len(cells); x++ {
				freeFrom[x] = y + cell.Rows
			}
		}
		t.rows = append(t.rows, cells)
	}
	t.columns = len(freeFrom)
	for y, cells := range t.rows {
		t.rows[y] = padded(cells, t.columns)
	}
	t.hasHeadings = len(rows) > 0 && !slices.ContainsFunc(t.rows[0], isData)
	return t, true
}

// asCell keeps what an author put in a row outside any cell.
func asCell(block *markup.Block) *markup.Block {
	if block.Kind == markup.Cell {
		return block
	}
	return &markup.Block{Kind: markup.Cell, Children: []*markup.Block{block}}
}

func padded[T any](list []T, length int) []T {
	return append(list, make([]T, max(length-len(list), 0))...)
}

func isEmpty(cell *markup.Block) bool { return cell == nil || len(cell.Children) == 0 }

func isData(cell *markup.Block) bool { return !isEmpty(cell) && !cell.IsHeading }

func (t table) holdsOnlyText() bool {
	for _, row := range t.rows {
		for _, cell := range row {
			if cell != nil && !cell.HoldsOnlyText() {
				return false
			}
		}
	}
	return true
}

// stack draws each row as a record: its cells one below another, each after its heading.
func (p *page) stack(t table, style ui.Style) {
	labels, rows := t.labels(), t.rows
	if labels != nil {
		rows = rows[1:]
	}
	start := len(p.lines)
	for _, row := range rows {
		if len(p.lines) > start {
			p.gap = new(p.indent)
		}
		for x, cell := range row {
			switch {
			case isEmpty(cell):
			case labels != nil && labels[x].Width() > 0:
				p.labelled(labels[x], cell, style)
			default:
				p.apart(cell.Children, style)
			}
		}
	}
	if len(p.lines) > start {
		p.gap = nil
	}
}

// labels are the headings, if they are short enough to repeat in every record and none would be lost.
func (t table) labels() []ui.Line {
	const longest = 100 // bytes
	if !t.hasHeadings || len(t.rows) < 2 {
		return nil
	}
	labels := make([]ui.Line, t.columns)
	for x, cell := range t.rows[0] {
		if isEmpty(cell) {
			continue
		}
		label := oneLine(cell, ui.Faint).String()
		isUsed := slices.ContainsFunc(t.rows[1:], func(row []*markup.Block) bool { return !isEmpty(row[x]) })
		if !isUsed || !cell.HoldsOnlyText() || len(label) > longest {
			return nil
		}
		labels[x] = ui.Text(ui.Faint, label)
	}
	return labels
}

func (p *page) labelled(label ui.Line, cell *markup.Block, style ui.Style) {
	label = label.Add(ui.Faint, ": ")
	if cell.HoldsOnlyText() && p.indent.Width()+label.Width() <= p.width/2 {
		p.nested(label, ui.Space(label.Width()), func() { p.together(cell.Children, style) })
		return
	}
	p.add(label.Wrap(p.room())...)
	p.nested(ui.Space(2), ui.Space(2), func() { p.apart(cell.Children, style) })
}

// column is the text of its cells, and how wide that needs it to be.
type column struct {
	cells          [][]ui.Line // by row
	align          markup.Align
	least, natural int
}

// grids reports whether the text could afford them.
func (p *page) grids(t table, style ui.Style) bool {
	if len(t.rows)*t.columns*cellCost+frameCost > p.gridBudget {
		p.wentWithout = true
		return false
	}
	columns := make([]column, t.columns)
	for x := range columns {
		columns[x] = t.column(x, style, p.room())
	}
	var grids []grid
	for _, band := range bands(columns, p.room()) {
		g := newGrid(band, share(band, p.room()), t.hasHeadings)
		p.gridBudget -= g.cost()
		if p.gridBudget < 0 {
			p.wentWithout = true
			return false
		}
		grids = append(grids, g)
	}
	var lines []ui.Line
	for i, g := range grids {
		drawn, err := g.draw()
		if err != nil {
			return false
		}
		if i > 0 {
			lines = append(lines, ui.Line{})
		}
		lines = append(lines, drawn...)
	}
	p.add(lines...)
	return true
}

func (t table) column(x int, style ui.Style, room int) column {
	c := column{cells: make([][]ui.Line, len(t.rows)), natural: 1}
	longestWord := 0
	for y, row := range t.rows {
		if row[x] == nil {
			continue
		}
		c.align = row[x].Align
		c.cells[y] = cellLines(row[x], style)
		for _, line := range c.cells[y] {
			c.natural = max(c.natural, line.Width())
			for word := range strings.SplitSeq(line.String(), " ") {
				longestWord = max(longestWord, safetext.Width(word))
			}
		}
	}
	const narrowest, mostRows, readable = 10, 4, 24
	forProse := min(max(c.natural/mostRows, narrowest), readable) // or a sentence would be a word to a row
	c.least = min(max(longestWord, forProse), c.natural, room/2)
	return c
}

func cellLines(cell *markup.Block, style ui.Style) (lines []ui.Line) {
	style.Bold = style.Bold || cell.IsHeading
	for block := range cell.All() {
		for _, line := range block.Lines {
			lines = append(lines, styled(steady(line), style))
		}
	}
	return lines
}

// steady drops the parts of emoji that would put the next column out of line on some terminals.
func steady(line markup.Line) markup.Line {
	line = slices.Clone(line)
	for i, run := range line {
		if strings.ContainsAny(run.Text, "\ufe0f\u200d") {
			line[i].Text = ui.Steady(run.Text)
		}
	}
	return line
}

// bands parts the columns into sets that fit side by side. Each starts with the first column, which
// says what a row is.
func bands(columns []column, room int) [][]column {
	if leastWidth(columns) <= room {
		return [][]column{columns}
	}
	first := columns[0]
	first.least = min(first.least, room/3)
	all := [][]column{{first}}
	for _, next := range columns[1:] {
		last := len(all) - 1
		if len(all[last]) > 1 && leastWidth(all[last])+columnGap+next.least > room {
			all = append(all, []column{first})
			last++
		}
		all[last] = append(all[last], next)
	}
	return all
}

func leastWidth(columns []column) int {
	width := columnGap * (len(columns) - 1)
	for _, c := range columns {
		width += c.least
	}
	return width
}

// share hands out the spare room in turn, so that short columns are whole before long ones grow far.
func share(columns []column, room int) []int {
	widths := make([]int, len(columns))
	for x, c := range columns {
		widths[x] = c.least
	}
	spare := room - leastWidth(columns)
	for before := 0; spare != before; {
		before = spare
		for x, c := range columns {
			if spare > 0 && widths[x] < c.natural {
				widths[x]++
				spare--
			}
		}
	}
	return widths
}
