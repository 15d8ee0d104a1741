package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/pool"

	"revq/internal/diff"
	"revq/internal/pr"
)

type repositoryNode struct {
	ViewerPermission, ViewerDefaultMergeMethod                 string
	MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed bool
	AutoMergeAllowed, WebCommitSignoffRequired                 bool
	PullRequest                                                *detailNode
}

type detailNode struct {
	signalsNode
	Body                                          string
	ViewerCanApplySuggestion, IsMergeQueueEnabled bool
	HeadRepository                                struct{ NameWithOwner string }
	Milestone                                     struct{ Title string }
	Assignees                                     connection[actorNode]
	Timeline                                      connection[eventNode]
	ReviewThreads                                 connection[threadNode]
	Files                                         connection[struct{ Path, ViewerViewedState string }]
	Pending                                       connection[pendingNode]
}

// Pull reads one pull request whole, but for its diff and the history of its jobs.
func (c *Client) Pull(ctx context.Context, ref pr.Ref) (*pr.Detail, error) {
	var data struct{ Repository repositoryNode }
	readAt := time.Now()
	found, err := query(ctx, c, "Pull", repoVariables(ref.Repo, variables{"number": ref.Number}), &data)
	node := data.Repository.PullRequest
	err = cmp.Or(err, found.where(func(p problem) bool { return !p.touches(dispensable...) }).first())
	if err != nil || node == nil {
		return nil, fmt.Errorf("%s: %w", ref, cmp.Or(err, errGone))
	}
	d := data.Repository.detail()
	group := pool.New().WithErrors().WithFirstError()
	group.Go(func() error { return node.Timeline.finish(ctx, c, "Timeline", node.ID) })
	group.Go(func() error { return node.Files.finish(ctx, c, "Viewed", node.ID) })
	group.Go(func() (err error) { d.Threads, err = c.threads(ctx, node); return err })
	group.Go(func() (err error) { d.Pending, err = c.pending(ctx, node.Pending); return err })
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	d.Events = eventsOf(node.Timeline.Nodes)
	history := node.history()
	if node.historyIsCut() {
		history = d.Events
	}
	d.Pull = node.row(history, readAt)
	for _, file := range node.Files.Nodes {
		if file.ViewerViewedState == "VIEWED" {
			d.Viewed[file.Path] = true
		}
	}
	_ = c.addJobs(ctx, d, &node.signalsNode, found) // d.CI.Problem tells of it
	return d, nil
}

func (r *repositoryNode) detail() *pr.Detail {
	node := r.PullRequest
	d := &pr.Detail{
		Body: node.Body, Milestone: node.Milestone.Title, HeadRepo: node.HeadRepository.NameWithOwner, Viewed: map[string]bool{},
		CanPush: node.ViewerCanApplySuggestion, CanAutoMerge: r.AutoMergeAllowed, HasQueue: node.IsMergeQueueEnabled,
		WantsSignOff: r.WebCommitSignoffRequired,
		Permission:   map[string]pr.Permission{"ADMIN": pr.Write, "MAINTAIN": pr.Write, "WRITE": pr.Write, "TRIAGE": pr.Triage}[r.ViewerPermission],
	}
	for _, assignee := range node.Assignees.Nodes {
		d.Assignees = append(d.Assignees, assignee.name())
	}
	allowed := map[pr.MergeMethod]bool{pr.Squash: r.SquashMergeAllowed, pr.MergeCommit: r.MergeCommitAllowed, pr.Rebase: r.RebaseMergeAllowed}
	for _, method := range []pr.MergeMethod{pr.MergeMethod(strings.ToLower(r.ViewerDefaultMergeMethod)), pr.Squash, pr.MergeCommit, pr.Rebase} {
		if allowed[method] && !slices.Contains(d.Methods, method) {
			d.Methods = append(d.Methods, method)
		}
	}
	return d
}

type commentNode struct {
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
	Comments                                                     connection[commentNode]
}

func (n *threadNode) anchor() pr.Anchor {
	a := pr.Anchor{Path: n.Path, Side: n.DiffSide, Line: n.Line, StartSide: n.StartDiffSide, StartLine: n.StartLine}
	if n.Line == 0 {
		a.Line, a.StartLine = n.OriginalLine, n.OriginalStartLine
	}
	switch {
	case n.SubjectType == "FILE":
		return pr.Anchor{Path: n.Path}
	case a.StartSide == "", a.StartSide == a.Side && a.StartLine == a.Line: // a one-line thread has a startLine too
		a.StartSide, a.StartLine = "", 0
	}
	return a
}

func (c *Client) threads(ctx context.Context, pull *detailNode) (threads []pr.Thread, err error) {
	if err := pull.ReviewThreads.finish(ctx, c, "Threads", pull.ID); err != nil {
		return nil, err
	}
	for _, node := range pull.ReviewThreads.Nodes {
		if err := node.Comments.finish(ctx, c, "ThreadComments", node.ID); err != nil {
			return nil, err
		}
		if len(node.Comments.Nodes) == 0 {
			continue
		}
		first := node.Comments.Nodes[0]
		thread := pr.Thread{
			ID: node.ID, Anchor: node.anchor(), Outdated: node.IsOutdated, Resolved: node.IsResolved,
			CanResolve: node.ViewerCanResolve || node.ViewerCanUnresolve, Hunk: lastLines(first.DiffHunk), Review: first.PullRequestReview.ID,
		}
		for _, n := range node.Comments.Nodes {
			thread.Comments = append(thread.Comments, pr.Comment{
				ID: n.ID, Author: n.Author.name(), AuthorID: n.Author.DatabaseID, Body: n.Body, At: n.CreatedAt, Mine: n.ViewerDidAuthor, Pending: n.State == "PENDING",
			})
		}
		threads = append(threads, thread)
	}
	return threads, nil
}

// lastLines keeps the end of a thread's hunk, which is what was commented on.
func lastLines(hunk string) string {
	const kept = 4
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
	err := node.Comments.finish(ctx, c, "PendingComments", node.ID)
	review := &pr.PendingReview{ID: node.ID, Commit: node.Reviewed.Oid, Body: node.Body}
	for _, n := range node.Comments.Nodes {
		review.Comments = append(review.Comments, pr.PendingComment{ID: n.ID, Path: n.Path, Line: n.OriginalLine, Body: n.Body})
	}
	return review, err
}
