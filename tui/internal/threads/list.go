package threads

import (
	"fmt"
	"path"

	"revq/internal/rules/turn"
	"revq/tui/internal/comments"
	"revq/tui/internal/ui"
)

var rankGlyphs = map[turn.ThreadRank]ui.Line{
	turn.WaitsForMe: ui.Text(ui.Title, "● "),
	turn.OfPeople:   ui.Text(ui.Plain, "○ "),
	turn.OfBots:     ui.Text(ui.Faint, "· "),
	turn.Resolved:   ui.Text(ui.Good, "✓ "),
}

func (t *Tab) layOutList() (lines []ui.Line) {
	f := t.frame
	t.list.Cursor = ui.Position{Item: t.at, Line: f.rowHeight - 1}
	t.list.Layout(f.listHeight)
	placeWidth := 0
	for _, at := range t.list.Shown() {
		placeWidth = max(placeWidth, place(t.rows[at.Item]).Width())
	}
	for _, at := range t.list.Shown() {
		row := t.rows[at.Item]
		var line ui.Line
		if f.isBeside() {
			line = t.tallRow(row, f.listWidth-2)[at.Line]
		} else {
			line = t.flatRow(row, min(placeWidth, f.listWidth*3/10), f.listWidth-2)
		}
		lines = append(lines, t.withCursor(line.Highlight(t.needle), at.Item == t.at))
	}
	return lines
}

// withCursor leaves only a thin bar on the selected row while the pane has the focus.
func (t *Tab) withCursor(line ui.Line, isSelected bool) ui.Line {
	if isSelected && t.pane.hasFocus {
		return ui.Join(ui.Text(ui.Accent, "│"), line)
	}
	return ui.Cursor(line, isSelected, t.frame.listWidth)
}

func (t *Tab) flatRow(row turn.RankedThread, placeWidth, width int) ui.Line {
	where := place(row).ClipMiddle(placeWidth).Fit(placeWidth)
	left := ui.Join(rankGlyphs[row.Rank], where, ui.Space(2), t.opening(row))
	return ui.Spread(left, ui.Join(ui.Space(2), t.state(row)), width)
}

func (t *Tab) tallRow(row turn.RankedThread, width int) []ui.Line {
	state := ui.Join(ui.Space(2), t.state(row))
	where := ui.Join(rankGlyphs[row.Rank], place(row).ClipMiddle(width-state.Width()-2))
	return []ui.Line{ui.Spread(where, state, width), ui.Join(ui.Space(2), t.opening(row)).Clip(width)}
}

func place(row turn.RankedThread) ui.Line {
	style := ui.Accent
	if row.Resolved {
		style = ui.Faint
	}
	return ui.Text(style, path.Base(row.Anchor.String()))
}

// opening is how a thread began. A bot's name is left to the pane, so that its finding has the room.
func (t *Tab) opening(row turn.RankedThread) ui.Line {
	first := comments.OfComment(row.Comments[0])
	style := ui.Plain
	if row.Resolved {
		style = ui.Faint
	}
	author := first.Author + ": "
	switch {
	case first.Mine:
		author = "you: "
	case first.IsBot:
		author = "bot: "
	}
	return ui.Text(ui.Faint, author).Add(style, t.Board.Gist(first))
}

// state is the one thing most worth knowing about a thread, after its count of replies.
func (t *Tab) state(row turn.RankedThread) ui.Line {
	var word ui.Line
	switch {
	case len(t.Board.Replies(row.Thread)) > 0:
		word = ui.Text(ui.Warn, "draft")
	case row.Resolved:
		word = ui.Text(ui.Faint, "resolved")
	case row.Rank == turn.WaitsForMe:
		word = ui.Text(ui.Title, "for you")
	case t.Board.HasNews(row.Thread):
		word = ui.Text(ui.Accent, "new")
	case row.Outdated:
		word = ui.Text(ui.Faint, "outdated")
	}
	var replies ui.Line
	if count := len(row.Comments) - 1; count > 0 {
		replies = ui.Text(ui.Faint, fmt.Sprint("↪", count))
	}
	return ui.JoinWith(" ", replies, word)
}
