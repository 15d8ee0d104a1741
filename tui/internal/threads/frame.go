package threads

import (
	"fmt"
	"slices"

	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const (
	leastWidthBeside = 120 // narrower, the pane is under the list
	widestList       = 64
)

// frame is where the parts of the tab were last laid out.
type frame struct {
	rowHeight                      int
	listTop, listWidth, listHeight int
	paneTop, paneLeft              int
	paneWidth, paneHeight          int

	list, pane []ui.Line
	title      ui.Line // of the pane
}

func (f frame) isBeside() bool { return f.paneLeft > 0 }

func divide(width, height, threads int) frame {
	if width >= leastWidthBeside {
		listWidth := min(width*2/5, widestList)
		return frame{
			rowHeight: 2, listTop: 1, listWidth: listWidth, listHeight: height - 1,
			paneTop: 1, paneLeft: listWidth + 1, paneWidth: width - listWidth - 1, paneHeight: height - 1,
		}
	}
	const leastForPane = 11
	listHeight := min(threads, max(min(height*3/10, height-leastForPane), 1))
	return frame{
		rowHeight: 1, listWidth: width, listHeight: listHeight,
		paneTop: listHeight + 1, paneWidth: width, paneHeight: height - listHeight - 1,
	}
}

// Layout implements pull.Tab.
func (t *Tab) Layout(width, height int) {
	t.frame = divide(width, height, len(t.rows))
	if t.selected() == nil {
		return
	}
	t.codes.request(t.selected())
	t.frame.list = t.layOutList()
	t.frame.pane = t.pane.layOut(t.frame.paneWidth, t.frame.paneHeight)
	t.frame.title = t.paneTitle()
}

func (t *Tab) paneTitle() ui.Line {
	thread := t.selected()
	var state string
	switch {
	case thread.Resolved && thread.ResolvedBy != "":
		state = " · resolved by " + thread.ResolvedBy
	case thread.Resolved:
		state = " · resolved"
	}
	if !t.frame.isBeside() {
		state += fmt.Sprintf(" · %d of %d", t.at+1, len(t.rows))
	}
	rest := ui.Text(ui.Faint, state)
	return ui.Join(ui.Text(ui.Title, thread.Anchor.String()).ClipMiddle(t.frame.paneWidth-rest.Width()-5), rest)
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, height int) []ui.Line {
	f := t.frame
	switch {
	case t.selected() == nil:
		return t.drawEmpty(width, height)
	case !f.isBeside():
		return slices.Concat(ui.Fill(f.list, f.listHeight), []ui.Line{ui.Rule(f.title, width)}, f.pane)
	}
	left := ui.Fill(append([]ui.Line{ui.Join(ui.Space(1), comments.Tally(t.rows))}, f.list...), height)
	right := ui.Fill(append([]ui.Line{ui.Join(ui.Space(1), f.title)}, f.pane...), height)
	for i := range left {
		left[i] = ui.Join(left[i].Fit(f.listWidth), ui.Text(ui.Border, "│"), right[i])
	}
	return left
}

func (t *Tab) drawEmpty(width, height int) []ui.Line {
	switch {
	case len(t.detail.Threads) > 0:
		next := t.host.Key(keys.PeopleOnly) + " shows them."
		return ui.Notice(ui.Faint, "Only bots have begun threads here.", next, width, height)
	case len(t.detail.Omissions) > 0:
		next := t.host.Key(keys.Refresh) + " tries again."
		const unknown = "No thread is known, but not all of this pull request could be read."
		return ui.Notice(ui.Warn, unknown, next, width, height)
	}
	next := fmt.Sprintf("To begin one, press %s for the files, then %s on a line.",
		t.host.Key(keys.ShowFiles), t.host.Key(keys.Comment))
	return ui.Notice(ui.Faint, "No threads yet.", next, width, height)
}
