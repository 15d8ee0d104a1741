// Package waiting is the outbox screen: what is not yet on GitHub, and why.
package waiting

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/service/inbox"
	"revq/internal/service/outbox"
	"revq/tui/internal/compose"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Outbox is where the actions are.
type Outbox interface {
	List() ([]outbox.Action, error)
	Cancel(outbox.Action) (outbox.Action, error)
	Release(outbox.Action) error
	FinishEdit(outbox.Action) error
	Rewrite(a outbox.Action, body string) error
}

type screen struct {
	host    ui.Host
	outbox  Outbox
	flush   func()
	actions []outbox.Action
	pager   ui.Pager
	width   int
}

// Open shows the outbox. Flush tries to send what waits.
func Open(host ui.Host, box Outbox, known []outbox.Action, flush func()) {
	s := &screen{host: host, outbox: box, flush: flush, actions: known, width: 80}
	s.pager = ui.Pager{Count: len(known), HeightOf: func(i int) int { return len(s.drawAction(i)) }}
	host.Push(s)
	s.Changed(inbox.Change{})
}

func (s *screen) Changed(inbox.Change) {
	read := func(context.Context) ([]outbox.Action, error) { return s.outbox.List() }
	ui.Load(s.host, read, func(actions []outbox.Action, err error) {
		s.actions = actions
		s.pager.Count = len(actions)
		if err != nil {
			s.host.Fail(err)
		}
		s.pager.Move(0)
	})
}

func (s *screen) Scopes() []keys.Scope { return []keys.Scope{keys.Outbox, keys.Everywhere} }

func (s *screen) Hints() []ui.Hint {
	return append([]ui.Hint{{Action: keys.Open, Word: "send now"}},
		ui.Hints(keys.EditWaiting, keys.CancelWait, keys.Back)...)
}

func (s *screen) Handlers() ui.Handlers {
	return append(s.pager.Handlers(),
		ui.On(keys.ShowOutbox, func() {}), // or it would open over itself
		ui.On(keys.Refresh, s.flush).Unless(s.whyNoAction),
		ui.On(keys.Open, func() { s.release(s.selected()) }).Unless(s.whyNoAction),
		ui.On(keys.CancelWait, func() { s.cancel(s.selected()) }).Unless(s.whyNoAction),
		ui.On(keys.EditWaiting, func() { s.edit(s.selected()) }).Unless(s.whyNoText),
	)
}

func (s *screen) selected() outbox.Action { return s.actions[s.pager.Cursor.Item] }

func (s *screen) whyNoAction() error {
	if len(s.actions) == 0 {
		return errors.New("the outbox is empty")
	}
	return nil
}

func (s *screen) whyNoText() error {
	if err := s.whyNoAction(); err != nil {
		return err
	}
	if outbox.IsEdit(s.selected()) {
		return errors.New("edit it again on its pull request; the new text takes the place of this one")
	}
	if !outbox.HasText(s.selected()) {
		return errors.New("this action has no text to edit")
	}
	return nil
}

func (s *screen) release(action outbox.Action) {
	ui.Do(s.host, func(context.Context) error { return s.outbox.Release(action) }, s.flush)
}

func (s *screen) cancel(action outbox.Action) {
	cancel := func(context.Context) (err error) {
		action, err = s.outbox.Cancel(action)
		return err
	}
	ui.Do(s.host, cancel, func() {
		switch action.Outcome {
		case outbox.Cancelled:
			s.host.Flash("Cancelled. Any text is kept as a draft.")
		case outbox.Abandoned:
			const dropped = "Dropped, but GitHub may have it: check the pull request. Any text is kept as a draft."
			s.host.SetStatus(ui.Warn, dropped)
		default:
			const stopped = "It will not be sent again, but may have arrived. revq will look; %s drops it unchecked."
			s.host.SetStatus(ui.Warn, fmt.Sprintf(stopped, s.host.Key(keys.CancelWait)))
			s.flush()
		}
	})
}

// edit holds the action while it is being typed, so that half a sentence is not sent.
func (s *screen) edit(action outbox.Action) {
	rewrite := func(text string) error { return s.outbox.Rewrite(action, text) }
	compose.Open(s.host, compose.Task{
		Title: "Edit your " + outbox.Describe(action), Text: action.Body, Verb: "done",
		Begin: func() error { return rewrite(action.Body) },
		Keep:  rewrite,
		Done: func(_ string, finished bool) {
			if finished {
				ui.Do(s.host, func(context.Context) error { return s.outbox.FinishEdit(action) }, s.flush)
			}
		},
	})
}

func (s *screen) drawAction(i int) []ui.Line {
	const shownLines = 4
	action := s.actions[i]
	state := ui.Text(ui.Warn, "waiting: ")
	if action.NeedsUser() {
		state = ui.Text(ui.Bad, "held: ")
	}
	title := ui.Text(ui.Bold, action.Ref.String()).Add(ui.Plain, "  "+outbox.Describe(action))
	lines := []ui.Line{title.Add(ui.Faint, " · "+present.Ago(action.AskedAt))}
	lines = append(lines, ui.Hang(state, ui.Text(ui.Plain, outbox.Reason(action)), s.width-2)...)
	if text := ui.AsTyped(action.Body, s.width-4); outbox.HasText(action) || outbox.IsEdit(action) {
		if len(text) > shownLines {
			text = append(slices.Clip(text[:shownLines]), ui.Text(ui.Faint, "…"))
		}
		lines = append(lines, ui.Prefix(ui.Text(ui.Border, "│ "), text)...)
	}
	return append(lines, ui.Line{})
}

func (s *screen) Layout(width, height int) {
	s.width = width
	s.pager.Layout(height - 1)
}

func (s *screen) Draw(width, height int) []ui.Line {
	lines := []ui.Line{ui.Rule(ui.Text(ui.Title, "Outbox"), width)}
	if len(s.actions) == 0 {
		return append(lines, ui.Notice(ui.Good, "✓ Nothing is waiting to be sent.", "", width, height-1)...)
	}
	for _, at := range s.pager.Shown() {
		lines = append(lines, ui.Cursor(s.drawAction(at.Item)[at.Line], at == s.pager.Cursor, width))
	}
	return lines
}
