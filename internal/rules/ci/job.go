// Package ci says what a commit's checks amount to: jobs, attempts, flakes and log excerpts.
package ci

import (
	"fmt"
	"slices"
	"strconv"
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
	Base     BaseRun `json:",omitzero"`
	Others   int     // other open pull requests on which it fails
	Compared int     // how many were looked at
}

// BaseRun is a job's run on the tip of the base branch.
type BaseRun struct {
	State  State  // None if the base never ran the job; empty if that is not known
	Source Source `json:",omitempty"`
	ID     int64  `json:",omitempty"`
	URL    string `json:",omitempty"`
}

// OnBase is the job as it ran on the base branch.
func (j Job) OnBase() Job {
	run := j.Blame.Base
	return Job{Name: j.Name, Workflow: j.Workflow, State: run.State, Source: run.Source, ID: run.ID, URL: run.URL}
}

// Key identifies a job across attempts and commits.
type Key struct{ Origin, Name string }

// Key returns the job's identity.
func (j Job) Key() Key { return Key{j.Origin, j.Name} }

// LogID changes whenever the job's log may have. A status keeps its link when a job of its build is retried.
func (j Job) LogID() string {
	if j.Source == Actions {
		return strconv.FormatInt(j.ID, 10)
	}
	return fmt.Sprint(j.URL, " ", j.Tries(), " ", j.Summary)
}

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
	if j.Source == Actions || j.Source == App || j.Source == Status {
		return max(len(j.Attempts), 1)
	}
	return len(j.Attempts)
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

// Annotation is a message that a job attached to a line.
type Annotation struct {
	Job, Path, Message string
	Line               int
	Failure            bool
}
