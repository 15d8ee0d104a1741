package ghclient

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

// Rows reads the reviews of pull requests, and their CI as far as counts settle it; the others are
// marked NeedsJobs. Each batch goes to deliver as it arrives.
func (c *Client) Rows(ctx context.Context, ids []pr.ID, deliver func([]*pr.Pull)) error {
	var leftOut error
	read := func(ctx context.Context, ids []pr.ID) error {
		var data struct{ Nodes []*signalsNode }
		readAt := time.Now()
		found, err := ask(ctx, c, "Signals", variables{"ids": ids}, &data)
		if err == nil && len(found) == 0 && slices.Contains(data.Nodes, nil) {
			err = errNullNodes
		}
		var rows []*pr.Pull
		for i, node := range data.Nodes {
			row, problem := c.row(ctx, node, found.under("nodes", strconv.Itoa(i)), readAt)
			if problem == nil {
				rows = append(rows, row)
			} else if err == nil {
				leftOut = cmp.Or(leftOut, problem)
			}
		}
		deliver(rows)
		return err
	}
	err := batcher[pr.ID]{kind: signalRows, read: read}.run(ctx, c, ids)
	return cmp.Or(err, leftOut)
}

// row fails only if the pull request itself is missing, or if asking again may bring more of it.
func (c *Client) row(ctx context.Context, node *signalsNode, found problems, readAt time.Time) (*pr.Pull, error) {
	if node == nil || node.ID == "" {
		return nil, cmp.Or(found.first(), errGone)
	}
	if err := found.transient(); err != nil {
		return nil, err
	}
	events := node.history()
	if node.historyIsCut() {
		timeline := unread[eventNode]()
		skipped, err := timeline.finish(ctx, c, timelineQuery, node.ID)
		if err != nil {
			return nil, err
		}
		events = eventsOf(timeline.Nodes)
		found = append(found, skipped...)
	}
	row := node.row(events, readAt)
	row.Omissions = found.omissions()
	row.CIDigest = node.checksDigest(found)
	row.CI = ci.Summary{State: ci.Unknown, Total: node.tip().StatusCheckRollup.Counts.TotalCount}
	row.NeedsJobs = true
	countsAreWhole := node.tip().Oid == row.Head && checksProblem(found) == nil && node.rulesProblem(found) == nil
	if summary, settled := node.counts().Summary(); settled && countsAreWhole {
		row.CI = summary
		row.NeedsJobs = false
	}
	return &row, nil
}

// Signals is Rows followed by Jobs for every row. Of each Detail, the Pull and the jobs are filled.
// It returns those that it could read, beside any error.
func (c *Client) Signals(ctx context.Context, ids []pr.ID) ([]*pr.Detail, error) {
	var rows []*pr.Pull
	rowsErr := c.Rows(ctx, ids, func(read []*pr.Pull) { rows = append(rows, read...) })
	byID := map[pr.ID]*pr.Detail{}
	for _, row := range rows {
		byID[row.ID] = &pr.Detail{Pull: *row}
	}
	jobsErr := c.Jobs(ctx, rows, func(checks Checks) {
		if d := byID[checks.Pull]; d != nil && d.Head == checks.Head {
			checks.addTo(d)
		}
	})
	var details []*pr.Detail
	for _, id := range ids {
		if d := byID[id]; d != nil {
			details = append(details, d)
		}
	}
	return details, cmp.Or(rowsErr, jobsErr)
}

// FirstRows is Signals for the top of a search.
func (c *Client) FirstRows(ctx context.Context, text string) ([]*pr.Detail, error) {
	page, err := c.Search(ctx, text, "", BatchSize)
	if err != nil {
		return nil, err
	}
	var ids []pr.ID
	for _, brief := range page.Pulls {
		ids = append(ids, brief.ID)
	}
	return c.Signals(ctx, ids)
}

// Pulses reads, cheaply, enough to tell whether Rows would bring anything new. Of each Pull, the
// Brief, Fingerprint and Merge are filled. Those that GitHub says are gone are listed apart.
func (c *Client) Pulses(ctx context.Context, ids []pr.ID) (pulses []pr.Pull, gone []pr.ID, err error) {
	read := func(ctx context.Context, ids []pr.ID) error {
		var data struct{ Nodes []*fingerprintNode }
		found, err := ask(ctx, c, "Pulses", variables{"ids": ids}, &data)
		if err != nil {
			return err
		}
		for i, node := range data.Nodes[:min(len(data.Nodes), len(ids))] {
			if node != nil {
				pulses = append(pulses, node.pulse())
			} else if Is(found.under("nodes", strconv.Itoa(i)).first(), Missing) {
				gone = append(gone, ids[i])
			}
		}
		return nil
	}
	err = batcher[pr.ID]{kind: polledRows, read: read}.run(ctx, c, ids)
	return pulses, gone, err
}
