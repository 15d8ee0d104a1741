// Package checks is the Checks tab, and the log that a job opens.
package checks

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"revq/internal/ci"
	"revq/internal/landing"
	"revq/internal/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Options are the tab's services.
type Options struct {
	Log    func(ctx context.Context, repo string, job ci.Job) (*landing.Log, error)
	Browse func(url string)
	Start  func(*pr.Detail, []ci.Key)
}

// row is a job, or the heading of the workflow that has these jobs.
type row struct {
	job   ci.Job
	group []ci.Job
}

// Tab is the Checks tab.
type Tab struct {
	Options
	host      ui.Host
	detail    *pr.Detail
	rows      []row
	pager     ui.Pager
	chosen    map[ci.Key]bool
	toggled   map[string]bool // the workflows that are folded against their default
	needle    string
	nameWidth int
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	return &Tab{Options: options, host: host, chosen: map[ci.Key]bool{}, toggled: map[string]bool{}}
}

// Show implements pull.Tab. Jobs come most urgent first, so the workflows do too.
func (t *Tab) Show(d *pr.Detail) {
	was, had := t.selected()
	groups := map[string][]ci.Job{}
	t.detail, t.rows, t.nameWidth = d, nil, 0
	for _, job := range d.Jobs {
		groups[job.Workflow] = append(groups[job.Workflow], job)
		t.nameWidth = max(t.nameWidth, ui.Text(ui.Plain, job.Title()).Width()+2)
	}
	for _, job := range d.Jobs {
		switch group := groups[job.Workflow]; {
		case job.Workflow == "" || len(group) == 1:
			t.rows = append(t.rows, row{job: job})
		case group[0].Key() == job.Key():
			t.rows = append(t.rows, row{job, group})
			for _, member := range group {
				if !t.toggled[job.Workflow] {
					t.rows = append(t.rows, row{job: member})
				}
			}
		}
	}
	t.pager.Count = len(t.rows)
	if at := slices.IndexFunc(t.rows, func(r row) bool { return r.job.Key() == was.job.Key() && (r.group == nil) == (was.group == nil) }); had && at >= 0 {
		t.pager.Follow(at)
	} else if !had && len(t.rows) > 1 && t.rows[0].group != nil {
		t.pager.Cursor.Item = 1
	}
}

func (t *Tab) selected() (row, bool) {
	if len(t.rows) == 0 {
		return row{}, false
	}
	return t.rows[min(t.pager.Cursor.Item, len(t.rows)-1)], true
}

// Narrow implements pull.Narrower.
func (t *Tab) Narrow() (jobs []ci.Key, url string) {
	r, _ := t.selected()
	return slices.Collect(maps.Keys(t.chosen)), r.job.URL
}

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	open := ui.Hint{Action: keys.Open, Word: "open its link"}
	switch r, ok := t.selected(); {
	case !ok:
		return ui.Hints(keys.StartCI, keys.Approve, keys.ShowFiles)
	case r.group != nil:
		open.Word = "fold or unfold"
	case landing.Unstarted(r.job):
		open.Word = "start"
	case r.job.Source == ci.Actions:
		open.Word = "log"
	}
	return append([]ui.Hint{open}, ui.Hints(keys.Rerun, keys.Select, keys.Search, keys.Approve, keys.Merge, keys.Watch)...)
}

// Act implements pull.Tab.
func (t *Tab) Act(press keys.Press) bool {
	r, ok := t.selected()
	switch {
	case !ok:
		return false
	case press.Action == keys.Open:
		t.open(r)
	case press.Action == keys.Select:
		if t.chosen[r.job.Key()] {
			delete(t.chosen, r.job.Key())
		} else if r.group == nil {
			t.chosen[r.job.Key()] = true
		}
		t.pager.Move(1)
	case press.Action == keys.Back && len(t.chosen) > 0:
		clear(t.chosen)
	case press.Action == keys.Search:
		dialog.Ask(t.host, "Search:", "", func(needle string) { t.needle = needle; t.find(0, 1) })
	case press.Action == keys.NextMatch:
		t.find(t.pager.Cursor.Item+1, 1)
	case press.Action == keys.PrevMatch:
		t.find(t.pager.Cursor.Item-1, -1)
	default:
		return t.pager.Act(press)
	}
	return true
}

