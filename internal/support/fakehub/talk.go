package fakehub

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// talk is the end of the timeline, and the first threads.
func (p *Pull) talk() object {
	const lastItems, firstThreads = 100, 25
	skipped := max(p.timeline("", 0)["totalCount"].(int)-lastItems, 0)
	timeline := p.timeline(strconv.Itoa(skipped), lastItems)
	timeline["pageInfo"] = object{"hasPreviousPage": skipped > 0}
	return p.brief().with(object{
		"body":          p.Body,
		"timeline":      timeline,
		"reviewThreads": page(p.threads, "", firstThreads, p.threadShape),
	})
}

// hasCommentByOrFor reports whether the conversation has a comment that a login wrote, or that names it.
func (p *Pull) hasCommentByOrFor(login string) bool {
	return slices.ContainsFunc(p.events, func(event object) bool {
		if event["__typename"] != "IssueComment" {
			return false
		}
		return maps.Equal(event["author"].(object), actor(login)) || strings.Contains(event["body"].(string), "@"+login)
	})
}

// Request asks a login or an org/team for a review.
func (p *Pull) Request(by, reviewer string) *Pull {
	p.Requested = append(without(p.Requested, reviewer), reviewer)
	p.event("ReviewRequestedEvent", by, object{"requestedReviewer": actor(reviewer)})
	return p
}

// PushAs adds a commit by someone other than the author.
func (p *Pull) PushAs(by, message string, change Files) *Pull {
	return p.moveTo(p.repo.hub.commit(p.Head, change, by, message))
}
