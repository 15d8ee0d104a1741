package ghclient

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
)

// This file mirrors the fragments of documents/checks.graphql.

type checksNode struct {
	Oid               diff.OID
	SuiteCount        connection[struct{}]
	CheckSuites       connection[suiteNode]
	StatusCheckRollup struct {
		State    string
		Counts   countsNode
		Contexts connection[jobNode]
	}
}

type countsNode struct {
	TotalCount                 int
	CheckRunCountsByState      []stateCount
	StatusContextCountsByState []stateCount
}

type stateCount struct {
	State string
	Count int
}

// countsText changes whenever the counts do.
func (n *checksNode) countsText() string {
	return fmt.Sprintln(n.Oid, n.SuiteCount.TotalCount, n.StatusCheckRollup.State, n.StatusCheckRollup.Counts)
}

// checksDigest is the same while reading the jobs would give the same summary. It is empty where
// that cannot be told, as when the head is past the 250 commits that GitHub lists.
func (n *signalsNode) checksDigest(found problems) string {
	tip := n.tip()
	if tip.Oid != n.HeadRefOid {
		return ""
	}
	suites := tip.CheckSuites.Nodes
	isWhole := checksProblem(found) == nil && n.rulesProblem(found) == nil
	return digest(fmt.Sprintln(tip.countsText(), suites, n.BaseRef.requiredChecks(), n.State, isWhole))
}

func (n countsNode) byState() map[ci.State]int {
	counts := map[ci.State]int{}
	for _, entry := range slices.Concat(n.CheckRunCountsByState, n.StatusContextCountsByState) {
		counts[jobState(entry.State)] += entry.Count
	}
	return counts
}

func (n *signalsNode) counts() ci.Counts {
	tip := n.tip()
	counts := ci.Counts{
		Total:       tip.StatusCheckRollup.Counts.TotalCount,
		ByState:     tip.StatusCheckRollup.Counts.byState(),
		HasRequired: len(n.BaseRef.requiredChecks()) > 0,
		SuitesCut:   tip.CheckSuites.PageInfo.HasNextPage,
	}
	for _, suite := range tip.CheckSuites.Nodes {
		counts.Suites = append(counts.Suites, suite.suite())
	}
	return counts
}

type suiteNode struct {
	DatabaseID         int64
	Status, Conclusion string
	App                struct{ Slug string }
	WorkflowRun        struct {
		DatabaseID int64
		Event      string
		Workflow   struct {
			DatabaseID int64
			Name       string
		}
	}
}

func (n suiteNode) origin() string {
	switch run := n.WorkflowRun; {
	case run.DatabaseID != 0:
		return fmt.Sprint(run.Workflow.DatabaseID, " ", run.Event)
	case n.App.Slug != "":
		return "app " + n.App.Slug
	}
	// An app that may not be named could be any app, so its jobs supersede no other suite's.
	return fmt.Sprint("suite ", n.DatabaseID)
}

func (n suiteNode) suite() ci.Suite {
	return ci.Suite{
		ID:       n.DatabaseID,
		Origin:   n.origin(),
		Run:      n.WorkflowRun.DatabaseID,
		Workflow: n.WorkflowRun.Workflow.Name,
		State:    jobState(cmp.Or(n.Conclusion, n.Status)),
		Held:     n.Conclusion == "ACTION_REQUIRED",
	}
}

type jobNode struct {
	Type                                        string `json:"__typename"`
	DatabaseID                                  int64
	Name, Status, Conclusion, DetailsURL, Title string
	Context, State, TargetURL, Description      string
	StartedAt, CompletedAt, CreatedAt           time.Time
	IsRequired                                  bool
	CheckSuite                                  suiteNode
}

func (n jobNode) job() ci.Job {
	if n.Type == "StatusContext" {
		job := ci.Job{
			Source:   ci.Status,
			Name:     n.Context,
			State:    jobState(n.State),
			URL:      n.TargetURL,
			Summary:  n.Description,
			Required: n.IsRequired,
			Ended:    n.CreatedAt,
		}
		if job.State == ci.Running {
			job.Started = n.CreatedAt
		}
		return job
	}
	job := n.CheckSuite.suite().Job()
	job.ID = n.DatabaseID
	job.Name = n.Name
	job.State = jobState(cmp.Or(n.Conclusion, n.Status))
	job.Required = n.IsRequired
	job.Started = n.StartedAt
	job.Ended = n.CompletedAt
	job.URL = n.DetailsURL
	job.Summary = n.Title
	return job
}

// jobState reads a status, or a run's conclusion or progress. What it does not know is never green.
func jobState(word string) ci.State {
	switch strings.ToUpper(word) {
	case "SUCCESS":
		return ci.Passing
	case "FAILURE", "ERROR", "TIMED_OUT", "ACTION_REQUIRED", "STARTUP_FAILURE":
		return ci.Failing
	case "CANCELLED", "STALE":
		return ci.Cancelled
	case "SKIPPED", "NEUTRAL":
		return ci.Skipped
	case "PENDING", "QUEUED", "REQUESTED", "IN_PROGRESS":
		return ci.Running
	}
	return ci.Waiting
}

// jobs includes what the rollup omits: the workflows that have no jobs to show for themselves.
func (n *checksNode) jobs() (jobs []ci.Job, origins map[int64]string) {
	origins = map[int64]string{}
	for _, node := range n.StatusCheckRollup.Contexts.Nodes {
		if node.Type != "" {
			job := node.job()
			jobs = append(jobs, job)
			origins[job.Suite] = job.Origin
		}
	}
	var suites []ci.Suite
	for _, node := range n.CheckSuites.Nodes {
		suites = append(suites, node.suite())
		origins[node.DatabaseID] = node.origin()
	}
	return append(jobs, ci.SuiteJobs(suites, jobs)...), origins
}
