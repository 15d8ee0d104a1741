package markdown

import (
	"bytes"
	"errors"
	"strings"

	"github.com/charmbracelet/glamour/ansi"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"revq/internal/rules/markup"
	"revq/tui/internal/ui"
)

// glamour cannot be stopped, so each grid is priced first, in about the bytes that it allocates.
const (
	mostGridCost = 28 << 20

	frameCost      = 64 << 10
	cellCost       = 4 << 10
	screenCellCost = 40
)

// standIn fills a cell while glamour aligns and rules the grid. The cell's own text takes its place
// afterwards, since glamour would drop its links and read its entities a second time.
const standIn = "x"

var (
	gridStyle = ansi.StyleConfig{
		Table: ansi.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")},
	}
	alignments = map[markup.Align]east.Alignment{
		markup.Left: east.AlignLeft, markup.Centre: east.AlignCenter, markup.Right: east.AlignRight,
	}
	errMisdrawn = errors.New("the grid does not have the shape that was asked for")
)

// grid is a table whose cells are wrapped, as rows of the screen.
type grid struct {
	lines      [][]ui.Line // by row of the screen, then by column
	ruledAbove map[int]bool
	aligns     []east.Alignment
	width      int
}

func newGrid(columns []column, widths []int, hasHeadings bool) grid {
	g := grid{ruledAbove: map[int]bool{}}
	var starts []int
	hasTallRow := false
	for y := range columns[0].cells {
		start := len(g.lines)
		g.addRow(columns, widths, y)
		starts = append(starts, start)
		isHeading := hasHeadings && y == 0
		hasTallRow = hasTallRow || (len(g.lines) > start+1 && !isHeading)
	}
	for y, start := range starts {
		g.ruledAbove[start] = start > 0 && (hasTallRow || (hasHeadings && y == 1))
	}
	g.width = columnGap * (len(columns) - 1)
	for x, c := range columns {
		widest := 1
		for _, line := range g.lines {
			widest = max(widest, line[x].Width())
		}
		g.width += widest
		g.aligns = append(g.aligns, alignments[c.align])
	}
	return g
}

func (g *grid) addRow(columns []column, widths []int, y int) {
	start := len(g.lines)
	for x, c := range columns {
		at := start
		for _, line := range c.cells[y] {
			for _, piece := range line.Wrap(widths[x]) {
				if at == len(g.lines) {
					g.lines = append(g.lines, make([]ui.Line, len(columns)))
				}
				g.lines[at][x] = piece
				at++
			}
		}
	}
}

func (g grid) cost() int {
	return frameCost + len(g.lines)*(len(g.aligns)*cellCost+g.width*screenCellCost)
}

func (g grid) draw() ([]ui.Line, error) {
	if len(g.lines) == 0 {
		return nil, nil
	}
	frames, rule, err := g.frames()
	if err != nil {
		return nil, err
	}
	var lines []ui.Line
	for y, frame := range frames {
		if g.ruledAbove[y] {
			lines = append(lines, ui.Text(ui.Border, rule))
		}
		line, err := fill(frame, g.lines[y])
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// frames has glamour draw the grid with stand-ins. It gives a frame for each line, and the rule that
// glamour puts under the first, without the margins at their ends.
func (g grid) frames() (frames []string, rule string, err error) {
	document := ast.NewDocument()
	document.AppendChild(document, g.standIns())
	options := ansi.Options{Styles: gridStyle, WordWrap: g.width + 2, ColorProfile: termenv.Ascii}
	nodes := util.Prioritized(ansi.NewRenderer(options), 0)
	source := bytes.Repeat([]byte(standIn), g.width)
	var out strings.Builder
	if err := renderer.NewRenderer(renderer.WithNodeRenderers(nodes)).Render(&out, source, document); err != nil {
		return nil, "", err
	}
	for line := range strings.Lines(out.String()) {
		line = strings.TrimRight(line, " \n")
		if strings.Contains(line, standIn) {
			frames = append(frames, strings.TrimPrefix(line, " "))
		} else if line != "" {
			rule = strings.TrimSuffix(strings.TrimPrefix(line, "─"), "─")
		}
	}
	if len(frames) != len(g.lines) {
		return nil, "", errMisdrawn
	}
	return frames, rule, nil
}

func (g grid) standIns() *east.Table {
	table := east.NewTable()
	table.Alignments = g.aligns
	for y, line := range g.lines {
		row := east.NewTableRow(g.aligns)
		for _, content := range line {
			cell := east.NewTableCell()
			cell.AppendChild(cell, ast.NewTextSegment(text.NewSegment(0, max(content.Width(), 1))))
			row.AppendChild(row, cell)
		}
		if y == 0 {
			table.AppendChild(table, east.NewTableHeader(row))
		} else {
			table.AppendChild(table, row)
		}
	}
	return table
}

// fill puts each cell's text in place of its stand-in.
func fill(frame string, cells []ui.Line) (ui.Line, error) {
	parts := make([]ui.Line, 0, 2*len(cells))
	for _, cell := range cells {
		before, after, found := strings.Cut(frame, strings.Repeat(standIn, max(cell.Width(), 1)))
		if !found {
			return ui.Line{}, errMisdrawn
		}
		if cell.Width() == 0 {
			before += " "
		}
		parts = append(parts, ui.Text(ui.Border, before), cell)
		frame = after
	}
	return ui.Join(parts...), nil
}
