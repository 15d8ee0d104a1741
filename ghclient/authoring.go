package ghclient

import (
	"cmp"
	"context"
	"slices"
	"time"

	"revq/internal/rules/pr"
)

// reactableNode is part of every node that can be reacted to.
type reactableNode struct {
	ReactionGroups []struct {
		Content          pr.Emoji
		ViewerHasReacted bool
		Reactors         struct{ TotalCount int }
	}
}

func (n reactableNode) reactions() (reactions pr.Reactions) {
	for _, group := range n.ReactionGroups {
		if count := group.Reactors.TotalCount; count > 0 {
			reactions = append(reactions, pr.Reaction{Emoji: group.Content, Count: count, Mine: group.ViewerHasReacted})
		}
	}
	return reactions
}

type editableNode struct{ LastEditedAt time.Time }

func (n editableNode) isEdited() bool { return !n.LastEditedAt.IsZero() }

var postKinds = map[string]pr.PostKind{
	"PullRequest":              pr.DescriptionPost,
	"IssueComment":             pr.CommentPost,
	"PullRequestReview":        pr.ReviewPost,
	"PullRequestReviewComment": pr.ThreadPost,
}

// ReadPost reads one post as it is now. If it has been deleted, the fault is Missing.
func (c *Client) ReadPost(ctx context.Context, id pr.ID) (pr.Post, error) {
	var data struct {
		Node *struct {
			reactableNode
			editableNode
			Comments        connection[editableNode]
			Type            string `json:"__typename"`
			Title, Body     string
			ViewerDidAuthor bool
			Author          actorNode
		}
	}
	found, err := query(ctx, c, "Post", variables{"id": id}, &data)
	node := data.Node
	if err != nil || node == nil {
		return pr.Post{}, cmp.Or(err, found.first(), errGone)
	}
	return pr.Post{
		ID:        id,
		Kind:      postKinds[node.Type],
		Author:    node.Author.name(),
		Body:      node.Body,
		Title:     node.Title,
		Mine:      node.ViewerDidAuthor,
		Reactions: node.reactions(),
		IsEdited:  node.isEdited() || slices.ContainsFunc(node.Comments.Nodes, editableNode.isEdited),
	}, nil
}

// EditPost replaces a post's text.
func (c *Client) EditPost(ctx context.Context, post pr.Post, body string) error {
	switch post.Kind {
	case pr.DescriptionPost:
		return c.EditPull(ctx, post.ID, pr.Edit{Body: &body})
	case pr.CommentPost:
		return c.do(ctx, "EditIssueComment", variables{"id": post.ID, "body": body})
	case pr.ReviewPost:
		return c.do(ctx, "EditReview", variables{"pullRequestReviewId": post.ID, "body": body})
	}
	return c.EditComment(ctx, post.ID, body)
}

// DeletePost removes a comment from the conversation, or from a thread.
func (c *Client) DeletePost(ctx context.Context, post pr.Post) error {
	if post.Kind == pr.CommentPost {
		return c.do(ctx, "DeleteIssueComment", variables{"id": post.ID})
	}
	return c.DeleteComment(ctx, post.ID)
}

// SetReaction adds or removes the user's reaction to a post.
func (c *Client) SetReaction(ctx context.Context, post pr.ID, emoji pr.Emoji, present bool) error {
	return c.do(ctx, either(present, "AddReaction", "RemoveReaction"), variables{"subjectId": post, "content": emoji})
}

// EditPull sends only the fields that the edit names.
func (c *Client) EditPull(ctx context.Context, pull pr.ID, edit pr.Edit) error {
	input := variables{"pullRequestId": pull}
	for name, value := range map[string]*string{"title": edit.Title, "body": edit.Body, "baseRefName": edit.Base} {
		if value != nil {
			input[name] = *value
		}
	}
	return c.do(ctx, "EditPull", input)
}

// DismissReview sets aside an approval or a request for changes.
func (c *Client) DismissReview(ctx context.Context, review pr.ID, message string) error {
	return c.do(ctx, "DismissReview", variables{"pullRequestReviewId": review, "message": message})
}

// Branches lists the first of a repository's branches, by name, and reports whether it has more.
func (c *Client) Branches(ctx context.Context, repo string) (names []string, hasMore bool, err error) {
	const mostPages = 5
	after := ""
	for range mostPages {
		var data struct {
			Repository struct {
				Refs connection[struct{ Name string }]
			}
		}
		found, err := query(ctx, c, "Branches", repoVariables(repo, variables{"after": cursor(after)}), &data)
		if err := cmp.Or(err, found.first()); err != nil {
			return nil, false, err
		}
		page := data.Repository.Refs
		for _, ref := range page.Nodes {
			names = append(names, ref.Name)
		}
		if !page.PageInfo.HasNextPage {
			return names, false, nil
		}
		after = page.PageInfo.EndCursor
	}
	return names, true, nil
}
