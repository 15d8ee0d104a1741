// Package threads is the Threads tab: a row for each thread, and the code and the talk of the selected one.
package threads

import (
	"cmp"
	"context"
	"slices"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/service/content"
	"revq/tui/internal/comments"
	"revq/tui/internal/ui"
)

// Content gives the code that a thread is on.
type Content interface {
	Changes(context.Context, pr.Brief) (*diff.Set, error)
	TraceThread(context.Context, pr.Brief, pr.Thread) (content.Trace, error)
}

// Options are the tab's services, and where it leads.
type Options struct {
	Login   func() string
	Board   *comments.Board
	Content Content
	// OpenThread goes to a thread in the diff, and OpenLine to a line of the head.
	OpenThread func(*pr.Thread)
	OpenLine   func(path string, line int)
}

// Tab is the Threads tab.
type Tab struct {
	Options
	host   ui.Host
	detail *pr.Detail
	rows   []turn.RankedThread
	at     int  // the selected row
	isSeen bool // the rows have been on screen since they were sorted, so they keep their order
	needle string

	list  ui.Pager
	pane  pane
	codes codes
	frame frame
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{Options: options, host: host}
	t.codes = codes{host: host, content: options.Content}
	t.pane = pane{tab: t, drawn: map[int][]ui.Line{}}
	t.pane.pager.HeightOf = func(item int) int { return len(t.pane.lines(item)) }
	t.list.HeightOf = func(int) int { return t.frame.rowHeight }
	t.Board.Watch(t.relist)
	return t
}

// Show implements pull.Tab.
func (t *Tab) Show(d *pr.Detail) {
	t.detail = d
	t.Board.Show(d)
	t.codes.show(d.Brief)
	t.relist()
}

// Enter implements pull.Enterer. Rows that were answered or resolved take their new places only now,
// so that none moves from under the cursor.
func (t *Tab) Enter() {
	t.rows = t.sorted(nil)
	t.selectAgain()
	t.isSeen = true
}

func (t *Tab) relist() {
	if t.isSeen {
		t.rows = t.sorted(t.rows)
		t.selectAgain()
		return
	}
	t.rows = t.sorted(nil)
	t.selectRow(0)
}

// sorted lists the threads that are shown. If all were among some earlier rows, it keeps their order.
func (t *Tab) sorted(earlier []turn.RankedThread) []turn.RankedThread {
	rows := slices.DeleteFunc(turn.RankThreads(t.detail, t.Login()), func(row turn.RankedThread) bool {
		return t.Board.Hides(row.Thread)
	})
	places := map[pr.ID]int{}
	for i, row := range earlier {
		places[row.ID] = i + 1
	}
	if !slices.ContainsFunc(rows, func(row turn.RankedThread) bool { return places[row.ID] == 0 }) {
		slices.SortFunc(rows, func(a, b turn.RankedThread) int { return cmp.Compare(places[a.ID], places[b.ID]) })
	}
	return rows
}

// selectAgain stays on the thread that was selected, or near it if that has gone.
func (t *Tab) selectAgain() {
	at := slices.IndexFunc(t.rows, func(row turn.RankedThread) bool { return row.ID == t.pane.id })
	if at < 0 {
		at = t.at
	}
	t.selectRow(at)
}

func (t *Tab) selectRow(at int) {
	t.at = max(min(at, len(t.rows)-1), 0)
	t.list.Count = len(t.rows)
	t.pane.show(t.selected())
}

// selected is nil if there is no thread.
func (t *Tab) selected() *pr.Thread {
	if len(t.rows) == 0 {
		return nil
	}
	return t.rows[t.at].Thread
}

// Narrow implements pull.Narrower, with the address of the thread.
func (t *Tab) Narrow() (jobs []ci.Key, url string) {
	if thread := t.selected(); thread != nil {
		return nil, thread.Comments[0].URL
	}
	return nil, ""
}
