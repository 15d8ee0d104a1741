package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// The widths of a job's columns.
const (
	marginWidth   = 7 // the cursor, the mark, the indent and the glyph
	attemptsWidth = 12
	requiredWidth = 9
	timeWidth     = 7
)

// Layout implements pull.Tab. The list takes what the pane does not need, and at least a third.
func (t *Tab) Layout(width, height int) {
	const leastForPane, leastForList = 10, 5
	r, ok := t.selected()
	if !ok {
		return
	}
	t.reader.advance(t.detail, r.job)
	if t.names == nil || width != t.width {
		t.width = width
		t.cutNames()
	}
	t.pane = nil
	if height >= leastForPane {
		t.pane = t.drawPane(r.job, width, height-min(len(t.rows), max(height/3, leastForList)))
	}
	t.pager.Layout(height - len(t.pane))
}

// cutNames gives the names all the room that they want, but for the other columns and a few words.
func (t *Tab) cutNames() {
	const leastWidth, usualWidth, forWords = 12, 70, 30
	var names []string
	longest := 0
	for _, r := range t.rows {
		names = append(names, ui.Steady(r.name()))
		if !r.isHeading() {
			longest = max(longest, ui.Text(ui.Plain, r.name()).Width())
		}
	}
	room := t.width - marginWidth - attemptsWidth - requiredWidth - timeWidth - 2
	t.nameWidth = max(min(longest, room, max(room-forWords, usualWidth)), leastWidth)
	for _, job := range t.detail.Jobs { // a name must differ from those that are folded away too
		names = append(names, ui.Steady(job.Title()))
	}
	t.names = ci.ShortNames(names, t.nameWidth)[:len(t.rows)]
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, height int) (lines []ui.Line) {
	switch {
	case len(t.rows) == 0 && t.detail.CI.Problem != "":
		return ui.Notice(ui.Warn, "The checks could not be read: "+t.detail.CI.Problem+".", "", width, height)
	case len(t.rows) == 0:
		const caution = "That is not a pass: nothing has tested it."
		return ui.Notice(ui.Plain, "No checks have reported on this commit.", caution, width, height)
	}
	for _, at := range t.pager.Shown() {
		lines = append(lines, ui.Cursor(t.drawRow(at.Item, width-2), at == t.pager.Cursor, width))
	}
	if len(lines)+len(t.pane) < height {
		lines = append(lines, ui.Line{})
	}
	return ui.Fill(append(lines, t.pane...), height)
}

func (t *Tab) drawHeading(r row) ui.Line {
	glyph := ui.Text(ui.Faint, " ▾ ")
	if r.isFolded {
		glyph = ui.Text(ui.Faint, " ▸ ")
	}
	if r.key.isCause() {
		count := glyph.Add(ui.Alarm, fmt.Sprintf("%d jobs fail alike", len(r.group)))
		return ui.JoinWith("  ", count, t.drawChosen(r.group), ui.Text(ui.Plain, t.reader.of(r.job).diagnosis.Headline))
	}
	line := ui.Join(glyph.Add(ui.Bold, r.job.Workflow+"  "), present.CICell(ci.Summarize(r.group, "")))
	if r.moved > 0 {
		return line.Add(ui.Faint, fmt.Sprintf("  %d listed above", r.moved))
	}
	return line
}

// drawChosen counts the marked jobs of a group, some of which may be folded away.
func (t *Tab) drawChosen(jobs []ci.Job) ui.Line {
	chosen := slices.DeleteFunc(slices.Clone(jobs), func(job ci.Job) bool { return !t.chosen[job.Key()] })
	if len(chosen) == 0 {
		return ui.Line{}
	}
	return ui.Text(ui.Title, fmt.Sprintf("• %d selected", len(chosen)))
}

func (t *Tab) drawRow(index, width int) ui.Line {
	r := t.rows[index]
	job := r.job
	if r.isHeading() {
		return t.drawHeading(r)
	}
	mark := ui.Space(1)
	if t.chosen[job.Key()] {
		mark = ui.Text(ui.Title, "•")
	}
	name := ui.Text(ui.Plain, t.names[index]).Highlight(t.needle).ClipMiddle(t.nameWidth)
	name = ui.Join(present.Glyph(job.State), ui.Space(1), name)
	if r.key != (groupKey{}) {
		name = ui.Join(ui.Space(2), name)
	}
	var required ui.Line
	if job.Required {
		required = ui.Text(ui.Faint, "required")
	}
	if job.NotCI {
		required = ui.Text(ui.Faint, "not CI")
	}
	line := ui.Join(
		mark,
		name.Fit(t.nameWidth+4).Linked(job.URL),
		ui.Space(2),
		present.Attempts(job).Fit(attemptsWidth),
		required.Fit(requiredWidth),
		ui.Text(ui.Faint, duration(job)).FitRight(timeWidth),
	)
	if width-line.Width() < 16 {
		return line
	}
	summary := pr.FirstLine(job.Summary)
	if diagnosis := t.reader.of(job).diagnosis; diagnosis != nil && job.State.Red() && !r.key.isCause() {
		summary = cmp.Or(diagnosis.Headline, summary)
	}
	return ui.JoinWith("  ", line, ui.Text(ui.Warn, blame(job)), ui.Text(ui.Faint, summary))
}

func duration(job ci.Job) string {
	switch d := job.Duration(time.Now()).Round(time.Second); {
	case d == 0:
		return ""
	case d < time.Hour:
		return d.String()
	default:
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	}
}

func blame(job ci.Job) string {
	var where []string
	if job.Blame.OnBase {
		where = append(where, "the base branch too")
	}
	if job.Blame.Others > 0 {
		where = append(where, fmt.Sprintf("%d of %d other open PRs", job.Blame.Others, job.Blame.Compared))
	}
	if len(where) == 0 {
		return ""
	}
	return "fails on " + strings.Join(where, ", and on ")
}
