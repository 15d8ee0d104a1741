package checks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Layout implements pull.Tab.
func (t *Tab) Layout(width, height int) {
	r, ok := t.selected()
	if !ok {
		return
	}
	t.about = t.drawAbout(r.job, width)
	if height < 3*len(t.about) {
		t.about = nil
	}
	t.pager.Layout(height - len(t.about))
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
		lines = append(lines, ui.Cursor(t.drawRow(t.rows[at.Item], width-2), at == t.pager.Cursor, width))
	}
	return append(ui.Fill(lines, height-len(t.about)), t.about...)
}

func (t *Tab) drawRow(r row, width int) ui.Line {
	job := r.job
	if r.isHeading() {
		glyph := "▾ "
		if t.toggled[job.Workflow] {
			glyph = "▸ "
		}
		name := ui.Text(ui.Faint, " "+glyph).Add(ui.Bold, job.Workflow+"  ")
		return ui.Join(name, present.CICell(ci.Summarize(r.group, "")))
	}
	mark := ui.Space(1)
	if t.chosen[job.Key()] {
		mark = ui.Text(ui.Title, "•")
	}
	name := ui.Join(present.Glyph(job.State), ui.Text(ui.Plain, " "+ui.Steady(job.Title())))
	isItsHeading := func(other row) bool { return other.isHeading() && other.job.Workflow == job.Workflow }
	if slices.ContainsFunc(t.rows, isItsHeading) {
		name = ui.Join(ui.Space(2), present.Glyph(job.State), ui.Text(ui.Plain, " "+ui.Steady(job.Name)))
	}
	var required ui.Line
	if job.Required {
		required = ui.Text(ui.Faint, "required")
	}
	if job.NotCI {
		required = ui.Text(ui.Faint, "not CI")
	}
	const attemptsWidth, requiredWidth, timeWidth = 12, 9, 7
	nameWidth := min(t.nameWidth, max(width-attemptsWidth-requiredWidth-timeWidth-3, 12), 70)
	line := ui.Join(
		mark,
		name.Highlight(t.needle).ClipMiddle(nameWidth).Fit(nameWidth).Linked(job.URL),
		ui.Space(2),
		present.Attempts(job).Fit(attemptsWidth),
		required.Fit(requiredWidth),
		ui.Text(ui.Faint, duration(job)).FitRight(timeWidth),
	)
	if width-line.Width() < 16 {
		return line
	}
	return ui.JoinWith("  ", line, ui.Text(ui.Warn, blame(job)), ui.Text(ui.Faint, pr.FirstLine(job.Summary)))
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

func (t *Tab) drawAbout(job ci.Job, width int) []ui.Line {
	verdict := ui.Text(ui.Warn, blame(job))
	if job.State == ci.Failing && verdict.Width() == 0 && t.detail.CI.HasBlame {
		verdict = ui.Text(ui.Plain, "no such failure on the base branch")
		if job.Blame.Compared > 0 {
			verdict = verdict.Add(ui.Plain, ", nor on "+pr.Plural(job.Blame.Compared, "other open PR"))
		}
	}
	if gaps := append([]string{t.detail.CI.Problem}, t.detail.Gaps...); strings.Join(gaps, "") != "" {
		verdict = ui.JoinWith("; ", verdict, ui.Text(ui.Warn, "? "+strings.TrimSpace(strings.Join(gaps, " "))))
	}
	state := ui.JoinWith(" · ", ui.Text(ui.Plain, string(job.State)), ui.Text(ui.Plain, pr.FirstLine(job.Summary)))
	body := []ui.Line{state, verdict, ui.Text(ui.Faint, job.URL).Linked(job.URL)}
	return append([]ui.Line{ui.Rule(ui.Text(ui.Bold, job.Title()), width)}, ui.Prefix(ui.Space(1), body)...)
}
