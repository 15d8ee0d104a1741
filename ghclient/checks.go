package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"

	"revq/internal/ci"
	"revq/internal/diff"
	"revq/internal/pr"
)

type checksNode struct {
	Oid               diff.OID
	SuiteCount        connection[struct{}]
	CheckSuites       connection[suiteNode]
	StatusCheckRollup struct {
		State    string
		Counts   json.RawMessage
		Contexts connection[jobNode]
	}
}

type suiteNode struct {
	DatabaseID  int64
	Conclusion  string
	App         struct{ Slug string }
	WorkflowRun struct {
		DatabaseID int64
		Event      string
		Workflow   struct {
			DatabaseID int64
			Name       string
		}
	}
}

func (n suiteNode) origin() string {
	if run := n.WorkflowRun; run.DatabaseID != 0 {
		return fmt.Sprint(run.Workflow.DatabaseID, " ", run.Event)
	}
	return "app " + n.App.Slug
}

func (n suiteNode) job() ci.Job {
	job := ci.Job{Source: ci.App, Origin: n.origin(), Suite: n.DatabaseID, Run: n.WorkflowRun.DatabaseID, Workflow: n.WorkflowRun.Workflow.Name}
	if job.Run != 0 {
		job.Source = ci.Actions
	}
	return job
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
		job := ci.Job{Source: ci.Status, Name: n.Context, State: jobState(n.State), URL: n.TargetURL, Summary: n.Description, Required: n.IsRequired, Ended: n.CreatedAt}
		if job.State == ci.Running {
			job.Started = n.CreatedAt
		}
		return job
	}
	job := n.CheckSuite.job()
	job.ID, job.Name, job.State, job.Required = n.DatabaseID, n.Name, jobState(cmp.Or(n.Conclusion, n.Status)), n.IsRequired
	job.Started, job.Ended, job.URL, job.Summary = n.StartedAt, n.CompletedAt, n.DetailsURL, n.Title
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

// jobs includes the workflows that the rollup omits because they have no jobs yet.
func (n *checksNode) jobs() (jobs []ci.Job, origins map[int64]string) {
	origins, started := map[int64]string{}, map[int64]bool{}
	for _, node := range n.StatusCheckRollup.Contexts.Nodes {
		if node.Type != "" {
			job := node.job()
			jobs, origins[job.Suite], started[job.Suite] = append(jobs, job), job.Origin, true
		}
	}
	newest := map[string]int64{}
	for _, suite := range n.CheckSuites.Nodes {
		origins[suite.DatabaseID], newest[suite.origin()] = suite.origin(), max(newest[suite.origin()], suite.DatabaseID)
	}
	for _, suite := range n.CheckSuites.Nodes {
		job := suite.job()
		if job.Name = job.Workflow; job.Source != ci.Actions || started[job.Suite] || newest[job.Origin] != job.Suite {
			continue
		}
		switch suite.Conclusion {
		case "ACTION_REQUIRED":
			job.Source, job.State, job.Summary = ci.Held, ci.Waiting, "a fork's run: it awaits a maintainer's approval"
		case "STARTUP_FAILURE", "FAILURE":
			job.State, job.Summary = ci.Failing, "the workflow could not start"
		default:
			continue
		}
		jobs = append(jobs, job)
	}
	return jobs, origins
}

// addLastChecks completes, in one request for all, the rows whose checks fit on two pages. Any that
// it fails to complete are paged one by one.
func (c *Client) addLastChecks(ctx context.Context, nodes []*signalsNode) {
	const twoPages = 200
	cut := map[pr.ID]*checksNode{}
	var ids []pr.ID
	for _, node := range nodes {
		if node == nil {
			continue
		}
		if contexts := node.tip().StatusCheckRollup.Contexts; contexts.PageInfo.HasNextPage && contexts.TotalCount <= twoPages {
			cut[node.ID], ids = node.tip(), append(ids, node.ID)
		}
	}
	last, _ := c.lastChecks(ctx, ids)
	for id, checks := range last {
		first, more := &cut[id].StatusCheckRollup.Contexts, checks.StatusCheckRollup.Contexts
		if checks.Oid == cut[id].Oid && more.TotalCount == first.TotalCount {
			first.Nodes, first.PageInfo.HasNextPage = append(first.Nodes, more.Nodes...), false
		}
	}
}

