package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"revq/internal/diff"
	"revq/internal/pr"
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
	draft.Anchor, draft.OldBlob, draft.NewBlob, draft.Lost = anchor, file.Old.ID, file.New.ID, ""
	return draft, nil
}

// Save writes a draft to disk. An empty one is removed.
func (s *Service) Save(draft pr.Draft) error {
	return s.writeDraft(draft, func(tx *store.Tx) { putDraft(tx, draft) })
}

func (s *Service) writeDraft(draft pr.Draft, work func(*store.Tx)) error {
	return s.store.WriteText(string(draft.Pull)+" "+draft.ID, draft.Body, work)
}

func putDraft(tx *store.Tx, draft pr.Draft) {
	if strings.TrimSpace(draft.Body) == "" {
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

// Drafts lists a pull request's drafts, each moved to where its lines are at this head, or marked Lost.
func (s *Service) Drafts(ctx context.Context, b pr.Brief) ([]pr.Draft, error) {
	drafts, err := store.Drafts.List(s.store, string(b.ID))
	if !slices.ContainsFunc(drafts, func(d pr.Draft) bool { return d.Kind == pr.LineDraft }) {
		return drafts, err
	}
	changes, unread := s.pulls.Changes(ctx, b)
	for i, draft := range drafts {
		if draft.Kind != pr.LineDraft {
			continue
		}
		problem := unread
		if changes != nil {
			drafts[i], problem = s.follow(ctx, b.Ref.Repo, draft, changes)
		}
		if problem != nil {
			drafts[i] = draft
			drafts[i].Lost = problem.Error()
		}
	}
	return drafts, nil
}

// movedTo finds a draft's file under a new name: a rename, or the only file with the same lines.
func movedTo(draft pr.Draft, changes *diff.Set) (twin *diff.File) {
	twins := 0
	for i, file := range changes.Files {
		if file.OldPath == draft.Anchor.Path {
			return &changes.Files[i]
		}
		if file.New.ID == draft.NewBlob && file.Added > 0 {
			twin, twins = &changes.Files[i], twins+1
		}
	}
	if twins > 1 {
		return nil
	}
	return twin
}

func (s *Service) follow(ctx context.Context, repo string, draft pr.Draft, changes *diff.Set) (pr.Draft, error) {
	a := draft.Anchor
	file := changes.File(a.Path)
	if file == nil {
		if file = movedTo(draft, changes); file == nil {
			return draft, errors.New("the pull request no longer changes this file")
		}
	}
	shift := func(side pr.Side, first, last int) (int, error) {
		then, now := draft.NewBlob, file.New.ID
		if side == pr.Left {
			then, now = draft.OldBlob, file.Old.ID
		}
		if then == now || last == 0 {
			return 0, nil
		}
		texts, err := s.pulls.Texts(ctx, repo, then, now)
		if err != nil {
			return 0, err
		}
		if by, ok := diff.Follow(texts[0], texts[1], first, last); ok {
			return by, nil
		}
		return 0, errors.New("its lines have changed")
	}
	first := a.First()
	if a.StartLine > 0 && a.StartSide != a.Side {
		first = a.Line
	}
	by, err := shift(a.Side, first, a.Line)
	startBy, startErr := shift(a.StartSide, a.StartLine, a.StartLine)
	if err != nil || startErr != nil {
		return draft, cmp.Or(err, startErr)
	}
	a.Path, a.Line, a.StartLine = file.Path, a.Line+by, a.StartLine+startBy
	return Place(draft, a, changes)
}
