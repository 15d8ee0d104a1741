package related

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const titleRows = 1

// listLine is a line of the list: a row, or the heading, note or gap that belongs to it.
type listLine struct {
	text  ui.Line
	entry int
	isRow bool
}

func (l *list) isLoading() bool { return l.refreshErr == nil && (!l.isRead || !l.hasMentions) }

func (l *list) Layout(width, height int) {
	l.takeEntries(l.entries())
	l.lines = l.layOutEntries(width - 2)
	room := height - titleRows - len(l.drawCaveats(width))
	l.pager.Layout(room)
	isSelected := func(line listLine) bool { return line.entry == l.pager.Cursor.Item }
	first := slices.IndexFunc(l.lines, isSelected)
	end := first
	for end >= 0 && end < len(l.lines) && isSelected(l.lines[end]) {
		end++
	}
	l.top = max(min(max(l.top, end-room), first, len(l.lines)-room), 0)
}

func (l *list) layOutEntries(width int) (lines []listLine) {
	if len(l.shown) == 0 {
		return nil
	}
	var own []pr.Brief // a name from another repository is long, and is left out of line
	for _, e := range l.shown {
		if e.row.Ref.Repo == l.detail.Ref.Repo {
			own = append(own, e.row.Brief)
		}
	}
	layout := table{login: l.Login(), width: width, nameWidth: nameWidth(own, l.detail.Ref.Repo), isFull: true}
	margin := ui.Space(layout.nameWidth + 4)
	for i, e := range l.shown {
		if e.heading.Width() > 0 {
			lines = append(lines, listLine{entry: i}, listLine{text: e.heading, entry: i})
		}
		if e.isOpenRival() && l.marked[e.row.ID] {
			e.glyph = "✓"
		}
		lines = append(lines, listLine{text: layout.row(e), entry: i, isRow: true})
		note := layout.note(e)
		if note.Width() == 0 {
			continue
		}
		for _, text := range ui.Hang(margin, note, width) {
			lines = append(lines, listLine{text: text, entry: i})
		}
	}
	return lines
}

func (l *list) drawCaveats(width int) (lines []ui.Line) {
	for _, caveat := range l.caveats() {
		lines = append(lines, ui.Hang(ui.Text(ui.Warn, " ? "), ui.Text(ui.Plain, caveat), width-1)...)
	}
	return lines
}

func (l *list) drawTitle(width int) ui.Line {
	title := ui.Text(ui.Title, "Related")
	if l.detail != nil {
		title = title.Add(ui.Title, " to "+l.detail.Ref.String()).Add(ui.Bold, "  "+ui.Steady(l.detail.Title))
	}
	var busy ui.Line
	if l.isLoading() {
		busy = ui.Text(ui.Faint, " looking… ")
	}
	return ui.Join(ui.Rule(title, width-busy.Width()), busy)
}

func (l *list) Draw(width, height int) []ui.Line {
	caveats := l.drawCaveats(width)
	room := height - titleRows - len(caveats)
	var body []ui.Line
	for _, line := range l.lines[l.top:] {
		body = append(body, ui.Cursor(line.text, line.isRow && line.entry == l.pager.Cursor.Item, width))
	}
	if len(body) == 0 {
		body = l.drawEmpty(len(caveats) > 0, width, room)
	}
	return ui.Fill(slices.Concat([]ui.Line{l.drawTitle(width)}, ui.Fill(body, room), caveats), height)
}

func (l *list) drawEmpty(hasCaveats bool, width, height int) []ui.Line {
	switch {
	case l.isLoading():
		return ui.Notice(ui.Faint, "Looking for related pull requests…", "", width, height)
	case hasCaveats:
		retry := l.host.Key(keys.Refresh) + " tries again."
		return ui.Notice(ui.Warn, "What is related is not known.", retry, width, height)
	}
	const nothing = "No stack, original or rival was found, and it mentions nothing."
	const how = "Rivals that close no issue are found among the pull requests that revq has listed."
	return ui.Notice(ui.Plain, nothing, how, width, height)
}
