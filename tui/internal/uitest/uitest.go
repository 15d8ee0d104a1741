// Package uitest hosts screens with no terminal and no goroutines, so that a test decides what is
// pressed before which work ends. Only tests import it.
package uitest

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/markdown"
	"revq/tui/internal/ui"
)

const width, height = 300, 50

// Host is a ui.Host whose work waits until Settle. It fails the test if a screen's Draw starts any.
type Host struct {
	t       *testing.T
	stack   []ui.Screen
	work    []ui.Work
	status  string
	drawing bool
}

// New makes a Host with no screen.
func New(t *testing.T) *Host { return &Host{t: t} }

// Settle does all the work that waits, and the work that this or a new layout starts.
func (h *Host) Settle() {
	for {
		for len(h.work) > 0 {
			h.Step()
		}
		h.Text()
		if len(h.work) == 0 {
			return
		}
	}
}

// Step does the first piece of the work that waits.
func (h *Host) Step() {
	h.t.Helper()
	if len(h.work) == 0 {
		h.t.Fatalf("no work waits, and the screen is:\n%s", h.Text())
	}
	next := h.work[0]
	h.work = h.work[1:]
	if done := next(h.t.Context()); done != nil {
		done()
	}
}

// PressAhead presses keys before any of the work that waits has ended.
func (h *Host) PressAhead(actions ...keys.Action) {
	for _, action := range actions {
		if len(h.stack) > 0 {
			h.top().Handlers().Dispatch(h, keys.Press{Action: action})
		}
	}
}

// Press presses each key once the screen has settled, and lets it settle again.
func (h *Host) Press(actions ...keys.Action) {
	for _, action := range actions {
		h.Settle()
		h.PressAhead(action)
	}
	h.Settle()
}

// Type types into the top screen.
func (h *Host) Type(text string) {
	h.t.Helper()
	h.Settle()
	textInput, ok := h.top().(ui.TextInput)
	if !ok {
		h.t.Fatalf("this takes no text:\n%s", h.Text())
	}
	textInput.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)})
}

// Text is the top screen and the status line.
func (h *Host) Text() string {
	if len(h.stack) == 0 {
		return h.status
	}
	if screen, ok := h.top().(ui.Layouter); ok {
		screen.Layout(width, height)
	}
	h.drawing = true
	lines := h.top().Draw(width, height)
	h.drawing = false
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.String() + "\n")
	}
	return text.String() + h.status
}

// NotInDraw fails if a screen is being drawn. A test's stand-in for a service calls it.
func (h *Host) NotInDraw(what string) {
	if h.drawing {
		h.t.Errorf("the Draw of %T called %s", h.top(), what)
	}
}

// Hides fails if the text is there once the screen has settled.
func (h *Host) Hides(text string) {
	h.t.Helper()
	h.Settle()
	if strings.Contains(h.Text(), text) {
		h.t.Errorf("%q is in:\n%s", text, h.Text())
	}
}

// IsOn fails unless the line with the cursor holds the text.
func (h *Host) IsOn(text string) {
	h.t.Helper()
	h.Settle()
	for line := range strings.Lines(h.Text()) {
		if strings.HasPrefix(line, "▌") && strings.Contains(line, text) {
			return
		}
	}
	h.t.Errorf("the cursor is not on %q in:\n%s", text, h.Text())
}

// Answer types into the prompt or picker on top, and accepts.
func (h *Host) Answer(text string) {
	h.t.Helper()
	h.Type(text)
	h.Press(keys.Accept)
}

// Tab is a tab of the pull request's screen.
type Tab interface {
	ui.Layouter
	Handlers() ui.Handlers
	Draw(width, height int) []ui.Line
	Hints() []ui.Hint
}

type tabScreen struct{ Tab }

func (tabScreen) Scopes() []keys.Scope { return []keys.Scope{keys.Reading, keys.Everywhere} }

// PushTab shows a tab as a screen by itself.
func (h *Host) PushTab(tab Tab) { h.Push(tabScreen{tab}) }

// Shows fails unless the text is there once the screen has settled.
func (h *Host) Shows(text string) {
	h.t.Helper()
	h.Settle()
	if !strings.Contains(h.Text(), text) {
		h.t.Errorf("%q is not in:\n%s", text, h.Text())
	}
}

// Depth is the number of screens that are open.
func (h *Host) Depth() int { return len(h.stack) }

func (h *Host) top() ui.Screen { return h.stack[len(h.stack)-1] }

// Push implements ui.Host.
func (h *Host) Push(screen ui.Screen) { h.stack = append(h.stack, screen) }

// Pop implements ui.Host.
func (h *Host) Pop(screen ui.Screen) {
	h.stack = slices.DeleteFunc(h.stack, func(other ui.Screen) bool { return other == screen })
	if closer, ok := screen.(ui.Closer); ok {
		closer.Close()
	}
}

// Flash implements ui.Host.
func (h *Host) Flash(text string) { h.status = text }

// SetStatus implements ui.Host.
func (h *Host) SetStatus(_ ui.Style, text string) { h.status = text }

// Fail implements ui.Host.
func (h *Host) Fail(err error) { h.status = err.Error() }

// Go implements ui.Host.
func (h *Host) Go(work ui.Work) {
	h.NotInDraw("Go, Write or Save")
	h.work = append(h.work, work)
}

// Write implements ui.Host.
func (h *Host) Write(work ui.Work) { h.Go(work) }

// Save implements ui.Host.
func (h *Host) Save(work ui.Work) { h.Go(work) }

// Exec implements ui.Host.
func (h *Host) Exec(func(ui.Terminal) error, func(error)) { h.t.Fatal("there is no terminal to lend") }

// Key implements ui.Host, with the action's name for its key.
func (h *Host) Key(action keys.Action) string { return string(action) }

// Keys implements ui.Host.
func (h *Host) Keys(action keys.Action) []string { return []string{h.Key(action)} }

// Document implements ui.Host, and renders the text at once.
func (h *Host) Document(doc ui.Document, width int) ui.Drawn {
	h.NotInDraw("Document")
	return markdown.Render(doc, width)
}
