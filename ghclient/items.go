package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

// These match the "# repeat" marks of documents/related.graphql.
const (
	itemsPerRequest   = 25
	commitsPerRequest = 10
)

type itemNode struct {
	briefNode
	Type       string `json:"__typename"`
	IssueState string
}

// Items finds out what references name, in any repository. The result is keyed by Ref.Key, and leaves
// out those that do not exist or that the token may not read.
func (c *Client) Items(ctx context.Context, refs []pr.Ref) (map[string]related.Item, error) {
	items := map[string]related.Item{}
	for batch := range slices.Chunk(refs, itemsPerRequest) {
		var data map[string]struct{ Item *itemNode }
		if _, err := query(ctx, c, "Items", itemVariables(batch), &data); err != nil {
			return nil, err
		}
		for n, ref := range batch {
			node := data[alias(n)].Item
			if node == nil || node.ID == "" {
				continue
			}
			node.State = cmp.Or(node.State, node.IssueState)
			items[ref.Key()] = related.Item{Brief: node.brief(), IsIssue: node.Type == "Issue"}
		}
	}
	return items, nil
}

func itemVariables(batch []pr.Ref) variables {
	values := variables{}
	for n := range itemsPerRequest {
		ref := batch[min(n, len(batch)-1)] // an alias that is off still needs its values
		owner, name := ownerAndName(ref.Repo)
		values[fmt.Sprint("on_", n)] = n < len(batch)
		values[fmt.Sprint("owner_", n)] = owner
		values[fmt.Sprint("name_", n)] = name
		values[fmt.Sprint("number_", n)] = ref.Number
	}
	return values
}

var errNoClosers error = &Error{Fault: Rejected, message: "this server does not say what else closes an issue"}

// Closers lists the issues that a pull request closes, each with the pull requests that close it. If the
// token may not read them all, it gives the rest beside an error.
func (c *Client) Closers(ctx context.Context, ref pr.Ref) (issues []related.Issue, cut bool, err error) {
	var data struct {
		Repository struct {
			PullRequest *struct {
				ClosingIssuesReferences connection[struct {
					Number                         int
					Repository                     struct{ NameWithOwner string }
					ClosedByPullRequestsReferences *connection[briefNode]
				}]
			}
		}
	}
	found, err := query(ctx, c, "Closers", repoVariables(ref.Repo, variables{"number": ref.Number}), &data)
	if err != nil || data.Repository.PullRequest == nil {
		return nil, false, cmp.Or(err, found.first(), errGone)
	}
	closed := data.Repository.PullRequest.ClosingIssuesReferences
	cut = closed.TotalCount > len(closed.Nodes)
	for _, node := range closed.Nodes {
		if node.Number == 0 {
			continue
		}
		closers := node.ClosedByPullRequestsReferences
		if closers == nil {
			err = errNoClosers
			continue
		}
		cut = cut || closers.TotalCount > len(closers.Nodes)
		issues = append(issues, related.Issue{
			Ref:     pr.Ref{Repo: node.Repository.NameWithOwner, Number: node.Number},
			Closers: briefsOf(closers.Nodes),
		})
	}
	return issues, cut, cmp.Or(found.first(), err)
}

// CommitPulls lists the pull requests that brought commits, whose ids may be abbreviated. A commit
// that GitHub does not have brings none.
func (c *Client) CommitPulls(ctx context.Context, repo string, commits []diff.OID) (pulls []pr.Brief, err error) {
	for batch := range slices.Chunk(commits, commitsPerRequest) {
		values := repoVariables(repo, variables{})
		for n := range commitsPerRequest {
			values[fmt.Sprint("on_", n)] = n < len(batch)
			values[alias(n)] = batch[min(n, len(batch)-1)]
		}
		var data struct {
			Repository map[string]struct{ AssociatedPullRequests connection[briefNode] }
		}
		if _, err := query(ctx, c, "CommitPulls", values, &data); err != nil {
			return nil, err
		}
		for n := range batch {
			pulls = append(pulls, briefsOf(data.Repository[alias(n)].AssociatedPullRequests.Nodes)...)
		}
	}
	return pulls, nil
}

// briefsOf leaves out the nulls, which stand for what the token may not read.
func briefsOf(nodes []briefNode) (briefs []pr.Brief) {
	for _, node := range nodes {
		if node.ID != "" {
			briefs = append(briefs, node.brief())
		}
	}
	return briefs
}
