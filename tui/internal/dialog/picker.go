// Package dialog holds the small screens that ask or tell one thing: prompts, pickers, confirmations and pages of text.
package dialog

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Item is one choice of a picker.
type Item struct {
	Text, Detail string
	Marked       bool
}

type picker struct {
	typed
	title     string
	items     []Item
	ranker    ranker
	matches   []int
	matched   string // the text that they are for
	isRanking bool
	pager     ui.Pager
	one       func(int)
	many      func([]Item)
	open      bool // what is typed may be chosen, though it is not listed
	aimed     bool // the user has typed or moved to an item, and not yet marked it
	loading   bool
	ifEmpty   string
	err       error // why there are no items
}

// Pick asks for one item.
func Pick(host ui.Host, title string, items []Item, done func(index int)) {
	show(&picker{typed: typed{host: host}, title: title, items: items, one: done})
}

// PickMany asks for marks. Accepting also marks the match for what is typed, and never unmarks.
// If open, a text that matches nothing becomes a new item.
func PickMany(host ui.Host, title string, items []Item, open bool, done func([]Item)) {
	show(&picker{typed: typed{host: host}, title: title, items: items, many: done, open: open})
}

// LoadAndPickMany is an open PickMany whose items must be read first. It takes typing meanwhile.
func LoadAndPickMany(host ui.Host, title string, load func(context.Context) ([]Item, error), done func([]Item)) {
	p := &picker{typed: typed{host: host}, title: title, many: done, open: true, loading: true}
	show(p)
	ui.Load(host, load, p.loaded)
}

func (p *picker) loaded(items []Item, err error) {
	p.loading = false
	p.err = err
	p.aimed = p.hasText()
	p.setItems(items)
}

// isReady is false while a choice would be made among items that the user has not seen.
func (p *picker) isReady() bool { return !p.loading && p.err == nil }

func show(p *picker) {
	p.input = ui.NewInput("")
	p.setItems(p.items)
	p.host.Push(p)
}

func (p *picker) hasText() bool { return p.query() != "" }

func (p *picker) setItems(items []Item) {
	p.items = items
	p.ranker = newRanker(items)
	p.setMatches(p.query(), p.ranker.rank(p.query()))
}

func (p *picker) Type(key tea.KeyMsg) {
	p.input.Type(key)
	p.match()
	p.aimed = p.hasText()
}

func (p *picker) Hints() []ui.Hint {
	if p.many != nil {
		return []ui.Hint{{Action: keys.Accept}, {Action: keys.Mark, Word: "mark or unmark"}, {Action: keys.Dismiss}}
	}
	return []ui.Hint{{Action: keys.Accept}, {Action: keys.Mark, Word: "take as typed"}, {Action: keys.Dismiss}}
}

func (p *picker) Handlers() ui.Handlers {
	handlers := ui.Handlers{
		ui.On(keys.Dismiss, func() { p.host.Pop(p) }),
		ui.On(keys.Accept, p.accept).Unless(p.whyNoChoice),
		ui.On(keys.NextItem, func() { p.move(1) }).Unless(p.whyNoChoice),
		ui.On(keys.PrevItem, func() { p.move(-1) }).Unless(p.whyNoChoice),
	}
	if p.many != nil {
		handlers = append(handlers, ui.On(keys.Mark, func() { p.mark(true) }).Unless(p.whyNoChoice))
	} else if p.open && p.hasText() {
		handlers = append(handlers, ui.On(keys.Mark, p.acceptTyped).Unless(p.whyNoChoice))
	}
	return handlers
}

func (p *picker) whyNoChoice() error {
	switch {
	case !p.isReady():
		return errors.New("nothing was chosen, since the list had not been read")
	case p.many == nil && len(p.matches) == 0 && p.matched == p.query() && (!p.open || !p.hasText()):
		return errors.New("nothing was chosen, since nothing matched")
	}
	return nil
}

func (p *picker) move(rows int) {
	p.catchUp()
	p.pager.Move(rows)
	p.aimed = true
}

func (p *picker) mark(toggle bool) {
	p.catchUp()
	if len(p.matches) == 0 && p.open && p.hasText() {
		p.setItems(append(p.items, Item{Text: p.query()}))
	}
	if len(p.matches) > 0 && p.many != nil {
		item := &p.items[p.matches[p.pager.Cursor.Item]]
		item.Marked = !toggle || !item.Marked
		p.aimed = false
	}
}

func (p *picker) accept() {
	p.catchUp()
	switch {
	case p.many != nil:
		if p.aimed {
			p.mark(false)
		}
		p.host.Pop(p)
		p.many(p.items)
	case len(p.matches) > 0:
		p.acceptSelected()
	case p.open && p.hasText():
		p.acceptTyped()
	}
}

func (p *picker) acceptSelected() {
	p.host.Pop(p)
	p.one(p.matches[p.pager.Cursor.Item])
}

// acceptTyped chooses a text that is not listed, as an item past the others.
func (p *picker) acceptTyped() {
	p.items = append(p.items, Item{Text: p.query()})
	p.host.Pop(p)
	p.one(len(p.items) - 1)
}

const pickerHead = 2

func (p *picker) HandleMouse(mouse ui.Mouse) {
	if !p.isReady() {
		return
	}
	mouse.Y -= pickerHead
	clickedAgain := p.pager.HandleMouse(mouse)
	if clickedAgain && p.many != nil {
		p.mark(true)
	} else if mouse.Wheel == 0 && mouse.Y >= 0 && p.many == nil && len(p.matches) > 0 {
		p.acceptSelected()
	}
}

func (p *picker) rows(height int) int {
	const mostRows = 12
	return max(min(len(p.items), mostRows, height-pickerHead), 1)
}

func (p *picker) Layout(_, height int) { p.pager.Layout(p.rows(height)) }

func (p *picker) Draw(width, height int) []ui.Line {
	title := ui.Text(ui.Title, p.title)
	if p.isReady() {
		title = title.Add(ui.Faint, fmt.Sprintf("  %d of %d", len(p.matches), len(p.items)))
	}
	lines := []ui.Line{ui.Rule(title, width), ui.Join(ui.Text(ui.Accent, " > "), p.input.Draw(width-4))}
	if p.loading {
		return append(lines, ui.Text(ui.Faint, "   Loading…"))
	}
	if p.err != nil {
		return append(lines, ui.Hang(ui.Text(ui.Bad, " ✗ "), ui.Text(ui.Bad, p.err.Error()), width-1)...)
	}
	visible := p.pager.Shown()
	column := 0
	for _, at := range visible {
		column = max(column, ui.Text(ui.Plain, p.items[p.matches[at.Item]].Text).Width())
	}
	for _, at := range visible {
		item := p.items[p.matches[at.Item]]
		mark := ui.Space(2)
		if item.Marked {
			mark = ui.Text(ui.Good, "✓ ")
		}
		text := ui.Text(ui.Plain, item.Text).ClipMiddle(width - 4).Fit(min(column, width-4))
		line := ui.Join(mark, text).Add(ui.Faint, "  "+item.Detail)
		lines = append(lines, ui.Cursor(line, at == p.pager.Cursor, width))
	}
	if len(p.items) == 0 && p.ifEmpty != "" {
		lines = append(lines, ui.Text(ui.Faint, "   "+p.ifEmpty))
	} else if len(p.matches) == 0 {
		lines = append(lines, ui.Text(ui.Faint, "   nothing matches"))
	}
	return ui.Fill(lines, pickerHead+p.rows(height))
}
