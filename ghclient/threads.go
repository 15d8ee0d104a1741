package ghclient

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// minimizable is what a maintainer can hide.
type minimizable struct {
	IsMinimized     bool
	MinimizedReason string
}

// whyMinimized is empty unless it is hidden. GitHub writes the reason in either case, with _ or -.
func (m minimizable) whyMinimized() string {
	if !m.IsMinimized {
		return ""
	}
	reason := strings.ReplaceAll(strings.ToLower(m.MinimizedReason), "_", "-")
	return cmp.Or(reason, "minimised")
}

type commentNode struct {
	minimizable
	reactableNode
	URL                         string
	OriginalCommit              struct{ Oid diff.OID }
	ID                          pr.ID
	Body, State, Path, DiffHunk string
	OriginalLine                int
	CreatedAt                   time.Time
	ViewerDidAuthor             bool
	Author                      actorNode
	PullRequestReview           struct{ ID pr.ID }
}

type threadNode struct {
	ID                                                           pr.ID
	Path, SubjectType                                            string
	Line, StartLine, OriginalLine, OriginalStartLine             int
	DiffSide, StartDiffSide                                      pr.Side
	IsOutdated, IsResolved, ViewerCanResolve, ViewerCanUnresolve bool
	ResolvedBy                                                   struct{ Login string }
	Comments                                                     connection[commentNode]
}

func (n *threadNode) anchor() pr.Anchor {
	if n.Line == 0 || (n.IsOutdated && n.OriginalLine > 0) {
		return n.original()
	}
	return n.anchorAt(n.StartLine, n.Line)
}

func (n *threadNode) original() pr.Anchor { return n.anchorAt(n.OriginalStartLine, n.OriginalLine) }

func (n *threadNode) anchorAt(startLine, line int) pr.Anchor {
	a := pr.Anchor{Path: n.Path, Side: n.DiffSide, Line: line, StartSide: n.StartDiffSide, StartLine: startLine}
	switch {
	case n.SubjectType == "FILE":
		return pr.Anchor{Path: n.Path}
	case a.StartSide == "", a.StartSide == a.Side && a.StartLine == a.Line: // a one-line thread has a startLine too
		a.StartSide = ""
		a.StartLine = 0
	}
	return a
}

func (c *Client) finishThreads(ctx context.Context, pull *detailNode) (problems, error) {
	skipped, err := pull.ReviewThreads.finish(ctx, c, threadsQuery, pull.ID)
	for i := range pull.ReviewThreads.Nodes {
		if err != nil {
			break
		}
		thread := &pull.ReviewThreads.Nodes[i]
		var more problems
		more, err = thread.Comments.finish(ctx, c, threadCommentsQuery, thread.ID)
		skipped = append(skipped, more...)
	}
	return skipped, err
}

func threadsOf(nodes []threadNode) (threads []pr.Thread) {
	for _, node := range nodes {
		node.Comments.Nodes = slices.DeleteFunc(node.Comments.Nodes, func(n commentNode) bool { return n.ID == "" })
		if len(node.Comments.Nodes) == 0 {
			continue
		}
		first := node.Comments.Nodes[0]
		thread := pr.Thread{
			ID:         node.ID,
			Anchor:     node.anchor(),
			Original:   node.original(),
			Outdated:   node.IsOutdated,
			Resolved:   node.IsResolved,
			CanResolve: node.ViewerCanResolve || node.ViewerCanUnresolve,
			Hunk:       lastLines(first.DiffHunk, node.anchor()),
			ResolvedBy: node.ResolvedBy.Login,
			Commit:     first.OriginalCommit.Oid,
			Review:     first.PullRequestReview.ID,
		}
		for _, n := range node.Comments.Nodes {
			thread.Comments = append(thread.Comments, pr.Comment{
				ID:        n.ID,
				Author:    n.Author.name(),
				AuthorID:  n.Author.DatabaseID,
				Body:      n.Body,
				At:        n.CreatedAt,
				Mine:      n.ViewerDidAuthor,
				Pending:   n.State == "PENDING",
				Minimized: n.whyMinimized(),
				Review:    n.PullRequestReview.ID,
				URL:       n.URL,
				Reactions: n.reactions(),
			})
		}
		threads = append(threads, thread)
	}
	return threads
}

// lastLines keeps the end of a thread's hunk, which is what was commented on.
func lastLines(hunk string, anchor pr.Anchor) string {
	const above, most = 3, 40
	kept := min(max(anchor.Line-anchor.First(), 0)+1+above, most)
	lines := strings.Split(hunk, "\n")
	return strings.Join(lines[max(len(lines)-kept, 0):], "\n")
}

type pendingNode struct {
	ID              pr.ID
	Body            string
	ViewerDidAuthor bool
	Reviewed        struct{ Oid diff.OID }
	Comments        connection[commentNode]
}

func (c *Client) pending(ctx context.Context, reviews connection[pendingNode]) (*pr.PendingReview, error) {
	at := slices.IndexFunc(reviews.Nodes, func(n pendingNode) bool { return n.ViewerDidAuthor })
	if at < 0 {
		return nil, nil
	}
	node := reviews.Nodes[at]
	skipped, err := node.Comments.finish(ctx, c, pendingCommentsQuery, node.ID)
	review := &pr.PendingReview{ID: node.ID, Commit: node.Reviewed.Oid, Body: node.Body}
	for _, n := range node.Comments.Nodes {
		comment := pr.PendingComment{ID: n.ID, Path: n.Path, Line: n.OriginalLine, Body: n.Body}
		review.Comments = append(review.Comments, comment)
	}
	return review, cmp.Or(err, skipped.first()) // a comment that cannot be read would be published unseen
}
