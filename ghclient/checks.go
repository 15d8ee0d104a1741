package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

const checksPerPage = 100

// Checks is a pull request's CI, job by job.
type Checks struct {
	Pull    pr.ID
	Head    diff.OID
	Digest  string // as a row's CIDigest
	Jobs    []ci.Job
	Problem string // why some jobs could not be read

	origins map[int64]string
}

func (checks Checks) addTo(d *pr.Detail) {
	d.Jobs = checks.Jobs
	d.Origins = checks.origins
	d.CI = ci.Summarize(checks.Jobs, checks.Problem)
	d.CIDigest = checks.Digest
	d.NeedsJobs = false
}

// Jobs reads every check of these rows, which is the slowest thing that GitHub does. Each row's go to
// deliver as they arrive. Of a row it needs the id, and the number of checks for sizing its batches.
func (c *Client) Jobs(ctx context.Context, rows []*pr.Pull, deliver func(Checks)) error {
	var leftOut error
	read := func(ctx context.Context, rows []*pr.Pull) error {
		var ids []pr.ID
		for _, row := range rows {
			ids = append(ids, row.ID)
		}
		var data struct{ Nodes []*signalsNode }
		size := min(checksPerPage, c.pace.size(checkContexts))
		found, err := ask(ctx, c, "Jobs", variables{"ids": ids, "size": size}, &data)
		if err != nil {
			return err
		}
		for i, node := range data.Nodes {
			own := found.under("nodes", strconv.Itoa(i))
			if node == nil || node.ID == "" {
				leftOut = cmp.Or[error](leftOut, own.first(), errNullNodes)
				continue
			}
			checks, err := c.finishChecks(ctx, node, own)
			if IsTransient(err) {
				leftOut = cmp.Or(leftOut, err)
				continue
			}
			deliver(checks)
		}
		return nil
	}
	firstPage := func(row *pr.Pull) int { return min(max(row.CI.Total, 1), checksPerPage) }
	err := batcher[*pr.Pull]{kind: checkContexts, weight: firstPage, read: read}.run(ctx, c, rows)
	return cmp.Or(err, leftOut)
}

// checksProblem is the first that leaves CI unknown. An app that may not be named does not.
func checksProblem(found problems) error {
	return found.under("tip").where(hidesChecks).first()
}

func hidesChecks(p problem) bool { return !p.touches("app") }

// rulesProblem says why it is not known which checks are required. One of them may never have reported.
func (n *signalsNode) rulesProblem(found problems) error {
	cause := found.under("baseRef").first()
	if cause == nil || n.brief().State != pr.Open {
		return nil
	}
	return fmt.Errorf("the base branch's rules, which name the required checks, could not be read: %w", cause)
}

// finishChecks reads the pages that a pull request's checks lack. Beside an error, it returns those
// that were read, with the error as their Problem.
func (c *Client) finishChecks(ctx context.Context, node *signalsNode, found problems) (Checks, error) {
	checks := Checks{Pull: node.ID, Head: node.HeadRefOid, Digest: node.checksDigest(found)}
	commit := node.tip()
	if commit.Oid != node.HeadRefOid { // GitHub lists only the first 250 commits
		commit = unreadChecks()
	}
	ref := node.brief().Ref
	err := cmp.Or(c.pageChecks(ctx, ref, string(node.HeadRefOid), commit), checksProblem(found))
	isNull := func(n jobNode) bool { return n.Type == "" }
	if err == nil && slices.ContainsFunc(commit.StatusCheckRollup.Contexts.Nodes, isNull) {
		err = errNullNodes
	}
	reported, origins := commit.jobs()
	required := node.BaseRef.requiredChecks()
	if err != nil {
		required = nil // a required job may be among those that were not read
	}
	err = cmp.Or(err, node.rulesProblem(found))
	if err != nil {
		checks.Problem = err.Error()
	}
	if IsTransient(err) {
		checks.Digest = ""
	}
	if node.brief().State != pr.Open {
		required = slices.DeleteFunc(required, func(name string) bool {
			return !slices.ContainsFunc(reported, func(job ci.Job) bool { return job.Name == name })
		})
	}
	checks.Jobs = ci.LatestJobs(reported, required)
	checks.origins = origins
	return checks, err
}

