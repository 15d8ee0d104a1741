package tui

import (
	"io"
	"os"
	"os/signal"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/ui"
)

// execCommand runs a function while Bubble Tea has let go of the terminal.
type execCommand struct {
	ui.Terminal
	run func(ui.Terminal) error
}

func (c *execCommand) Run() error            { return c.run(c.Terminal) }
func (c *execCommand) SetStdin(r io.Reader)  { c.In = r }
func (c *execCommand) SetStdout(w io.Writer) { c.Out = w }
func (c *execCommand) SetStderr(w io.Writer) { c.Err = w }

// Exec implements ui.Host.
func (m *model) Exec(run func(ui.Terminal) error, done func(error)) {
	m.terminalIsLent = true
	m.commands = append(m.commands, tea.Exec(&execCommand{run: run}, func(err error) tea.Msg {
		return finished(func() {
			m.terminalIsLent = false
			m.regainedAt = time.Now()
			m.regainTerminal()
			done(err)
		})
	}))
}

// quitOnInterrupt quits on SIGINT, unless it was a ctrl+c for a program that had the terminal. That
// signal reaches revq too, at times only after the program has ended.
func (m *model) quitOnInterrupt() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			m.send(finished(func() {
				if !m.terminalIsLent && time.Since(m.regainedAt) > time.Second {
					m.commands = append(m.commands, tea.Quit)
				}
			}))
		}
	}()
}
