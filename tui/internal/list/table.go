package list

import (
	"strings"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type column struct {
	heading      string
	narrow, wide int // cells, under and from wideScreen columns
	right        bool
	cell         func(r row, width int) ui.Line
}

// row is what a cell is drawn from.
type row struct {
	*pr.Pull
	login     string
	attention pr.Attention
	layout    tableLayout
	relations relations
}

var columns = map[query.Column]column{
	query.ColumnPull:    {heading: "PULL REQUEST", narrow: 14, wide: 22, cell: refCell},
	query.ColumnTitle:   {heading: "TITLE", cell: titleCell}, // takes what is left
	query.ColumnTurn:    {heading: "YOUR TURN", narrow: 9, wide: 9, cell: turnCell},
	query.ColumnAuthor:  {heading: "AUTHOR", narrow: 10, wide: 14, cell: authorCell},
	query.ColumnBase:    {heading: "BASE", narrow: 10, wide: 14, cell: baseCell},
	query.ColumnLabels:  {heading: "LABELS", narrow: 12, wide: 20, cell: labelsCell},
	query.ColumnReview:  {heading: "REVIEW", narrow: 11, wide: 12, cell: reviewCell},
	query.ColumnCI:      {heading: "CI", narrow: 9, wide: 14, cell: ciCell},
	query.ColumnFlags:   {heading: "UNICODE", narrow: 9, wide: 9, cell: flagsCell},
	query.ColumnSize:    {heading: "SIZE", narrow: 11, wide: 11, right: true, cell: sizeCell},
	query.ColumnReading: {heading: "TO READ", narrow: 7, wide: 7, right: true, cell: readingCell},
	query.ColumnAge:     {heading: "AGE", narrow: 4, wide: 4, right: true, cell: ageCell},
}

func refCell(r row, width int) ui.Line {
	_, name, _ := strings.Cut(r.Ref.Repo, "/")
	number := ui.Text(ui.Accent, r.Ref.Bare())
	return ui.Join(ui.Text(ui.Plain, name).Clip(width-number.Width()), number).Linked(r.URL)
}

func titleCell(r row, width int) ui.Line {
	var state ui.Line
	switch {
	case r.Archived:
		state = ui.Text(ui.Warn, "archived")
	case r.State != pr.Open || r.Draft:
		state = present.State(r.Brief)
	case r.Queued:
		state = ui.Text(ui.Merged, "queued")
	case r.AutoMerge:
		state = ui.Text(ui.Merged, "auto-merge")
	}
	title := ui.JoinWith(" ", ui.Text(ui.Faint, r.relations.bracket), state, ui.Text(ui.Plain, ui.Steady(r.Title)))
	return withMarks(title, r, width)
}

func turnCell(r row, width int) ui.Line {
	if r.attention.State == pr.AttentionUnknown {
		return ui.Text(ui.Faint, "·") // quieter than a signal's ?, since it is read after them
	}
	if width < reasonWidth || r.attention.State != pr.Wanted {
		return present.TurnCell(r.attention)
	}
	return ui.Text(ui.Accent, r.attention.Reason)
}

func authorCell(r row, _ int) ui.Line {
	return ui.Text(ui.Faint, r.Author)
}

func baseCell(r row, _ int) ui.Line {
	return ui.Text(ui.Faint, ui.Steady(r.Base))
}

func labelsCell(r row, _ int) ui.Line {
	return ui.Text(ui.Faint, ui.Steady(strings.Join(r.Labels, ", ")))
}

func reviewCell(r row, _ int) ui.Line {
	return present.ReviewCell(r.Pull, r.login)
}

func ciCell(r row, width int) ui.Line {
	summary := r.CI
	if present.CICell(summary).Width() > width {
		summary.Flaky = 0
	}
	return present.CICell(summary)
}

func flagsCell(r row, _ int) ui.Line {
	return present.FlagCell(r.Hidden)
}

func sizeCell(r row, _ int) ui.Line {
	return present.SizeCell(r.Pull)
}

func readingCell(r row, _ int) ui.Line {
	return present.ReadingCell(r.Reading)
}

func ageCell(r row, _ int) ui.Line {
	return ui.Text(ui.Faint, pr.Age(time.Since(r.Updated)))
}

func (s *Screen) drawTable(visible []ui.Position, width int) []ui.Line {
	t := s.tab()
	login := s.Pulls.Login()
	layout := fitColumns(t.query, width)
	draw := func(gutter ui.Line, cell func(c column, width int) ui.Line) ui.Line {
		cells := []ui.Line{gutter.Fit(2)}
		for _, name := range layout.names {
			c := columns[name]
			cellWidth := layout.widths[name]
			fit := ui.Line.Fit
			if c.right {
				fit = ui.Line.FitRight
			}
			cells = append(cells, fit(cell(c, cellWidth), cellWidth), ui.Space(layout.gap))
		}
		line, _ := ui.Join(cells...).Split(width - 1)
		return line
	}
	headings := draw(ui.Line{}, func(c column, _ int) ui.Line { return ui.Text(ui.Faint, c.heading) })
	lines := []ui.Line{ui.Cursor(headings, false, width)}
	for _, at := range visible {
		p := t.shown[at.Item]
		r := row{Pull: p, login: login, attention: s.viewer.Attention(p), layout: layout}
		r.relations = s.relationsOf(at.Item)
		line := draw(s.gutter(r.Pull), func(c column, width int) ui.Line { return c.cell(r, width) })
		lines = append(lines, ui.Cursor(line, at == t.pager.Cursor, width))
	}
	return lines
}

func (s *Screen) gutter(p *pr.Pull) ui.Line {
	switch {
	case s.chosen[p.ID]:
		return ui.Text(ui.Title, "✓")
	case p.ID == s.tab().order.departed:
		return ui.Text(ui.Faint, "−")
	case s.marks.HasNews(p):
		return ui.Text(ui.Accent, "•")
	case s.marks.Watching(p):
		return ui.Text(ui.Faint, "w")
	}
	return ui.Line{}
}
