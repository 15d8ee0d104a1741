package pr

import (
	"time"

	"revq/internal/rules/diff"
)

// Talk is what a row keeps of its conversation: enough to tell whose turn it is, and none of the text.
type Talk struct {
	AsOf    time.Time // the pull request's Updated at the read; zero until then
	Head    diff.OID  // and its head
	ReadAt  time.Time // when that request left
	Partial bool      `json:",omitempty"` // some of it could not be read

	Unresolved int       `json:",omitempty"` // threads
	ISpokeAt   time.Time `json:",omitzero"`  // the user's last review or comment
	OthersAt   time.Time `json:",omitzero"`  // the last thing that anyone else did
	IPushed    bool      `json:",omitempty"` // the head is the user's doing
	Calls      []Call    `json:",omitempty"` // since ISpokeAt: each actor's latest of each kind
	// PlainReview is the user's last review, if that gave no verdict and someone has pushed since.
	PlainReview *Review `json:",omitempty"`
}

// HasTalk reports whether the conversation has been read since the pull request was last updated.
func (p *Pull) HasTalk() bool {
	return !p.Talk.AsOf.IsZero() && !p.Talk.AsOf.Before(p.Updated) && p.Talk.Head == p.Head
}

// Call is something that someone else did, and that may call for the user.
type Call struct {
	Cause  Cause
	Actor  string
	At     time.Time
	Commit diff.OID `json:",omitempty"` // set where At is not by GitHub's clock, and so cannot tell calls apart
}

// Cause is a kind of reason for it to be the user's turn. Its text is the word that a row shows.
type Cause string

// The causes.
const (
	CauseMention   Cause = "mentioned"
	CauseAnswer    Cause = "answered"
	CauseChange    Cause = "changed"
	CauseDismissal Cause = "dismissed"
	CauseRequest   Cause = "requested"

	// These are only of the user's own pull requests.
	CauseObjection Cause = "objection"
	CauseFeedback  Cause = "feedback"
	CauseApproval  Cause = "approved"
	CauseRedCI     Cause = "CI fails"
	CauseConflict  Cause = "conflict"
	CauseReady     Cause = "ready"
)

// Attention is whether it is the user's turn, and why. The zero value is "not known".
type Attention struct {
	State  AttentionState
	Cause  Cause     // if it is Wanted or Done
	Reason string    // the cause in a sentence
	At     time.Time // of the cause, where GitHub dates it
	Actor  string    // who caused it, if a person did
	Words  string    // the start of their comment, where a screen has asked for it
}

// AttentionState is whether a pull request waits for the user.
type AttentionState uint8

// The states.
const (
	AttentionUnknown AttentionState = iota
	NotWanted
	Wanted
	Done // it would be wanted, but the user has marked it done
)
