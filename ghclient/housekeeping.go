package ghclient

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/pr"
)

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
			path := fmt.Sprintf("repos/%s/issues/%d/labels", ref.Repo, ref.Number)
			return c.sendREST(ctx, http.MethodPost, path, variables{"labels": []string{label}})
		}
		escaped := url.PathEscape(label) // go-github does not escape it
		_, err := c.rest.Issues.RemoveLabelForIssue(ctx, owner, name, ref.Number, escaped)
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