func (c *Client) lastChecks(ctx context.Context, ids []pr.ID) (map[pr.ID]*checksNode, error) {
	last := map[pr.ID]*checksNode{}
	_, err := inBatches(ctx, c, ids, c.batch.get(), func(ids []pr.ID) error {
		var data struct{ Nodes []*pulseNode }
		_, err := ask(ctx, c, "LastChecks", variables{"ids": ids}, &data)
		for _, node := range data.Nodes {
			if err == nil && node != nil && slices.Contains(ids, node.ID) {
				last[node.ID] = node.tip()
			}
		}
		return err
	})
	return last, err
}

// addJobs fills in a row's CI. Checks that cannot be read make it unknown; the error is one that may pass.
func (c *Client) addJobs(ctx context.Context, row *pr.Detail, node *signalsNode, found problems) error {
	checks := node.tip()
	err := found.where(func(p problem) bool { return p.touches("tip") }).first()
	if checks.Oid != row.Head { // GitHub lists only the first 250 commits
		checks = &checksNode{}
		checks.StatusCheckRollup.Contexts.PageInfo.HasNextPage = true
	}
	err = cmp.Or(c.finishChecks(ctx, row.Ref, string(row.Head), checks), err)
	if err == nil && slices.ContainsFunc(checks.StatusCheckRollup.Contexts.Nodes, func(n jobNode) bool { return n.Type == "" }) {
		err = errNullNodes
	}
	reported, origins := checks.jobs()
	required, problem := node.required(), ""
	if err != nil {
		required, problem = nil, err.Error() // a required job may be among those that were not read
	}
	if row.State != pr.Open {
		required = slices.DeleteFunc(required, func(name string) bool {
			return !slices.ContainsFunc(reported, func(j ci.Job) bool { return j.Name == name })
		})
	}
	row.Jobs, row.Origins = ci.Settle(reported, required), origins
	if row.CI = ci.Summarize(row.Jobs, problem); !Passing(err) {
		return nil
	}
	row.Pulse = ""
	return err
}

func (c *Client) finishChecks(ctx context.Context, ref pr.Ref, commit string, checks *checksNode) error {
	for contexts := &checks.StatusCheckRollup.Contexts; contexts.PageInfo.HasNextPage; {
		var data struct{ Repository struct{ Object *checksNode } }
		values := variables{"commit": commit, "number": ref.Number, "forPull": ref.Number > 0, "after": cursor(contexts.PageInfo.EndCursor)}
		found, err := query(ctx, c, "CommitChecks", repoVariables(ref.Repo, values), &data)
		if err = cmp.Or(err, found.first()); err != nil || data.Repository.Object == nil {
			return cmp.Or(err, errGone)
		}
		page := data.Repository.Object.StatusCheckRollup.Contexts
		contexts.Nodes, contexts.PageInfo, checks.CheckSuites = append(contexts.Nodes, page.Nodes...), page.PageInfo, data.Repository.Object.CheckSuites
	}
	return nil
}

func (n *checksNode) failing() []string {
	reported, _ := n.jobs()
	return ci.FailingTitles(ci.Settle(reported, nil))
}

// FailingOnBranch names the jobs that fail on the tip of a branch.
func (c *Client) FailingOnBranch(ctx context.Context, repo, branch string) ([]string, error) {
	var checks checksNode
	checks.StatusCheckRollup.Contexts.PageInfo.HasNextPage = true
	err := c.finishChecks(ctx, pr.Ref{Repo: repo}, "refs/heads/"+branch, &checks)
	return checks.failing(), err
}

