package dialog

import (
	"fmt"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

type page struct {
	title   string
	content func(width int) []ui.Line
	pager   ui.Pager
}

// Show opens a page of text.
func Show(host ui.Host, title string, content func(width int) []ui.Line) {
	host.Push(&page{title: title, content: content})
}

func (p *page) Scopes() []keys.Scope       { return []keys.Scope{keys.Everywhere} }
func (p *page) Hints() []ui.Hint           { return ui.Hints(keys.Back, keys.Down, keys.Up) }
func (p *page) HandleMouse(mouse ui.Mouse) { p.pager.Move(mouse.Wheel) }

func (p *page) Act(press keys.Press) bool { return p.pager.Act(press) || press.Action == keys.Help }

// Draw has no cursor to show, so the pager's stands for the top line.
func (p *page) Draw(width, height int) []ui.Line {
	lines, title := p.content(width-2), ui.Text(ui.Title, p.title)
	p.pager.Count = max(len(lines)-(height-1), 0) + 1
	p.pager.Visible(height - 1)
	top := p.pager.Cursor.Item
	if p.pager.Count > 1 {
		title = title.Add(ui.Faint, fmt.Sprintf("  lines %d-%d of %d", top+1, top+height-1, len(lines)))
	}
	return ui.Fill(append([]ui.Line{ui.Rule(title, width)}, ui.Prefix(ui.Space(1), lines[top:])...), height)
}

// Keys lays out the bindings of some scopes, in as many columns as fit.
func Keys(table keys.Map, scopes []keys.Scope, width int) []ui.Line {
	const keyWidth, columnWidth = 14, 64
	var entries []ui.Line
	for _, scope := range scopes {
		entries = append(entries, ui.Text(ui.Bold, string(scope)))
		for _, binding := range table.In(scope) {
			entries = append(entries, ui.Text(ui.Accent, " "+binding.AllKeys()).Fit(keyWidth+1).Add(ui.Plain, " "+binding.Help))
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
