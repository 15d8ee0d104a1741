package related

import (
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// list is the screen of all that is related.
type list struct {
	*Panel
	marked map[pr.ID]bool
	pager  ui.Pager // over the rows; the lines around them are laid out here

	// From the last Layout.
	shown    []entry
	lines    []listLine
	top      int // the first line on screen
	hasMoved bool
}

func (l *list) Scopes() []keys.Scope { return []keys.Scope{keys.Related, keys.Everywhere} }

func (l *list) selected() entry { return l.shown[l.pager.Cursor.Item] }

func (l *list) Hints() []ui.Hint {
	var hints []ui.Hint
	handlers := l.Handlers()
	for _, action := range []keys.Action{keys.Open, keys.CompareRelated, keys.CloseRivals, keys.Select} {
		if handlers.WhyOff(action) == nil {
			hints = append(hints, ui.Hint{Action: action, Word: l.wordFor(action)})
		}
	}
	return append(hints, ui.Hint{Action: keys.Back})
}

// wordFor says how many rivals would be closed. It is empty for the usual word.
func (l *list) wordFor(action keys.Action) string {
	open, marked := l.rivals()
	switch {
	case action != keys.CloseRivals:
		return ""
	case len(marked) > 0:
		return fmt.Sprintf("close %d selected", len(marked))
	}
	return "close " + pr.Plural(len(open), "rival")
}

func (l *list) Handlers() ui.Handlers {
	handlers := append(l.pager.Handlers(),
		ui.On(keys.Open, l.open).Unless(l.whyNoEntry),
		ui.On(keys.BrowseRelated, func() { l.Browse(l.selected().row.URL) }).Unless(l.whyNoEntry),
		ui.On(keys.Select, l.mark).Unless(l.whyNoMark),
		ui.On(keys.CompareRelated, l.compare).Unless(l.whyNoComparison),
		ui.On(keys.CloseRivals, l.closeRivals).Unless(l.whyNoRivals),
		ui.On(keys.Refresh, l.Refresh),
	)
	for i, handler := range handlers {
		handlers[i].Run = func(press keys.Press) {
			l.hasMoved = true
			handler.Run(press)
		}
	}
	return handlers
}

func (l *list) HandleMouse(mouse ui.Mouse) {
	l.hasMoved = true
	at := l.top + mouse.Y - titleRows
	switch {
	case mouse.Wheel != 0:
		l.pager.Move(mouse.Wheel)
	case mouse.Y < titleRows || at >= len(l.lines) || !l.lines[at].isRow:
	case l.lines[at].entry == l.pager.Cursor.Item:
		l.open()
	default:
		l.pager.Cursor.Item = l.lines[at].entry
	}
}

func (l *list) whyNoEntry() error {
	if len(l.shown) == 0 {
		return errors.New("there is nothing listed")
	}
	return nil
}

func (l *list) open() {
	if l.selected().kind == ownEntry {
		l.host.Pop(l)
		return
	}
	l.Open(l.selected().item())
}

func (l *list) whyNoMark() error {
	if len(l.shown) == 0 || !l.selected().isOpenRival() {
		return errors.New("only open rivals can be selected")
	}
	return nil
}

func (l *list) mark() {
	id := l.selected().row.ID
	l.marked[id] = !l.marked[id]
	l.pager.Move(1)
}

// rivals gives those that are still open, and of those the ones that are marked.
func (l *list) rivals() (open, marked []*pr.Pull) {
	for _, e := range l.shown {
		if !e.isOpenRival() {
			continue
		}
		open = append(open, e.row)
		if l.marked[e.row.ID] {
			marked = append(marked, e.row)
		}
	}
	return open, marked
}

func (l *list) whyNoComparison() error {
	if err := l.whyNoEntry(); err != nil {
		return err
	}
	_, marked := l.rivals()
	switch e := l.selected(); {
	case len(marked) > 2:
		return errors.New("two can be compared at a time; select fewer")
	case len(marked) > 0:
		return nil
	case e.kind == ownEntry || e.kind == issueEntry:
		return errors.New("go to another pull request, to compare this one with")
	case e.row.Ref.Repo != l.detail.Ref.Repo:
		return errors.New("only pull requests of one repository can be compared")
	}
	return nil
}

// compare takes two marked rivals, or else the opened pull request and one other.
func (l *list) compare() {
	_, marked := l.rivals()
	if len(marked) == 2 {
		l.Compare(marked[0].Brief, marked[1].Brief)
		return
	}
	other := l.selected().row
	if len(marked) == 1 {
		other = marked[0]
	}
	l.host.Pop(l)
	l.Compare(l.detail.Brief, other.Brief)
}

func (l *list) whyNoRivals() error {
	if open, _ := l.rivals(); len(open) == 0 {
		return errors.New("it has no open rivals")
	}
	return nil
}

// closeRivals takes those that are marked, or all if none is.
func (l *list) closeRivals() {
	rivals, marked := l.rivals()
	if len(marked) > 0 {
		rivals = marked
	}
	l.CloseRivals(l.detail.Brief, rivals)
}

// takeEntries keeps the cursor on its entry as others arrive. Until the user moves it, it rests on
// the first that is not the opened pull request.
func (l *list) takeEntries(entries []entry) {
	isWanted := func(e entry) bool { return e.kind != ownEntry }
	if l.hasMoved && len(l.shown) > 0 {
		was := l.selected()
		isWanted = func(e entry) bool { return e.kind == was.kind && e.row.ID == was.row.ID }
		if at := l.pager.Cursor.Item; at < len(entries) && isWanted(entries[at]) {
			l.shown = entries
			l.pager.Count = len(entries)
			return
		}
	}
	l.shown = entries
	l.pager.Count = len(entries)
	l.pager.Cursor = ui.Position{Item: max(slices.IndexFunc(entries, isWanted), 0)}
}
