package ghclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"

	"revq/internal/diff"
	"revq/internal/pr"
)

// Post is a review or a conversation comment of the user's that is on GitHub.
type Post struct {
	ID          pr.ID
	Body        string
	IsReview    bool
	Verdict     pr.Verdict // "" once dismissed
	Comments    int
	LastComment string
}

// Posted is what has to be known just before a write, and just after one whose reply was lost.
type Posted struct {
	pr.Brief
	Pending *pr.PendingReview
	Posts   []Post
	Since   time.Time // how far back the comments go, by GitHub's clock
}

// lookBack allows for GitHub's servers disagreeing about the time.
const lookBack = time.Hour

// Posted reads the head, the user's own reviews, and their comments back to a time. With a zero time
// it picks one that is before any comment that is yet to be posted.
func (c *Client) Posted(ctx context.Context, ref pr.Ref, since time.Time) (Posted, error) {
	var posted Posted
	login, err := c.Login(ctx)
	for before := ""; err == nil; {
		var data struct {
			Repository struct {
				PullRequest *struct {
					briefNode
					Pending  connection[pendingNode]
					Comments connection[commentNode]
					Mine     connection[struct {
						ID                pr.ID
						Body, ReviewState string
						Comments          connection[struct{ Body string }]
					}]
				}
			}
		}
		found, err := query(ctx, c, "Posted", repoVariables(ref.Repo, variables{"number": ref.Number, "login": login, "before": cursor(before)}), &data)
		node := data.Repository.PullRequest
		if err = cmp.Or(err, found.where(hidesOwnPost).first()); err != nil || node == nil {
			return posted, cmp.Or(err, errGone)
		}
		if since.IsZero() {
			since = node.brief().Updated.Add(-lookBack)
		}
		for _, comment := range node.Comments.Nodes {
			if comment.ViewerDidAuthor && !isBefore(comment, since) {
				posted.Posts = append(posted.Posts, Post{ID: comment.ID, Body: comment.Body})
			}
		}
		if more := node.Comments; more.PageInfo.HasPreviousPage && len(more.Nodes) > 0 && !isBefore(more.Nodes[0], since) {
			before = more.PageInfo.StartCursor
			continue
		}
		for _, review := range node.Mine.Nodes {
			post := Post{ID: review.ID, Body: review.Body, IsReview: true, Verdict: verdicts[review.ReviewState], Comments: review.Comments.TotalCount}
			for _, last := range review.Comments.Nodes {
				post.LastComment = last.Body
			}
			if review.ReviewState != "PENDING" {
				posted.Posts = append(posted.Posts, post)
			}
		}
		posted.Brief = node.brief()
		posted.Since = since
		posted.Pending, err = c.pending(ctx, node.Pending)
		return posted, err
	}
	return posted, err
}

// isBefore is false for a hidden comment, which has no time.
func isBefore(comment commentNode, when time.Time) bool {
	return comment.ID != "" && !comment.CreatedAt.After(when)
}

// hidesOwnPost is false for a problem with a commit, or with a conversation comment, which can be
// hidden from the user only if it is someone else's.
func hidesOwnPost(p problem) bool {
	isOthersComment := p.under("repository", "pullRequest", "comments", "nodes") && Is(p.failure(), Forbidden)
	return !p.touches("reviewed", "author") && !isOthersComment
}

// Comment adds to the conversation.
func (c *Client) Comment(ctx context.Context, ref pr.Ref, body string) error {
	owner, name := ownerAndName(ref.Repo)
	return c.write(ctx, func() error {
		return errorOf(c.rest.Issues.CreateComment(ctx, owner, name, ref.Number, &github.IssueComment{Body: &body}))
	})
}

func errorOf[T any](_ T, _ *github.Response, err error) error { return err }

