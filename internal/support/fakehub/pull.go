package fakehub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"revq/internal/rules/diff"
)

// Pull is a pull request. Its exported fields may be set before Open, or within Do.
type Pull struct {
	Number                            int
	Title, Body, Author, Base, Branch string
	Message                           string // of its first commit
	Draft, Fork, Conflict, AutoMerge  bool
	IsNewcomer                        bool
	Labels, Assignees, Requested      []string
	Milestone                         string
	Head                              *Commit

	repo             *Repo
	id, state        string
	queued           bool
	base             *Commit
	created, updated time.Time
	events           []object
	reviews          []*review
	threads          []*Thread
	stack            []*Pull              // GitHub's own, bottom first
	editedAt         map[string]time.Time // by the post's node id
	viewed           map[string]string    // path to the content that was marked
}

// Open adds a pull request that makes a change.
func (r *Repo) Open(p Pull, change Files) *Pull {
	h := r.hub
	p.Base, p.Branch = cmp.Or(p.Base, "main"), cmp.Or(p.Branch, fmt.Sprint("change-", p.Number))
	if r.branches[p.Base] == nil {
		r.branches[p.Base] = r.branches["main"]
	}
	p.repo, p.id, p.state, p.base, p.viewed = r, h.id("PR"), "OPEN", r.branches[p.Base], map[string]string{}
	p.Head = h.commit(p.base, change, p.Author, cmp.Or(p.Message, p.Title))
	p.created, p.updated = p.Head.at, p.Head.at
	r.pulls, h.pulls[p.id], r.branches[p.Branch] = append(r.pulls, &p), &p, p.Head
	for _, reviewer := range p.Requested {
		p.event("ReviewRequestedEvent", p.Author, object{"requestedReviewer": actor(reviewer)})
	}
	return &p
}

func (p *Pull) event(kind, by string, fields object) {
	p.updated = p.repo.hub.now()
	fields["__typename"], fields["createdAt"], fields["actor"] = kind, p.updated, actor(by)
	p.events = append(p.events, fields)
}

// Push adds a commit.
func (p *Pull) Push(message string, change Files) *Pull {
	return p.moveTo(p.repo.hub.commit(p.Head, change, p.Author, message))
}

func (p *Pull) moveTo(head *Commit) *Pull {
	p.Head, p.repo.branches[p.Branch], p.updated = head, head, head.at
	for _, r := range p.reviews {
		if r.state == "APPROVED" && p.repo.NeedsApproval {
			r.state = "DISMISSED"
			p.event("ReviewDismissedEvent", p.Author, object{"previousReviewState": "APPROVED", "review": object{"id": r.id, "author": actor(r.author)}})
		}
	}
	return p
}

// Rebase moves the base by one change, and force-pushes the pull request onto it with another, which may be nil.
func (p *Pull) Rebase(upstream, slipped Files) *Pull {
	h, origin, before := p.repo.hub, p.base, p.Head
	if upstream != nil {
		p.base = h.commit(p.repo.branches[p.Base], upstream, "founder", "Move on")
		p.repo.branches[p.Base] = p.base
	}
	replayed := Files{}
	for _, path := range changedPaths(origin, before) {
		replayed[path], _ = diff.Replay(origin.files[path], before.files[path], p.base.files[path])
		if !before.has(path) {
			replayed[path] = Deleted
		}
	}
	maps.Copy(replayed, slipped)
	head := h.commit(p.base, replayed, p.Author, cmp.Or(p.Message, p.Title))
	p.event("HeadRefForcePushedEvent", p.Author, object{"beforeCommit": before.brief(), "afterCommit": head.brief()})
	return p.moveTo(head)
}

func (c *Commit) has(path string) bool {
	_, has := c.files[path]
	return has
}

// File reads a file at the head.
func (p *Pull) File(path string) string { return p.Head.files[path] }

func changedPaths(from, to *Commit) []string {
	all := maps.Clone(from.files)
	maps.Copy(all, to.files)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return from.files[path] == to.files[path] && from.has(path) == to.has(path) })
}

// Retarget changes the base branch.
func (p *Pull) Retarget(branch string) *Pull {
	p.event("BaseRefChangedEvent", p.Author, object{"previousRefName": p.Base, "currentRefName": branch})
	p.Base, p.base = branch, mergeBase(p.repo.branches[branch], p.Head)
	return p
}

// Comment adds to the conversation.
func (p *Pull) Comment(by, body string) *Pull {
	p.event("IssueComment", by, object{"id": p.repo.hub.id("IC"), "author": actor(by), "body": body, "viewerDidAuthor": by == p.repo.hub.Viewer})
	return p
}