func unreadChecks() *checksNode {
	commit := &checksNode{CheckSuites: unread[suiteNode]()}
	commit.StatusCheckRollup.Contexts = unread[jobNode]()
	return commit
}

// pageChecks reads the rest of a commit's checks and suites. The reference has no number for a branch.
func (c *Client) pageChecks(ctx context.Context, ref pr.Ref, commit string, checks *checksNode) error {
	var hidden error
	readPage := func(ctx context.Context, operation string, values variables) (*checksNode, error) {
		var data struct{ Repository struct{ Object *checksNode } }
		values["commit"] = commit
		found, err := ask(ctx, c, operation, repoVariables(ref.Repo, values), &data)
		if err != nil || data.Repository.Object == nil {
			return nil, cmp.Or(err, found.first(), errGone)
		}
		hidden = cmp.Or(hidden, found.where(hidesChecks).first())
		return data.Repository.Object, nil
	}
	var err error
	contexts := &checks.StatusCheckRollup.Contexts
	for contexts.PageInfo.HasNextPage && err == nil {
		err = c.readPage(ctx, checkContexts, checksPerPage, func(ctx context.Context, size int) (int, error) {
			after := cursor(contexts.PageInfo.EndCursor)
			values := variables{"number": ref.Number, "forPull": ref.Number > 0, "size": size, "after": after}
			page, err := readPage(ctx, "CommitChecks", values)
			if err != nil {
				return 0, err
			}
			contexts.add(page.StatusCheckRollup.Contexts)
			return len(page.StatusCheckRollup.Contexts.Nodes), nil
		})
	}
	suites := &checks.CheckSuites
	for suites.PageInfo.HasNextPage && err == nil {
		err = c.readPage(ctx, checkContexts, checksPerPage, func(ctx context.Context, size int) (int, error) {
			values := variables{"size": size, "after": cursor(suites.PageInfo.EndCursor)}
			page, err := readPage(ctx, "CommitSuites", values)
			if err != nil {
				return 0, err
			}
			suites.add(page.CheckSuites)
			return len(page.CheckSuites.Nodes), nil
		})
	}
	return cmp.Or(err, hidden)
}

// FailingOnBranch names the jobs that fail on the tip of a branch.
func (c *Client) FailingOnBranch(ctx context.Context, repo, branch string) ([]string, error) {
	jobs, err := c.JobsOnBranch(ctx, repo, branch)
	return ci.FailingTitles(jobs), err
}

// JobsOnBranch lists the jobs of the tip of a branch.
func (c *Client) JobsOnBranch(ctx context.Context, repo, branch string) ([]ci.Job, error) {
	checks := &checksNode{}
	checks.StatusCheckRollup.Contexts = unread[jobNode]()
	err := c.pageChecks(ctx, pr.Ref{Repo: repo}, "refs/heads/"+branch, checks)
	reported, _ := checks.jobs()
	return ci.LatestJobs(reported, nil), err
}

// FailingOnPulls names the failing jobs of each of the 50 open pull requests that were updated last.
func (c *Client) FailingOnPulls(ctx context.Context, repo string) (map[pr.ID][]string, error) {
	var data struct {
		Repository struct{ PullRequests connection[fingerprintNode] }
	}
	if _, err := query(ctx, c, "Neighbours", repoVariables(repo, variables{}), &data); err != nil {
		return nil, err
	}
	failing := map[pr.ID][]string{}
	var red []*pr.Pull
	for _, node := range data.Repository.PullRequests.Nodes {
		failing[node.ID] = nil
		rollup := node.tip().StatusCheckRollup
		if jobState(rollup.State) == ci.Failing {
			red = append(red, &pr.Pull{Brief: pr.Brief{ID: node.ID}, CI: ci.Summary{Total: rollup.Counts.TotalCount}})
		}
	}
	err := c.Jobs(ctx, red, func(checks Checks) { failing[checks.Pull] = ci.FailingTitles(checks.Jobs) })
	return failing, err
}