var reviewEvents = map[pr.Verdict]string{pr.Approved: "APPROVE", pr.ChangesRequested: "REQUEST_CHANGES", pr.Commented: "COMMENT"}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Review posts a review of a commit and its line comments, all or nothing.
func (c *Client) Review(ctx context.Context, ref pr.Ref, commit diff.OID, verdict pr.Verdict, body string, drafts []pr.Draft) (id pr.ID, err error) {
	request := &github.PullRequestReviewRequest{CommitID: new(string(commit)), Event: new(reviewEvents[verdict]), Body: unlessZero(body)}
	for _, draft := range drafts {
		a := draft.Anchor
		request.Comments = append(request.Comments, &github.DraftReviewComment{
			Path: &a.Path, Body: &draft.Body, Line: &a.Line, Side: new(string(a.Side)), StartLine: unlessZero(a.StartLine), StartSide: unlessZero(string(a.StartSide)),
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
	operation, input, a := "AddThread", variables{"pullRequestReviewId": review, "body": draft.Body}, draft.Anchor
	switch {
	case draft.Kind == pr.ReplyDraft:
		operation, input["pullRequestReviewThreadId"] = "AddReply", draft.Target
	case a.Line == 0:
		input["path"], input["subjectType"] = a.Path, "FILE"
	case a.StartLine > 0:
		input["startLine"], input["startSide"] = a.StartLine, a.StartSide
		fallthrough
	default:
		input["path"], input["line"], input["side"] = a.Path, a.Line, a.Side
	}
	id, err := c.mutate(ctx, operation, input)
	if err == nil && id == "" {
		return &Error{Fault: Rejected, message: fmt.Sprintf("GitHub would not place the comment on %s", a), advice: "give it another place"}
	}
	return err
}

// SubmitReview publishes a pending review.
func (c *Client) SubmitReview(ctx context.Context, review pr.ID, verdict pr.Verdict, body string) error {
	return c.do(ctx, "SubmitReview", variables{"pullRequestReviewId": review, "event": reviewEvents[verdict], "body": body})
}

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

func splitMessage(message string) (headline, body string) {
	headline, body, _ = strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(headline), strings.TrimSpace(body)
}

// Commit replaces files on a pull request's branch, provided that its head has not moved.
func (c *Client) Commit(ctx context.Context, d *pr.Detail, message string, files map[string]string) (diff.OID, error) {
	var additions []variables
	for _, path := range slices.Sorted(maps.Keys(files)) {
		additions = append(additions, variables{"path": path, "contents": base64.StdEncoding.EncodeToString([]byte(files[path]))})
	}
	headline, body := splitMessage(message)
	id, err := c.mutate(ctx, "Commit", variables{
		"branch": variables{"repositoryNameWithOwner": d.HeadRepo, "branchName": d.Branch}, "expectedHeadOid": d.Head,
		"message": variables{"headline": headline, "body": body}, "fileChanges": variables{"additions": additions},
	})
	return diff.OID(id), err
}

// Signature is the user as a sign-off names them.
func (c *Client) Signature(ctx context.Context) (signature string, err error) {
	err = c.read(ctx, func() error {
		user, _, err := c.rest.Users.Get(ctx, "")
		signature = fmt.Sprintf("%s <%s>", cmp.Or(user.GetName(), user.GetLogin()), cmp.Or(user.GetEmail(), c.Address(user.GetLogin(), user.GetID())))
		return err
	})
	return signature, err
}

// CommitPeople gives a commit's author and its committer, each as a sign-off would name them.
func (c *Client) CommitPeople(ctx context.Context, repo string, commit diff.OID) (author, committer string, err error) {
	type person struct{ Name, Email string }
	var data struct {
		Repository struct {
			Object *struct{ Author, Committer person }
		}
	}
	found, err := query(ctx, c, "CommitPeople", repoVariables(repo, variables{"commit": commit}), &data)
	made := data.Repository.Object
	if err != nil || made == nil {
		return "", "", cmp.Or(err, found.first(), errGone)
	}
	written := func(p person) string { return fmt.Sprintf("%s <%s>", p.Name, p.Email) }
	return written(made.Author), written(made.Committer), nil
}

// Address is the e-mail address by which GitHub credits a user in a commit.
func (c *Client) Address(login string, id int64) string {
	return fmt.Sprintf("%d+%s@users.noreply.%s", id, login, either(c.endpoint.Loopback, "github.com", c.endpoint.Host))
}