// MentionedIn records a reference from another pull request.
func (p *Pull) MentionedIn(other *Pull) *Pull {
	p.event("CrossReferencedEvent", other.Author, object{"source": object{"number": other.Number, "title": other.Title, "pullState": other.state, "repository": object{"nameWithOwner": other.repo.Name}}})
	return p
}

type review struct {
	id, author, state, body string
	commit                  *Commit
	at                      time.Time
}

// Place is a comment on a line, or on a file if Line is 0.
type Place struct {
	Path            string
	Line, StartLine int
	Side, Body      string
}

// Thread is a discussion at a Place.
type Thread struct {
	Place
	Resolved bool

	id       string
	content  string // of its file, when it was made
	comments []*comment
}

type comment struct {
	id, body string
	review   *review
}

// Review adds a review of the head: APPROVED, CHANGES_REQUESTED, COMMENTED or PENDING.
func (p *Pull) Review(by, state, body string, places ...Place) *Pull {
	r := p.startReview(by)
	for _, place := range places {
		p.addThread(r, place)
	}
	r.body = body
	if state != "PENDING" {
		p.submit(r, state, body)
	}
	return p
}

// Reply answers the latest thread, and may resolve it.
func (p *Pull) Reply(by, body string, resolve bool) *Pull {
	r, thread := p.startReview(by), p.threads[len(p.threads)-1]
	thread.comments, thread.Resolved = append(thread.comments, &comment{p.repo.hub.id("RC"), body, r}), resolve
	r.state, r.at = "COMMENTED", p.repo.hub.now()
	return p
}

func (p *Pull) startReview(by string) *review {
	r := &review{id: p.repo.hub.id("PRR"), author: by, state: "PENDING", commit: p.Head, at: p.repo.hub.now()}
	p.reviews = append(p.reviews, r)
	return r
}

func (p *Pull) addThread(r *review, place Place) *Thread {
	h := p.repo.hub
	place.Side = cmp.Or(place.Side, "RIGHT")
	thread := &Thread{Place: place, id: h.id("RT"), content: p.File(place.Path), comments: []*comment{{h.id("RC"), place.Body, r}}}
	p.threads = append(p.threads, thread)
	return thread
}

func (p *Pull) submit(r *review, state, body string) {
	r.state, r.body, r.at = state, body, p.repo.hub.now()
	p.updated, p.Requested = r.at, without(p.Requested, r.author)
	p.events = append(p.events, object{"__typename": "PullRequestReview", "id": r.id})
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other == item })
}

// Job is one attempt: an Actions job if it has a Workflow, else a commit status.
type Job struct {
	Workflow, Name string
	State          string // SUCCESS, FAILURE or PENDING; ACTION_REQUIRED holds the whole workflow
	Log            string
	Annotation     *Place
	Build          *Build // that a status links to

	id, run int64
	at      time.Time
}

// Run reports an attempt on the head. It ends a pending one of the same name.
func (p *Pull) Run(job Job) *Pull {
	job.id, job.run, job.at = p.repo.hub.number(), p.Head.runID(job.Workflow), p.repo.hub.now()
	p.Head.jobs = append(slices.DeleteFunc(p.Head.jobs, func(old *Job) bool {
		return job.Workflow != "" && old.Workflow == job.Workflow && old.Name == job.Name && (old.State == "PENDING" || old.State == "ACTION_REQUIRED")
	}), &job)
	return p
}

// Pass reports successful jobs of a workflow, or statuses if it is "".
func (p *Pull) Pass(workflow string, names ...string) *Pull {
	for _, name := range names {
		p.Run(Job{Workflow: workflow, Name: name, State: "SUCCESS"})
	}
	return p
}

func (c *Commit) latestJobs() (latest []*Job) {
	at := map[[2]string]int{}
	for _, job := range c.jobs {
		if i, seen := at[[2]string{job.Workflow, job.Name}]; seen {
			latest[i] = job
		} else {
			at[[2]string{job.Workflow, job.Name}], latest = len(latest), append(latest, job)
		}
	}
	return latest
}

func (p *Pull) approved() bool {
	return slices.ContainsFunc(p.reviews, func(r *review) bool { return r.state == "APPROVED" })
}

func (p *Pull) blocked() bool {
	return p.repo.NeedsApproval && !p.approved() || slices.ContainsFunc(p.repo.Required, func(name string) bool {
		return !slices.ContainsFunc(p.Head.latestJobs(), func(job *Job) bool { return job.Name == name && job.State == "SUCCESS" })
	})
}
