package list

import (
	"slices"
	"strconv"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// mark is a note at the end of a row's title. Its short form, if it has one, is for a crowded row.
type mark struct{ long, short ui.Line }

// rowMarks are all the marks, the most pressing first: a row that has no room drops the last ones.
// Each gives the zero mark where it has nothing to say.
var rowMarks = []func(row) mark{
	scanMark,
	turnMark,
	backportMark,
	conflictMark,
	rivalsMark,
	threadsMark,
	layerMark,
	newcomerMark,
}

// scanMark stands in for the column where that has no room. Only "clean" goes unsaid.
func scanMark(r row) mark {
	isClean := r.Hidden.Status == pr.Complete && len(r.Hidden.Alarms()) == 0
	if isClean || r.layout.has(query.ColumnFlags) {
		return mark{}
	}
	return mark{long: present.FlagCell(r.Hidden)}
}

// turnMark stands in for its column, for the causes that no other cell tells.
func turnMark(r row) mark {
	isWords := slices.Contains([]pr.Cause{pr.CauseMention, pr.CauseAnswer, pr.CauseFeedback}, r.attention.Cause)
	if r.layout.has(query.ColumnTurn) || (!isWords && r.attention.State != pr.Done) {
		return mark{}
	}
	m := mark{long: present.TurnCell(r.attention)}
	if r.attention.State == pr.Wanted {
		m.short = ui.Text(ui.Accent, "@you")
	}
	return m
}

func conflictMark(r row) mark {
	isWantedForIt := r.attention.State == pr.Wanted && r.attention.Cause == pr.CauseConflict
	isTold := isWantedForIt && r.layout.has(query.ColumnTurn)
	if r.Merge != pr.MergeConflict || r.State != pr.Open || isTold {
		return mark{}
	}
	return mark{long: ui.Text(ui.Bad, "conflict")}
}

func threadsMark(r row) mark {
	count := r.Talk.Unresolved
	if count == 0 {
		return mark{}
	}
	return mark{
		long:  ui.Text(ui.Warn, pr.Plural(count, "thread")),
		short: ui.Text(ui.Warn, "≡"+strconv.Itoa(count)),
	}
}

func newcomerMark(r row) mark {
	if !r.Association.IsNewcomer() {
		return mark{}
	}
	return mark{long: ui.Text(ui.Accent, "newcomer"), short: ui.Text(ui.Accent, "1st")}
}

// withMarks sets a row's marks at the right of its title. They shorten before a title is cut to under
// comfortableTitle, and leave it half of the cell, but for the first, which always shows.
func withMarks(title ui.Line, r row, width int) ui.Line {
	const comfortableTitle = 40
	var long, short []ui.Line
	for _, markOf := range rowMarks {
		m := markOf(r)
		if m.long.Width() == 0 {
			continue
		}
		if m.short.Width() == 0 {
			m.short = m.long
		}
		long = append(long, m.long)
		short = append(short, m.short)
	}
	if len(long) == 0 {
		return title
	}
	marks := ui.JoinWith(" · ", long...)
	if marks.Width() < width-min(title.Width(), comfortableTitle) {
		return ui.Join(title.Fit(width-marks.Width()-1), ui.Space(1), marks)
	}
	marks = ui.JoinWith(" ", short...)
	for len(short) > 1 && marks.Width() > width/2 {
		short = short[:len(short)-1]
		marks = ui.JoinWith(" ", short...)
	}
	return ui.Join(title.Fit(max(width-marks.Width()-1, 0)), ui.Space(1), marks)
}
