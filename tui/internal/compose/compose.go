// Package compose is the editor for comments, messages and suggestions. What is typed is on disk at once.
package compose

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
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
	// Begin runs before any Keep. If it fails, the editor closes.
	Begin func() error
	// Keep saves the text. It runs off the UI's goroutine, in order.
	Keep func(text string) error
	// Check, if set, can refuse to finish with a text.
	Check func(text string) error
	// Done gets the text once it is saved. Finished is false if the user only left.
	Done func(text string, finished bool)
	// Markdown turns the text into what will be posted, for the preview; nil if it is that already.
	Markdown func(text string) string
	Replaced []string // the lines that a suggestion replaces
}

// The text area holds this many lines and drops the rest.
const mostLines = 9999

type editor struct {
	Task
	host    ui.Host
	area    textarea.Model
	tab     string // stands for a tab, which the text area would turn into spaces
	preview bool
	body    []ui.Line // as last laid out
	unsaved atomic.Pointer[string]
	opened  string // the text at first
	touched bool   // until then nothing is saved, since another window may be writing the same draft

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
	e := &editor{Task: task, host: host, area: textarea.New(), tab: "⇥", opened: task.Text}
	e.area.FocusedStyle = textarea.Style{}
	e.area.BlurredStyle = textarea.Style{}
	e.area.Prompt = ""
	e.area.ShowLineNumbers = false
	e.area.MaxHeight = 0
	e.area.MaxWidth = 0
	e.area.Cursor.SetMode(cursor.CursorStatic)
	e.area.Focus()
	if e.set(task.Text) {
		host.Push(e)
	}
	return e
}

func (e *editor) set(text string) bool {
	if strings.Count(text, "\n") > mostLines {
		e.host.Fail(fmt.Errorf("the editor holds %d lines, and this has more", mostLines))
		return false
	}
	e.tab = tabFor(text)
	e.area.SetValue(e.disguise(text))
	e.sayIfDropped(text)
	return true
}

// tabFor picks a sign that the text does not use.
func tabFor(text string) string {
	sign := '⇥'
	for strings.ContainsRune(text, sign) {
		sign++
	}
	return string(sign)
}

// Drops reports whether the text has a character that the editor cannot hold.
func Drops(text string) bool {
	return strings.ContainsFunc(text, isDropped)
}

func isDropped(r rune) bool {
	return r == utf8.RuneError || (unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r))
}

// asHeld is a text as the editor gives it back if nothing is typed.
func asHeld(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.Map(func(r rune) rune {
		if isDropped(r) {
			return -1
		}
		return r
	}, text)
}

func (e *editor) sayIfDropped(text string) {
	if Drops(text) {
		e.host.SetStatus(ui.Warn, "Control characters and bytes that are not text were left out.")
	}
}

// insert types text as text, or a burst that spells "end" would be that key.
func (e *editor) insert(text string) {
	if strings.Contains(text, e.tab) {
		before := e.text()
		row := e.area.Line()
		place := e.area.LineInfo()
		e.tab = tabFor(before + text)
		e.area.SetValue(e.disguise(before))
		for e.area.Line() > row {
			e.area.CursorStart()
			e.area.CursorUp()
		}
		e.area.SetCursor(place.StartColumn + place.ColumnOffset)
	}
	e.area.InsertString(e.disguise(text))
	e.sayIfDropped(text)
}

func (e *editor) disguise(text string) string {
	return strings.NewReplacer("\t", e.tab, "\r\n", "\n").Replace(text)
}

func (e *editor) text() string { return strings.ReplaceAll(e.area.Value(), e.tab, "\t") }

func (e *editor) IsSheet()             {}
func (e *editor) Scopes() []keys.Scope { return []keys.Scope{keys.Editor} }

func (e *editor) Hints() []ui.Hint {
	return append([]ui.Hint{{Action: keys.Done, Word: e.Verb}}, ui.Hints(keys.Leave, keys.External, keys.Rendered)...)
}

func (e *editor) Type(key tea.KeyMsg) {
	if key.Type == tea.KeyTab {
		key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\t'}}
	}
	before := e.text()
	if pasted := string(key.Runes); key.Type == tea.KeyRunes && !key.Alt {
		addedLines := max(strings.Count(pasted, "\n"), strings.Count(pasted, "\r"))
		if strings.Count(before, "\n")+addedLines > mostLines || len(pasted) > utf8.UTFMax*review.LongestBody {
			e.host.Fail(errors.New("that is more than a comment can hold, so it was not pasted"))
			return
		}
		e.insert(pasted)
		key = tea.KeyMsg{Type: tea.KeyNull}
	}
	e.preview = false
	e.area, _ = e.area.Update(key)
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
	return ui.Handlers{
		ui.On(keys.Done, e.finish),
		ui.On(keys.Leave, func() { e.close(false) }),
		ui.On(keys.External, e.external),
		ui.On(keys.Rendered, func() { e.preview = !e.preview }),
	}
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
	e.close(true)
}

func (e *editor) close(finished bool) {
	e.host.Pop(e)
	e.keep(func() { e.Done(e.text(), finished) })
}

func (e *editor) external() {
	text := e.text()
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
