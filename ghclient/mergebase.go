package ghclient

import (
	"cmp"
	"context"
	"time"

	"revq/internal/rules/diff"
)

// maxAncestors bounds the search for a merge base, over both histories.
const maxAncestors = 5000

var errNoMergeBase = &Error{
	Fault:   Rejected,
	message: "GitHub takes too long over this diff, and its merge base is not within 5,000 commits",
	advice:  "have the branch updated, or read it in a clone",
}

// ancestry is a commit's history, newest first, as far as it has been read.
type ancestry struct {
	tip     string
	commits connection[commitNode]
}

// reaches reports whether all the commits made since a time have been read.
func (a *ancestry) reaches(when time.Time) bool {
	if !a.commits.PageInfo.HasNextPage {
		return true
	}
	read := a.commits.Nodes
	return len(read) > 0 && read[len(read)-1].CommittedDate.Before(when)
}

func (a *ancestry) byID() map[diff.OID]commitNode {
	commits := make(map[diff.OID]commitNode, len(a.commits.Nodes))
	for _, commit := range a.commits.Nodes {
		commits[commit.Oid] = commit
	}
	return commits
}

func (c *Client) readAncestors(ctx context.Context, repo string, a *ancestry) error {
	return c.readPage(ctx, historyCommits, historyCommits.most, func(ctx context.Context, size int) (int, error) {
		var data struct {
			Repository struct {
				Object *struct{ History connection[commitNode] }
			}
		}
		values := variables{"commit": a.tip, "size": size, "after": cursor(a.commits.PageInfo.EndCursor)}
		found, err := ask(ctx, c, "Ancestors", repoVariables(repo, values), &data)
		if err = cmp.Or(err, found.first()); err != nil || data.Repository.Object == nil {
			return 0, cmp.Or(err, errGone)
		}
		a.commits.add(data.Repository.Object.History)
		return len(data.Repository.Object.History.Nodes), nil
	})
}

// compareByCommits finds the merge base as git does: it is the newest commit in both histories.
func (c *Client) compareByCommits(ctx context.Context, repo, base string, head diff.OID) (*diff.Set, error) {
	ours := &ancestry{tip: string(head), commits: unread[commitNode]()}
	theirs := &ancestry{tip: base, commits: unread[commitNode]()}
	for len(ours.commits.Nodes)+len(theirs.commits.Nodes) < maxAncestors {
		set, behind := firstShared(ours, theirs)
		if set != nil {
			set.To = head
			return set, nil
		}
		if behind == nil {
			break
		}
		if err := c.readAncestors(ctx, repo, behind); err != nil {
			return nil, err
		}
	}
	return nil, errNoMergeBase
}

// firstShared walks down our history to the first commit that is also theirs. If that takes more
// than has been read, it names the history to read further. With neither, they share no commit.
func firstShared(ours, theirs *ancestry) (set *diff.Set, behind *ancestry) {
	shared := theirs.byID()
	for own, commit := range ours.commits.Nodes {
		if _, isShared := shared[commit.Oid]; isShared {
			return &diff.Set{From: commit.Oid, Commits: own, Cut: true}, nil
		}
		if !theirs.reaches(commit.CommittedDate) {
			return nil, theirs
		}
	}
	if ours.commits.PageInfo.HasNextPage {
		return nil, ours
	}
	return nil, nil
}
