package pr

import (
	"revq/internal/rules/diff"
)

// DraftKind is what a draft will become.
type DraftKind string

// The kinds of draft. The first two go out with a review.
const (
	LineDraft    DraftKind = "line"
	ReplyDraft   DraftKind = "reply"
	MessageDraft DraftKind = "message"   // the body of a review
	CommentDraft DraftKind = "comment"   // for the conversation
	EditDraft    DraftKind = "edit"      // a new text for a posted comment, or for the description
	TitleDraft   DraftKind = "title"     // a new title
	DismissDraft DraftKind = "dismissal" // why a review is dismissed
	MergeDraft   DraftKind = "merge"     // a merge commit's message
)

// Draft is text that the user typed and has not sent. Its JSON is part of the state file's format.
type Draft struct {
	ID       string    `json:"id"`
	Pull     ID        `json:"pull"`
	Kind     DraftKind `json:"kind"`
	Body     string    `json:"body"`
	Target   ID        `json:"target,omitempty"` // the thread replied to, or the comment edited
	Anchor   Anchor    `json:"anchor,omitzero"`
	OldBlob  diff.OID  `json:"old_blob,omitempty"` // the two sides that Anchor's numbers refer to
	NewBlob  diff.OID  `json:"new_blob,omitempty"`
	Original string    `json:"original,omitempty"` // the text on GitHub that an edit starts from
	Lost     string    `json:"-"`                  // why it needs a new place
}

// InReview reports whether the draft is published by a review.
func (d Draft) InReview() bool { return d.Kind == LineDraft || d.Kind == ReplyDraft }

// IsChanged reports whether the draft has anything that it did not start with.
func (d Draft) IsChanged() bool { return !SameText(d.Body, d.Original) }
