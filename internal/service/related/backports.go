package related

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/freshness"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/service/content"
	"revq/internal/service/flight"
	"revq/internal/store"
)

// claim is what a backport says of itself at one pair of commits.
type claim struct {
	Commits string
	Named   []int
	Picked  []diff.OID
}

// proof is a claim, and what came of replaying it.
type proof struct {
	claim
	Originals []related.Original
	Retry     bool // a replay failed for a reason that may pass
}

var proofTable = store.Table[*proof]{Name: "backport"}

func claimOf(row *pr.Pull) claim {
	return claim{Commits: content.Key(row.Brief), Named: related.NamedOriginals(row)}
}

// isCurrentFor reports whether a proof, which may be nil, is of a row as it is now.
func (p *proof) isCurrentFor(row *pr.Pull) bool {
	return p != nil && p.Commits == content.Key(row.Brief) && slices.Equal(p.Named, related.NamedOriginals(row))
}

// isFinal is false while an original may yet be pushed to, approved or merged.
func (p *proof) isFinal() bool {
	return !p.Retry && !slices.ContainsFunc(p.Originals, func(o related.Original) bool { return o.State != pr.Merged })
}

// Against replays another pull request's change onto this one's base, and gives how this one differs
// from the result. No files means that the two make the same change.
func (s *Service) Against(ctx context.Context, b, other pr.Brief) (*diff.Set, error) {
	if b.Ref.Key() == other.Ref.Key() {
		return nil, changes.UnknowableError("a pull request cannot be compared with itself; name another")
	}
	if !strings.EqualFold(b.Ref.Repo, other.Ref.Repo) {
		return nil, changes.UnknowableError("only pull requests of one repository can be compared")
	}
	name := related.Name(other.Ref, b.Ref.Repo)
	return s.content.Derive(ctx, name+" "+content.Key(other)+" onto "+content.Key(b), func() (*diff.Set, error) {
		now, err := s.content.Changes(ctx, b)
		if now == nil || (now.Cut && err != nil) {
			return nil, err
		}
		then, err := s.content.Changes(ctx, other)
		switch {
		case ghclient.Is(err, ghclient.Missing):
			return nil, changes.UnknowableError("GitHub no longer has the commits of " + other.Ref.String())
		case then == nil || (then.Cut && err != nil):
			return nil, err
		case len(then.Files) == 0:
			return nil, changes.UnknowableError("GitHub lists no change for " + other.Ref.String())
		}
		return freshness.Against(ctx, s.content.Repo(b.Ref.Repo), then, now, name)
	})
}

// Originals finds what a pull request says that it backports, and replays each. The likeliest comes
// first. It makes no request for one that is bound for the default branch, or names nothing.
func (s *Service) Originals(ctx context.Context, d *pr.Detail) ([]related.Original, error) {
	c := claimOf(&d.Pull)
	c.Picked = related.PickedCommits(d)
	if len(c.Named)+len(c.Picked) == 0 {
		return nil, nil
	}
	stored, _ := proofTable.Get(s.store, d.Ref.Key())
	isStored := stored.isCurrentFor(&d.Pull) && slices.Equal(stored.Picked, c.Picked)
	if isStored && stored.isFinal() {
		return stored.Originals, nil
	}
	originals, err := s.prove(ctx, &d.Pull, c)
	if err != nil && isStored {
		return stored.Originals, err
	}
	return originals, err
}

// ProveRow is Originals for a row of a list, which it leaves in the row's mark. It gives way to the
// rows' own signals.
func (s *Service) ProveRow(ctx context.Context, row *pr.Pull) error {
	c := claimOf(row)
	if stored, _ := proofTable.Get(s.store, row.Ref.Key()); stored.isCurrentFor(row) {
		if stored.isFinal() {
			return nil
		}
		c.Picked = stored.Picked
	}
	_, err := s.prove(ghclient.WithUrgency(ctx, ghclient.Next), row, c)
	return err
}

func (s *Service) prove(ctx context.Context, row *pr.Pull, c claim) ([]related.Original, error) {
	return flight.Do(ctx, &s.flights, fmt.Sprint("prove ", row.Ref.Key(), c), func() ([]related.Original, error) {
		candidates, stack, err := s.candidates(ctx, row, c)
		if err != nil {
			return nil, fmt.Errorf("what it backports could not be read: %w", err)
		}
		replay := func(other *pr.Brief) (related.Original, error) { return s.replay(ctx, row.Brief, *other) }
		originals, retryErr := iter.Mapper[pr.Brief, related.Original]{MaxGoroutines: 4}.MapErr(candidates, replay)
		if err := ctx.Err(); err != nil {
			return nil, fmt.Errorf("it was not compared with what it backports: %w", err)
		}
		result := &proof{claim: c, Originals: related.Rank(originals, stack), Retry: retryErr != nil}
		proofTable.Put(s.store, row.Ref.Key(), result)
		s.invalidate(row.Ref)
		return result.Originals, nil
	})
}

// candidates follows a claim's leads. One that names an issue, or nothing, is dropped.
func (s *Service) candidates(ctx context.Context, row *pr.Pull, c claim) ([]pr.Brief, related.Stack, error) {
	named, namedErr := s.pullsNumbered(ctx, row.Ref.Repo, c.Named)
	picked, pickedErr := s.github.CommitPulls(ctx, row.Ref.Repo, c.Picked)
	if err := cmp.Or(namedErr, pickedErr); err != nil || len(named)+len(picked) == 0 {
		return nil, related.Stack{}, err
	}
	stack, err := s.stackByBranches(ctx, row)
	var candidates []pr.Brief
	for _, other := range slices.Concat(named, picked) {
		isListed := slices.ContainsFunc(candidates, func(b pr.Brief) bool { return b.ID == other.ID })
		if !isListed && related.MayBeOriginal(other, row.Brief, stack) {
			candidates = append(candidates, other)
		}
	}
	return candidates, stack, err
}

// replay always gives an Original. Its error says only that another try may tell more.
func (s *Service) replay(ctx context.Context, b, other pr.Brief) (related.Original, error) {
	difference, err := s.Against(ctx, b, other)
	original := related.NewOriginal(other, difference, err)
	now, _ := s.content.Stored(string(b.BaseCommit), b.Head)
	then, _ := s.content.Stored(string(other.BaseCommit), other.Head)
	original.Overlaps = now == nil || then == nil || related.Overlap(now, then)
	if errors.As(err, new(changes.UnknowableError)) {
		err = nil
	}
	readErr := s.pulls.ReadSignals(ctx, []*pr.Pull{{Brief: other}})
	if row := s.pulls.Row(other.Ref); readErr == nil && row != nil && row.Head == other.Head {
		original.State = row.State // a repository's conventions may say that a closed one has landed
		original.Approval = s.approvalOf(ctx, row)
	}
	return original, cmp.Or(err, readErr)
}

func (s *Service) approvalOf(ctx context.Context, row *pr.Pull) related.Approval {
	if review, hasReviewed := row.ReviewBy(s.pulls.Login()); hasReviewed && review.NeedsFreshness() {
		row = s.pulls.JudgeRow(ctx, row)
	}
	return related.ApprovalOf(row, s.pulls.Login())
}
