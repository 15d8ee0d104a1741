package ghclient

import (
	"cmp"
	"context"
	"time"

	"revq/internal/rules/pr"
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
	if err != nil {
		return posted, err
	}
	before := ""
	for {
		node, err := c.postedPage(ctx, ref, login, before)
		if err != nil {
			return posted, err
		}
		if since.IsZero() {
			since = node.brief().Updated.Add(-lookBack)
		}
		posted.Posts = append(posted.Posts, node.ownComments(since)...)
		if node.hasEarlierComments(since) {
			before = node.Comments.PageInfo.StartCursor
			continue
		}
		posted.Posts = append(posted.Posts, node.ownReviews()...)
		posted.Brief = node.brief()
		posted.Since = since
		posted.Pending, err = c.pending(ctx, node.Pending)
		return posted, err
	}
}

// postedNode is a pull request with the user's reviews, and one page of everyone's comments.
type postedNode struct {
	briefNode
	Pending  connection[pendingNode]
	Comments connection[commentNode]
	Mine     connection[struct {
		ID                pr.ID
		Body, ReviewState string
		Comments          connection[struct{ Body string }]
	}]
}

// postedPage reads the page of comments before a cursor, or the last page if the cursor is "".
func (c *Client) postedPage(ctx context.Context, ref pr.Ref, login, before string) (*postedNode, error) {
	var data struct {
		Repository struct{ PullRequest *postedNode }
	}
	values := repoVariables(ref.Repo, variables{"number": ref.Number, "login": login, "before": cursor(before)})
	found, err := query(ctx, c, "Posted", values, &data)
	if err := cmp.Or(err, found.where(hidesOwnPost).first()); err != nil {
		return nil, err
	}
	if data.Repository.PullRequest == nil {
		return nil, errGone
	}
	return data.Repository.PullRequest, nil
}

func (n *postedNode) ownComments(since time.Time) (posts []Post) {
	for _, comment := range n.Comments.Nodes {
		if comment.ViewerDidAuthor && !isBefore(comment, since) {
			posts = append(posts, Post{ID: comment.ID, Body: comment.Body})
		}
	}
	return posts
}

// hasEarlierComments reports whether the page before this one may hold comments made since a time.
func (n *postedNode) hasEarlierComments(since time.Time) bool {
	page := n.Comments
	return page.PageInfo.HasPreviousPage && len(page.Nodes) > 0 && !isBefore(page.Nodes[0], since)
}

// ownReviews leaves out a pending review.
func (n *postedNode) ownReviews() (posts []Post) {
	for _, review := range n.Mine.Nodes {
		if review.ReviewState == "PENDING" {
			continue
		}
		post := Post{
			ID:       review.ID,
			Body:     review.Body,
			IsReview: true,
			Verdict:  verdicts[review.ReviewState],
			Comments: review.Comments.TotalCount,
		}
		if comments := review.Comments.Nodes; len(comments) > 0 {
			post.LastComment = comments[len(comments)-1].Body
		}
		posts = append(posts, post)
	}
	return posts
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
