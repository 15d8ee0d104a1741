package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
)

// PastStatuses lists every status that was ever set on a commit.
func (c *Client) PastStatuses(ctx context.Context, repo string, commit diff.OID) ([]ci.Job, error) {
	owner, name := ownerAndName(repo)
	statuses, err := pages(ctx, c, func(page github.ListOptions) ([]*github.RepoStatus, *github.Response, error) {
		return c.rest.Repositories.ListStatuses(ctx, owner, name, string(commit), &page)
	})
	jobs := make([]ci.Job, len(statuses))
	for i, s := range statuses {
		jobs[i] = ci.Job{
			Source:  ci.Status,
			ID:      s.GetID(),
			Name:    s.GetContext(),
			State:   jobState(s.GetState()),
			URL:     s.GetTargetURL(),
			Started: s.GetCreatedAt().Time,
		}
	}
	return jobs, err
}

// PastRuns lists every attempt of every check run of a commit, and the ids of those with annotations.
func (c *Client) PastRuns(
	ctx context.Context, repo string, commit diff.OID,
) (jobs []ci.Job, annotated []int64, err error) {
	owner, name := ownerAndName(repo)
	runs, err := pages(ctx, c, func(page github.ListOptions) ([]*github.CheckRun, *github.Response, error) {
		options := &github.ListCheckRunsOptions{Filter: new("all"), ListOptions: page}
		list, reply, err := c.rest.Checks.ListCheckRunsForRef(ctx, owner, name, string(commit), options)
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, reply, nil
	})
	for _, run := range runs {
		jobs = append(jobs, ci.Job{
			Source:  ci.App,
			ID:      run.GetID(),
			Suite:   run.GetCheckSuite().GetID(),
			Name:    run.GetName(),
			Summary: run.GetOutput().GetSummary(),
			State:   jobState(cmp.Or(run.GetConclusion(), run.GetStatus())),
			Started: run.GetStartedAt().Time,
			Ended:   run.GetCompletedAt().Time,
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
		annotations[i] = ci.Annotation{
			Job:     job.Name,
			Path:    a.GetPath(),
			Line:    a.GetEndLine(),
			Message: a.GetMessage(),
			Failure: a.GetAnnotationLevel() == "failure",
		}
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
