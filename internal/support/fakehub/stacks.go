package fakehub

import (
	"net/http"
	"slices"
)

// layer is what the details say of a pull request's place in a stack.
func (p *Pull) layer() object {
	below := p.repo.openPulls(func(other *Pull) bool { return other.Branch == p.Base })
	return object{"basePulls": object{"associatedPullRequests": below}, "stack": p.stackShape()}
}

// mergeAsync accepts even what will fail. As on GitHub, only a poll tells how it ended.
func (c *call) mergeAsync() *refusal {
	top := c.pull
	layers := []*Pull{top}
	if top.stack != nil {
		layers = top.stack[:slices.Index(top.stack, top)+1]
	}
	c.did("merge-async", "")
	outcome := "failed"
	if c.body.SHA == string(top.Head.ID) {
		outcome = c.landLayers(layers)
	}
	c.WriteHeader(http.StatusAccepted)
	return send(c, object{"status": "pending", "details": object{"message": "Enqueued.", "uuid": outcome}})
}

func (c *call) landLayers(layers []*Pull) (outcome string) {
	for _, p := range layers {
		if c.repo.Queue {
			p.queued = true
		} else if p.state == "OPEN" {
			p.MarkMerged(c.hub.Viewer)
		}
	}
	if c.repo.Queue {
		return "enqueued"
	}
	return "merged"
}

// asyncMerge needs no memory, since the id that mergeAsync gives is the outcome.
func (c *call) asyncMerge() *refusal {
	outcome := c.PathValue("uuid")
	message := "Done."
	if outcome == "failed" {
		message = "Head branch was modified. Review and try the merge again."
	}
	return send(c, object{"status": outcome, "details": object{"message": message}})
}
