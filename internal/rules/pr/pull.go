// Package pr is the model of a pull request, and the rules that read it: standing reviews, the
// hidden-Unicode scan, the folded timeline and the next step.
package pr

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/owners"
	"revq/internal/rules/risk"
)

// ID is a GraphQL node id.
type ID string

// State is where a pull request is in its life.
type State string

// The states.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// Brief is what a cheap listing knows.
type Brief struct {
	ID               ID
	Ref              Ref
	URL              string
	Title, Author    string
	State            State
	Draft, Archived  bool `json:",omitempty"`
	Fork             bool `json:",omitempty"` // its branch is in another repository
	Base, Branch     string
	BaseCommit, Head diff.OID
	Created, Updated time.Time
	FileCount        int
}

// MergeState is GitHub's word on whether the pull request can merge.
type MergeState string

// The merge states.
const (
	MergeUnknown  MergeState = ""
	MergeReady    MergeState = "ready"
	MergeBlocked  MergeState = "blocked"
	MergeBehind   MergeState = "behind"
	MergeConflict MergeState = "conflict"
)

// Decision is what the branch's review rule says.
type Decision string

// The decisions.
const (
	NoRule         Decision = ""
	ReviewRequired Decision = "required"
	ReviewApproved Decision = "approved"
	ReviewRejected Decision = "changes_requested"
)

// Pull is one row: a pull request and its three signals. Stored values are shared, so copy before changing.
type Pull struct {
	Brief
	ReadAt      time.Time // when the request that brought the signals left; zero until then
	Fingerprint string    // a digest of what may change without Updated moving; "" asks for a new read

	Mine, AutoMerge, Queued bool        `json:",omitempty"`
	AutoMergeBy             string      `json:",omitempty"`
	AutoMergeMethod         MergeMethod `json:",omitempty"`
	Additions, Deletions    int
	Permission              Permission
	DefaultBranch           string
	Labels                  []string `json:",omitempty"`
	Decision                Decision `json:",omitempty"`
	Merge                   MergeState
	Reviews                 []Review  `json:",omitempty"`
	Requests                []Request `json:",omitempty"`
	CI                      ci.Summary
	Hidden                  Scan
	Risks                   risk.Report   `json:",omitzero"`
	Reading                 *diff.Reading `json:",omitempty"` // nil until its whole diff has been read
	Stake                   owners.Stake  `json:",omitzero"`  // whether the user owns any of its files
	Leads                   Leads         `json:",omitzero"`
	Association             Association   `json:",omitempty"`
	Talk                    Talk          `json:",omitzero"`

	CIDigest  string   `json:",omitempty"` // of the counts and suites that CI was worked out from
	CIRules   string   `json:",omitempty"` // a digest of the conventions that it was worked out under
	NeedsJobs bool     `json:",omitempty"` // counts cannot settle CI, and the jobs have yet to be read
	Omissions []string `json:",omitempty"` // the parts that could not be read, and why
}

