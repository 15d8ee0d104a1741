package compose

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// titlePrompt edits a title on one line. Like the editor, it saves what is typed at once.
type titlePrompt struct {
	host   ui.Host
	drafts Drafts
	next   func(pr.Draft)
	input  *ui.Input
	draft  pr.Draft // as it was last read or saved
	held   string   // the original, as the input holds it

	isResumed bool
	early     []func() // the keys that came before the stored draft did
}

// AskTitle asks for a pull request's title, starting from any unsent edit of it.
func AskTitle(host ui.Host, drafts Drafts, b pr.Brief, next func(title pr.Draft)) {
	fresh := review.NewTitle(b)
	p := &titlePrompt{host: host, drafts: drafts, next: next, input: ui.NewInput(fresh.Body), draft: fresh}
	host.Push(p)
	host.Save(func(context.Context) func() {
		stored, err := drafts.Resume(fresh)
		return func() {
			if err != nil {
				host.Fail(err)
			}
			p.resume(stored)
		}
	})
}

func (p *titlePrompt) resume(stored pr.Draft) {
	p.draft = stored
	p.held = ui.NewInput(stored.Original).Value()
	p.input = ui.NewInput(stored.Body)
	p.isResumed = true
	for _, press := range p.early {
		press()
	}
}

func (p *titlePrompt) whenResumed(press func()) {
	if p.isResumed {
		press()
		return
	}
	p.early = append(p.early, press)
}

func (p *titlePrompt) IsSheet()             {}
func (p *titlePrompt) Scopes() []keys.Scope { return []keys.Scope{keys.Prompt} }

func (p *titlePrompt) Hints() []ui.Hint {
	return []ui.Hint{{Action: keys.Accept, Word: "on to the description"}, {Action: keys.Dismiss, Word: "leave"}}
}

func (p *titlePrompt) Handlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.Accept, func() { p.whenResumed(p.accept) }),
		ui.On(keys.Dismiss, p.leave),
	}
}

func (p *titlePrompt) Type(key tea.KeyMsg) {
	p.whenResumed(func() {
		p.input.Type(key)
		p.keep()
	})
}

func (p *titlePrompt) keep() {
	was := p.draft.Body
	p.draft.Body = p.input.Value()
	if p.draft.Body == p.held { // what the input drops from a title is no change to it
		p.draft.Body = p.draft.Original
	}
	if p.draft.Body == was {
		return
	}
	draft := p.draft
	p.host.Save(func(context.Context) func() {
		err := p.drafts.Replace(draft, was)
		var conflict *review.ConflictError
		if errors.As(err, &conflict) {
			err = fmt.Errorf(`another window has the title "%s"`, conflict.Theirs)
		}
		if err == nil {
			return nil
		}
		return func() { p.host.Fail(fmt.Errorf("your title is not saved: %w", err)) }
	})
}

func (p *titlePrompt) accept() {
	if err := review.CheckTitle(p.draft.Body); err != nil {
		p.host.Fail(err)
		return
	}
	p.host.Pop(p)
	p.next(p.draft)
}

func (p *titlePrompt) leave() {
	p.host.Pop(p)
	if p.draft.IsChanged() {
		p.host.Flash("Kept as a draft.")
	}
}

func (p *titlePrompt) Draw(width, _ int) (lines []ui.Line) {
	const labelWidth = 7
	if p.draft.IsChanged() {
		lines = append(lines, ui.Text(ui.Faint, " Was").Fit(labelWidth).Add(ui.Faint, p.draft.Original).Clip(width))
	}
	return append(lines, ui.Join(ui.Text(ui.Title, " Title").Fit(labelWidth), p.input.Draw(width-labelWidth)))
}
