package list

import (
	"slices"
	"strconv"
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
	from         int // the narrowest screen that has room for it
	right        bool
	cell         func(p *pr.Pull, login string, width int) ui.Line
}

const wideScreen = 110

var columns = map[query.Column]column{
	query.ColumnPull:   {heading: "PULL REQUEST", narrow: 14, wide: 22, cell: refCell},
	query.ColumnTitle:  {heading: "TITLE", cell: titleCell}, // takes what is left
	query.ColumnAuthor: {heading: "AUTHOR", narrow: 12, wide: 14, from: 130, cell: authorCell},
	query.ColumnBase:   {heading: "BASE", narrow: 10, wide: 14, from: 90, cell: baseCell},
	query.ColumnLabels: {heading: "LABELS", narrow: 12, wide: 20, from: 120, cell: labelsCell},
	query.ColumnReview: {heading: "REVIEW", narrow: 11, wide: 12, from: 58, cell: reviewCell},
	query.ColumnCI:     {heading: "CI", narrow: 9, wide: 14, from: 46, cell: ciCell},
	query.ColumnFlags:  {heading: "UNICODE", narrow: 9, wide: 9, from: 36, cell: flagsCell},
	query.ColumnSize:   {heading: "SIZE", narrow: 11, wide: 11, from: 100, right: true, cell: sizeCell},
	query.ColumnAge:    {heading: "AGE", narrow: 4, wide: 4, from: 78, right: true, cell: ageCell},
}

func refCell(p *pr.Pull, _ string, width int) ui.Line {
	_, name, _ := strings.Cut(p.Ref.Repo, "/")
	number := ui.Text(ui.Accent, "#"+strconv.Itoa(p.Ref.Number))
	return ui.Join(ui.Text(ui.Plain, name).Clip(width-number.Width()), number).Linked(p.URL)
}

func titleCell(p *pr.Pull, _ string, _ int) ui.Line {
	var state ui.Line
	switch {
	case p.Archived:
		state = ui.Text(ui.Warn, "archived")
	case p.State != pr.Open || p.Draft:
		state = present.State(p.Brief)
	case p.Queued:
		state = ui.Text(ui.Merged, "queued")
	case p.AutoMerge:
		state = ui.Text(ui.Merged, "auto-merge")
	}
	return ui.JoinWith(" ", state, ui.Text(ui.Plain, ui.Steady(p.Title)))
}

func authorCell(p *pr.Pull, _ string, _ int) ui.Line {
	return ui.Text(ui.Faint, p.Author)
}

func baseCell(p *pr.Pull, _ string, _ int) ui.Line {
	return ui.Text(ui.Faint, ui.Steady(p.Base))
}

func labelsCell(p *pr.Pull, _ string, _ int) ui.Line {
	return ui.Text(ui.Faint, ui.Steady(strings.Join(p.Labels, ", ")))
}

func reviewCell(p *pr.Pull, login string, _ int) ui.Line {
	return present.ReviewCell(p, login)
}

func ciCell(p *pr.Pull, _ string, width int) ui.Line {
	summary := p.CI
	if present.CICell(summary).Width() > width {
		summary.Flaky = 0
	}
	return present.CICell(summary)
}

func flagsCell(p *pr.Pull, _ string, _ int) ui.Line {
	return present.FlagCell(p.Hidden)
}

func sizeCell(p *pr.Pull, _ string, _ int) ui.Line {
	if !p.Loaded() {
		return ui.Line{}
	}
	return present.Size(p.Additions, p.Deletions)
}

func ageCell(p *pr.Pull, _ string, _ int) ui.Line {
	return ui.Text(ui.Faint, pr.Age(time.Since(p.Updated)))
}

// fitColumns drops the columns that the screen has no room for, and gives the title the rest.
func fitColumns(names []query.Column, width int) (laid []column, gap int) {
	const gutter = 3
	if len(names) == 0 {
		names = query.DefaultColumns
	}
	gap = 1
	if width >= wideScreen {
		gap = 2
	}
	left := width - gutter
	for _, name := range names {
		c := columns[name]
		if width < wideScreen {
			c.wide = c.narrow
		}
		if width >= c.from {
			laid = append(laid, c)
			left -= c.wide + gap
		}
	}
	if at := slices.IndexFunc(laid, func(c column) bool { return c.wide == 0 }); at >= 0 {
		laid[at].wide = max(left, 0)
	}
	return laid, gap
}

func (s *Screen) drawTable(visible []ui.Position, width int) []ui.Line {
	t := s.tab()
	login := s.Pulls.Login()
	laid, gap := fitColumns(t.query.Columns, width)
	row := func(mark ui.Line, cell func(column) ui.Line) ui.Line {
		cells := []ui.Line{mark.Fit(2)}
		for _, c := range laid {
			if c.right {
				cells = append(cells, cell(c).FitRight(c.wide), ui.Space(gap))
			} else {
				cells = append(cells, cell(c).Fit(c.wide), ui.Space(gap))
			}
		}
		line, _ := ui.Join(cells...).Split(width - 1)
		return line
	}
	headings := row(ui.Line{}, func(c column) ui.Line { return ui.Text(ui.Faint, c.heading) })
	lines := []ui.Line{ui.Cursor(headings, false, width)}
	for _, at := range visible {
		p := t.shown[at.Item]
		line := row(s.mark(p), func(c column) ui.Line { return c.cell(p, login, c.wide) })
		lines = append(lines, ui.Cursor(line, at == t.pager.Cursor, width))
	}
	return lines
}

func (s *Screen) mark(p *pr.Pull) ui.Line {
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
