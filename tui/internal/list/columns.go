package list

import (
	"slices"

	"revq/internal/rules/query"
)

const (
	wideScreen = 110
	// From widestScreen on, a query of the user's turn gives each reason as a sentence.
	widestScreen = 150
	reasonWidth  = 38
)

// byRank is the order in which columns get room, after the vital ones. One that is not listed comes last.
var byRank = []query.Column{
	query.ColumnAuthor, query.ColumnReview, query.ColumnBase, query.ColumnLabels,
	query.ColumnAge, query.ColumnTurn, query.ColumnFlags, query.ColumnReading, query.ColumnSize,
}

// vitalColumns stay until the title is all but gone. In a query of the user's turn, the reason takes the review's rank.
func vitalColumns(q query.Query) []query.Column {
	if q.IsOfMyTurn() {
		return []query.Column{query.ColumnPull, query.ColumnTurn, query.ColumnCI}
	}
	return []query.Column{query.ColumnPull, query.ColumnCI, query.ColumnReview}
}

// tableLayout is the columns that a screen has room for.
type tableLayout struct {
	names  []query.Column // from left to right
	widths map[query.Column]int
	gap    int
}

func (l tableLayout) has(name query.Column) bool { return slices.Contains(l.names, name) }

// fitColumns takes each column that leaves the title enough room, and gives the title the rest.
func fitColumns(q query.Query, width int) tableLayout {
	const gutter = 3
	wanted := q.Columns
	if len(wanted) == 0 {
		wanted = query.DefaultColumns
	}
	layout := tableLayout{widths: map[query.Column]int{}, gap: 1}
	if width >= wideScreen {
		layout.gap = 2
	}
	left := width - gutter
	for _, name := range ranked(q, wanted) {
		cells := columnWidth(q, name, width)
		forTitle := 0
		if slices.Contains(wanted, query.ColumnTitle) {
			forTitle = titleRoomBeside(q, name, width)
		}
		if name != query.ColumnTitle && left-cells-layout.gap >= forTitle {
			layout.widths[name] = cells
			left -= cells + layout.gap
		}
	}
	layout.widths[query.ColumnTitle] = max(left, 0)
	for _, name := range wanted {
		if _, hasRoom := layout.widths[name]; hasRoom {
			layout.names = append(layout.names, name)
		}
	}
	return layout
}

func ranked(q query.Query, names []query.Column) []query.Column {
	var sortedBy []query.Column
	if q.Sort == query.ByReading {
		sortedBy = append(sortedBy, query.ColumnReading)
	}
	order := slices.Concat(vitalColumns(q), sortedBy, byRank, names)
	byOrder := func(a, b query.Column) int { return slices.Index(order, a) - slices.Index(order, b) }
	return slices.SortedFunc(slices.Values(names), byOrder)
}

func columnWidth(q query.Query, name query.Column, width int) int {
	switch {
	case name == query.ColumnTurn && q.IsOfMyTurn() && width >= widestScreen:
		return reasonWidth
	case width >= wideScreen:
		return columns[name].wide
	}
	return columns[name].narrow
}

// titleRoomBeside is how much a column must leave to the title.
func titleRoomBeside(q query.Query, name query.Column, width int) int {
	switch {
	case name == query.ColumnPull:
		return 0
	case slices.Contains(vitalColumns(q), name):
		return 18
	}
	return 12 + width/5 // 28 cells of 80, and 44 of 160
}
