package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v62/github"

	"revq/internal/pr"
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
	input := variables{"pullRequestId": pull.ID, "expectedHeadOid": pull.Head, "mergeMethod": strings.ToUpper(string(method))}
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
			filter.State, filter.ListOptions = "open", page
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

// UpdateBranch merges the base into the branch, provided that the head has not moved.
func (c *Client) UpdateBranch(ctx context.Context, pull pr.Brief) error {
	owner, name := ownerAndName(pull.Ref.Repo)
	options := &github.PullRequestBranchUpdateOptions{ExpectedHeadSHA: new(string(pull.Head))}
	return c.write(ctx, func() error {
		return errorOf(c.rest.PullRequests.UpdateBranch(ctx, owner, name, pull.Ref.Number, options))
	})
}

// SetDraft makes a pull request a draft, or ready for review.
func (c *Client) SetDraft(ctx context.Context, pull pr.ID, draft bool) error {
	return c.do(ctx, either(draft, "MarkDraft", "MarkReady"), variables{"pullRequestId": pull})
}

// SetOpen closes or reopens.
func (c *Client) SetOpen(ctx context.Context, ref pr.Ref, open bool) error {
	owner, name := ownerAndName(ref.Repo)
	edit := &github.PullRequest{State: new(either(open, "open", "closed"))}
	return c.write(ctx, func() error { return errorOf(c.rest.PullRequests.Edit(ctx, owner, name, ref.Number, edit)) })
}

// SetLabel adds or removes a label.
func (c *Client) SetLabel(ctx context.Context, ref pr.Ref, label string, present bool) error {
	owner, name := ownerAndName(ref.Repo)
	return c.write(ctx, func() error {
		if present {
			// go-github sends a bare list, which GitHub's schema no longer has.
			return c.sendREST(ctx, http.MethodPost, fmt.Sprintf("repos/%s/issues/%d/labels", ref.Repo, ref.Number), variables{"labels": []string{label}})
		}
		_, err := c.rest.Issues.RemoveLabelForIssue(ctx, owner, name, ref.Number, url.PathEscape(label)) // go-github does not escape it
		return err
	})
}

// SetAssignee adds or removes an assignee.
func (c *Client) SetAssignee(ctx context.Context, ref pr.Ref, login string, present bool) error {
	owner, name := ownerAndName(ref.Repo)
	set := c.rest.Issues.RemoveAssignees
	if present {
		set = c.rest.Issues.AddAssignees
	}
	return c.write(ctx, func() error { return errorOf(set(ctx, owner, name, ref.Number, []string{login})) })
}

// SetReviewer makes or withdraws a request for a review by a login or an org/team.
func (c *Client) SetReviewer(ctx context.Context, ref pr.Ref, reviewer string, present bool) error {
	request := variables{"reviewers": []string{reviewer}}
	if _, team, isTeam := strings.Cut(reviewer, "/"); isTeam {
		// GitHub's schema requires the list that go-github leaves out when it is empty.
		request = variables{"reviewers": []string{}, "team_reviewers": []string{team}}
	}
	path := fmt.Sprintf("repos/%s/pulls/%d/requested_reviewers", ref.Repo, ref.Number)
	return c.write(ctx, func() error {
		return c.sendREST(ctx, either(present, http.MethodPost, http.MethodDelete), path, request)
	})
}

// Labels lists a repository's labels.
func (c *Client) Labels(ctx context.Context, repo string) (names []string, err error) {
	owner, name := ownerAndName(repo)
	labels, err := pages(ctx, c, func(page github.ListOptions) ([]*github.Label, *github.Response, error) {
		return c.rest.Issues.ListLabels(ctx, owner, name, &page)
	})
	for _, label := range labels {
		names = append(names, label.GetName())
	}
	return names, err
}

// People lists who can be assigned, or asked for a review, in a repository.
func (c *Client) People(ctx context.Context, repo string) (logins []string, err error) {
	owner, name := ownerAndName(repo)
	users, err := pages(ctx, c, func(page github.ListOptions) ([]*github.User, *github.Response, error) {
		return c.rest.Issues.ListAssignees(ctx, owner, name, &page)
	})
	for _, user := range users {
		logins = append(logins, user.GetLogin())
	}
	return logins, err
}
