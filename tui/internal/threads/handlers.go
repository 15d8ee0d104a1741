package threads

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const (
	forward  = 1
	backward = -1
)

// Handlers implements pull.Tab.
func (t *Tab) Handlers() ui.Handlers {
	if t.selected() == nil {
		return nil
	}
	return slices.Concat(t.moveHandlers(), t.pane.pager.Handlers(), t.Board.Handlers(t.pane.subjects), ui.Handlers{
		ui.On(keys.Comment, t.reply).Unless(t.detail.Writable),
		t.Board.ApplyHandler(t.selected()),
		ui.On(keys.Open, t.goToCode),
		ui.On(keys.Select, func() { t.pane.isWhole = !t.pane.isWhole }),
		ui.On(keys.Left, func() { t.pane.hasFocus = false }),
		ui.On(keys.Right, t.pane.focus),
		ui.On(keys.NextThread, func() { t.jumpToUnresolved(forward) }),
		ui.On(keys.PrevThread, func() { t.jumpToUnresolved(backward) }),
		ui.On(keys.Search, func() { dialog.Ask(t.host, "Search:", "", t.searchFor) }),
		ui.On(keys.NextMatch, func() { t.search(t.at+forward, forward) }),
		ui.On(keys.PrevMatch, func() { t.search(t.at+backward, backward) }),
		ui.On(keys.Refresh, t.codes.forgetFailures),
	})
}

// reply keeps the last words in view, since the editor takes half of the pane.
func (t *Tab) reply() {
	if !t.pane.hasFocus {
		t.pane.pager.Cursor = t.pane.end()
	}
	t.Board.Reply(t.pane.subjects()[0])
}

// moveHandlers come before the pane's own, which leaves it the keys that turn pages.
func (t *Tab) moveHandlers() ui.Handlers {
	if t.pane.hasFocus {
		return ui.Handlers{ui.On(keys.Back, func() { t.pane.hasFocus = false })}
	}
	return ui.Handlers{
		ui.On(keys.Down, func() { t.selectRow(t.at + 1) }),
		ui.On(keys.Up, func() { t.selectRow(t.at - 1) }),
		ui.On(keys.Top, func() { t.selectRow(0) }),
		ui.On(keys.Bottom, func() { t.selectRow(len(t.rows)) }),
	}
}

// goToCode goes to the thread in the diff. An outdated one has no line there, so it goes to what
// stands in the place of its lines, if that is known.
func (t *Tab) goToCode() {
	thread := t.selected()
	if now := t.codes.of(thread).now; thread.Outdated && now.Line > 0 {
		t.OpenLine(now.Path, now.Line)
	} else {
		t.OpenThread(thread)
	}
}

func (t *Tab) jumpToUnresolved(direction int) {
	at, found := t.list.Find(t.at+direction, direction, func(i int) bool { return !t.rows[i].Resolved })
	if !found || at == t.at {
		t.host.Flash("No other unresolved thread.")
		return
	}
	t.selectRow(at)
}

func (t *Tab) searchFor(needle string) {
	t.needle = needle
	t.search(t.at, forward)
}

func (t *Tab) search(from, direction int) {
	inComment := func(comment pr.Comment) bool { return t.Board.Holds(comments.OfComment(comment), t.needle) }
	matches := func(i int) bool {
		row := t.rows[i]
		return ui.Holds(row.Anchor.String(), t.needle) || slices.ContainsFunc(row.Comments, inComment)
	}
	at, found := t.list.Find(from, direction, matches)
	if !found || t.needle == "" {
		t.host.Flash("No match for '" + t.needle + "'.")
		return
	}
	t.selectRow(at)
	if comment := slices.IndexFunc(t.rows[at].Comments, inComment); comment >= 0 {
		t.pane.showMatch(comment, t.needle)
	}
}

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	general := slices.Concat(ui.Hints(keys.Approve, keys.Reject), t.Board.BotHints(), ui.Hints(keys.NextPull))
	if t.selected() == nil {
		return append(ui.Hints(keys.ShowFiles), general...)
	}
	hints := t.Board.Hints(t.pane.subjects()[0])
	hints = append(hints, ui.Hint{Action: keys.Apply}, ui.Hint{Action: keys.Open, Word: "code"})
	switch {
	case t.pane.isWhole:
		hints = append(hints, ui.Hint{Action: keys.Select, Word: "show less"})
	case t.pane.hasMore():
		hints = append(hints, ui.Hint{Action: keys.Select, Word: "show all"})
	}
	if t.pane.hasFocus {
		hints = append(hints, ui.Hint{Action: keys.Left, Word: "threads"})
	} else {
		hints = append(hints, ui.Hint{Action: keys.Right, Word: "comments"})
	}
	return slices.Concat(hints, ui.Hints(keys.React, keys.Quote), general)
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.selected() == nil {
		return
	}
	if mouse.X >= t.frame.paneLeft && mouse.Y >= t.frame.paneTop {
		mouse.Y -= t.frame.paneTop
		t.pane.hasFocus = t.pane.hasFocus || mouse.Wheel == 0
		t.pane.pager.HandleMouse(mouse)
		return
	}
	shown := t.list.Shown()
	row := mouse.Y - t.frame.listTop
	switch {
	case mouse.Wheel != 0:
		t.selectRow(t.at + max(min(mouse.Wheel, 1), -1))
	case row < 0 || row >= len(shown):
	case shown[row].Item == t.at && !t.pane.hasFocus:
		t.goToCode()
	default:
		t.pane.hasFocus = false
		t.selectRow(shown[row].Item)
	}
}
