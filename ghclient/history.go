package ghclient

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// BranchAsOf names a commit, or the branch itself, that surely holds all that the branch held at a
// time. It is "" if the branch may have been rewritten since without a trace.
func (c *Client) BranchAsOf(ctx context.Context, repo, branch string, when time.Time) (string, error) {
	var data struct {
		Repository struct {
			DefaultBranchRef struct{ Name string }
			Ref              struct {
				RefUpdateRule *struct{ AllowsForcePushes bool }
			}
			PullRequests connection[struct {
				IsCrossRepository   bool
				CreatedAt, ClosedAt time.Time
				HeadRefOid          diff.OID
				History             connection[eventNode]
			}]
		}
	}
	values := repoVariables(repo, variables{"branch": branch, "ref": "refs/heads/" + branch})
	found, err := query(ctx, c, "Branch", values, &data)
	matters := func(p problem) bool { return !p.touches("refUpdateRule") && !p.touches(explainedElsewhere...) }
	if err := cmp.Or(err, found.where(matters).first()); err != nil {
		return "", err
	}
	rule := data.Repository.Ref.RefUpdateRule
	forbidsRewrites := rule != nil && !rule.AllowsForcePushes
	if branch == data.Repository.DefaultBranchRef.Name || forbidsRewrites {
		return branch, nil
	}
	// The branch's own pull request records its rewrites, and keeps its last commit once it is deleted.
	for _, own := range data.Repository.PullRequests.Nodes {
		wasOpen := !own.CreatedAt.After(when) && (own.ClosedAt.IsZero() || own.ClosedAt.After(when))
		if own.IsCrossRepository || !wasOpen || own.History.PageInfo.HasPreviousPage {
			continue
		}
		pushes := eventsOf(own.History.Nodes)
		if at := slices.IndexFunc(pushes, func(push pr.Event) bool { return push.At.After(when) }); at >= 0 {
			return string(pushes[at].Before), nil
		}
		return string(own.HeadRefOid), nil
	}
	return "", nil
}

// Steps lists the commits that lead from one commit to another, oldest first. It lists none if they
// are not one line of at most 100, or if GitHub no longer has them.
func (c *Client) Steps(ctx context.Context, repo string, from, to diff.OID) (steps []diff.OID, err error) {
	owner, name := ownerAndName(repo)
	firstPage := &github.ListOptions{Page: 1, PerPage: 100}
	var comparison *github.CommitsComparison
	err = c.retry(ctx, 2, func() (err error) {
		comparison, _, err = c.rest.Repositories.CompareCommits(ctx, owner, name, string(from), string(to), firstPage)
		return err
	})
	if Is(err, Missing, Rejected) || isTooLarge(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, commit := range comparison.Commits {
		if len(commit.Parents) != 1 || commit.Parents[0].GetSHA() != string(from) {
			return nil, nil
		}
		from = diff.OID(commit.GetSHA())
		steps = append(steps, from)
	}
	if from != to {
		return nil, nil
	}
	return steps, nil
}
