package ui

import (
	"context"
	"io"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/tui/internal/keys"
)

// Screen is one layer of the UI. Its methods run on the UI's goroutine and never wait.
type Screen interface {
	Scopes() []keys.Scope
	// Handlers are what its actions do now. They are asked for at each key and each frame.
	Handlers() Handlers
	// Draw only reads. A screen that must do more for a frame is a Layouter.
	Draw(width, height int) []Line
	// Hints are the actions for the footer, most useful first.
	Hints() []Hint
}

// Hint is an action in the footer. With no Word, the key table's is used.
type Hint struct {
	Action keys.Action
	Word   string
}

// Hints makes hints with their usual words.
func Hints(actions ...keys.Action) []Hint {
	hints := make([]Hint, len(actions))
	for i, action := range actions {
		hints[i].Action = action
	}
	return hints
}

// TextInput is a screen that takes text: every key that is no action, while its scope is Editor or Prompt.
type TextInput interface{ Type(tea.KeyMsg) }

// Layouter is a screen with something to do before it is drawn at a size: to measure, to scroll, or
// to start work for what has come into view. Draw itself only reads.
type Layouter interface{ Layout(width, height int) }

// Sheet is a screen that takes only the rows it draws, under the screen that it was opened from.
type Sheet interface{ IsSheet() }

// Borrower is a screen that takes a few keys of other screens' scopes. The help and the palette leave out the rest.
type Borrower interface{ BorrowsKeys() }

// Watcher is a screen that shows stored data.
type Watcher interface{ Changed(inbox.Change) }

// Closer is a screen with something to release.
type Closer interface{ Close() }

// Mouse is a click, or a turn of the wheel by some rows, in a screen's own coordinates.
type Mouse struct{ X, Y, Wheel int }

// MouseHandler is a screen that takes the mouse.
type MouseHandler interface{ HandleMouse(Mouse) }

// Target is a pull request as it is shown.
type Target struct {
	Pull     *pr.Pull
	Detail   *pr.Detail // if it is open
	Jobs     []ci.Key   // those selected
	URL      string     // of what is under the cursor
	Selected bool       // it is one of those marked for an action on several
}

// Targeter is a screen on which actions on pull requests can be asked for.
type Targeter interface{ Targets() []Target }

// Holder is a Targeter whose targets could move. It is told before an action that is not its own.
type Holder interface{ HoldTargets() }

// Terminal is the real one, lent to another program.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
}

// Work runs off the UI's goroutine, and returns what to do back on it.
type Work func(context.Context) func()

// Host is what a screen may ask of the program.
type Host interface {
	// Push gives a screen the keyboard. Call it for the key that asks, and fill the screen in later:
	// one that is pushed at the end of some work is dropped, unless the user is still waiting for it.
	// An editor is never dropped, since it may hold the only copy of a text.
	Push(Screen)
	Pop(Screen)
	// Flash shows a note that fades. SetStatus shows one that stays until the next, as Fail does for an error.
	Flash(string)
	SetStatus(Style, string)
	Fail(error)
	// Go starts a read, which quitting abandons. Write starts a write, which quitting waits for.
	// Save is Write for the disk alone, done in the order asked.
	Go(Work)
	Write(Work)
	Save(Work)
	// Exec suspends the UI while run has the terminal.
	Exec(run func(Terminal) error, done func(error))
	Key(keys.Action) string
	// Keys are all of an action's, in the order of Press.Index.
	Keys(keys.Action) []string
	// Document draws Markdown, at first without what is slow. It starts work, so it is not for Draw.
	Document(doc Document, width int) Drawn
}

// Load reads something, and hands it to done on the UI's goroutine.
func Load[T any](host Host, read func(context.Context) (T, error), done func(T, error)) {
	host.Go(func(ctx context.Context) func() {
		value, err := read(ctx)
		return func() { done(value, err) }
	})
}

// LoadAfterSaves is Load for a read that must see what the keys before it have saved.
func LoadAfterSaves[T any](host Host, read func(context.Context) (T, error), done func(T, error)) {
	host.Save(func(context.Context) func() {
		return func() { Load(host, read, done) }
	})
}

// Do writes something. It shows the error, or calls done.
func Do(host Host, write func(context.Context) error, done func()) {
	host.Write(func(ctx context.Context) func() {
		if err := write(ctx); err != nil {
			return func() { host.Fail(err) }
		}
		return done
	})
}

// Notice is a screen's whole content when it has nothing else: what is so, and the next step.
func Notice(style Style, what, next string, width, height int) []Line {
	const measure = 76
	text := Text(style, what).Wrap(min(width-4, measure))
	if next != "" {
		text = append(append(text, Line{}), Text(Faint, next).Wrap(min(width-4, measure))...)
	}
	lines := make([]Line, max((height-len(text))/3, 0))
	for _, line := range text {
		lines = append(lines, Join(Space((width-line.Width())/2), line))
	}
	return Fill(lines, height)
}

// Fill makes exactly this many lines.
func Fill(lines []Line, height int) []Line {
	height = max(height, 0)
	kept := slices.Clip(lines[:min(len(lines), height)])
	return append(kept, make([]Line, height-len(kept))...)
}
