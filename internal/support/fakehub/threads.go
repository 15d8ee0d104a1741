package fakehub

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Minimize hides the first comment of the conversation that holds a text, as a maintainer would.
func (p *Pull) Minimize(text, reason string) *Pull {
	id := p.postWith(text).id
	for _, event := range p.events {
		if event["id"] == id {
			event["isMinimized"] = true
			event["minimizedReason"] = reason
		}
	}
	return p
}

// Answer replies in the first thread whose first comment holds a text. As on GitHub, the reply comes
// in a review of its own.
func (p *Pull) Answer(text, by, body string) *Pull {
	at := slices.IndexFunc(p.threads, func(t *Thread) bool { return strings.Contains(t.Body, text) })
	p.answer(p.threads[at], by, body)
	return p
}

func (p *Pull) answer(thread *Thread, by, body string) {
	r := p.startReview(by)
	thread.comments = append(thread.comments, &comment{id: p.repo.hub.id("RC"), body: body, review: r})
	requested := p.Requested
	p.submit(r, "COMMENTED", "")
	p.Requested = requested
}

// rootID is the number by which REST knows the thread's first comment.
func (t *Thread) rootID() string { return strings.TrimPrefix(t.comments[0].id, "RC_") }

// hunk is the file down to the thread's line, as if all of it were added.
func (t *Thread) hunk() string {
	lines := strings.Split(t.content, "\n")
	lines = lines[:min(max(t.Line, 1), len(lines))]
	return "@@ -0,0 +1," + strconv.Itoa(len(lines)) + " @@\n+" + strings.Join(lines, "\n+")
}

func (h *Hub) threadNow(id string) (object, *refusal) {
	p, _, thread, _ := h.owner(input{ThreadID: id})
	if thread == nil {
		return nil, errNotFound
	}
	return object{"node": object{
		"isResolved": thread.Resolved,
		"root":       nodes(object{"fullDatabaseId": thread.rootID()}),
		"latest":     nodes(each(thread.comments, func(c *comment) object { return p.commentShape(thread, c) })...),
	}}, nil
}

func (c *call) reply() *refusal {
	isRoot := func(t *Thread) bool { return t.rootID() == c.PathValue("id") }
	at := slices.IndexFunc(c.pull.threads, isRoot)
	switch {
	case at < 0:
		return errNotFound
	case c.pull.pendingReview() != nil:
		return &refusal{http.StatusUnprocessableEntity, "user_id can only have one pending review per pull request"}
	}
	c.pull.answer(c.pull.threads[at], c.hub.Viewer, c.body.Body)
	return c.did("reply", c.body.Body)
}
