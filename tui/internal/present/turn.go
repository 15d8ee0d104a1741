package present

import (
	"cmp"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// TurnCell is why it is the user's turn, in a word. It is empty unless it is, or would be but for their mark.
func TurnCell(a pr.Attention) ui.Line {
	switch a.State {
	case pr.Wanted:
		return ui.Text(ui.Accent, string(a.Cause))
	case pr.Done:
		return ui.Text(ui.Faint, "done")
	}
	return ui.Line{}
}

// turnAndNext says why it is the user's turn, and what stands between the pull request and its merge.
// Where the two differ on whose turn it is, the first wins.
func turnAndNext(d *pr.Detail, login string, width int) (lines []ui.Line) {
	a := d.Attention
	reason := ui.Text(ui.Plain, a.Reason)
	if !a.At.IsZero() {
		reason = reason.Add(ui.Faint, " "+Ago(a.At))
	}
	switch a.State {
	case pr.Wanted:
		lines = ui.Hang(ui.Text(ui.Title, "Your turn").Fit(LabelWidth), reason, width)
		if a.Words != "" {
			lines = append(lines, ui.Space(LabelWidth).Add(ui.Border, "│ ").Add(ui.Plain, a.Words).Clip(width))
		}
	case pr.Done:
		done := ui.Text(ui.Faint, "until someone acts again: ")
		lines = Labelled("Done", []ui.Line{ui.Join(done, reason)}, width)
	}
	step := d.Next(login)
	next := step.String()
	if a.State == pr.Wanted || step.Turn == pr.YourTurn {
		next = cmp.Or(strings.Join(step.Blockers, "; "), step.Note)
	}
	return append(lines, Labelled("Next", []ui.Line{ui.Text(ui.Plain, next)}, width)...)
}
