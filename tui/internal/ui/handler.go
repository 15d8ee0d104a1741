package ui

import (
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
