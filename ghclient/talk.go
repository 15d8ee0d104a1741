package ghclient

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"revq/internal/rules/pr"
)

var talkRows = itemKind{"conversation", BatchSize}

// Talks reads who said and did what. Of each Detail, the Brief, Body, Events and Threads are filled, the
// last two only as far as it takes to tell whose turn it is. Each batch goes to deliver as it arrives.
func (c *Client) Talks(ctx context.Context, ids []pr.ID, deliver func([]*pr.Detail)) error {
	var leftOut error
	read := func(ctx context.Context, ids []pr.ID) error {
		var data struct{ Nodes []*detailNode }
		readAt := time.Now()
		found, err := ask(ctx, c, "Talk", variables{"ids": ids}, &data)
		if err == nil && len(found) == 0 && slices.Contains(data.Nodes, nil) {
			err = errNullNodes
		}
		if err != nil {
			return err
		}
		var talks []*pr.Detail
		for i, node := range data.Nodes {
			d, problem := c.talk(ctx, node, found.under("nodes", strconv.Itoa(i)))
			if problem != nil {
				leftOut = cmp.Or(leftOut, problem)
				continue
			}
			d.ReadAt = readAt
			talks = append(talks, d)
		}
		deliver(talks)
		return nil
	}
	err := batcher[pr.ID]{kind: talkRows, read: read}.run(ctx, c, ids)
	return cmp.Or(err, leftOut)
}

// talk reads the rest of a conversation that is too long for its batch.
func (c *Client) talk(ctx context.Context, node *detailNode, found problems) (*pr.Detail, error) {
	if node == nil || node.ID == "" {
		return nil, cmp.Or(found.first(), errGone)
	}
	if node.Timeline.PageInfo.HasPreviousPage {
		node.Timeline = unread[eventNode]()
	}
	skippedEvents, err := node.Timeline.finish(ctx, c, timelineQuery, node.ID)
	if err != nil {
		return nil, err
	}
	skippedComments, err := c.finishThreads(ctx, node)
	if err != nil {
		return nil, err
	}
	d := &pr.Detail{
		Pull:    pr.Pull{Brief: node.brief()},
		Body:    node.Body,
		Events:  eventsOf(node.Timeline.Nodes),
		Threads: threadsOf(node.ReviewThreads.Nodes),
	}
	d.Talk.Partial = node.lacksTalk(slices.Concat(found, skippedEvents, skippedComments))
	return d, nil
}

// lacksTalk reports whether a part of the timeline or of the threads is missing that may hold someone's words.
func (n *detailNode) lacksTalk(skipped problems) bool {
	mayHideWords := func(p problem) bool {
		isInTalk := p.under("timeline") || p.under("reviewThreads")
		return isInTalk && !p.touches(explainedElsewhere...) && !p.touches("source", "reactionGroups", "resolvedBy")
	}
	isThreadCut := func(thread threadNode) bool { return thread.Comments.PageInfo.HasNextPage }
	isCut := n.Timeline.PageInfo.HasNextPage || n.ReviewThreads.PageInfo.HasNextPage
	return isCut || slices.ContainsFunc(n.ReviewThreads.Nodes, isThreadCut) || slices.ContainsFunc(skipped, mayHideWords)
}
