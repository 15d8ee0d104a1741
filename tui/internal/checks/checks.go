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

// Logs is where logs, and what failed in them, come from.
type Logs interface {
	CanRead(repo string, job ci.Job) error
	Log(context.Context, joblog.Subject) (*joblog.Log, error)
	Diagnose(context.Context, joblog.Subject) (*ci.Diagnosis, error)
	Prefetch(context.Context, joblog.Subject) (*ci.Diagnosis, error)
	FailedElsewhere(pr.Ref) map[string][]int
}

// Options are the tab's services.
type Options struct {
	Logs   Logs
	Browse func(url string)
	Copy   func(text, what string)
	Start  func(*pr.Detail, []ci.Key)
	// GoTo shows a line that a log names. It calls closeLog if the log would be in the way.
	GoTo func(d *pr.Detail, place ci.Place, closeLog func())
}

// Tab is the Checks tab.
type Tab struct {
	Options
	host    ui.Host
	detail  *pr.Detail
	reader  *reader
	rows    []row
	pager   ui.Pager
	chosen  map[ci.Key]bool
	toggled map[groupKey]bool // the groups that are folded against their default
	needle  string

	// From the last Layout.
	width   int
	columns columns
	names   []string          // of the rows, cut to fit; nil once the rows have changed
	titles  map[ci.Key]string // of the jobs, cut to fit above the pane
	pane    []ui.Line
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{Options: options, host: host, chosen: map[ci.Key]bool{}, toggled: map[groupKey]bool{}}
	t.reader = &reader{host: host, logs: options.Logs, onFound: t.arrange, findings: map[string]finding{}}
	return t
}

// Show implements pull.Tab.
func (t *Tab) Show(d *pr.Detail) {
	if t.detail != nil && !d.ReadAt.Equal(t.detail.ReadAt) {
		t.reader.forgetErrors()
	}
	t.detail = d
	t.arrange()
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
	case t.hasLog(r.job):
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

// choose marks a job, or all those that fail alike.
func (t *Tab) choose(r row) {
	jobs := []ci.Job{r.job}
	if r.isHeading() && r.key.isCause() {
		jobs = r.group
	} else if r.isHeading() {
		jobs = nil
	}
	wasChosen := t.chosen[r.job.Key()]
	for _, job := range jobs {
		if wasChosen {
			delete(t.chosen, job.Key())
		} else {
			t.chosen[job.Key()] = true
		}
	}
	t.pager.Move(1)
}

func (t *Tab) search(needle string) {
	t.needle = needle
	t.arrange()
	t.find(0, 1)
}

func (t *Tab) isSought(job ci.Job) bool { return t.needle != "" && ui.Holds(job.Title(), t.needle) }

func (t *Tab) hasLog(job ci.Job) bool { return t.Logs.CanRead(t.detail.Ref.Repo, job) == nil }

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
		t.toggled[r.key] = !t.toggled[r.key]
		t.arrange()
	case landing.Unstarted(job):
		t.Start(t.detail, []ci.Key{job.Key()})
	case t.hasLog(job):
		openLog(t.host, t.Options, t.detail, job, func(found finding) { t.reader.take(job, found) })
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
