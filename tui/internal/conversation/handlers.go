package conversation

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Handlers implements pull.Tab.
func (t *Tab) Handlers() ui.Handlers {
	b := t.selected()
	open, _ := t.opener(b)
	toggle, _ := t.toggler(b)
	handlers := slices.Concat(t.pager.Handlers(), t.Board.Handlers(t.subjects), ui.Handlers{
		ui.On(keys.Open, open).OffIf(open == nil, "there is nothing to open or fold on this line"),
		t.Board.ApplyHandler(b.subject.Thread),
		ui.On(keys.Search, func() { dialog.Ask(t.host, "Search:", "", t.searchFor) }),
		ui.On(keys.NextMatch, func() { t.searchOn(forward) }),
		ui.On(keys.PrevMatch, func() { t.searchOn(backward) }),
		ui.On(keys.NextThread, func() { t.jumpToThread(forward) }),
		ui.On(keys.PrevThread, func() { t.jumpToThread(backward) }),
	})
	if toggle != nil {
		handlers = append(handlers, ui.On(keys.Select, toggle))
	}
	if b.subject.Thread == nil { // the key is left to comment on the pull request
		return handlers
	}
	reply := ui.On(keys.Comment, func() { t.Board.Reply(b.subject) })
	return append(handlers, reply.Unless(t.detail.Writable))
}

func (t *Tab) subjects() []comments.Subject { return []comments.Subject{t.selected().subject} }

// opener gives what enter does on a block, if anything, and its word in the footer.
func (t *Tab) opener(b block) (open func(), word string) {
	if b.open != nil {
		return b.open, b.hint
	}
	return t.toggler(b)
}

// toggler is like opener, but only ever folds or unfolds.
func (t *Tab) toggler(b block) (toggle func(), word string) {
	switch word := t.Board.ToggleWord(b.subject); {
	case b.folds && t.unfolded[b.key]:
		return func() { t.setUnfolded(b.key, false) }, "fold"
	case b.folds:
		return func() { t.setUnfolded(b.key, true) }, "unfold"
	case word != "":
		return func() { t.Board.Toggle(b.subject) }, word
	}
	return nil, ""
}

func (t *Tab) setUnfolded(key string, isUnfolded bool) {
	t.unfolded[key] = isUnfolded
	t.rebuild()
}

func (t *Tab) jumpToThread(direction int) {
	from := t.selected().subject.Thread
	isNext := func(i int) bool {
		thread := t.blocks[i].subject.Thread
		return thread != nil && !thread.Resolved && t.blocks[i].key == threadKey(thread, 0)
	}
	item, found := t.pager.Find(t.pager.Cursor.Item+direction, direction, isNext)
	switch {
	case !found:
		t.host.Flash("No unresolved thread here.")
	case item == t.pager.Cursor.Item && from != nil:
		t.host.Flash("No other unresolved thread here.")
	default:
		t.pager.Show(item)
	}
}

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	var hints []ui.Hint
	b := t.selected()
	if _, word := t.opener(b); word != "" {
		hints = append(hints, ui.Hint{Action: keys.Open, Word: word})
	}
	if _, word := t.toggler(b); word != "" && b.open != nil {
		hints = append(hints, ui.Hint{Action: keys.Select, Word: word})
	}
	hints = append(hints, t.Board.Hints(b.subject)...)
	hints = append(hints, ui.Hint{Action: keys.Apply})
	if len(t.detail.Hidden.Alarms()) > 0 {
		hints = append(hints, ui.Hint{Action: keys.NextHidden})
	}
	if mine, ok := t.detail.ReviewBy(t.Login()); ok && mine.Stale() {
		hints = append(hints, ui.Hint{Action: keys.SinceReview})
	}
	hints = append(hints, ui.Hints(keys.ShowFiles, keys.ShowChecks)...)
	if len(t.detail.Risks.Kinds) > 0 {
		hints = append(hints, ui.Hint{Action: keys.ShowRisks})
	}
	if t.detail.Unresolved() > 0 {
		hints = append(hints, ui.Hint{Action: keys.ShowThreads})
	}
	hints = append(hints, ui.Hints(keys.Approve, keys.Reject)...)
	if b.subject.Thread == nil {
		hints = append(hints, ui.Hint{Action: keys.Comment})
	}
	if t.detail.Mine {
		hints = append(hints, ui.Hint{Action: keys.EditPull, Word: "edit title"})
	}
	hints = append(hints, ui.Hints(keys.Merge, keys.Rerun, keys.NextPull)...)
	if t.detail.Attention.State == pr.Wanted {
		hints = append(hints, ui.Hint{Action: keys.MarkDone})
	}
	return slices.Concat(hints, t.Board.BotHints(), ui.Hints(keys.React, keys.Quote))
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if !t.pager.HandleMouse(mouse) {
		return
	}
	if open, _ := t.opener(t.selected()); open != nil {
		open()
	}
}