// FailingOnPulls names the failing jobs of each of the 50 open pull requests that were updated last.
func (c *Client) FailingOnPulls(ctx context.Context, repo string) (map[pr.ID][]string, error) {
	var data struct {
		Repository struct{ PullRequests connection[pulseNode] }
	}
	if _, err := query(ctx, c, "Neighbours", repoVariables(repo, variables{}), &data); err != nil {
		return nil, err
	}
	failing := map[pr.ID][]string{}
	var red []pr.ID
	for _, node := range data.Repository.PullRequests.Nodes {
		if failing[node.ID] = nil; jobState(node.tip().StatusCheckRollup.State) == ci.Failing {
			red = append(red, node.ID)
		}
	}
	last, err := c.lastChecks(ctx, red)
	for id, checks := range last {
		if contexts := &checks.StatusCheckRollup.Contexts; contexts.TotalCount > len(contexts.Nodes) && err == nil {
			contexts.Nodes, contexts.PageInfo.HasNextPage = nil, true
			err = c.finishChecks(ctx, pr.Ref{Repo: repo}, string(checks.Oid), checks)
		}
		failing[id] = checks.failing()
	}
	return failing, err
}

// PastStatuses lists every status that was ever set on a commit.
func (c *Client) PastStatuses(ctx context.Context, repo string, commit diff.OID) ([]ci.Job, error) {
	owner, name := ownerAndName(repo)
	statuses, err := pages(ctx, c, func(page github.ListOptions) ([]*github.RepoStatus, *github.Response, error) {
		return c.rest.Repositories.ListStatuses(ctx, owner, name, string(commit), &page)
	})
	jobs := make([]ci.Job, len(statuses))
	for i, s := range statuses {
		jobs[i] = ci.Job{Source: ci.Status, ID: s.GetID(), Name: s.GetContext(), State: jobState(s.GetState()), URL: s.GetTargetURL(), Started: s.GetCreatedAt().Time}
	}
	return jobs, err
}

// PastRuns lists every attempt of every check run of a commit, and the ids of those with annotations.
func (c *Client) PastRuns(ctx context.Context, repo string, commit diff.OID) (jobs []ci.Job, annotated []int64, err error) {
	owner, name := ownerAndName(repo)
	runs, err := pages(ctx, c, func(page github.ListOptions) ([]*github.CheckRun, *github.Response, error) {
		list, reply, err := c.rest.Checks.ListCheckRunsForRef(ctx, owner, name, string(commit), &github.ListCheckRunsOptions{Filter: github.String("all"), ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, reply, nil
	})
	for _, run := range runs {
		jobs = append(jobs, ci.Job{
			Source: ci.App, ID: run.GetID(), Suite: run.GetCheckSuite().GetID(), Name: run.GetName(), Summary: run.GetOutput().GetSummary(),
			State: jobState(cmp.Or(run.GetConclusion(), run.GetStatus())), Started: run.GetStartedAt().Time, Ended: run.GetCompletedAt().Time,
		})
		if run.GetOutput().GetAnnotationsCount() > 0 {
			annotated = append(annotated, run.GetID())
		}
	}
	return jobs, annotated, err
}

// Annotations lists the messages that a job attached to lines.
func (c *Client) Annotations(ctx context.Context, repo string, job ci.Job) ([]ci.Annotation, error) {
	owner, name := ownerAndName(repo)
	found, err := pages(ctx, c, func(page github.ListOptions) ([]*github.CheckRunAnnotation, *github.Response, error) {
		return c.rest.Checks.ListCheckRunAnnotations(ctx, owner, name, job.ID, &page)
	})
	annotations := make([]ci.Annotation, len(found))
	for i, a := range found {
		annotations[i] = ci.Annotation{Job: job.Name, Path: a.GetPath(), Line: a.GetEndLine(), Message: a.GetMessage(), Failure: a.GetAnnotationLevel() == "failure"}
	}
	return annotations, err
}

// Log streams an Actions job's log to consume, which is called afresh if the download has to start again.
func (c *Client) Log(ctx context.Context, repo string, job int64, consume func(io.Reader) error) error {
	return c.read(ctx, func() error {
		request, err := c.rest.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/actions/jobs/%d/logs", repo, job), nil)
		if err != nil {
			return err
		}
		reply, err := c.http.Do(request.WithContext(ctx))
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		return consume(reply.Body)
	})
}
