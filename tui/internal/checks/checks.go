// Package checks is the Checks tab, and the log that a job opens.
package checks

import (
	"context"
	"maps"
	"slices"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/internal/service/landing"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Options are the tab's services.
type Options struct {
	Log    func(ctx context.Context, repo string, job ci.Job) (*joblog.Log, error)
	Browse func(url string)
	Start  func(*pr.Detail, []ci.Key)
}

// row is a job, or the heading of the workflow that has these jobs.
type row struct {
	job   ci.Job
	group []ci.Job
}

func (r row) isHeading() bool { return r.group != nil }

func (r row) isSame(other row) bool {
	return r.job.Key() == other.job.Key() && r.isHeading() == other.isHeading()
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
	about     []ui.Line // the selected job, under the list, as last laid out
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	return &Tab{Options: options, host: host, chosen: map[ci.Key]bool{}, toggled: map[string]bool{}}
}

// Show implements pull.Tab. Jobs come most urgent first, so the workflows do too.
func (t *Tab) Show(d *pr.Detail) {
	was, had := t.selected()
	groups := map[string][]ci.Job{}
	t.detail = d
	t.rows = nil
	t.nameWidth = 0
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
	if at := slices.IndexFunc(t.rows, was.isSame); had && at >= 0 {
		t.pager.Follow(at)
	} else if !had && len(t.rows) > 1 && t.rows[0].isHeading() {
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
	case r.isHeading():
		open.Word = "fold or unfold"
	case landing.Unstarted(r.job):
		open.Word = "start"
	case r.job.Source == ci.Actions:
		open.Word = "log"
	}
	rest := ui.Hints(keys.Rerun, keys.Select, keys.Search, keys.Approve, keys.Merge, keys.Watch)
	return append([]ui.Hint{open}, rest...)
}

// Handlers implements pull.Tab.
func (t *Tab) Handlers() ui.Handlers {
	r, hasRows := t.selected()
	handlers := ui.Handlers{
		ui.On(keys.Open, func() { t.open(r) }),
		ui.On(keys.Select, func() { t.choose(r) }),
		ui.On(keys.Search, func() { dialog.Ask(t.host, "Search:", "", t.search) }),
		ui.On(keys.NextMatch, func() { t.find(t.pager.Cursor.Item+1, 1) }),
		ui.On(keys.PrevMatch, func() { t.find(t.pager.Cursor.Item-1, -1) }),
	}
	for i, handler := range handlers {
		handlers[i] = handler.OffIf(!hasRows, "there are no jobs here")
	}
	if hasRows && len(t.chosen) > 0 {
		handlers = append(handlers, ui.On(keys.Back, func() { clear(t.chosen) }))
	}
	return append(handlers, t.pager.Handlers()...)
}

func (t *Tab) choose(r row) {
	if t.chosen[r.job.Key()] {
		delete(t.chosen, r.job.Key())
	} else if !r.isHeading() {
		t.chosen[r.job.Key()] = true
	}
	t.pager.Move(1)
}

func (t *Tab) search(needle string) {
	t.needle = needle
	t.find(0, 1)
}

func (t *Tab) find(from, direction int) {
	matches := func(i int) bool { return !t.rows[i].isHeading() && ui.Holds(t.rows[i].job.Title(), t.needle) }
	if item, found := t.pager.Find(from, direction, matches); found {
		t.pager.Show(item)
	} else {
		t.host.Flash("No job matches '" + t.needle + "'.")
	}
}

func (t *Tab) open(r row) {
	switch job := r.job; {
	case r.isHeading():
		t.toggled[job.Workflow] = !t.toggled[job.Workflow]
		t.Show(t.detail)
	case landing.Unstarted(job):
		t.Start(t.detail, []ci.Key{job.Key()})
	case job.Source == ci.Actions && job.ID != 0:
		repo := t.detail.Ref.Repo
		fetch := func(ctx context.Context) (*joblog.Log, error) { return t.Log(ctx, repo, job) }
		openLog(t.host, job, t.detail.Annotations, t.Browse, fetch)
	case job.URL != "":
		t.Browse(job.URL)
	default:
		t.host.Fail(joblog.NoLogError{Job: job})
	}
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.pager.HandleMouse(mouse) {
		t.Handlers().Dispatch(t.host, keys.Press{Action: keys.Open})
	}
}
