package store

import (
	"time"

	"revq/internal/rules/pr"
)

// ActionKind is what an action does.
type ActionKind string

// The kinds of action.
const (
	CommentAction ActionKind = "comment"
	ReviewAction  ActionKind = "review"
	ViewedAction  ActionKind = "viewed"
	ReplyAction   ActionKind = "reply"   // in a thread, by itself
	ResolveAction ActionKind = "resolve" // a thread, after a reply in it
	EditAction    ActionKind = "edit"    // of a post, or of the title
	DirectAction  ActionKind = "direct"  // one that never waits: recorded only while it is under way
)

// ActionState is where an action is on its way. docs/architecture.md draws the moves between states.
type ActionState string

// The states.
const (
	Waiting   ActionState = "waiting"   // for the network, or for an earlier action
	Uncertain ActionState = "uncertain" // a request has left, and what it did is not known
	Held      ActionState = "held"      // for the user
	Foreign   ActionState = "foreign"   // for the token that made it, whose owner is not known
	Done      ActionState = "done"      // only its Receipt is kept
)

// Outcome is how an action ended.
type Outcome string

// The outcomes. Sent is on GitHub, and Abandoned may be.
const (
	Sent       Outcome = "sent"
	Cancelled  Outcome = "cancelled"
	Superseded Outcome = "superseded" // by a later action, or for a mark, by a push
	Refused    Outcome = "refused"
	Abandoned  Outcome = "abandoned" // the user gave up on learning whether it arrived
)

// Action is something that the user asked for. Its JSON is part of the state file's format.
type Action struct {
	ID      string       `json:"id"`
	Kind    ActionKind   `json:"kind"`
	Ref     pr.Ref       `json:"ref"`
	Pull    pr.ID        `json:"pull,omitempty"`
	Body    string       `json:"body,omitempty"` // the text; for a mark, the path; for a direct action, what it is
	Verdict pr.Verdict   `json:"verdict,omitempty"`
	Of      pr.Revision  `json:"of,omitzero"`
	Title   string       `json:"title,omitempty"` // the pull request's, when it was approved
	Drafts  []pr.Draft   `json:"drafts,omitempty"`
	Clear   bool         `json:"clear,omitempty"`   // the mark is taken off
	Follows string       `json:"follows,omitempty"` // the action that must be on GitHub first
	Thread  ThreadTarget `json:"thread,omitzero"`
	Post    pr.ID        `json:"post,omitempty"`  // that is edited; for a description, the pull request
	Edits   []pr.Draft   `json:"edits,omitempty"` // its new texts
	// AcceptedPending are the pending comments that the user agreed to publish.
	AcceptedPending []pr.ID `json:"joins,omitempty"`
	// Overrides are the reviews that the user knew of when they approved.
	Overrides []pr.ID `json:"overrides,omitempty"`

	IsEditing   bool `json:"editing,omitempty"`   // it is held only until the user finishes the edit
	IsRewritten bool `json:"rewritten,omitempty"` // its text was changed in the outbox
	IsReleased  bool `json:"released,omitempty"`  // the user has seen why it was held, and still means it

	AskedAt    time.Time `json:"asked"`
	Login      string    `json:"login,omitempty"`      // "" until GitHub has said whose token made it
	Credential string    `json:"credential,omitempty"` // that token's fingerprint

	State     ActionState `json:"state"`
	Withdrawn Outcome     `json:"withdrawn,omitempty"` // nothing more is sent; it ends so unless it has arrived
	Outcome   Outcome     `json:"outcome,omitempty"`
	Problem   string      `json:"problem,omitempty"` // why it is not on GitHub

	Attempts        int       `json:"attempts,omitempty"` // the requests that may have left
	PriorPosts      []pr.ID   `json:"known,omitempty"`    // the user's posts from before they did
	Since           time.Time `json:"since,omitzero"`     // how far back PriorPosts go, by GitHub's clock
	PendingReviewID pr.ID     `json:"through,omitempty"`  // the review that it was being submitted as
}

// ThreadTarget is the thread that a reply or a resolve is for.
type ThreadTarget struct {
	ID     pr.ID     `json:"id"`
	Anchor pr.Anchor `json:"anchor"`
	Seen   []pr.ID   `json:"seen,omitempty"`  // the comments that the user was shown
	Draft  string    `json:"draft,omitempty"` // that the reply was typed as
}

// NeedsUser reports whether the action will stay in the outbox until the user does something.
func (a Action) NeedsUser() bool { return a.State == Held || a.State == Foreign }

// Receipt is what became of an action, for a copy of revq that did not see it end.
type Receipt struct {
	Action  string  `json:"action"`
	Outcome Outcome `json:"outcome"`
	Problem string  `json:"problem,omitempty"`
}
