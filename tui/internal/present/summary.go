package present

import (
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// Branches says what is to be merged where.
func Branches(d *pr.Detail) ui.Line {
	line := ui.Text(ui.Accent, d.Base)
	if d.Release {
		line = line.Add(ui.Warn, " (release)")
	}
	return line.Add(ui.Faint, " ← ").Add(ui.Plain, d.Branch)
}

// LabelWidth is what Labelled takes from a line.
const LabelWidth = 10

// Labelled sets lines beside a label.
func Labelled(label string, lines []ui.Line, width int) (out []ui.Line) {
	for _, line := range lines {
		out = append(out, ui.Hang(ui.Text(ui.Faint, label).Fit(LabelWidth), line, width)...)
		label = ""
	}
	return out
}

// Summary is the next step and the three signals, in full.
func Summary(d *pr.Detail, login string, width int) []ui.Line {
	lines := turnAndNext(d, login, width)
	if d.AutoMerge && d.State == pr.Open {
		lines = append(lines, Labelled("Merge", []ui.Line{ui.Text(ui.Merged, d.AutoMergeNote())}, width)...)
	}
	lines = append(lines, Labelled("Conflict", conflicts(d), width)...)
	if d.Association.IsNewcomer() {
		newcomer := ui.Text(ui.Plain, d.Author+" is a ").Add(ui.Accent, "first-time contributor")
		lines = append(lines, Labelled("Author", []ui.Line{newcomer}, width)...)
	}
	lines = append(lines, Labelled("Reviews", reviews(d), width)...)
	lines = append(lines, Labelled("Owners", Owners(d), width)...)
	lines = append(lines, Labelled("CI", []ui.Line{Jobs(d)}, width)...)
	lines = append(lines, Labelled("Diff", reading(d.Reading), width)...)
	lines = append(lines, Labelled("Unicode", Scan(d.Hidden, 2), width)...)
	lines = append(lines, Labelled("Can run", Risks(d.Risks), width)...)
	var omissions []ui.Line
	for _, omission := range d.Omissions {
		omissions = append(omissions, ui.Text(ui.Warn, "? ").Add(ui.Plain, omission))
	}
	return append(lines, Labelled("Missing", omissions, width)...)
}

func reviews(d *pr.Detail) (lines []ui.Line) {
	for _, review := range d.Reviews {
		lines = append(lines, Review(review))
	}
	var waiting []string
	for _, request := range d.Requests {
		waiting = append(waiting, request.Reviewer+" ("+pr.Age(time.Since(request.Since))+")")
	}
	if len(waiting) > 0 {
		lines = append(lines, ui.Text(ui.Faint, "○ ").Add(ui.Plain, "waiting for "+strings.Join(waiting, ", ")))
	}
	if len(lines) == 0 {
		return []ui.Line{ReviewCell(&d.Pull, "")}
	}
	return lines
}

// Jobs names the jobs that need a look, and counts the rest.
func Jobs(d *pr.Detail) ui.Line {
	const most = 4
	var parts []ui.Line
	rest := map[ci.State]int{}
	for _, job := range d.Jobs {
		if job.NotCI {
			continue
		}
		needsAttention := job.State.Red() || job.State == ci.Waiting || job.Flaky()
		if len(parts) == most || !needsAttention {
			rest[job.State]++
			continue
		}
		name := job.Name
		if job.Source == ci.Status {
			name = name[strings.LastIndexByte(name, '/')+1:]
		}
		blame := ui.Text(ui.Faint, shortBlame(job))
		parts = append(parts, ui.JoinWith(" ", Glyph(job.State), ui.Text(ui.Plain, name), Attempts(job), blame))
	}
	for _, state := range []ci.State{ci.Failing, ci.Cancelled, ci.Running, ci.Waiting, ci.Passing, ci.Skipped} {
		if rest[state] > 0 {
			parts = append(parts, Glyph(state).Add(ui.Plain, fmt.Sprintf(" %d %s", rest[state], state)))
		}
	}
	if d.CI.Problem != "" {
		parts = append(parts, ui.Text(ui.Warn, "? not all could be read: ").Add(ui.Plain, d.CI.Problem))
	}
	if len(parts) == 0 {
		return CICell(d.CI)
	}
	return ui.JoinWith("   ", parts...)
}

func shortBlame(job ci.Job) string {
	switch {
	case job.Blame.OnBase:
		return "(base too)"
	case job.Blame.Others > 0:
		return "(" + pr.Plural(job.Blame.Others, "other PR") + " too)"
	}
	return ""
}

// Subject names the pull request and the commit that a confirmation is bound to.
func Subject(b pr.Brief) []ui.Line {
	return []ui.Line{
		ui.Text(ui.Bold, b.Ref.String()+"  "+b.Title),
		ui.Text(ui.Faint, "commit ").Add(ui.Accent, b.Head.Short()).Add(ui.Faint, " by "+b.Author+" into "+b.Base),
	}
}
