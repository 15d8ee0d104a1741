// Package ci says what a commit's checks amount to: jobs, attempts, flakes and log excerpts.
package ci

import (
	"cmp"
	"slices"
	"time"
)

// State is the state of one job, or of all of a commit's jobs.
type State string

// The states. Skipped and Cancelled are only a job's; None and Unknown only a commit's.
const (
	Failing   State = "failing"
	Cancelled State = "cancelled"
	Running   State = "running"
	Waiting   State = "waiting"
	Passing   State = "passing"
	Skipped   State = "skipped"
	None      State = "none"
	Unknown   State = "unknown"
)

var byUrgency = []State{Failing, Cancelled, Running, Waiting, Passing, Skipped}

// Red reports whether the job ended without passing.
func (s State) Red() bool { return s == Failing || s == Cancelled }

// Sentence says what a commit's state means.
func (s State) Sentence() string {
	if s == None {
		return "no checks have run"
	}
	return "CI is " + string(s)
}

// Source is where a job comes from, which decides how it is started and whether it has a log.
type Source string

// The sources. The last three stand for something that has not run.
const (
	Actions Source = "actions"
	App     Source = "app"
	Status  Source = "status"
	Missing Source = "missing" // required, and never reported
	Held    Source = "held"    // a workflow that awaits a maintainer's approval
	Gated   Source = "gated"   // a suite that this repo starts only when asked
)

// Job is a check run or a commit status.
type Job struct {
	Name     string
	Workflow string `json:",omitempty"`
	Origin   string `json:",omitempty"` // tells jobs of one name apart: the workflow and event, or the app
	Source   Source
	State    State
	Required bool      `json:",omitempty"`
	NotCI    bool      `json:",omitempty"` // it reports something else, such as whether a bot would merge
	Started  time.Time `json:",omitzero"`
	Ended    time.Time `json:",omitzero"`
	URL      string    `json:",omitempty"`
	Summary  string    `json:",omitempty"`
	ID       int64     `json:",omitempty"`
	Suite    int64     `json:",omitempty"`
	Run      int64     `json:",omitempty"`
	Attempts []State   `json:",omitempty"` // on this commit, oldest first; empty until read
	Blame    Blame     `json:",omitzero"`
}

// Blame is the evidence that a failure is not the pull request's fault.
type Blame struct {
	OnBase   bool
	Others   int // other open pull requests on which it fails
	Compared int // how many were looked at
}

// Key identifies a job across attempts and commits.
type Key struct{ Origin, Name string }

// Key returns the job's identity.
func (j Job) Key() Key { return Key{j.Origin, j.Name} }

// Title is the name with its workflow.
func (j Job) Title() string {
	if j.Workflow == "" || j.Workflow == j.Name {
		return j.Name
	}
	return j.Workflow + " / " + j.Name
}

// Flaky reports whether the job failed and then passed on one commit.
func (j Job) Flaky() bool {
	failed := slices.Index(j.Attempts, Failing)
	return failed >= 0 && slices.Contains(j.Attempts[failed:], Passing)
}

// Tries counts the attempts. A job that has reported has had one, even if its history was not read.
func (j Job) Tries() int {
	return max(len(j.Attempts), one(j.Source == Actions || j.Source == App || j.Source == Status))
}

// Duration is how long the job took, or has taken; 0 if that is not known.
func (j Job) Duration(now time.Time) time.Duration {
	if j.State == Running {
		j.Ended = now
	}
	if j.Started.IsZero() || j.Ended.Before(j.Started) {
		return 0
	}
	return j.Ended.Sub(j.Started)
}

func olderFirst(a, b Job) int {
	if a.Started.IsZero() || b.Started.IsZero() || a.Suite == b.Suite {
		return cmp.Compare(a.ID, b.ID)
	}
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}

// supersedes is true of the newer job, except that a run which skips a job, as one set off by a label
// does, says nothing about it.
func supersedes(job, other Job) bool {
	if job.Run != 0 && job.ID == 0 { // it stands for the newest run of a workflow that is named like its job
		return job.Suite != other.Suite || !other.State.Red()
	}
	ran := func(j Job) bool { return j.State != Skipped && j.State != Cancelled }
	if job.Suite != other.Suite && (job.State == Skipped && ran(other) || other.State == Skipped && ran(job)) {
		return ran(job)
	}
	return olderFirst(job, other) > 0
}

// Settle turns what GitHub reports into the jobs that count: the newest of each, and one for every
// required name that never reported, most urgent first.
func Settle(reported []Job, required []string) []Job {
	at, names := map[Key]int{}, map[string]bool{}
	newestSuite := map[string]int64{}
	for _, job := range reported {
		newestSuite[job.Origin] = max(newestSuite[job.Origin], job.Suite)
	}
	var jobs []Job
	for _, job := range reported {
		if job.Source == Actions && job.State == Cancelled && job.Suite < newestSuite[job.Origin] {
			continue // a run cancelled for a newer one leaves jobs whose matrix names were never filled in
		}
		job.Required = job.Required || slices.Contains(required, job.Name)
		names[job.Name] = true
		switch i, seen := at[job.Key()]; {
		case !seen:
			at[job.Key()] = len(jobs)
			jobs = append(jobs, job)
		case supersedes(job, jobs[i]):
			jobs[i] = job
		}
	}
	for _, name := range required {
		if !names[name] {
			names[name] = true
			jobs = append(jobs, Job{Name: name, Source: Missing, State: Waiting, Required: true, Summary: "required, but never reported"})
		}
	}
	return Sorted(jobs)
}

// Sorted orders jobs in place, most urgent first.
func Sorted(jobs []Job) []Job {
	slices.SortStableFunc(jobs, func(a, b Job) int {
		return cmp.Or(cmp.Compare(slices.Index(byUrgency, a.State), slices.Index(byUrgency, b.State)),
			cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.Name, b.Name))
	})
	return jobs
}

// Summary is what a row keeps of a commit's jobs.
type Summary struct {
	State                           State
	Total, Red, Running, Waiting    int    `json:",omitempty"`
	Flaky                           int    `json:",omitempty"`
	HasHistory                      bool   `json:",omitempty"` // attempts were read, so Flaky is known
	HasBlame                        bool   `json:",omitempty"` // the base and other pull requests were looked at
	RequiredRed, RequiredUnfinished int    `json:",omitempty"`
	Problem                         string `json:",omitempty"` // why some jobs could not be read
}

// Summarize counts jobs. With a problem, the list is incomplete and only a failure is certain.
func Summarize(jobs []Job, problem string) Summary {
	s := Summary{Problem: problem}
	passed := false
	for _, job := range jobs {
		if job.NotCI {
			continue
		}
		s.Total++
		passed = passed || job.State == Passing
		s.Red += one(job.State.Red())
		s.Running += one(job.State == Running)
		s.Waiting += one(job.State == Waiting)
		s.Flaky += one(job.Flaky())
		s.RequiredRed += one(job.Required && job.State.Red())
		s.RequiredUnfinished += one(job.Required && (job.State == Running || job.State == Waiting))
	}
	switch {
	case s.Red > 0:
		s.State = Failing
	case problem != "":
		s.State = Unknown
	case s.Running > 0:
		s.State = Running
	case s.Waiting > 0:
		s.State = Waiting
	case passed:
		s.State = Passing
	default:
		s.State = None
	}
	return s
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Annotation is a message that a job attached to a line.
type Annotation struct {
	Job, Path, Message string
	Line               int
	Failure            bool
}
