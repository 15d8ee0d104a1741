package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/pr"
)

// RunAction is something done to an Actions run or job. Its value is the path under actions/.
type RunAction string

// The run actions.
const (
	RerunFailed RunAction = "runs/%d/rerun-failed-jobs"
	RerunAll    RunAction = "runs/%d/rerun"
	RerunJob    RunAction = "jobs/%d/rerun"
	ApproveRun  RunAction = "runs/%d/approve"
)

// Run re-runs or approves an Actions run or job.
func (c *Client) Run(ctx context.Context, repo string, action RunAction, id int64) error {
	return c.write(ctx, func() error {
		return c.sendREST(ctx, http.MethodPost, "repos/"+repo+"/actions/"+fmt.Sprintf(string(action), id), variables{})
	})
}

func (c *Client) sendREST(ctx context.Context, method, path string, body variables) error {
	request, err := c.rest.NewRequest(method, path, body)
	if err == nil {
		_, err = c.rest.Do(ctx, request, nil)
	}
	return err
}

// MergeMessage is the commit message that GitHub would write for a merge by this method.
func (c *Client) MergeMessage(ctx context.Context, ref pr.Ref, method pr.MergeMethod) (string, error) {
	var data struct {
		Repository struct {
			PullRequest *struct{ Headline, Body string }
		}
	}
	values := repoVariables(ref.Repo, variables{"number": ref.Number, "method": strings.ToUpper(string(method))})
	found, err := query(ctx, c, "MergeMessage", values, &data)
	message := data.Repository.PullRequest
	if err != nil || message == nil {
		return "", cmp.Or(err, found.first(), errGone)
	}
	return message.Headline + "\n\n" + message.Body, nil
}

// replacesBody matters because a body that is sent, even empty, drops GitHub's own with its trailers.
func replacesBody(message string) bool {
	headline, body := splitMessage(message)
	endsInBlankLine := strings.HasSuffix(message, "\n\n")
	return body != "" || (headline != "" && endsInBlankLine)
}

// Merge merges, provided that the head has not moved. An empty message leaves it to GitHub, and a
// title alone leaves it the body. A title and a blank line ask for no body.
func (c *Client) Merge(ctx context.Context, pull pr.Brief, method pr.MergeMethod, message string) error {
	owner, name := ownerAndName(pull.Ref.Repo)
	headline, body := splitMessage(message)
	options := &github.PullRequestOptions{
		SHA: string(pull.Head), MergeMethod: string(method),
		CommitTitle: headline, DontDefaultIfBlank: replacesBody(message),
	}
	return c.write(ctx, func() error {
		return errorOf(c.rest.PullRequests.Merge(ctx, owner, name, pull.Ref.Number, body, options))
	})
}

// AutoMerge has GitHub merge once nothing blocks. The message is as for Merge.
func (c *Client) AutoMerge(ctx context.Context, pull pr.Brief, method pr.MergeMethod, message string) error {
	input := variables{
		"pullRequestId":   pull.ID,
		"expectedHeadOid": pull.Head,
		"mergeMethod":     strings.ToUpper(string(method)),
	}
	headline, body := splitMessage(message)
	if headline != "" {
		input["commitHeadline"] = headline
	}
	if replacesBody(message) {
		input["commitBody"] = body
	}
	return c.do(ctx, "AutoMerge", input)
}

// Enqueue joins the merge queue.
func (c *Client) Enqueue(ctx context.Context, pull pr.Brief) error {
	return c.do(ctx, "Enqueue", variables{"pullRequestId": pull.ID, "expectedHeadOid": pull.Head})
}

// OpenFor lists the numbers of the open pull requests that have a branch as their base, or as their head.
func (c *Client) OpenFor(ctx context.Context, repo, branch string) (numbers []int, err error) {
	owner, name := ownerAndName(repo)
	for _, filter := range []github.PullRequestListOptions{{Base: branch}, {Head: owner + ":" + branch}} {
		pulls, err := pages(ctx, c, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
			filter.State = "open"
			filter.ListOptions = page
			return c.rest.PullRequests.List(ctx, owner, name, &filter)
		})
		if err != nil {
			return nil, err
		}
		for _, pull := range pulls {
			numbers = append(numbers, pull.GetNumber())
		}
	}
	return numbers, nil
}

// DeleteBranch succeeds if the branch is already gone.
func (c *Client) DeleteBranch(ctx context.Context, repo, branch string) error {
	owner, name := ownerAndName(repo)
	err := c.write(ctx, func() error {
		_, err := c.rest.Git.DeleteRef(ctx, owner, name, "heads/"+branch)
		return err
	})
	if Is(err, Rejected) && strings.Contains(err.Error(), "does not exist") {
		return nil
	}
	return err
}
