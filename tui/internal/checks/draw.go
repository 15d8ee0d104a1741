package checks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// marginWidth is that of the cursor, the mark, the indent and the glyph.
const marginWidth = 7

// columns are the widths of a job's cells, each with the gap before it. One that no job fills takes no room.
type columns struct{ name, attempts, role, time int }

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
		t.measureColumns()
		t.cutTitles()
	}
	t.pane = nil
	if height >= leastForPane {
		t.pane = t.drawPane(r.job, width, height-min(len(t.rows), max(height/3, leastForList)))
	}
	t.pager.Layout(height - len(t.pane))
}

// measureColumns gives the names the room that they want, but for the other columns and the start of an error.
func (t *Tab) measureColumns() {
	const leastForName, usualForName = 12, 48
	t.columns = columns{}
	for _, job := range t.detail.Jobs {
		t.columns.attempts = max(t.columns.attempts, cellWidth(present.Attempts(job)))
		t.columns.role = max(t.columns.role, cellWidth(drawRole(job)))
		if !job.Started.IsZero() {
			t.columns.time = len("  59m59s")
		}
	}
	room := t.width - marginWidth - t.columns.attempts - t.columns.role - t.columns.time
	if t.detail.CI.Red > 0 {
		room = min(room, max(room*3/5, usualForName))
	}
	room = max(room, leastForName)
	t.names = t.cutNames(room)
	for i, r := range t.rows {
		if !r.isHeading() {
			t.columns.name = max(t.columns.name, min(ui.Text(ui.Plain, t.names[i]).Width(), room))
		}
	}
}

func cellWidth(cell ui.Line) int {
	const gap = 2
	if cell.Width() == 0 {
		return 0
	}
	return gap + cell.Width()
}

// cutNames gives a name for each row.
func (t *Tab) cutNames(width int) []string {
	var names []string
	for _, r := range t.rows {
		names = append(names, ui.Steady(r.name()))
	}
	for _, job := range t.detail.Jobs { // a name must differ from those that are folded away too
		names = append(names, ui.Steady(job.Title()))
	}
	return ci.ShortNames(names, width)[:len(t.rows)]
}

func (t *Tab) cutTitles() {
	const ruleWidth = 4
	titles := make([]string, len(t.detail.Jobs))
	for i, job := range t.detail.Jobs {
		titles[i] = ui.Steady(job.Title())
	}
	t.titles = map[ci.Key]string{}
	for i, title := range ci.ShortNames(titles, t.width-ruleWidth) {
		t.titles[t.detail.Jobs[i].Key()] = title
	}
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
	const leastForWords = 16
	r := t.rows[index]
	job := r.job
	if r.isHeading() {
		return t.drawHeading(r)
	}
	mark := ui.Space(1)
	if t.chosen[job.Key()] {
		mark = ui.Text(ui.Title, "•")
	}
	name := ui.Text(ui.Plain, t.names[index]).Highlight(t.needle).ClipMiddle(t.columns.name)
	name = ui.Join(present.Glyph(job.State), ui.Space(1), name)
	if r.key != (groupKey{}) {
		name = ui.Join(ui.Space(2), name)
	}
	line := ui.Join(
		mark,
		name.Fit(t.columns.name+4).Linked(job.URL),
		drawCell(present.Attempts(job), t.columns.attempts),
		drawCell(drawRole(job), t.columns.role),
		ui.Text(ui.Faint, duration(job)).FitRight(t.columns.time),
	)
	if width-line.Width() < leastForWords {
		return line
	}
	return ui.JoinWith("  ", line, ui.Text(ui.Warn, blame(job)), t.drawSummary(r))
}

func drawCell(cell ui.Line, width int) ui.Line { return ui.Join(ui.Space(2), cell).Fit(width) }

func drawRole(job ci.Job) ui.Line {
	switch {
	case job.NotCI:
		return ui.Text(ui.Faint, "not CI")
	case job.Required:
		return ui.Text(ui.Faint, "required")
	}
	return ui.Line{}
}

// drawSummary is the job's first error, unless its heading has that, or else what the job says of itself.
func (t *Tab) drawSummary(r row) ui.Line {
	summary := pr.FirstLine(r.job.Summary)
	found := t.reader.of(r.job)
	switch {
	case !r.job.State.Red() || r.key.isCause():
	case found.diagnosis != nil:
		summary = cmp.Or(found.diagnosis.Headline, summary)
	case found.err != nil && !errors.As(found.err, new(joblog.NoLogError)):
		return ui.JoinWith("  ", ui.Text(ui.Warn, "? log not read"), ui.Text(ui.Faint, summary))
	}
	return ui.Text(ui.Faint, summary)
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
