package ui

import (
	"errors"
	"slices"

	"revq/tui/internal/keys"
)

// Handler is what an action does on a screen, and why it may be off.
type Handler struct {
	Action keys.Action
	// Disabled says why the action would do nothing now. If it is nil, the action is always on.
	Disabled func() error
	Run      func(keys.Press)
}

// On makes a handler that is always on, and does not care which of the action's keys was pressed.
func On(action keys.Action, run func()) Handler {
	return Handler{Action: action, Run: func(keys.Press) { run() }}
}

// Unless gives the handler its reason to be off.
func (h Handler) Unless(disabled func() error) Handler {
	h.Disabled = disabled
	return h
}

// OffIf is Unless for a reason that is already known.
func (h Handler) OffIf(isOff bool, reason string) Handler {
	if !isOff {
		return h
	}
	return h.Unless(func() error { return errors.New(reason) })
}

// WhyOff is nil if the action can be run.
func (h Handler) WhyOff() error {
	if h.Disabled == nil {
		return nil
	}
	return h.Disabled()
}

// Handlers are the actions that a screen takes as it is now. The first for an action wins.
type Handlers []Handler

// Find looks up an action.
func (hs Handlers) Find(action keys.Action) (Handler, bool) {
	at := slices.IndexFunc(hs, func(h Handler) bool { return h.Action == action })
	if at < 0 {
		return Handler{}, false
	}
	return hs[at], true
}

// WhyOff says why an action cannot be run, also if it has no handler.
func (hs Handlers) WhyOff(action keys.Action) error {
	handler, ok := hs.Find(action)
	if !ok {
		return errors.New("it does nothing here")
	}
	return handler.WhyOff()
}

// Dispatch runs an action or says why it is off. It reports whether there is a handler for it.
func (hs Handlers) Dispatch(host Host, press keys.Press) bool {
	handler, ok := hs.Find(press.Action)
	if !ok {
		return false
	}
	if err := handler.WhyOff(); err != nil {
		host.Fail(err)
		return true
	}
	handler.Run(press)
	return true
}
