package dialog

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// typed is what prompts and pickers share.
type typed struct {
	host  ui.Host
	input *ui.Input
}

func (typed) IsSheet()             {}
func (typed) Scopes() []keys.Scope { return []keys.Scope{keys.Prompt} }

type prompt struct {
	typed
	label string
	done  func(string)
}

// Ask asks for a line of text.
func Ask(host ui.Host, label, text string, done func(string)) {
	host.Push(&prompt{typed{host, ui.NewInput(text)}, label, done})
}

func (p *prompt) Type(key tea.KeyMsg) { p.input.Type(key) }
func (p *prompt) Hints() []ui.Hint    { return ui.Hints(keys.Accept, keys.Dismiss) }

func (p *prompt) Handlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.Accept, p.accept),
		ui.On(keys.Dismiss, func() { p.host.Pop(p) }),
	}
}

func (p *prompt) accept() {
	p.host.Pop(p)
	if strings.TrimSpace(p.input.Value()) != "" {
		p.done(p.input.Value())
	}
}

func (p *prompt) Draw(width, _ int) []ui.Line {
	label := ui.Text(ui.Title, " "+p.label+" ")
	return []ui.Line{ui.Join(label, p.input.Draw(width-label.Width()))}
}
