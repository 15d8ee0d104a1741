package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

// Issue reads an issue with its latest comments.
func (c *Client) Issue(ctx context.Context, ref pr.Ref) (related.Discussion, error) {
	var data struct {
		Repository struct {
			Issue *struct {
				briefNode
				Body     string
				Comments connection[struct {
					Author    actorNode
					Body      string
					CreatedAt time.Time
				}]
			}
		}
	}
	found, err := query(ctx, c, "Issue", repoVariables(ref.Repo, variables{"number": ref.Number}), &data)
	node := data.Repository.Issue
	if err != nil || node == nil {
		return related.Discussion{}, fmt.Errorf("%s: %w", ref, cmp.Or(err, found.first(), errGone))
	}
	issue := related.Discussion{
		Item:    related.Item{Brief: node.brief(), IsIssue: true},
		Posts:   []related.Post{{Author: node.Author.name(), Body: node.Body, At: node.CreatedAt}},
		Skipped: node.Comments.TotalCount - len(node.Comments.Nodes),
	}
	for _, comment := range node.Comments.Nodes {
		post := related.Post{Author: comment.Author.name(), Body: comment.Body, At: comment.CreatedAt}
		issue.Posts = append(issue.Posts, post)
	}
	return issue, nil
}