func (t *Tab) find(from, direction int) {
	if item, found := t.pager.Find(from, direction, func(i int) bool { return t.rows[i].group == nil && ui.Holds(t.rows[i].job.Title(), t.needle) }); found {
		t.pager.Show(item)
	} else {
		t.host.Flash("No job matches '" + t.needle + "'.")
	}
}

func (t *Tab) open(r row) {
	switch job := r.job; {
	case r.group != nil:
		t.toggled[job.Workflow] = !t.toggled[job.Workflow]
		t.Show(t.detail)
	case landing.Unstarted(job):
		t.Start(t.detail, []ci.Key{job.Key()})
	case job.Source == ci.Actions && job.ID != 0:
		repo := t.detail.Ref.Repo
		openLog(t.host, job, t.detail.Annotations, t.Browse, func(ctx context.Context) (*landing.Log, error) { return t.Log(ctx, repo, job) })
	case job.URL != "":
		t.Browse(job.URL)
	default:
		t.host.Fail(landing.NoLog{Job: job})
	}
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.pager.HandleMouse(mouse) {
		t.Act(keys.Press{Action: keys.Open})
	}
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, height int) (lines []ui.Line) {
	r, ok := t.selected()
	switch {
	case !ok && t.detail.CI.Problem != "":
		return ui.Notice(ui.Warn, "The checks could not be read: "+t.detail.CI.Problem+".", "", width, height)
	case !ok:
		return ui.Notice(ui.Plain, "No checks have reported on this commit.", "That is not a pass: nothing has tested it.", width, height)
	}
	about := t.drawAbout(r.job, width)
	if height < 3*len(about) {
		about = nil
	}
	for _, at := range t.pager.Visible(height - len(about)) {
		lines = append(lines, ui.Cursor(t.drawRow(t.rows[at.Item], width-2), at == t.pager.Cursor, width))
	}
	return append(ui.Fill(lines, height-len(about)), about...)
}

func (t *Tab) drawRow(r row, width int) ui.Line {
	job := r.job
	if r.group != nil {
		glyph := "▾ "
		if t.toggled[job.Workflow] {
			glyph = "▸ "
		}
		return ui.Join(ui.Text(ui.Faint, " "+glyph).Add(ui.Bold, job.Workflow+"  "), present.CICell(ci.Summarize(r.group, "")))
	}
	mark, name, required := ui.Space(1), ui.Join(present.Glyph(job.State), ui.Text(ui.Plain, " "+ui.Steady(job.Title()))), ui.Line{}
	if t.chosen[job.Key()] {
		mark = ui.Text(ui.Title, "•")
	}
	if slices.ContainsFunc(t.rows, func(other row) bool { return other.group != nil && other.job.Workflow == job.Workflow }) {
		name = ui.Join(ui.Space(2), present.Glyph(job.State), ui.Text(ui.Plain, " "+ui.Steady(job.Name)))
	}
	if job.Required {
		required = ui.Text(ui.Faint, "required")
	}
	if job.NotCI {
		required = ui.Text(ui.Faint, "not CI")
	}
	const attemptsWidth, requiredWidth, timeWidth = 12, 9, 7
	nameWidth := min(t.nameWidth, max(width-attemptsWidth-requiredWidth-timeWidth-3, 12), 70)
	line := ui.Join(mark, name.Highlight(t.needle).ClipMiddle(nameWidth).Fit(nameWidth).Linked(job.URL), ui.Space(2), present.Attempts(job).Fit(attemptsWidth),
		required.Fit(requiredWidth), ui.Text(ui.Faint, duration(job)).FitRight(timeWidth))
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
	return append([]ui.Line{ui.Rule(ui.Text(ui.Bold, job.Title()), width)}, ui.Prefix(ui.Space(1), []ui.Line{state, verdict, ui.Text(ui.Faint, job.URL).Linked(job.URL)})...)
}
