package compose

import (
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (e *editor) Layout(width, height int) {
	const leastRows, mostRows = 6, 14
	usual := min(max(height/3, leastRows), mostRows)
	forText := min(e.main.area.LineCount()+1, height*2/3) // a long text takes more of the screen
	rows := max(min(max(usual, forText), height-1), 1)
	if e.preview {
		rendered := present.Body(e.host, e.text(), e.Replaced, width-2)
		e.body = ui.Fill(rendered, max(rows, min(len(rendered), height-1)))
		return
	}
	var matches []ui.Line
	if e.completer.word != "" && rows > 1 {
		matches = []ui.Line{e.completer.draw(width - 2)}
	}
	reason := e.layOutReason(width-2, rows, len(matches))
	e.body = slices.Concat(e.main.layOut(width-2, max(rows-len(reason)-len(matches), 1)), reason, matches)
}

// layOutReason takes its rows from the code, and leaves some of them for the matches.
func (e *editor) layOutReason(width, rows, forMatches int) []ui.Line {
	if !e.IsSuggestion {
		return nil
	}
	if e.isOnCode() && e.reason.text() == "" {
		return []ui.Line{ui.Text(ui.Faint, e.host.Key(keys.SwitchField)+" adds a reason")}
	}
	heading := ui.Rule(ui.Text(ui.Faint, "Reason"), width)
	return append([]ui.Line{heading}, e.reason.layOut(width, max(rows/2-1-forMatches, 1))...)
}

func (e *editor) Draw(width, _ int) []ui.Line {
	title := ui.Text(ui.Title, e.Title)
	if e.preview {
		title = title.Add(ui.Faint, "  preview")
	}
	return append([]ui.Line{ui.Rule(title, width)}, ui.Prefix(ui.Space(1), e.body)...)
}
