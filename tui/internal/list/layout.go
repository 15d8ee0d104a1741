package list

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/tui/internal/ui"
)

// tabEdge is the column where a tab's label ends.
type tabEdge struct{ end, tab int }

// Layout implements ui.Layouter.
func (s *Screen) Layout(width, height int) {
	t := s.tab()
	if t.selected() != nil && len(s.chosenTargets()) == 0 {
		clear(s.chosen) // any that were marked have left the query
	}
	s.layOutTabs(width)
	s.tableRows = height - tableTop
	s.mostTableRows = s.tableRows
	const leastForPreview = 12
	if !s.preview.hidden && s.tableRows >= leastForPreview {
		s.mostTableRows = s.tableRows * 3 / 5
		s.tableRows = min(s.mostTableRows, max(len(t.view.Rows)+1, s.tableRows/3))
	}
	if len(t.shown) == 0 {
		s.look(nil)
		return
	}
	t.pager.Layout(s.tableRows)
	s.look(t.pager.Shown())
	s.proveVisible(t.pager.Shown())
	if rest := height - tableTop - s.tableRows; rest > 0 {
		s.layOutPreview(width, rest)
	}
}

// layOutTabs drops tabs from the left until the current one fits.
func (s *Screen) layOutTabs(width int) {
	const leastForName = 100
	age := s.drawAge()
	room := width - age.Width() - 1
	var line ui.Line
	for first := 0; first <= s.at; first++ {
		s.tabEdges = nil
		switch {
		case first > 0:
			line = ui.Text(ui.Faint, " … ")
		case width < leastForName:
			line = ui.Text(ui.Faint, " ")
		default:
			line = ui.Text(ui.Bold, " revq  ")
		}
		for i := first; i < len(s.tabs); i++ {
			if i > first {
				line = line.Add(ui.Border, " │ ")
			}
			line = ui.Join(line, s.tabs[i].label(i == s.at))
			s.tabEdges = append(s.tabEdges, tabEdge{line.Width() + 1, i})
		}
		if s.tabEdges[s.at-first].end <= room {
			break
		}
	}
	s.tabBar = ui.Spread(line.Clip(room), age, width)
}

// look tells the inbox what to work on first.
func (s *Screen) look(visible []ui.Position) {
	t := s.tab()
	focus := inbox.Focus{Query: s.at, Cursor: t.pager.Cursor.Item, Reach: s.mostTableRows}
	if len(visible) > 0 {
		focus.Reach += visible[0].Item
	}
	items := make([]int, len(visible))
	for i, at := range visible {
		items[i] = at.Item
	}
	// Nearest first, and a row below the cursor before one above it.
	distance := func(item int) int { return max(2*(item-t.pager.Cursor.Item)-1, 3*(t.pager.Cursor.Item-item)) }
	slices.SortFunc(items, func(a, b int) int { return distance(a) - distance(b) })
	for _, item := range items {
		focus.Rows = append(focus.Rows, t.shown[item].Ref)
	}
	if !focus.Equal(s.looking) {
		s.looking = focus
		s.Inbox.SetFocus(focus)
	}
}

// FocusOn puts an opened pull request ahead of the rows.
func (s *Screen) FocusOn(ref pr.Ref) {
	if !s.looking.Opened || s.looking.Rows[0] != ref {
		t := s.tab()
		s.look(t.pager.Visible(s.tableRows))
		others := slices.DeleteFunc(slices.Clone(s.looking.Rows), func(other pr.Ref) bool { return other == ref })
		s.looking.Rows = append([]pr.Ref{ref}, others...)
		s.looking.Opened = true
		s.Inbox.SetFocus(s.looking)
	}
}
