package store

import (
	"time"

	"revq/internal/ci"
	"revq/internal/diff"
	"revq/internal/pr"
)

// The kinds of record. Their JSON is the state file's format: add fields, and never rename one
// without a step in stateSteps. All but Actions are filed under the pull request's node id.
const (
	Drafts  Records[pr.Draft] = "draft"
	Marks   Records[Mark]     = "mark"
	Watches Records[Watch]    = "watch"
	Reviews Records[Reviewed] = "reviewed"
	Pins    Records[Pin]      = "pin"
	Actions Records[Action]   = "action" // under the reference, which is all that is known offline
)

// Mark is what the user has seen of a pull request.
type Mark struct {
	Pull    pr.ID     `json:"pull"`
	Seen    pr.Point  `json:"seen"`
	Before  pr.Point  `json:"before,omitzero"` // the head that was seen before that one
	Updated time.Time `json:"updated"`         // the pull request's own time, when it was last opened
}

// Watch is a pull request to give notice of, as it was at the last notice.
type Watch struct {
	Pull pr.ID    `json:"pull"`
	Ref  pr.Ref   `json:"ref"`
	Head diff.OID `json:"head"`
	CI   ci.State `json:"ci"`
}

// Reviewed is what one of the user's reviews was really of.
type Reviewed struct {
	Review pr.ID    `json:"review"`
	Of     pr.Point `json:"of"`
}

// Pin is the change that the user reviewed, kept for when GitHub has collected its commit.
type Pin struct {
	From  diff.OID     `json:"from"`
	To    diff.OID     `json:"to"`
	Files []PinnedFile `json:"files"`
}

// PinnedFile is one file of a Pin.
type PinnedFile struct {
	Path    string     `json:"path"`
	OldPath string     `json:"old_path"`
	Old     diff.Entry `json:"old"`
	New     diff.Entry `json:"new"`
	Patch   string     `json:"patch,omitempty"`
}

// ActionKind is what an action does.
type ActionKind string

// The kinds of action.
const (
	CommentAction ActionKind = "comment"
	ReviewAction  ActionKind = "review"
	ViewedAction  ActionKind = "viewed"
	DirectAction  ActionKind = "direct" // one that never waits: recorded only while it is under way
)

// Action is something that the user asked for and GitHub is not known to have.
type Action struct {
	ID      string     `json:"id"`
	Kind    ActionKind `json:"kind"`
	Ref     pr.Ref     `json:"ref"`
	Pull    pr.ID      `json:"pull,omitempty"`
	Body    string     `json:"body,omitempty"` // the text; for a mark, the path; for a direct action, what it is
	Verdict pr.Verdict `json:"verdict,omitempty"`
	Of      pr.Point   `json:"of,omitzero"`
	Drafts  []pr.Draft `json:"drafts,omitempty"`
	Joins   []pr.ID    `json:"joins,omitempty"` // the pending comments that the user agreed to publish
	Clear   bool       `json:"clear,omitempty"` // the mark is taken off

	Asked   time.Time `json:"asked"`
	Left    time.Time `json:"left,omitzero"`     // when a request whose outcome is unknown left
	Known   []pr.ID   `json:"known,omitempty"`   // the user's posts from before it left
	Through pr.ID     `json:"through,omitempty"` // the pending review that it was being submitted as
	Held    bool      `json:"held,omitempty"`    // it waits for the user, not for the network
	Problem string    `json:"problem,omitempty"` // why it waits
}
