package analysis

import (
	"context"
	"errors"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/freshness"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

var conflictTable = store.Table[pr.Conflicts]{Name: "conflicts", Exact: true}

func conflictKey(d *pr.Detail) string { return string(d.BaseTip) + "+" + string(d.Head) }

// StoredConflicts is Conflicts as far as it has been worked out already. It makes no request.
func (s *Service) StoredConflicts(d *pr.Detail) (conflicts pr.Conflicts) {
	if d.HasConflicts() {
		conflicts, _ = conflictTable.Get(s.store, conflictKey(d))
	}
	return conflicts
}

// Conflicts works out which files conflict, if GitHub says that any do. It reports whether that is news.
func (s *Service) Conflicts(ctx context.Context, d *pr.Detail) (conflicts pr.Conflicts, isNew bool) {
	stored := s.StoredConflicts(d)
	if !d.HasConflicts() || stored.IsFinal() {
		return stored, false
	}
	conflicts, err := s.findConflicts(ctx, d)
	switch {
	case errors.Is(err, context.Canceled):
		return stored, false
	case err != nil:
		conflicts = pr.Conflicts{Problem: err.Error(), Retry: isTemporary(err)}
	}
	conflictTable.Put(s.store, conflictKey(d), conflicts)
	return conflicts, len(conflicts.Paths) > 0 || conflicts.Problem != stored.Problem
}

func (s *Service) findConflicts(ctx context.Context, d *pr.Detail) (conflicts pr.Conflicts, err error) {
	if d.BaseTip == "" {
		return conflicts, changes.UnknowableError("GitHub does not say where " + d.Base + " stands")
	}
	repo := s.content.Repo(d.Ref.Repo)
	change, err := s.changeToMerge(ctx, repo, d)
	if err != nil {
		return conflicts, err
	}
	conflicts.Paths, err = freshness.Conflicts(ctx, repo, change, d.BaseTip)
	switch {
	case change.Cut:
		conflicts.Problem = "it has more files than GitHub will list"
	case len(conflicts.Paths) == 0:
		conflicts.Problem = "revq's own merge of the files finds none"
	}
	return conflicts, err
}

// changeToMerge is the pull request's own diff, unless the base has since taken in some of its commits.
func (s *Service) changeToMerge(ctx context.Context, repo *changes.Reader, d *pr.Detail) (*diff.Set, error) {
	own, err := s.content.Changes(ctx, d.Brief)
	if err != nil || d.BaseTip == d.BaseCommit {
		return own, err
	}
	fromTip, err := repo.Compare(ctx, string(d.BaseTip), d.Head)
	if err != nil || fromTip.From == own.From {
		return own, err
	}
	return fromTip, repo.Complete(ctx, fromTip)
}
