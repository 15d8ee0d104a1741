package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/local"
	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// locator is the top screen, while its cursor is in a file.
func (m *model) locator() (ui.Locator, bool) {
	locator, ok := m.top().(ui.Locator)
	return locator, ok && locator.HasLocation()
}

// locationHandlers lead out from the code at the cursor. They come before those for the pull request as a whole.
func (m *model) locationHandlers() ui.Handlers {
	locator, isInFile := m.locator()
	on := func(action keys.Action, run func(ui.Location) error) ui.Handler {
		return ui.On(action, func() {
			location, err := locator.Location()
			if err == nil {
				err = run(location)
			}
			if err != nil {
				m.Fail(err)
			}
		}).OffIf(!isInFile, "put the cursor in a file")
	}
	withURL := func(use func(string)) func(ui.Location) error {
		return func(location ui.Location) error {
			use(location.URL())
			return nil
		}
	}
	handlers := ui.Handlers{
		on(keys.OpenInEditor, m.openInEditor),
		on(keys.CopyCode, m.copyCode),
		on(keys.CopyPath, m.copyPath),
	}
	if isInFile {
		handlers = append(handlers, on(keys.Browse, withURL(m.browse)), on(keys.Copy, withURL(m.copy)))
	}
	return handlers
}

// link is zero unless the cursor is in a file.
func (m *model) link() (pr.Permalink, error) {
	locator, isInFile := m.locator()
	if !isInFile {
		return pr.Permalink{}, nil
	}
	location, err := locator.Location()
	return location.Permalink, err
}

func (m *model) copyPath(location ui.Location) error {
	path := safetext.Line(location.Path) // it is bound for a shell, where a line break would run it
	m.copyText(path, path)
	return nil
}

func (m *model) copyCode(location ui.Location) error {
	if len(location.Lines) == 0 {
		return fmt.Errorf("put the cursor on a line, or select some with %s", m.Key(keys.SelectLines))
	}
	text := strings.Join(location.Lines, "\n")
	if text == "" {
		return errors.New("the line is empty, so nothing was copied")
	}
	what := pr.Plural(len(location.Lines), "line") + " of " + location.Path
	if hasHiddenCharacter(location) {
		what += ", with hidden characters"
	}
	m.copyText(text, what)
	return nil
}

func hasHiddenCharacter(location ui.Location) bool {
	for _, line := range location.Lines {
		for mark := range hidden.Marks(line, hidden.ContentOf(location.Path)) {
			if mark.Level >= hidden.Warning {
				return true
			}
		}
	}
	return false
}

// openInEditor finds the file in a checkout, or else reads it for a copy. Keys go on working meanwhile.
func (m *model) openInEditor(location ui.Location) error {
	if mode := location.Entry.Mode; mode == diff.Directory || mode == diff.Submodule {
		return fmt.Errorf("%s is not a file", location.Path)
	}
	clones := local.Clones(m.Settings.RepoPaths)
	prepare := func(ctx context.Context) (func(local.Streams) error, error) {
		if path := local.FindCheckedOut(clones.Of(location.Repo), location.Commit, location.Path); path != "" {
			return func(streams local.Streams) error { return local.EditAt(path, location.First, streams) }, nil
		}
		texts, err := m.Content.Texts(ctx, location.Repo, location.Entry.ID)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be opened: %w", location.Path, err)
		}
		return func(streams local.Streams) error {
			return local.ViewCopy(location.Path, texts[0], location.First, streams)
		}, nil
	}
	screen := m.top()
	keysSoFar := m.keyboard.received
	m.Flash("Opening " + location.Path + "…")
	ui.Load(m, prepare, func(open func(local.Streams) error, err error) {
		hasMovedOn := m.top() != screen || m.keyboard.received != keysSoFar || m.terminalIsLent
		switch {
		case err != nil:
			m.Fail(err)
		case hasMovedOn: // the keys that the user is typing must not reach an editor
			m.Flash(location.Path + " is ready; " + m.Key(keys.OpenInEditor) + " opens it.")
		default:
			m.lendToEditor(open)
		}
	})
	return nil
}

func (m *model) lendToEditor(open func(local.Streams) error) {
	m.SetStatus(ui.Plain, "")
	m.Exec(func(t ui.Terminal) error { return open(local.Streams(t)) }, func(err error) {
		if err != nil {
			m.Fail(err)
		}
	})
}
