// Package fakehub is a small GitHub over HTTP, for the tests and the demo. It answers revq's own
// requests by operation name, parses no GraphQL, and fails on anything else.
package fakehub

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"revq/internal/rules/diff"
)

// Hub is one GitHub with one signed-in user. Once it is serving, change it only within Do.
type Hub struct {
	Viewer string
	Web    string // the root of its links
	Pace   Pace   // zero to answer at once, with no limits
	Email  string // that the user's commits are written with; "" for the private one

	Logins map[string]string   // by token, for those that are not Viewer's
	Teams  map[string][]string // the logins in each org/slug
	Skew   time.Duration       // how far its clock is ahead of this machine's

	SavedReplies map[string]string // the user's, by title

	mu     sync.Mutex
	repos  []*Repo
	pulls  map[string]*Pull // by node id
	blobs  map[diff.OID]string
	byID   map[diff.OID]*Commit
	serial int64
	ago    time.Duration
	writes []Write
	meter  meter

	reactions map[string][]reaction // by the post's node id
}

// Write is something that the API was asked to do, and did.
type Write struct {
	Action   string
	By       string
	Number   int
	Body     string
	Commit   diff.OID
	Comments []Place
}

// New makes an empty Hub.
func New(viewer string) *Hub {
	return &Hub{Viewer: viewer, Web: "https://github.example", pulls: map[string]*Pull{}, blobs: map[diff.OID]string{}, byID: map[diff.OID]*Commit{}}
}

// Do runs a change while no request is being answered.
func (h *Hub) Do(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

// Writes lists what has been done through the API.
func (h *Hub) Writes() (writes []Write) {
	h.Do(func() { writes = slices.Clone(h.writes) })
	return writes
}

// Ago dates what is built next. Each step then takes a minute, until the present is reached.
func (h *Hub) Ago(d time.Duration) { h.ago = d }

func (h *Hub) now() time.Time {
	h.ago = max(h.ago-time.Minute, 0)
	return time.Now().Add(h.Skew - h.ago).UTC().Truncate(time.Second)
}

func (h *Hub) id(prefix string) string { return fmt.Sprint(prefix, "_", h.number()) }

func (h *Hub) number() int64 {
	h.serial++
	return 1<<32 + h.serial // GitHub's ids pass 32 bits
}

// Files maps paths to content. As a change, Deleted removes a file.
type Files map[string]string

// Deleted is the content that removes a file.
const Deleted = "\x00deleted"

// Commit is a snapshot, with the CI that ran on it.
type Commit struct {
	ID              diff.OID
	files           Files
	parent          *Commit
	message, author string
	at              time.Time
	jobs            []*Job
}

func (h *Hub) commit(parent *Commit, change Files, author, message string) *Commit {
	c := &Commit{ID: diff.BlobID(h.id("commit")), files: Files{}, parent: parent, author: author, message: message, at: h.now()}
	if parent != nil {
		maps.Copy(c.files, parent.files)
	}
	for path, content := range change {
		c.files[path], h.blobs[diff.BlobID(content)] = content, content
		if content == Deleted {
			delete(c.files, path)
		}
	}
	h.byID[c.ID] = c
	return c
}

// Collect makes a commit, and the blobs that only it held, unreadable.
func (h *Hub) Collect(id diff.OID) {
	lost := h.byID[id]
	delete(h.byID, id)
	for path, content := range lost.files {
		if !slices.ContainsFunc(slices.Collect(maps.Values(h.byID)), func(c *Commit) bool { return c.files[path] == content }) {
			delete(h.blobs, diff.BlobID(content))
		}
	}
}

func mergeBase(a, b *Commit) *Commit {
	for ; a != nil; a = a.parent {
		for c := b; c != nil; c = c.parent {
			if c == a {
				return a
			}
		}
	}
	return nil
}

// Repo is a repository.
type Repo struct {
	Name                  string
	Archived, Queue       bool
	NoAutoMerge           bool
	NeedsApproval         bool     // which a push dismisses
	Required              []string // checks
	Permission            string   // the user's; "" is WRITE
	Readers               []string // reviewers who cannot write
	Rules                 []string // types of ruleset rule; UPDATE blocks every merge
	RuleMethods           []string // the merge methods that a ruleset allows, if it limits them
	Labels, Collaborators []string
	MostListed            int                        // files of a recursive tree, if that is to be cut
	OnComment             func(p *Pull, body string) // a bot
	OnRun                 func(p *Pull, job *Job)    // a job was started through the API

	hub      *Hub
	branches map[string]*Commit
	pulls    []*Pull
	issues   map[int]issue
}

// Repo adds a repository with a main branch.
func (h *Hub) Repo(name string, files Files) *Repo {
	r := &Repo{Name: name, hub: h, branches: map[string]*Commit{"main": h.commit(nil, files, "founder", "Start")}}
	h.repos = append(h.repos, r)
	return r
}

func (h *Hub) repo(owner, name string) *Repo {
	if at := slices.IndexFunc(h.repos, func(r *Repo) bool { return strings.EqualFold(r.Name, owner+"/"+name) }); at >= 0 {
		return h.repos[at]
	}
	return nil
}

func (r *Repo) pull(number int) *Pull {
	if at := slices.IndexFunc(r.pulls, func(p *Pull) bool { return p.Number == number }); at >= 0 {
		return r.pulls[at]
	}
	return nil
}

func (r *Repo) resolve(name string) *Commit {
	if c := r.branches[strings.TrimPrefix(name, "refs/heads/")]; c != nil {
		return c
	}
	return r.hub.byID[diff.OID(name)]
}

// FailOnMain makes a job fail on the main branch.
func (r *Repo) FailOnMain(workflow, name string) {
	r.branches["main"].jobs = append(r.branches["main"].jobs, &Job{Workflow: workflow, Name: name, State: "FAILURE", id: r.hub.number(), run: 1})
}
