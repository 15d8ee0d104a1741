package checks

import (
	"context"
	"maps"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/tui/internal/ui"
)

const (
	mostReadAhead = 24 // failed jobs of one pull request; the others are read when the cursor comes to them
	mostAtOnce    = 2  // beside the selected job
)

// finding is what is known of why a job failed. Its zero value is that nobody has asked.
type finding struct {
	diagnosis *ci.Diagnosis
	signature string
	err       error
}

// reader finds out what failed in the jobs, while the tab is on screen.
type reader struct {
	host      ui.Host
	logs      Logs
	onFound   func()
	findings  map[string]finding // by the log's id; the zero value while it is being read
	underWay  int
	elsewhere map[string][]int // the other pull requests on which each test fails
	hasLooked bool
}

func (r *reader) of(job ci.Job) finding { return r.findings[job.LogID()] }

// forgetErrors lets the logs that could not be read be tried again.
func (r *reader) forgetErrors() {
	maps.DeleteFunc(r.findings, func(_ string, found finding) bool { return found.err != nil })
}

// advance starts the next reads: the selected job, then that job on the base, then the other failures.
func (r *reader) advance(d *pr.Detail, selected ci.Job) {
	if !r.hasLooked && d.CI.Red > 0 {
		r.hasLooked = true
		r.host.Go(func(context.Context) func() {
			elsewhere := r.logs.FailedElsewhere(d.Ref)
			return func() { r.elsewhere = elsewhere }
		})
	}
	if selected.State.Red() && r.underWay <= mostAtOnce {
		r.start(subjectOf(d, selected), r.logs.Diagnose)
	}
	isWorthComparing := selected.Blame.OnBase && r.of(selected).diagnosis != nil
	if isWorthComparing && r.underWay <= mostAtOnce {
		r.start(joblog.Subject{Ref: pr.Ref{Repo: d.Ref.Repo}, Job: selected.OnBase()}, r.logs.Prefetch)
	}
	for _, job := range d.Jobs[:min(len(d.Jobs), mostReadAhead)] { // the failures come first
		if job.State == ci.Failing && r.underWay < mostAtOnce {
			r.start(subjectOf(d, job), r.logs.Prefetch)
		}
	}
}

func subjectOf(d *pr.Detail, job ci.Job) joblog.Subject {
	return joblog.Subject{Ref: d.Ref, Head: d.Head, Job: job}
}

func (r *reader) start(subject joblog.Subject, read func(context.Context, joblog.Subject) (*ci.Diagnosis, error)) {
	id := subject.Job.LogID()
	if _, isAsked := r.findings[id]; isAsked {
		return
	}
	err := r.logs.CanRead(subject.Ref.Repo, subject.Job)
	r.findings[id] = finding{err: err}
	if err != nil {
		return
	}
	r.underWay++
	r.host.Go(func(ctx context.Context) func() {
		found := newFinding(read(ctx, subject))
		return func() {
			r.underWay--
			r.take(subject.Job, found)
		}
	})
}

func newFinding(diagnosis *ci.Diagnosis, err error) finding {
	if err != nil {
		return finding{err: err}
	}
	return finding{diagnosis: diagnosis, signature: diagnosis.Signature()}
}

func (r *reader) take(job ci.Job, found finding) {
	if found.err == nil || r.of(job).diagnosis == nil { // the log may have been opened meanwhile
		r.findings[job.LogID()] = found
		r.onFound()
	}
}
