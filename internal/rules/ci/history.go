package ci

import (
	"slices"
	"strings"
)

// WithHistory gives each job its attempts. Past holds every check run and status of the commit;
// origins maps a check suite to the Origin of its jobs, which GitHub's history does not name.
func WithHistory(jobs, past []Job, origins map[int64]string) []Job {
	byKey := map[Key][]Job{}
	for _, report := range past {
		if report.Source != Status {
			report.Origin = origins[report.Suite]
		}
		byKey[report.Key()] = append(byKey[report.Key()], report)
	}
	jobs = slices.Clone(jobs)
	for i := range jobs {
		job := &jobs[i]
		reports := byKey[job.Key()]
		slices.SortStableFunc(reports, olderFirst)
		if job.Source == Status {
			job.statusAttempts(reports)
		} else {
			job.runAttempts(reports)
		}
	}
	return jobs
}

// statusAttempts reads a stream of statuses, in which one attempt may report many times.
func (j *Job) statusAttempts(reports []Job) {
	j.Attempts = nil
	var last Job
	for _, report := range reports {
		switch {
		case last.State == Running:
			j.Attempts[len(j.Attempts)-1] = report.State
		case report.State == last.State && report.URL == last.URL && report.URL != "":
			// The same attempt has reported again.
		default:
			j.Attempts = append(j.Attempts, report.State)
			j.Started = report.Started
		}
		last = report
	}
}

// runAttempts skips the copies that Actions makes, under new ids, of the jobs that a re-run left alone.
func (j *Job) runAttempts(reports []Job) {
	j.Attempts = nil
	isCopy := func(a, b Job) bool {
		return a.State == b.State && a.Suite == b.Suite && a.Started.Equal(b.Started) && a.Ended.Equal(b.Ended)
	}
	for _, report := range slices.CompactFunc(reports, isCopy) {
		j.Attempts = append(j.Attempts, report.State)
	}
}

// WithBlame notes, on each failing job, where else it fails. Jobs are matched by title, since the
// base branch runs them for another event. OnBase is nil if the base's jobs could not be read.
func WithBlame(jobs []Job, onBase map[string]BaseRun, onOthers [][]string) []Job {
	jobs = slices.Clone(jobs)
	for i := range jobs {
		job := &jobs[i]
		if job.State != Failing {
			continue
		}
		run, hasRun := onBase[branchTitle(job.Title())]
		if onBase != nil && !hasRun {
			run.State = None
		}
		job.Blame = Blame{OnBase: run.State == Failing, Base: run, Compared: len(onOthers)}
		for _, failing := range onOthers {
			job.Blame.Others += countIf(slices.Contains(failing, job.Title()))
		}
	}
	return jobs
}

// branchTitle is what Buildkite and Jenkins call a pull request's job when it runs on a branch.
var branchTitle = strings.NewReplacer("/pr/", "/", "/pr-head", "/branch", "/pr-merge", "/branch").Replace

// BaseRuns gives WithBlame the jobs that ran on a branch. Of several with one title, it takes the most urgent.
func BaseRuns(jobs []Job) map[string]BaseRun {
	runs := map[string]BaseRun{}
	for _, job := range jobs {
		title := branchTitle(job.Title())
		other, hasOther := runs[title]
		isMoreUrgent := !hasOther || slices.Index(byUrgency, job.State) < slices.Index(byUrgency, other.State)
		if job.State != Skipped && isMoreUrgent {
			runs[title] = BaseRun{State: job.State, Source: job.Source, ID: job.ID, URL: job.URL}
		}
	}
	return runs
}

// FailingTitles names the jobs that fail.
func FailingTitles(jobs []Job) []string {
	var titles []string
	for _, job := range jobs {
		if job.State == Failing {
			titles = append(titles, job.Title())
		}
	}
	return titles
}
