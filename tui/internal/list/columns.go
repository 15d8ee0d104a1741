package list

import (
	"slices"

	"revq/internal/rules/query"
)

const wideScreen = 110

// byRank is the order in which columns get room. A column that is not listed comes last.
var byRank = []query.Column{
	query.ColumnPull, query.ColumnTitle, query.ColumnCI, query.ColumnReview, query.ColumnAuthor,
	query.ColumnBase, query.ColumnLabels, query.ColumnAge, query.ColumnFlags, query.ColumnSize,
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
	hasTitle := slices.Contains(wanted, query.ColumnTitle)
	left := width - gutter
	var dropped []query.Column
	for _, name := range ranked(wanted) {
		if name == query.ColumnTitle {
			continue
		}
		cells := columns[name].narrow
		if width >= wideScreen {
			cells = columns[name].wide
		}
		kept := 0
		if hasTitle {
			kept = titleRoomBeside(name, width)
		}
		if left-cells-layout.gap < kept {
			dropped = append(dropped, name)
			continue
		}
		layout.widths[name] = cells
		left -= cells + layout.gap
	}
	layout.widths[query.ColumnTitle] = max(left, 0)
	isDropped := func(name query.Column) bool { return slices.Contains(dropped, name) }
	layout.names = slices.DeleteFunc(slices.Clone(wanted), isDropped)
	return layout
}

func ranked(names []query.Column) []query.Column {
	rank := func(name query.Column) int {
		if at := slices.Index(byRank, name); at >= 0 {
			return at
		}
		return len(byRank)
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b query.Column) int { return rank(a) - rank(b) })
}

// titleRoomBeside is how much a column must leave to the title.
func titleRoomBeside(name query.Column, width int) int {
	switch name {
	case query.ColumnPull:
		return 0
	case query.ColumnCI, query.ColumnReview:
		return 18
	}
	return 12 + width/5 // 28 cells of 80, and 44 of 160
}
