package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

type repositoryNode struct {
	ViewerDefaultMergeMethod                                   string
	MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed bool
	AutoMergeAllowed, WebCommitSignoffRequired                 bool
	PullRequest                                                *detailNode
}

type detailNode struct {
	signalsNode
	reactableNode
	Body                                          string
	ViewerCanApplySuggestion, IsMergeQueueEnabled bool
	HeadRepository                                struct{ NameWithOwner string }
	BaseTip                                       struct{ Target struct{ Oid diff.OID } }
	BasePulls                                     struct{ AssociatedPullRequests connection[basePullNode] }
	Stack                                         struct{ BaseRefName string }
	Milestone                                     struct{ Title string }
	Assignees                                     connection[actorNode]
	Timeline                                      connection[eventNode]
	ReviewThreads                                 connection[threadNode]
	Files                                         connection[struct{ Path, ViewerViewedState string }]
	Pending                                       connection[pendingNode]
}

// basePullNode is an open pull request whose head is the base branch of another.
type basePullNode struct {
	Number            int
	IsCrossRepository bool
}

// basePull finds the layer below. The default branch is none, even while it is being merged into another.
func (n *detailNode) basePull() int {
	if n.BaseRefName == n.Repository.DefaultBranchRef.Name {
		return 0
	}
	for _, below := range n.BasePulls.AssociatedPullRequests.Nodes {
		if below.Number != 0 && !below.IsCrossRepository {
			return below.Number
		}
	}
	return 0
}

// Pull reads one pull request whole, but for its diff and the history of its jobs. A part that cannot
// be read is named in Omissions.
func (c *Client) Pull(ctx context.Context, ref pr.Ref) (*pr.Detail, error) {
	readAt := time.Now()
	repo, found, err := c.startPull(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	node := repo.PullRequest
	d := repo.detail()
	parts := &partReader{skipped: found}
	parts.read("the timeline", func() (problems, error) { return node.Timeline.finish(ctx, c, timelineQuery, node.ID) })
	parts.read("the viewed marks", func() (problems, error) { return node.Files.finish(ctx, c, viewedQuery, node.ID) })
	parts.read("the threads", func() (problems, error) { return c.finishThreads(ctx, node) })
	parts.read("your pending review", func() (_ problems, err error) {
		d.Pending, err = c.pending(ctx, node.Pending)
		return nil, err
	})
	checks, checksErr := c.finishChecks(ctx, &node.signalsNode, found)
	parts.group.Wait()
	if err := cmp.Or(parts.fatal, fatal(checksErr)); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	d.Events = eventsOf(node.Timeline.Nodes)
	history := node.history()
	if node.historyIsCut() && !node.Timeline.PageInfo.HasNextPage {
		history = d.Events
	}
	d.Pull = node.row(history, readAt)
	d.Omissions = parts.omissions()
	d.Talk.Partial = node.lacksTalk(parts.skipped)
	d.Threads = threadsOf(node.ReviewThreads.Nodes)
	for _, file := range node.Files.Nodes {
		if file.ViewerViewedState == "VIEWED" {
			d.Viewed[file.Path] = true
		}
	}
	checks.addTo(d)
	d.Incomplete = parts.incomplete || IsTransient(checksErr)
	return d, nil
}

// startPull asks for the pull request with the first page of each list. If that is too much for
// GitHub, it asks for it without them, and leaves the lists to be read one by one.
func (c *Client) startPull(ctx context.Context, ref pr.Ref) (*repositoryNode, problems, error) {
	var data struct{ Repository repositoryNode }
	var found problems
	request := func(withLists bool) (err error) {
		values := repoVariables(ref.Repo, variables{"number": ref.Number, "withLists": withLists})
		found, err = ask(ctx, c, "Pull", values, &data)
		return err
	}
	var err error
	_, split := c.splitPulls.Load(ref.Key())
	if !split {
		err = c.retry(ctx, 1, func() error { return request(true) })
		split = isTooLarge(err)
	}
	if split {
		c.splitPulls.Store(ref.Key(), true)
		err = c.read(ctx, func() error { return request(false) })
	}
	node := data.Repository.PullRequest
	if err != nil || node == nil {
		return nil, nil, cmp.Or(err, found.first(), errGone)
	}
	if split {
		node.Timeline.PageInfo.HasNextPage = true
		node.ReviewThreads.PageInfo.HasNextPage = true
		node.Files.PageInfo.HasNextPage = true
		node.tip().StatusCheckRollup.Contexts.PageInfo.HasNextPage = true
	}
	return &data.Repository, found.under("repository", "pullRequest"), nil
}

// fatal keeps only a failure that is not one part's own.
func fatal(err error) error {
	if StopsAll(err) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// partReader reads the parts of a pull request side by side, and notes what each leaves out.
type partReader struct {
	group conc.WaitGroup

	mu         sync.Mutex
	skipped    problems
	failed     []string
	incomplete bool // a later read may bring more
	fatal      error
}

func (r *partReader) read(name string, read func() (problems, error)) {
	r.group.Go(func() {
		skipped, err := read()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.skipped = append(r.skipped, skipped...)
		if err != nil {
			r.failed = append(r.failed, omission(name, err))
			r.incomplete = r.incomplete || IsTransient(err)
			r.fatal = cmp.Or(r.fatal, fatal(err))
		}
	})
}

func (r *partReader) omissions() []string {
	return slices.Sorted(slices.Values(append(r.skipped.omissions(), r.failed...)))
}

func (r *repositoryNode) detail() *pr.Detail {
	node := r.PullRequest
	d := &pr.Detail{
		Body:         node.Body,
		Reactions:    node.reactions(),
		BaseTip:      node.BaseTip.Target.Oid,
		BasePull:     node.basePull(),
		StackTarget:  node.Stack.BaseRefName,
		Milestone:    node.Milestone.Title,
		HeadRepo:     node.HeadRepository.NameWithOwner,
		Viewed:       map[string]bool{},
		CanPush:      node.ViewerCanApplySuggestion,
		CanAutoMerge: r.AutoMergeAllowed,
		HasQueue:     node.IsMergeQueueEnabled,
		WantsSignOff: r.WebCommitSignoffRequired,
		Methods:      node.BaseRef.allowed(r.methods()),
		Rules:        node.BaseRef.otherRules(),
	}
	for _, assignee := range node.Assignees.Nodes {
		d.Assignees = append(d.Assignees, assignee.name())
	}
	return d
}

// methods lists the ways of merging that the repository allows, the user's usual one first.
func (r *repositoryNode) methods() (methods []pr.MergeMethod) {
	allowed := map[pr.MergeMethod]bool{
		pr.Squash:      r.SquashMergeAllowed,
		pr.MergeCommit: r.MergeCommitAllowed,
		pr.Rebase:      r.RebaseMergeAllowed,
	}
	usual := pr.MergeMethod(strings.ToLower(r.ViewerDefaultMergeMethod))
	for _, method := range []pr.MergeMethod{usual, pr.Squash, pr.MergeCommit, pr.Rebase} {
		if allowed[method] && !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	return methods
}
