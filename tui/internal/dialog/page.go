package dialog

import (
	"fmt"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

type page struct {
	title   string
	content func(width int) []ui.Line
	lines   []ui.Line
	pager   ui.Pager // no cursor is shown, so its cursor stands for the top line
}

// Show opens a page of text.
func Show(host ui.Host, title string, content func(width int) []ui.Line) {
	host.Push(&page{title: title, content: content})
}

func (p *page) Scopes() []keys.Scope       { return []keys.Scope{keys.Everywhere} }
func (p *page) Hints() []ui.Hint           { return ui.Hints(keys.Back, keys.Down, keys.Up) }
func (p *page) HandleMouse(mouse ui.Mouse) { p.pager.Move(mouse.Wheel) }

func (p *page) Handlers() ui.Handlers {
	stay := ui.On(keys.Help, func() {}) // or the help would open over itself
	return append(p.pager.Handlers(), stay)
}

func (p *page) Layout(width, height int) {
	rows := height - 1
	p.lines = p.content(width - 2)
	p.pager.Count = max(len(p.lines)-rows, 0) + 1
	p.pager.Layout(rows)
}

func (p *page) Draw(width, height int) []ui.Line {
	top := p.pager.Cursor.Item
	title := ui.Text(ui.Title, p.title)
	if p.pager.Count > 1 {
		title = title.Add(ui.Faint, fmt.Sprintf("  lines %d-%d of %d", top+1, top+height-1, len(p.lines)))
	}
	return ui.Fill(append([]ui.Line{ui.Rule(title, width)}, ui.Prefix(ui.Space(1), p.lines[top:])...), height)
}

// Keys lays out the bindings of some scopes, in as many columns as fit. Off says why some do nothing now.
func Keys(table keys.Map, scopes []keys.Scope, off map[keys.Action]error, width int) []ui.Line {
	const keyWidth, columnWidth = 14, 64
	var entries []ui.Line
	for _, scope := range scopes {
		entries = append(entries, ui.Text(ui.Bold, string(scope)))
		for _, binding := range table.In(scope) {
			entry := ui.Text(ui.Accent, " "+binding.AllKeys()).Fit(keyWidth+1).Add(ui.Plain, " "+binding.Help)
			if why := off[binding.Action]; why != nil {
				entry = ui.Text(ui.Faint, entry.String()+" (off: "+why.Error()+")")
			}
			entries = append(entries, entry)
		}
		entries = append(entries, ui.Line{})
	}
	columns := max(width/columnWidth, 1)
	lines := make([]ui.Line, (len(entries)+columns-1)/columns)
	for i, entry := range entries {
		lines[i%len(lines)] = ui.Join(lines[i%len(lines)], entry.Fit(width/columns))
	}
	return lines
}
