package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Drafts lists a pull request's drafts, each moved to where its lines are at this head, or marked Lost.
func (s *Service) Drafts(ctx context.Context, b pr.Brief) ([]pr.Draft, error) {
	drafts, err := store.Drafts.List(s.store, string(b.ID))
	if !slices.ContainsFunc(drafts, func(d pr.Draft) bool { return d.Kind == pr.LineDraft }) {
		return drafts, err
	}
	changes, unread := s.content.Changes(ctx, b)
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
			twin = &changes.Files[i]
			twins++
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
		file = movedTo(draft, changes)
	}
	if file == nil {
		return draft, errors.New("the pull request no longer changes this file")
	}
	shift := func(side pr.Side, first, last int) (int, error) {
		then, now := draft.NewBlob, file.New.ID
		if side == pr.Left {
			then, now = draft.OldBlob, file.Old.ID
		}
		if then == now || last == 0 {
			return 0, nil
		}
		texts, err := s.content.Texts(ctx, repo, then, now)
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
	a.Path = file.Path
	a.Line += by
	a.StartLine += startBy
	return Place(draft, a, changes)
}
