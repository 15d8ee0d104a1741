package compose

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (e *editor) Layout(width, height int) {
	const leastRows, mostRows = 6, 14
	rows := max(min(height-1, max(height/3, leastRows), mostRows), 1)
	if !e.preview {
		e.body = ui.Fill(e.layOutArea(width-2, rows), rows)
		return
	}
	text := e.text()
	if e.Markdown != nil {
		text = e.Markdown(text)
	}
	rendered := present.Body(e.host, text, e.Replaced, width-2)
	e.body = ui.Fill(rendered, max(rows, min(len(rendered), height-1)))
}

func (e *editor) layOutArea(width, rows int) (lines []ui.Line) {
	if e.area.Width() != width || e.area.Height() != rows {
		e.area.SetWidth(width)
		e.area.SetHeight(rows)
	}
	e.area.View() // it scrolls to the cursor only within what it last drew
	e.area, _ = e.area.Update(tea.KeyMsg{Type: tea.KeyNull})
	for row := range strings.SplitSeq(e.area.View(), "\n") {
		lines = append(lines, ui.Coloured(row))
	}
	return lines
}

func (e *editor) Draw(width, _ int) []ui.Line {
	title := ui.Text(ui.Title, e.Title)
	if e.preview {
		title = title.Add(ui.Faint, "  preview")
	}
	return append([]ui.Line{ui.Rule(title, width)}, ui.Prefix(ui.Space(1), e.body)...)
}
