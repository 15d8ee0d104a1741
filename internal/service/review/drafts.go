package review

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// NewDraft begins a draft. A pull request has one of each kind that does not go in a review, for each target.
func NewDraft(pull pr.ID, kind pr.DraftKind, target pr.ID) pr.Draft {
	draft := pr.Draft{ID: string(kind) + string(target), Pull: pull, Kind: kind, Target: target}
	if draft.InReview() {
		draft.ID = rand.Text()
	}
	return draft
}

// Place puts a draft on lines of the pull request's own diff. It refuses a place that GitHub would.
func Place(draft pr.Draft, anchor pr.Anchor, changes *diff.Set) (pr.Draft, error) {
	file := changes.File(anchor.Path)
	if err := anchor.Fits(file); err != nil {
		return draft, err
	}
	draft.Anchor = anchor
	draft.OldBlob = file.Old.ID
	draft.NewBlob = file.New.ID
	draft.Lost = ""
	return draft, nil
}

// Save writes a draft to disk. One that is empty, or an edit that changes nothing, is removed.
func (s *Service) Save(draft pr.Draft) error {
	return s.writeDraft(draft, func(tx *store.Tx) { putDraft(tx, draft) })
}

func (s *Service) writeDraft(draft pr.Draft, work func(*store.Tx)) error {
	return s.store.WriteText(string(draft.Pull)+" "+draft.ID, draft.Body, work)
}

func putDraft(tx *store.Tx, draft pr.Draft) {
	if strings.TrimSpace(draft.Body) == "" || !draft.IsChanged() {
		store.Drafts.Delete(tx, string(draft.Pull), draft.ID)
	} else {
		store.Drafts.Put(tx, string(draft.Pull), draft.ID, draft)
	}
}

// ConflictError says that another window has saved other text as the same draft.
type ConflictError struct{ Theirs string }

func (*ConflictError) Error() string { return "another window has changed this draft" }

// Replace is Save for an editor that last read or saved the draft as was. If another text is stored
// now, it changes nothing, and the error is a *ConflictError.
func (s *Service) Replace(draft pr.Draft, was string) error {
	var conflict error
	err := s.writeDraft(draft, func(tx *store.Tx) {
		for _, stored := range store.Drafts.In(tx, string(draft.Pull)) {
			if stored.ID == draft.ID && stored.Body != was && stored.Body != draft.Body {
				conflict = &ConflictError{Theirs: stored.Body}
				return
			}
		}
		putDraft(tx, draft)
	})
	return cmp.Or(err, conflict)
}

// Discard removes a draft.
func (s *Service) Discard(draft pr.Draft) error {
	draft.Body = ""
	return s.Save(draft)
}

// Resume returns what was typed so far for the same thing as a new draft, or that draft.
func (s *Service) Resume(draft pr.Draft) (pr.Draft, error) {
	drafts, err := store.Drafts.List(s.store, string(draft.Pull))
	if at := slices.IndexFunc(drafts, func(d pr.Draft) bool { return d.ID == draft.ID }); at >= 0 {
		return drafts[at], nil
	}
	return draft, err
}
