// Package tui is the Bubble Tea program. It owns a stack of screens and routes keys, the mouse and
// news to them; what each screen does is in its own package.
//
// It serves revq's own command, whose services it takes, and is not an API for other programs.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/cli/browser"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/settings"
	"revq/internal/service/analysis"
	"revq/internal/service/content"
	"revq/internal/service/inbox"
	"revq/internal/service/joblog"
	"revq/internal/service/landing"
	"revq/internal/service/marks"
	"revq/internal/service/outbox"
	"revq/internal/service/pulls"
	"revq/internal/service/related"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/theme"
)

// Options are the services behind the UI, and where it starts.
type Options struct {
	Inbox    *inbox.Service
	Pulls    *pulls.Service
	Reviews  *review.Service
	Landing  *landing.Service
	Outbox   *outbox.Outbox
	Content  *content.Service
	Analysis *analysis.Service
	Marks    *marks.Service
	Related  *related.Service
	Logs     *joblog.Service

	Settings   settings.Settings
	ConfigFile func() (string, error) // its path, once it exists
	Reload     func() (settings.Settings, error)
	SaveQuery  func(query.Saved) error
	Start      *pr.Ref // a pull request to open in place of the inbox
}

// Run takes over the terminal until the user quits.
func Run(ctx context.Context, options Options) error {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return errors.New("the UI needs a terminal; for a script, use `revq list` or `revq view`")
	}
	profile := termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile()
	// The editor's cursor needs reverse video, even with no colour.
	lipgloss.SetColorProfile(min(profile, termenv.ANSI))
	// A launcher's complaints would be drawn over the screen.
	browser.Stdout = io.Discard
	browser.Stderr = io.Discard
	m, err := newModel(ctx, options, os.Stdout, profile)
	if err != nil {
		return err
	}
	m.width, m.height = width, height
	program := tea.NewProgram(m,
		tea.WithAltScreen(),
		tea.WithMouseCellMotion(),
		tea.WithFPS(framesPerSecond),
		tea.WithContext(ctx),
		tea.WithoutSignalHandler(),
	)
	m.start(program.Send)
	m.quitOnInterrupt()
	_, err = program.Run()
	m.stop(os.Stderr)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

const (
	framesPerSecond = 15          // see painter
	tick            = time.Second // ages are shown to the second
	noteLife        = 4 * time.Second
	flushEvery      = 12 * time.Second
	quitPatience    = 10 * time.Second
)

func keyMap(s settings.Settings) (keys.Map, error) {
	commands := make([]keys.Binding, len(s.Commands))
	for i, command := range s.Commands {
		commands[i] = keys.Binding{
			Scope:  keys.AnyPull,
			Action: keys.Command(i),
			Effect: keys.Commits,
			Hint:   command.Name,
			Help:   "run: " + pr.FirstLine(command.Run),
		}
		if command.Key != "" {
			commands[i].Keys = []string{command.Key}
		}
	}
	return keys.New(s.Keys, commands)
}

// Check finds a mistake in the settings that only the UI can judge: the keys and the colours.
func Check(s settings.Settings) *settings.ValidationError {
	for role, colour := range s.Colors {
		if err := theme.Check(role, colour); err != nil {
			return &settings.ValidationError{Path: "theme.colors." + role, Problem: err.Error()}
		}
	}
	mistake := new(keys.BindingError)
	if _, err := keyMap(s); !errors.As(err, &mistake) {
		return nil
	}
	for i := range s.Commands {
		if keys.Command(i) == mistake.Action {
			return &settings.ValidationError{Path: fmt.Sprintf("commands[%d].key", i), Problem: mistake.Problem}
		}
	}
	return &settings.ValidationError{Path: "keys." + string(mistake.Action), Problem: mistake.Problem}
}

// KeyReference lists the keys, as Markdown.
func KeyReference(s settings.Settings) (string, error) {
	table, err := keyMap(s)
	return table.Markdown(), err
}
