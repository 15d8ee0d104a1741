package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/internal/pr"
)

// Page is one page of a search.
type Page struct {
	Pulls   []pr.Brief
	Total   int
	Next    string // the cursor of the next page, if there is one
	Problem error  // why results are missing from this one
}

var errNullNodes = &Error{Fault: Overloaded, message: "GitHub left some results out", advice: "try again"}

// Search lists pull requests cheaply, with scalar fields only.
func (c *Client) Search(ctx context.Context, text, after string, size int) (page Page, err error) {
	_, err = c.readShrinking(ctx, size, func(size int) error {
		var data struct {
			Search *struct {
				connection[*briefNode]
				IssueCount int
			}
		}
		found, err := ask(ctx, c, "Search", variables{"text": text, "size": size, "after": cursor(after)}, &data)
		if data.Search == nil {
			return cmp.Or[error](err, found.first(), errNullNodes)
		}
		page = Page{Total: data.Search.IssueCount, Problem: found.first()}
		if data.Search.PageInfo.HasNextPage {
			page.Next = data.Search.PageInfo.EndCursor
		}
		for _, node := range data.Search.Nodes {
			if node == nil && page.Problem == nil {
				page.Problem = errNullNodes
			} else if node != nil && node.ID != "" {
				page.Pulls = append(page.Pulls, node.brief())
			}
		}
		if Passing(page.Problem) {
			return page.Problem
		}
		return err
	})
	if err != nil && len(page.Pulls) > 0 {
		page.Problem, err = err, nil
	}
	if c.sso.Swap(false) && page.Problem == nil {
		page.Problem = &Error{Fault: Forbidden, message: "GitHub left out organizations that use single sign-on", advice: "authorize the token for them: run `gh auth refresh`"}
	}
	return page, err
}

// FirstRows reads the top of a search with its signals, in one round trip. It tries once: whatever
// it misses, Signals brings.
func (c *Client) FirstRows(ctx context.Context, text string) ([]*pr.Detail, error) {
	var data struct{ Search connection[*signalsNode] }
	readAt := time.Now()
	found, err := post(ctx, c, "query", "SearchWithSignals", variables{"text": text, "size": c.batch.get()}, &data)
	if err != nil {
		return nil, settle(ctx, err)
	}
	return c.completeRows(ctx, data.Search.Nodes, found, readAt, "search", "nodes")
}

// Signals reads the reviews and CI of pull requests. Of each Detail, the Pull and the jobs are filled.
// It returns those that it could read, beside any error.
func (c *Client) Signals(ctx context.Context, ids []pr.ID) (rows []*pr.Detail, err error) {
	var partial error
	size, err := inBatches(ctx, c, ids, c.batch.get(), func(ids []pr.ID) error {
		var data struct{ Nodes []*signalsNode }
		readAt := time.Now()
		found, err := ask(ctx, c, "Signals", variables{"ids": ids}, &data)
		if err == nil && len(found) == 0 && slices.Contains(data.Nodes, nil) {
			err = errNullNodes
		}
		read, problem := c.completeRows(ctx, data.Nodes, found, readAt, "nodes")
		if rows = append(rows, read...); err == nil {
			partial = cmp.Or(partial, problem)
		}
		return err
	})
	if err == nil {
		c.batch.learn(size)
	}
	return rows, cmp.Or(err, partial)
}

// Fields that a token may be unable to read without the row being wrong.
var dispensable = []string{"tip", "rules", "refUpdateRule", "requestedReviewer", "source", "subjectCommit", "reviewed", "beforeCommit", "afterCommit"}

func (c *Client) completeRows(ctx context.Context, nodes []*signalsNode, found problems, readAt time.Time, path ...string) (rows []*pr.Detail, err error) {
	c.addLastChecks(ctx, nodes)
	for i, node := range nodes {
		own := found.where(func(p problem) bool { return p.under(append(path, strconv.Itoa(i))...) })
		if grave := own.where(func(p problem) bool { return !p.touches(dispensable...) }).first(); grave != nil || node == nil || node.ID == "" {
			err = cmp.Or(err, grave)
			continue
		}
		events := node.history()
		if node.historyIsCut() {
			var timeline connection[eventNode]
			timeline.PageInfo.HasNextPage = true
			if cut := timeline.finish(ctx, c, "Timeline", node.ID); cut != nil {
				err = cmp.Or(err, cut)
				continue
			}
			events = eventsOf(timeline.Nodes)
		}
		row := &pr.Detail{Pull: node.row(events, readAt)}
		err = cmp.Or(err, c.addJobs(ctx, row, node, own))
		rows = append(rows, row)
	}
	return rows, err
}

// Pulses reads, cheaply, enough to tell whether Signals would bring anything new. Of each Pull, the
// Brief, Pulse and Merge are filled. Those that GitHub says are gone are listed apart.
func (c *Client) Pulses(ctx context.Context, ids []pr.ID) (pulses []pr.Pull, gone []pr.ID, err error) {
	_, err = inBatches(ctx, c, ids, BatchSize, func(ids []pr.ID) error {
		var data struct{ Nodes []*pulseNode }
		found, err := ask(ctx, c, "Pulses", variables{"ids": ids}, &data)
		if err != nil {
			return err
		}
		for i, node := range data.Nodes[:min(len(data.Nodes), len(ids))] {
			if node != nil {
				pulses = append(pulses, node.pulse())
			} else if Is(found.where(func(p problem) bool { return p.under("nodes", strconv.Itoa(i)) }).first(), Missing) {
				gone = append(gone, ids[i])
			}
		}
		return nil
	})
	return pulses, gone, err
}

// CheckRepos finds the repositories that a search would silently leave out, and says why.
func (c *Client) CheckRepos(ctx context.Context, repos []string) (map[string]error, error) {
	const aliases = 25
	bad := map[string]error{}
	_, err := inBatches(ctx, c, repos, aliases, func(repos []string) error {
		values := variables{}
		for n := range aliases {
			owner, name := ownerAndName(repos[min(n, len(repos)-1)])
			values[fmt.Sprint("on_", n)], values[fmt.Sprint("owner_", n)], values[fmt.Sprint("name_", n)] = n < len(repos), owner, name
		}
		var data map[string]struct{ NameWithOwner string }
		found, err := ask(ctx, c, "Repos", values, &data)
		for n, repo := range repos {
			problem := found.where(func(p problem) bool { return p.under(alias(n)) }).first()
			switch name := data[alias(n)].NameWithOwner; {
			case err != nil, strings.EqualFold(name, repo):
			case name != "":
				bad[repo] = fmt.Errorf("%s is now called %s; use the new name, since search does not follow renames", repo, name)
			case Is(problem, Missing):
				bad[repo] = fmt.Errorf("%s does not exist, or the token may not read it; fix the name or remove it", repo)
			default:
				bad[repo] = fmt.Errorf("%s: %w", repo, cmp.Or(problem, errors.New("GitHub gave no reason")))
			}
		}
		return err
	})
	return bad, err
}
