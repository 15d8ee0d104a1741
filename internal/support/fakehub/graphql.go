package fakehub

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

type variables struct {
	Text, After, Before, Owner, Name, ID, Commit, Branch string
	Size, Number                                         int
	WithLists                                            bool
	IDs                                                  []string
	Input                                                input
	all                                                  object
}

type input struct {
	Place
	ID, PullRequestID, PullRequestReviewID, PullRequestReviewThreadID, PullRequestReviewCommentID, ThreadID string
	Event                                                                                                   string
	ExpectedHeadOid                                                                                         diff.OID
	Message                                                                                                 inputMessage
	FileChanges                                                                                             struct {
		Additions []struct{ Path, Contents string }
	}
}

type refusal struct {
	status  int
	message string
}

var errNotFound = &refusal{http.StatusNotFound, "Not Found"}

func (h *Hub) graphql(body []byte) object {
	var request struct {
		OperationName, Query string
		Variables            json.RawMessage
	}
	var v variables
	if err := cmp.Or(json.Unmarshal(body, &request), json.Unmarshal(request.Variables, &v), json.Unmarshal(request.Variables, &v.all)); err != nil {
		return object{"errors": []object{{"type": "BAD_REQUEST", "message": err.Error()}}}
	}
	answer := h.query
	if strings.HasPrefix(request.Query, "mutation") {
		answer = h.mutate
	}
	if _, ok := authoringOperations[request.OperationName]; ok {
		answer = h.authoring
	}
	data, refused := answer(request.OperationName, v)
	reply := object{"data": object{"viewer": object{"login": h.Viewer}, "rateLimit": object{"cost": 1 + len(v.IDs)/12}}.with(data)}
	if refused != nil {
		reply["errors"] = []object{{"type": map[bool]string{true: "NOT_FOUND", false: "UNPROCESSABLE"}[refused == errNotFound], "message": refused.message, "path": []string{"repository"}}}
	}
	return reply
}

func (h *Hub) query(operation string, v variables) (object, *refusal) {
	if data, isAnswered := h.relatedQuery(operation, v); isAnswered {
		return data, nil
	}
	byID := func(shape func(*Pull) object) (object, *refusal) {
		return object{"nodes": each(v.IDs, func(id string) object { return shape(h.pulls[id]) })}, nil
	}
	switch p := h.pulls[v.ID]; operation {
	case "Viewer":
		return object{}, nil
	case "TeamsOf":
		return h.teamsInOrg(v.Owner, v.all["login"].(string)), nil
	case "Search", "AdvancedSearch":
		return h.search(v, operation == "AdvancedSearch"), nil
	case "Signals":
		return byID((*Pull).signals)
	case "Talk":
		return byID((*Pull).talk)
	case "Pulses":
		return byID((*Pull).pulse)
	case "Jobs":
		return byID(func(p *Pull) object { return p.brief().with(p.rules()).with(p.tip(p.Head.checks("", v.Size))) })
	case "Timeline":
		return object{"node": object{"page": p.timeline(v.After, v.Size)}}, nil
	case "Threads":
		return object{"node": object{"page": page(p.threads, v.After, v.Size, p.threadShape)}}, nil
	case "ThreadNow":
		return h.threadNow(v.ID)
	case "Viewed":
		return object{"node": object{"page": p.viewedFiles(v.After, v.Size)}}, nil
	case "Repos":
		return v.aliases(func(n string) object {
			if repo := h.repo(v.all["owner_"+n].(string), v.all["name_"+n].(string)); repo != nil {
				return object{"nameWithOwner": repo.Name}
			}
			return nil
		}), nil
	}
	repo := h.repo(v.Owner, v.Name)
	if repo == nil {
		return nil, errNotFound
	}
	data, refused := repo.query(operation, v)
	return object{"repository": data}, refused
}

func (v variables) aliases(find func(n string) object) object {
	found := object{}
	for name, on := range v.all {
		if n, isSwitch := strings.CutPrefix(name, "on_"); isSwitch && on == true {
			found["at_"+n] = find(n)
		}
	}
	return found
}

func (r *Repo) query(operation string, v variables) (object, *refusal) {
	switch p := r.pull(v.Number); {
	case operation == "Trees":
		return v.aliases(func(n string) object {
			commit, dir, _ := strings.Cut(v.all["at_"+n].(string), ":")
			if c := r.resolve(commit); c != nil {
				return c.tree(dir)
			}
			return nil
		}), nil
	case operation == "Blobs":
		return v.aliases(func(n string) object {
			const longestText = 512_000
			content, found := r.hub.blobs[diff.OID(v.all["at_"+n].(string))]
			if blob := diff.BlobOf(content); found {
				return object{"byteSize": blob.Size, "isBinary": blob.Binary, "text": blob.Text[:min(len(blob.Text), longestText)]}
			}
			return nil
		}), nil
	case operation == "CommitChecks", operation == "CommitSuites":
		return object{"object": r.resolve(v.Commit).checks(v.After, v.Size)}, nil
	case operation == "Ancestors":
		return object{"object": r.resolve(v.Commit).ancestors(v.After, v.Size)}, nil
	case operation == "Blame":
		return object{"object": r.resolve(v.Commit).blame(v.all["path"].(string))}, nil
	case operation == "CommitPeople":
		return object{"object": r.hub.people(r.resolve(v.Commit))}, nil
	case operation == "Neighbours":
		return object{"pullRequests": page(r.pulls, "", 50, func(p *Pull) object { return p.tip(p.Head.counts()) })}, nil
	case operation == "Branch":
		own := slices.DeleteFunc(slices.Clone(r.pulls), func(p *Pull) bool { return p.Branch != v.Branch })
		return object{"defaultBranchRef": named("main"), "pullRequests": page(own, "", 20, (*Pull).signals)}, nil
	case p == nil:
		return nil, errNotFound
	case operation == "MergeMessage":
		return object{"pullRequest": p.mergeMessage(v.all["method"] == "SQUASH")}, nil
	case operation == "Posted":
		return object{"pullRequest": p.posted(v.Before)}, nil
	case operation == "Pull":
		return object{"pullRequest": p.detail(v.WithLists), "mergeCommitAllowed": true, "squashMergeAllowed": true, "rebaseMergeAllowed": true, "autoMergeAllowed": !r.NoAutoMerge}, nil
	}
	return nil, &refusal{message: "fakehub does not know the query " + operation}
}

