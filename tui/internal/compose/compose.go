// Package compose is the editor for comments, messages and suggestions. What is typed is on disk at once.
package compose

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/local"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Task is a text to write.
type Task struct {
	Title string
	Text  string
	Verb  string // what finishing does, for the footer
	// IsProposal says that Text is stored nowhere, so finishing saves it even if it is unchanged.
	IsProposal bool
	// IsSuggestion says that Text is code to propose a change to, with room for a reason. Keep and Done get
	// the whole comment.
	IsSuggestion bool
	// Begin runs before any Keep. If it fails, the editor closes.
	Begin func() error
	// Keep saves the text. It runs off the UI's goroutine, in order.
	Keep func(text string) error
	// Check, if set, can refuse to finish with a text.
	Check func(text string) error
	// Done gets the text once it is saved. Finished is false if the user only left.
	Done     func(text string, finished bool)
	Endings  []Ending
	Replaced []string // the lines that a suggestion replaces
}

type editor struct {
	Task
	host      ui.Host
	main      *field
	reason    *field // of a suggestion
	focus     *field
	completer completer
	preview   bool
	body      []ui.Line // as last laid out
	unsaved   atomic.Pointer[string]
	opened    string // the text at first
	touched   bool   // until then nothing is saved, since another window may be writing the same draft

	resuming    bool // the earlier text is still being read, and must not be overwritten
	afterResume func()
}

// Open shows the editor.
func Open(host ui.Host, task Task) {
	e := open(host, task)
	if task.Begin == nil {
		return
	}
	host.Save(func(context.Context) func() {
		err := task.Begin()
		if err == nil {
			return nil
		}
		return func() {
			host.Pop(e)
			host.Fail(err)
		}
	})
}

func open(host ui.Host, task Task) *editor {
	e := &editor{Task: task, host: host, main: newField()}
	e.focus = e.main
	e.focus.area.Focus()
	if task.IsSuggestion {
		e.reason = newField()
	}
	e.loadPhrases()
	if e.set(task.Text) {
		e.opened = e.text()
		host.Push(e)
	}
	return e
}

func (e *editor) set(text string) bool {
	if strings.Count(text, "\n") > mostLines {
		e.host.Fail(fmt.Errorf("the editor holds %d lines, and this has more", mostLines))
		return false
	}
	e.focus.set(text)
	e.sayIfDropped(text)
	e.noticeWord()
	return true
}

// text is all that will be posted.
func (e *editor) text() string {
	if e.IsSuggestion {
		return suggestionBody(e.Text, e.main.text(), e.reason.text())
	}
	return e.main.text()
}

func (e *editor) sayIfDropped(text string) {
	if WouldDrop(text) {
		e.host.SetStatus(ui.Warn, "Control characters and bytes that are not text were left out.")
	}
}

func (e *editor) IsSheet()             {}
func (e *editor) Scopes() []keys.Scope { return []keys.Scope{keys.Editor} }

func (e *editor) Hints() []ui.Hint {
	hints := []ui.Hint{{Action: keys.Done, Word: e.Verb}}
	if e.completer.word != "" {
		hints = append(hints, ui.Hint{Action: keys.Complete})
	}
	hints = append(hints, e.endingHints()...)
	if e.isOnCode() {
		hints = append(hints, ui.Hint{Action: keys.SwitchField, Word: "reason"})
	} else if e.IsSuggestion {
		hints = append(hints, ui.Hint{Action: keys.SwitchField, Word: "code"})
	}
	return append(hints, ui.Hints(keys.Leave, keys.External, keys.Rendered, keys.SavedReply)...)
}

func (e *editor) Type(key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyTab:
		e.typeText("\t")
	case key.Type == tea.KeyRunes && !key.Alt:
		e.typeText(string(key.Runes))
	default:
		e.change(func() { e.focus.press(key) })
	}
}

func (e *editor) typeText(text string) {
	addedLines := max(strings.Count(text, "\n"), strings.Count(text, "\r"))
	if e.focus.area.LineCount()-1+addedLines > mostLines || len(text) > utf8.UTFMax*review.LongestBody {
		e.host.Fail(errors.New("that is more than a comment can hold, so it was not pasted"))
		return
	}
	e.change(func() {
		e.focus.insert(text)
		e.focus.press(tea.KeyMsg{Type: tea.KeyNull}) // scrolls to the cursor
	})
	e.sayIfDropped(text)
}

// change does something to the text or the cursor, and saves what it changed.
func (e *editor) change(edit func()) {
	before := e.text()
	edit()
	e.preview = false
	e.noticeWord()
	if e.text() != before {
		e.keep(nil)
	}
}

// keep saves the newest text only, however far typing has run ahead of the disk.
func (e *editor) keep(then func()) {
	if e.resuming {
		e.afterResume = then
		return
	}
	e.touched = e.touched || e.text() != e.opened
	if e.touched {
		e.unsaved.Store(new(e.text()))
	}
	e.host.Save(func(context.Context) func() {
		if text := e.unsaved.Swap(nil); text != nil {
			if err := e.Keep(*text); err != nil {
				e.unsaved.CompareAndSwap(nil, text)
				return func() { e.failed(err, then != nil) }
			}
		}
		return then
	})
}

// failed brings the editor back, since it now holds the only copy.
func (e *editor) failed(err error, closed bool) {
	if closed {
		e.host.Push(e)
	}
	var conflict *review.ConflictError
	if !errors.As(err, &conflict) {
		e.host.Fail(fmt.Errorf("your text is not saved: %w", err))
		return
	}
	e.host.SetStatus(ui.Warn, "Another window has changed this draft. Its text is now above yours.")
	if e.set(conflict.Theirs + "\n\n" + e.text()) {
		e.keep(nil)
	}
}

func (e *editor) Handlers() ui.Handlers {
	return append(e.endingHandlers(),
		ui.On(keys.Done, e.finish),
		ui.On(keys.Leave, func() { e.close(false) }),
		ui.On(keys.External, e.external),
		ui.On(keys.Complete, e.complete),
		ui.On(keys.SavedReply, e.pickSavedReply).Unless(e.checkSavedReply),
		ui.On(keys.SwitchField, e.switchField).OffIf(!e.IsSuggestion, "only a suggestion has a reason"),
		ui.On(keys.Rendered, func() { e.preview = !e.preview }),
	)
}

func (e *editor) finish() {
	err := review.CheckBody(e.text())
	if err == nil && e.Check != nil {
		err = e.Check(e.text())
	}
	if err != nil {
		e.host.Fail(err)
		return
	}
	e.touched = e.touched || e.IsProposal
	if e.IsSuggestion && e.text() == "" {
		e.host.Flash("You changed nothing, so nothing is suggested.")
	}
	e.close(true)
}

func (e *editor) close(finished bool) {
	e.saveAndClose(func() { e.Done(e.text(), finished) })
}

func (e *editor) saveAndClose(then func()) {
	e.host.Pop(e)
	e.completer.wanted = false
	e.keep(then)
}

func (e *editor) external() {
	text := e.focus.text()
	e.host.Exec(func(t ui.Terminal) (err error) {
		text, err = local.EditText(text, local.Streams(t))
		return err
	}, func(err error) {
		if err != nil {
			e.host.Fail(fmt.Errorf("%w; your text is still here", err))
		}
		if e.set(text) {
			e.keep(nil)
		}
	})
}
