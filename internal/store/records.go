package store

import (
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// The kinds of record. Their JSON is the state file's format: add fields, and never rename one
// without a step in stateSteps. They are filed under the pull request's node id, except for actions,
// receipts, and the drafts of one that was never read, which are under its reference.
const (
	Drafts   Records[pr.Draft] = "draft"
	Marks    Records[Mark]     = "mark"
	Watches  Records[Watch]    = "watch"
	Reviews  Records[Reviewed] = "reviewed"
	Pins     Records[Pin]      = "pin"
	Actions  Records[Action]   = "action"
	Receipts Records[Receipt]  = "receipt"
)

// Mark is what the user has seen of a pull request.
type Mark struct {
	Pull    pr.ID       `json:"pull"`
	Seen    pr.Revision `json:"seen"`
	Before  pr.Revision `json:"before,omitzero"` // the head that was seen before that one
	Updated time.Time   `json:"updated"`         // the pull request's own time, when it was last opened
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
	Review pr.ID       `json:"review"`
	Of     pr.Revision `json:"of"`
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