// owner finds the pull request that a mutation is about, and the review, thread or comment that it names.
func (h *Hub) owner(in input) (p *Pull, r *review, t *Thread, c *comment) {
	ids := []string{in.ID, in.PullRequestID, in.PullRequestReviewID, in.PullRequestReviewThreadID, in.PullRequestReviewCommentID, in.ThreadID}
	for _, pull := range h.pulls {
		if slices.Contains(ids, pull.id) || pull.Head.ID == in.ExpectedHeadOid {
			p = pull
		}
		if at := slices.IndexFunc(pull.reviews, func(r *review) bool { return slices.Contains(ids, r.id) }); at >= 0 {
			p, r = pull, pull.reviews[at]
		}
		for _, thread := range pull.threads {
			if at := slices.IndexFunc(thread.comments, func(c *comment) bool { return slices.Contains(ids, c.id) }); at >= 0 {
				p, t, c = pull, thread, thread.comments[at]
			} else if slices.Contains(ids, thread.id) {
				p, t = pull, thread
			}
		}
	}
	return p, r, t, c
}

func (h *Hub) mutate(operation string, v variables) (object, *refusal) {
	in, made := v.Input, ""
	p, r, t, c := h.owner(in)
	if p == nil || in.ExpectedHeadOid != "" && in.ExpectedHeadOid != p.Head.ID || r != nil && r.state != "PENDING" || operation == "StartReview" && p.pendingReview() != nil {
		return nil, &refusal{message: "That is gone, has moved, or is there already"}
	}
	switch operation {
	case "StartReview":
		made = p.startReview(h.Viewer).id
	case "AddThread":
		made = p.addThread(r, in.Place).id
	case "AddReply":
		made = h.id("RC")
		t.comments = append(t.comments, &comment{made, in.Body, r})
	case "SubmitReview":
		h.submit(p, r, in.Event, in.Body)
		return object{"result": object{"made": object{"id": r.id}}}, nil
	case "DeleteReview":
		p.reviews = slices.DeleteFunc(p.reviews, func(other *review) bool { return other == r })
		p.threads = slices.DeleteFunc(p.threads, func(t *Thread) bool { return len(t.comments) > 0 && t.comments[0].review == r })
	case "EditComment":
		c.body = in.Body
	case "DeleteComment":
		t.comments = slices.DeleteFunc(t.comments, func(other *comment) bool { return other == c })
		p.threads = slices.DeleteFunc(p.threads, func(t *Thread) bool { return len(t.comments) == 0 })
	case "Resolve", "Unresolve":
		t.Resolved = operation == "Resolve"
	case "MarkViewed":
		p.viewed[in.Path] = p.File(in.Path)
	case "UnmarkViewed":
		delete(p.viewed, in.Path)
	case "Commit":
		change := Files{}
		for _, file := range in.FileChanges.Additions {
			content, _ := base64.StdEncoding.DecodeString(file.Contents)
			change[file.Path] = string(content)
		}
		in.Body = in.Message.Headline + "\n\n" + in.Message.Body
		made = string(p.moveTo(h.commit(p.Head, change, h.Viewer, in.Body)).Head.ID)
	case "AutoMerge":
		p.AutoMerge = true
		p.event("AutoMergeEnabledEvent", h.Viewer, object{})
	case "Enqueue":
		p.queued = true
		p.event("AddedToMergeQueueEvent", h.Viewer, object{})
	case "MarkReady", "MarkDraft":
		p.Draft = operation == "MarkDraft"
		p.event(map[bool]string{true: "ConvertToDraftEvent", false: "ReadyForReviewEvent"}[p.Draft], h.Viewer, object{})
	default:
		return nil, &refusal{message: "fakehub does not know the mutation " + operation}
	}
	h.writes = append(h.writes, Write{Action: operation, By: h.Viewer, Number: p.Number, Body: cmp.Or(in.Body, in.Path)})
	return object{"result": object{"made": object{"id": made}}}, nil
}

func (h *Hub) submit(p *Pull, r *review, event, body string) {
	p.submit(r, map[string]string{"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}[event], body)
	write := Write{By: r.author, Action: r.state, Number: p.Number, Body: body, Commit: r.commit.ID}
	for _, thread := range p.threads {
		for _, c := range thread.comments {
			if place := thread.Place; c.review == r {
				place.Body = c.body
				write.Comments = append(write.Comments, place)
			}
		}
	}
	h.writes = append(h.writes, write)
}
