package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

type livePrompt struct {
	typed
	label, example string
	initial        string
	apply          func(string) error
	err            error // what is wrong with the text as it stands
}

// AskLive asks for a line of text, and applies it as it is typed. Cancelling applies the first text again.
// A text that apply refuses cannot be accepted.
func AskLive(host ui.Host, label, text, example string, apply func(string) error) {
	host.Push(&livePrompt{
		typed: typed{host, ui.NewInput(text)}, label: label, example: example, initial: text, apply: apply,
	})
}

func (p *livePrompt) Type(key tea.KeyMsg) {
	p.input.Type(key)
	p.err = p.apply(p.input.Value())
}

func (p *livePrompt) Hints() []ui.Hint { return ui.Hints(keys.Accept, keys.Dismiss) }

func (p *livePrompt) Handlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.Accept, func() { p.host.Pop(p) }).Unless(func() error { return p.err }),
		ui.On(keys.Dismiss, p.cancel),
	}
}

func (p *livePrompt) cancel() {
	p.host.Pop(p)
	if err := p.apply(p.initial); err != nil {
		p.host.Fail(err)
	}
}

func (p *livePrompt) Draw(width, _ int) []ui.Line {
	label := ui.Text(ui.Title, " "+p.label+" ")
	line := ui.Join(label, p.input.Draw(width-label.Width()))
	switch {
	case p.err != nil:
		line = line.Add(ui.Warn, "  "+p.err.Error())
	case p.input.Value() == "":
		line = line.Add(ui.Faint, " "+p.example)
	}
	return []ui.Line{line}
}