// HasLabel ignores letter case, as GitHub does.
func (p *Pull) HasLabel(name string) bool {
	return slices.ContainsFunc(p.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// Loaded reports whether the signals have been read for this head.
func (p *Pull) Loaded() bool { return !p.ReadAt.IsZero() }

// IsReadAfter reports whether this copy is a later read than the other. One that is dated after now
// was read before the clock was set back, and so is the earlier.
func (p *Pull) IsReadAfter(other *Pull, now time.Time) bool {
	isMisdated, otherIsMisdated := p.ReadAt.After(now), other.ReadAt.After(now)
	if isMisdated != otherIsMisdated {
		return otherIsMisdated
	}
	return p.ReadAt.After(other.ReadAt)
}

// SameCommits reports whether work that was done for one holds for the other.
func (b Brief) SameCommits(other Brief) bool {
	return b.Head == other.Head && b.BaseCommit == other.BaseCommit
}

// ReviewBy finds someone's standing verdict.
func (p *Pull) ReviewBy(login string) (Review, bool) {
	i := slices.IndexFunc(p.Reviews, func(r Review) bool { return strings.EqualFold(r.Author, login) })
	if i < 0 {
		return Review{}, false
	}
	return p.Reviews[i], true
}

// Waited is how long the oldest open review request has stood.
func (p *Pull) Waited(now time.Time) (longest time.Duration) {
	for _, request := range p.Requests {
		longest = max(longest, now.Sub(request.Since), 1)
	}
	return longest
}

// Request is an open request for a review.
type Request struct {
	Reviewer string // a login, or org/team
	Since    time.Time
	By       string `json:",omitempty"` // who asked, if the timeline says
}

// Permission is what the user may do in a repository.
type Permission uint8

// The permissions. The known ones are in rising order.
const (
	UnknownPermission Permission = iota // not read yet, or a role that is newer than revq
	Read
	Triage
	Write
)

// Lacks reports whether the permission is known to be too low. If it is unknown, GitHub decides.
func (p Permission) Lacks(needed Permission) bool { return p != UnknownPermission && p < needed }

// MergeMethod is how commits reach the base.
type MergeMethod string

// The merge methods.
const (
	Squash      MergeMethod = "squash"
	MergeCommit MergeMethod = "merge"
	Rebase      MergeMethod = "rebase"
)

// Detail is a pull request, whole, but for its diff.
type Detail struct {
	Pull
	Body      string
	Assignees []string
	Milestone string
	HeadRepo  string    // "" once a fork is deleted
	Release   bool      // the base is a release branch
	Reactions Reactions `json:",omitempty"` // to the description

	BaseTip   diff.OID  // where the base branch is now, which BaseCommit lags behind
	Conflicts Conflicts `json:"-"` // of Head with BaseTip

	BasePull    int              `json:",omitempty"` // the open pull request whose branch is the base
	StackTarget string           `json:",omitempty"` // the branch that its stack is bound for, if that is GitHub's own
	Owners      owners.Ownership `json:"-"`

	CanPush, CanAutoMerge, HasQueue bool
	WantsSignOff                    bool          // on commits made through the API
	Methods                         []MergeMethod // those that the repository and the base's rules allow
	Rules                           []string      // those of the base's rules that may block a merge unseen
	Trailer                         Trailer
	Attention                       Attention `json:"-"`

	Events      []Event
	Entries     []Entry // Events, folded
	Threads     []Thread
	Pending     *PendingReview
	Viewed      map[string]bool
	Jobs        []ci.Job
	Origins     map[int64]string // of the jobs in each check suite
	Annotations []ci.Annotation
	Gaps        []string // what could not be read of the jobs' history
	Incomplete  bool     // reading it again may bring a part that is missing
}

// FromFork reports whether the branch lives in another repository.
func (d *Detail) FromFork() bool { return !strings.EqualFold(d.HeadRepo, d.Ref.Repo) }

// Commits lists the pull request's commits, oldest first.
func (d *Detail) Commits() []Event {
	return slices.DeleteFunc(slices.Clone(d.Events), func(e Event) bool { return e.Kind != Committed })
}

// Thread finds a thread, or returns nil.
func (d *Detail) Thread(id ID) *Thread {
	if at := slices.IndexFunc(d.Threads, func(t Thread) bool { return t.ID == id }); at >= 0 {
		return &d.Threads[at]
	}
	return nil
}

// Comment finds a comment of any thread, or returns nil.
func (d *Detail) Comment(id ID) *Comment {
	for _, thread := range d.Threads {
		if at := slices.IndexFunc(thread.Comments, func(c Comment) bool { return c.ID == id }); at >= 0 {
			return &thread.Comments[at]
		}
	}
	return nil
}

// RefusalError is a guard's reason for posting nothing.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

// Refuse formats a RefusalError.
func Refuse(format string, values ...any) error { return RefusalError(fmt.Sprintf(format, values...)) }

// Writable refuses what an archived repository would.
func (b Brief) Writable() error {
	if b.Archived {
		return Refuse("%s is archived, so its pull requests are read-only", b.Ref.Repo)
	}
	return nil
}

// CheckHead refuses unless the head is the commit that was shown, which may be abbreviated.
func (b Brief) CheckHead(shown diff.OID) error {
	if shown == "" || !strings.HasPrefix(string(b.Head), string(shown)) {
		return Refuse("the head of %s moved from %s to %s; look at the new commits first",
			b.Ref, shown.Short(), b.Head.Short())
	}
	return nil
}

// Age writes a length of time in its largest unit.
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 100*day:
		return fmt.Sprintf("%dd", d/day)
	case d < 730*day:
		return fmt.Sprintf("%dmo", d/(30*day))
	}
	return fmt.Sprintf("%dy", d/(365*day))
}
