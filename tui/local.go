package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/browser"

	"revq/internal/local"
	"revq/internal/rules/safetext"
	"revq/internal/rules/settings"
	"revq/tui/internal/actions"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// localHandlers are the actions on a pull request that stay on this machine.
func (m *model) localHandlers(targets []ui.Target) ui.Handlers {
	isEmpty := len(targets) == 0
	handlers := ui.Handlers{
		ui.On(keys.Browse, func() { m.browse(targets[0].URL) }).OffIf(isEmpty, actions.NoTarget),
		ui.On(keys.Copy, func() { m.copy(targets[0].URL) }).OffIf(isEmpty, actions.NoTarget),
		ui.On(keys.CheckOut, func() { m.checkOut(targets[0]) }).OffIf(isEmpty, actions.NoTarget),
	}
	for i, command := range m.Settings.Commands {
		run := ui.On(keys.Command(i), func() { m.runCommand(command, targets[0]) })
		handlers = append(handlers, run.OffIf(isEmpty, "a command is for a pull request, and none is selected"))
	}
	return append(m.locationHandlers(), handlers...)
}

func (m *model) browse(address string) {
	if m.keyboard.inBurst { // enter opens a job's link, and a paste may hold many
		return
	}
	url := safetext.WebURL(address)
	if url == "" {
		m.Fail(fmt.Errorf("%q is not a web address, so it was not opened", address))
		return
	}
	m.Flash("Opening " + url)
	m.Go(func(context.Context) func() {
		if err := browser.New("", io.Discard, io.Discard).Browse(url); err != nil {
			return func() {
				const problem = "no browser could be started (%w); set $BROWSER, or copy the address with %s"
				m.Fail(fmt.Errorf(problem, err, m.Key(keys.Copy)))
			}
		}
		return nil
	})
}

// emit sends a sequence that draws nothing. Inside tmux it goes both bare and wrapped, since which
// of the two gets through depends on tmux's settings.
func (m *model) emit(sequence string) {
	if insideTmux() {
		sequence += ansi.TmuxPassthrough(sequence)
	}
	_, _ = io.WriteString(m.painter.terminal, sequence)
}

func (m *model) copy(address string) {
	url := safetext.WebURL(address)
	if url == "" {
		m.Fail(fmt.Errorf("%q is not a web address, so it was not copied", address))
		return
	}
	m.copyText(url, url)
}

// copyText puts a text on the clipboard. What is how the status line names it.
func (m *model) copyText(text, what string) {
	if len(text) > ui.LargestCopy {
		const tooLarge = "a terminal takes at most %d KiB at once, so nothing was copied; select less"
		m.Fail(fmt.Errorf(tooLarge, ui.LargestCopy>>10))
		return
	}
	m.emit(ansi.SetSystemClipboard(text))
	if !insideTmux() {
		m.Flash("Sent to the terminal's clipboard: " + what)
		return
	}
	m.Go(func(ctx context.Context) func() {
		if err := local.CopyInTmux(ctx, text); err != nil {
			const warning = "tmux did not take the copy (%v), so it needs `set -g set-clipboard on`: %s"
			return func() { m.SetStatus(ui.Warn, fmt.Sprintf(warning, err, what)) }
		}
		return func() { m.Flash("Copied to tmux's buffer, and sent to the terminal's clipboard: " + what) }
	})
}

func insideTmux() bool { return os.Getenv("TMUX") != "" }

func (m *model) notify(notice string) {
	m.emit(ansi.Notify("revq: "+safetext.Line(notice)) + "\a")
	m.SetStatus(ui.Accent, notice)
}

func (m *model) checkOut(target ui.Target) {
	var where string
	clones := local.Clones(m.Settings.RepoPaths)
	m.Exec(func(t ui.Terminal) (err error) { // git may ask for a passphrase
		_, _ = fmt.Fprintf(t.Err, "Fetching %s...\n", safetext.Line(target.Pull.Ref.String()))
		where, err = local.CheckOut(target.Pull.Brief, clones.Of(target.Pull.Ref.Repo))
		return err
	}, func(err error) {
		if err != nil {
			m.Fail(err)
			return
		}
		m.SetStatus(ui.Plain, "✓ Checked out "+target.Pull.Head.Short()+" in "+where+".")
	})
}

func (m *model) runCommand(command settings.Command, target ui.Target) {
	clones := local.Clones(m.Settings.RepoPaths)
	repo := target.Pull.Ref.Repo
	at, err := m.link()
	if err != nil {
		m.Fail(err)
		return
	}
	m.Exec(func(t ui.Terminal) error {
		clone := clones.Of(repo)
		if clone == "" && strings.Contains(command.Run, "REVQ_REPO_PATH") {
			return errors.New("it needs a clone of " + repo + "; add one under repo_paths in the config")
		}
		return local.Run(command, target.Pull.Brief, at, clone, local.Streams(t))
	}, func(err error) {
		if err != nil {
			m.Fail(fmt.Errorf("the command %s failed: %w", command.Name, err))
		}
	})
}
