package ghclient

import (
	"context"
	"fmt"
	"maps"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// Comment adds to the conversation.
func (c *Client) Comment(ctx context.Context, ref pr.Ref, body string) error {
	owner, name := ownerAndName(ref.Repo)
	return c.write(ctx, func() error {
		return errorOf(c.rest.Issues.CreateComment(ctx, owner, name, ref.Number, &github.IssueComment{Body: &body}))
	})
}

func errorOf[T any](_ T, _ *github.Response, err error) error { return err }

var reviewEvents = map[pr.Verdict]string{
	pr.Approved:         "APPROVE",
	pr.ChangesRequested: "REQUEST_CHANGES",
	pr.Commented:        "COMMENT",
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Review posts a review of a commit and its line comments, all or nothing.
func (c *Client) Review(
	ctx context.Context, ref pr.Ref, commit diff.OID, verdict pr.Verdict, body string, drafts []pr.Draft,
) (id pr.ID, err error) {
	request := &github.PullRequestReviewRequest{
		CommitID: new(string(commit)),
		Event:    new(reviewEvents[verdict]),
		Body:     unlessZero(body),
	}
	for _, draft := range drafts {
		a := draft.Anchor
		request.Comments = append(request.Comments, &github.DraftReviewComment{
			Path:      &a.Path,
			Body:      &draft.Body,
			Line:      &a.Line,
			Side:      new(string(a.Side)),
			StartLine: unlessZero(a.StartLine),
			StartSide: unlessZero(string(a.StartSide)),
		})
	}
	owner, name := ownerAndName(ref.Repo)
	err = c.write(ctx, func() error {
		review, _, err := c.rest.PullRequests.CreateReview(ctx, owner, name, ref.Number, request)
		id = pr.ID(review.GetNodeID())
		return err
	})
	return id, err
}

// StartReview begins a pending review, which only its author can see.
func (c *Client) StartReview(ctx context.Context, pull pr.ID, commit diff.OID) (pr.ID, error) {
	return c.mutate(ctx, "StartReview", variables{"pullRequestId": pull, "commitOID": commit})
}

// AddToReview adds a comment or a reply to a pending review.
func (c *Client) AddToReview(ctx context.Context, review pr.ID, draft pr.Draft) error {
	operation := "AddThread"
	input := variables{"pullRequestReviewId": review, "body": draft.Body}
	if draft.Kind == pr.ReplyDraft {
		operation = "AddReply"
		input["pullRequestReviewThreadId"] = draft.Target
	} else {
		maps.Copy(input, anchorInput(draft.Anchor))
	}
	id, err := c.mutate(ctx, operation, input)
	if err == nil && id == "" {
		message := fmt.Sprintf("GitHub would not place the comment on %s", draft.Anchor)
		return &Error{Fault: Rejected, message: message, advice: "give it another place"}
	}
	return err
}

func anchorInput(a pr.Anchor) variables {
	if a.Line == 0 {
		return variables{"path": a.Path, "subjectType": "FILE"}
	}
	input := variables{"path": a.Path, "line": a.Line, "side": a.Side}
	if a.StartLine > 0 {
		input["startLine"] = a.StartLine
		input["startSide"] = a.StartSide
	}
	return input
}

// SubmitReview publishes a pending review.
func (c *Client) SubmitReview(ctx context.Context, review pr.ID, verdict pr.Verdict, body string) error {
	input := variables{"pullRequestReviewId": review, "event": reviewEvents[verdict], "body": body}
	return c.do(ctx, "SubmitReview", input)
}

// do runs a mutation whose result is not needed.
func (c *Client) do(ctx context.Context, operation string, input variables) error {
	_, err := c.mutate(ctx, operation, input)
	return err
}

// DeleteReview discards a pending review.
func (c *Client) DeleteReview(ctx context.Context, review pr.ID) error {
	return c.do(ctx, "DeleteReview", variables{"pullRequestReviewId": review})
}

// EditComment replaces the text of a comment in a thread.
func (c *Client) EditComment(ctx context.Context, comment pr.ID, body string) error {
	return c.do(ctx, "EditComment", variables{"pullRequestReviewCommentId": comment, "body": body})
}

// DeleteComment removes a comment from a thread.
func (c *Client) DeleteComment(ctx context.Context, comment pr.ID) error {
	return c.do(ctx, "DeleteComment", variables{"id": comment})
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// SetResolved resolves or reopens a thread.
func (c *Client) SetResolved(ctx context.Context, thread pr.ID, resolved bool) error {
	return c.do(ctx, either(resolved, "Resolve", "Unresolve"), variables{"threadId": thread})
}

// SetViewed sets or clears GitHub's own mark on a file.
func (c *Client) SetViewed(ctx context.Context, pull pr.ID, path string, viewed bool) error {
	return c.do(ctx, either(viewed, "MarkViewed", "UnmarkViewed"), variables{"pullRequestId": pull, "path": path})
}
