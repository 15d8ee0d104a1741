package pr

import (
	"fmt"
	"slices"

	"revq/internal/diff"
)

// DraftKind is what a draft will become.
type DraftKind string

// The kinds of draft. The first two go out with a review.
const (
	LineDraft    DraftKind = "line"
	ReplyDraft   DraftKind = "reply"
	MessageDraft DraftKind = "message" // the body of a review
	CommentDraft DraftKind = "comment" // for the conversation
	EditDraft    DraftKind = "edit"    // a new text for a posted comment
	MergeDraft   DraftKind = "merge"   // a merge commit's message
)

// Draft is text that the user typed and has not sent. Its JSON is part of the state file's format.
type Draft struct {
	ID      string    `json:"id"`
	Pull    ID        `json:"pull"`
	Kind    DraftKind `json:"kind"`
	Body    string    `json:"body"`
	Target  ID        `json:"target,omitempty"` // the thread replied to, or the comment edited
	Anchor  Anchor    `json:"anchor,omitzero"`
	OldBlob diff.OID  `json:"old_blob,omitempty"` // the two sides that Anchor's numbers refer to
	NewBlob diff.OID  `json:"new_blob,omitempty"`
	Lost    string    `json:"-"` // why it needs a new place
}

// InReview reports whether the draft is published by a review.
func (d Draft) InReview() bool { return d.Kind == LineDraft || d.Kind == ReplyDraft }

func (a Anchor) String() string {
	switch {
	case a.Line == 0:
		return a.Path
	case a.StartLine > 0:
		return fmt.Sprintf("%s:%d-%d", a.Path, a.StartLine, a.Line)
	}
	return fmt.Sprintf("%s:%d", a.Path, a.Line)
}

// Number is the line's number on this side, or 0.
func (s Side) Number(line diff.Line) int {
	if s == Left {
		return line.Old
	}
	return line.New
}

// Fits refuses a place at which GitHub would refuse a comment: outside the hunks of the file.
func (a Anchor) Fits(file *diff.File) error {
	if file == nil {
		return Refuse("%s is not part of this pull request", a.Path)
	}
	if a.Line == 0 {
		return nil
	}
	hunks, err := diff.Parse(file.Patch)
	if err != nil {
		return err
	}
	for _, hunk := range hunks {
		end := slices.IndexFunc(hunk.Lines, func(l diff.Line) bool { return a.Side.Number(l) == a.Line })
		if end < 0 {
			continue
		}
		if a.StartLine > 0 && !slices.ContainsFunc(hunk.Lines[:end], func(l diff.Line) bool { return a.StartSide.Number(l) == a.StartLine }) {
			return Refuse("GitHub takes a range only within one hunk; select fewer lines")
		}
		return nil
	}
	return Refuse("GitHub takes no comment on %s, which is outside the pull request's diff; comment on the file's header instead", a)
}
