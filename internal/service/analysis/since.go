package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/freshness"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
)

func sinceKey(b pr.Brief, from pr.Revision) string {
	base := cmp.Or(from.Base, string(b.BaseCommit))
	return fmt.Sprintf("%s@%d...%s|%s to %s", base, from.AsOf.Unix(), from.Head, from.AltHead, content.Key(b))
}

// Since is what the author changed after a point, and nothing that came from the base.
func (s *Service) Since(ctx context.Context, b pr.Brief, from pr.Revision) (*diff.Set, error) {
	switch {
	case from.Head == "":
		return nil, changes.UnknowableError(pr.Review{}.WithHead(b.Head).Reason)
	case from.Head == b.Head && (from.Base == "" || from.Base == string(b.BaseCommit)):
		return &diff.Set{From: b.Head, To: b.Head}, nil
	}
	return s.content.Derive(ctx, sinceKey(b, from), func() (*diff.Set, error) {
		now, err := s.content.Changes(ctx, b)
		if now == nil || (now.Cut && err != nil) {
			return nil, err
		}
		repo := s.content.Repo(b.Ref.Repo)
		then, err := s.changesAt(ctx, repo, b, from)
		if err != nil {
			return nil, err
		}
		since, err := freshness.Since(ctx, repo, then, now)
		if err != nil || len(since.Files) > 0 || from.AltHead == "" {
			return since, err
		}
		// The review may have been of either of two heads. It is a rebase only if it is one of both.
		from.Head = from.AltHead
		from.AltHead = ""
		return s.Since(ctx, b, from)
	})
}

func (s *Service) changesAt(ctx context.Context, repo *changes.Reader, b pr.Brief, at pr.Revision) (*diff.Set, error) {
	base := cmp.Or(at.Base, string(b.BaseCommit))
	if set, ok := s.content.Stored(base, at.Head); ok {
		return set, nil
	}
	if set, ok := s.pinned(b.ID, at.Head); ok {
		return set, nil
	}
	set, err := s.compareAt(ctx, b.Ref.Repo, base, at)
	switch {
	case ghclient.Is(err, ghclient.Missing):
		problem := fmt.Sprintf("GitHub no longer has commit %s, or the base that it was made on", at.Head.Short())
		return nil, changes.UnknowableError(problem)
	case ghclient.Is(err, ghclient.Rejected):
		return nil, changes.UnknowableError(err.Error())
	case err != nil:
		return nil, err
	}
	return set, repo.Complete(ctx, set)
}

// compareAt distrusts a branch that the pull request has left. If it was rewritten since, commits that
// it held then would pass for a part of what was reviewed. A single commit can only be the author's.
func (s *Service) compareAt(ctx context.Context, repo, base string, at pr.Revision) (*diff.Set, error) {
	if at.AsOf.IsZero() {
		return s.github.Compare(ctx, repo, base, at.Head)
	}
	baseThen, err := s.github.BranchAsOf(ctx, repo, base, at.AsOf)
	if err != nil {
		return nil, err
	}
	set, err := s.github.Compare(ctx, repo, cmp.Or(baseThen, base), at.Head)
	if err != nil {
		return nil, err
	}
	mayHoldOthersCommits := baseThen == "" && set.Commits > 1
	if set.Commits == 0 || mayHoldOthersCommits {
		problem := "the base was " + base + " then, and GitHub does not say where that branch stood"
		return nil, changes.UnknowableError(problem)
	}
	return set, nil
}

// MyLastReview is the point that the user last reviewed: that of their verdict, else of a plain review.
func (s *Service) MyLastReview(d *pr.Detail) (pr.Revision, error) {
	if review, ok := d.ReviewBy(s.store.Login()); ok {
		return review.Of, nil
	}
	for _, event := range slices.Backward(d.Events) {
		if event.Kind == pr.Reviewed && strings.EqualFold(event.Actor, s.store.Login()) {
			return pr.Revision{Head: event.Commit}, nil
		}
	}
	return pr.Revision{}, fmt.Errorf("you have not reviewed %s, so there is no review to compare with", d.Ref)
}
