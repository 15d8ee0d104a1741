package checks

import (
	"slices"

	"revq/internal/rules/ci"
	"revq/tui/internal/ui"
)

// mostShownAlike is how many jobs that fail alike are listed before they fold to one example.
const mostShownAlike = 3

// groupKey names a workflow, or a way of failing that several jobs share.
type groupKey struct{ workflow, signature string }

func (k groupKey) isCause() bool { return k.signature != "" }

// row is a job, or the heading of a group of them.
type row struct {
	job      ci.Job   // of a heading, its first
	key      groupKey // of the group that it heads or is in, if any
	group    []ci.Job // of a heading
	isFolded bool
	moved    int // of a workflow's jobs, how many are listed under their cause
}

func (r row) isHeading() bool { return r.group != nil }

// isSame follows a job from one group to another.
func (r row) isSame(other row) bool {
	if r.isHeading() {
		return other.isHeading() && r.key == other.key
	}
	return !other.isHeading() && r.job.Key() == other.job.Key()
}

// name leaves out the workflow if the heading above has it.
func (r row) name() string {
	if r.key.workflow != "" {
		return r.job.Name
	}
	return r.job.Title()
}

// arrange lists the jobs that fail alike, then the rest. Jobs come most urgent first, so the
// workflows do too. The cursor stays on its job.
func (t *Tab) arrange() {
	was, had := t.selected()
	byCause := map[groupKey][]ci.Job{}
	byWorkflow := map[string][]ci.Job{}
	for _, job := range t.detail.Jobs {
		byWorkflow[job.Workflow] = append(byWorkflow[job.Workflow], job)
		if key := t.causeOf(job); key.isCause() {
			byCause[key] = append(byCause[key], job)
		}
	}
	isAlike := func(job ci.Job) bool { return len(byCause[t.causeOf(job)]) > 1 }

	var causes, rest []row
	for _, job := range t.detail.Jobs {
		if key := t.causeOf(job); isAlike(job) && byCause[key][0].Key() == job.Key() {
			causes = append(causes, t.causeRows(key, byCause[key], was)...)
		}
		switch workflow := byWorkflow[job.Workflow]; {
		case job.Workflow != "" && len(workflow) > 1:
			if workflow[0].Key() == job.Key() {
				rest = append(rest, t.workflowRows(workflow, isAlike)...)
			}
		case !isAlike(job):
			rest = append(rest, row{job: job})
		}
	}
	t.rows = slices.Concat(causes, rest)
	t.names = nil
	t.pager.Count = len(t.rows)
	if at := slices.IndexFunc(t.rows, was.isSame); had && at >= 0 {
		wasAtTop := t.pager.Top == ui.Position{}
		t.pager.Follow(at)
		if wasAtTop { // a new cause comes into view, and not above it
			t.pager.Top = ui.Position{}
		}
	} else if !had {
		t.pager.Cursor.Item = t.firstRow()
	}
}

// firstRow is where the cursor starts: on a failure whose log can say what failed, or else on the first job.
func (t *Tab) firstRow() int {
	isJob := func(r row) bool { return !r.isHeading() }
	tellsWhy := func(r row) bool { return isJob(r) && r.job.State == ci.Failing && t.hasLog(r.job) }
	if at := slices.IndexFunc(t.rows, tellsWhy); at >= 0 {
		return at
	}
	return max(slices.IndexFunc(t.rows, isJob), 0)
}

func (t *Tab) causeOf(job ci.Job) groupKey {
	if !job.State.Red() {
		return groupKey{}
	}
	return groupKey{signature: t.reader.of(job).signature}
}

// causeRows folds a long group to one example, which is the job with the cursor if that is in it.
func (t *Tab) causeRows(key groupKey, jobs []ci.Job, cursor row) []row {
	isFolded := (len(jobs) > mostShownAlike) != t.toggled[key]
	rows := []row{{job: jobs[0], key: key, group: jobs, isFolded: isFolded}}
	example := max(slices.IndexFunc(jobs, func(job ci.Job) bool { return cursor.isSame(row{job: job}) }), 0)
	for i, job := range jobs {
		if !isFolded || i == example || t.isSought(job) {
			rows = append(rows, row{job: job, key: key})
		}
	}
	return rows
}

// workflowRows has a heading that counts all the workflow's jobs, lest it look green without its failures.
func (t *Tab) workflowRows(jobs []ci.Job, isListedAbove func(ci.Job) bool) []row {
	key := groupKey{workflow: jobs[0].Workflow}
	left := slices.DeleteFunc(slices.Clone(jobs), isListedAbove)
	if len(left) == 0 {
		return nil
	}
	rows := []row{{job: left[0], key: key, group: jobs, isFolded: t.toggled[key], moved: len(jobs) - len(left)}}
	for _, job := range left {
		if !t.toggled[key] {
			rows = append(rows, row{job: job, key: key})
		}
	}
	return rows
}
