package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/changes"
	"revq/internal/diff"
	"revq/internal/freshness"
	"revq/internal/pr"
	"revq/internal/store"
)

var judgementTable = store.Table[pr.Judgement]{Name: "judgement"}

func sinceKey(b pr.Brief, from pr.Point) string {
	return fmt.Sprintf("%s@%d...%s|%s to %s", cmp.Or(from.Base, string(b.BaseCommit)), from.When.Unix(), from.Head, from.Or, commitsKey(b))
}

// WithStoredWork is the row with its whole scan, where the row itself lists only the worst findings.
func (s *Service) WithStoredWork(row *pr.Pull) *pr.Pull {
	p := *row
	s.attach(&p)
	return &p
}

// attach adds the stored scan and verdicts, and what revq recorded of the user's own review.
func (s *Service) attach(p *pr.Pull) {
	if scan, ok := scanTable.Get(s.store, commitsKey(p.Brief)); ok || !p.Hidden.Retry {
		p.Hidden = scan.WithNames(p.Brief)
	}
	p.Reviews = slices.Clone(p.Reviews)
	for i := range p.Reviews {
		review := &p.Reviews[i]
		of, isRecorded := s.recorded(p.ID, *review)
		review.Recorded = isRecorded
		if isRecorded && of != review.Of {
			review.Of = of
			*review = review.Against(p.Head)
		}
		if review.Unjudged() {
			if judgement, ok := judgementTable.Get(s.store, sinceKey(p.Brief, review.Of)); ok {
				review.Judgement = judgement
			}
		}
	}
}

func (s *Service) recorded(pull pr.ID, review pr.Review) (pr.Point, bool) {
	if strings.EqualFold(review.Author, s.Login()) {
		records, _ := store.Reviews.List(s.store, string(pull))
		if at := slices.IndexFunc(records, func(r store.Reviewed) bool { return r.Review == review.ID }); at >= 0 {
			return records[at].Of, true
		}
	}
	return pr.Point{}, false
}

// Finish does the per-commit work, the scan and the review verdicts, and puts it in the row.
func (s *Service) Finish(ctx context.Context, row *pr.Pull) *pr.Pull {
	scan := s.ScanRow(ctx, row.Brief)
	p := s.JudgeRow(ctx, row)
	p.Hidden = scan
	return p
}

// ScanRow scans a pull request, and puts the result in its row. A listing says enough for it.
func (s *Service) ScanRow(ctx context.Context, b pr.Brief) pr.Scan {
	scan := s.Scan(ctx, b)
	s.store.UpdateRows([]pr.Ref{b.Ref}, func(_ int, old *pr.Pull) *pr.Pull {
		isOfRow := old != nil && old.SameCommits(b) && old.Title == b.Title && old.Branch == b.Branch
		if !isOfRow || !old.Hidden.IsDue() || scan.Status == pr.Unscanned {
			return old
		}
		row := *old
		row.Hidden = scan.ForRow()
		return &row
	})
	return scan
}

// NeedsJudging reports whether JudgeRow has anything to do.
func (s *Service) NeedsJudging(row *pr.Pull) bool {
	mine, reviewed := row.ReviewBy(s.Login())
	return slices.ContainsFunc(row.Reviews, pr.Review.Unjudged) || (reviewed && needsRecord(mine))
}

// needsRecord is true of a review whose commit is beyond doubt now, and may not be later.
func needsRecord(mine pr.Review) bool { return !mine.Stale() && !mine.Recorded && mine.Of.Base == "" }

// JudgeRow works out whether each review still speaks of the head, and puts that in the row.
func (s *Service) JudgeRow(ctx context.Context, row *pr.Pull) *pr.Pull {
	p := s.WithStoredWork(row)
	for i, review := range p.Reviews {
		switch {
		case review.Unjudged():
			p.Reviews[i].Judgement = s.judge(ctx, p.Brief, review.Of)
		case strings.EqualFold(review.Author, s.Login()) && needsRecord(review):
			p.Reviews[i].Recorded = s.record(ctx, p.Brief, review)
		}
	}
	s.store.UpdateRows([]pr.Ref{p.Ref}, func(_ int, old *pr.Pull) *pr.Pull {
		if old == nil || !old.SameCommits(p.Brief) || !s.NeedsJudging(old) {
			return old
		}
		row := *old
		row.Reviews = slices.Clone(old.Reviews)
		for i := range row.Reviews {
			stored := &row.Reviews[i]
			if at := slices.IndexFunc(p.Reviews, func(r pr.Review) bool { return r.ID == stored.ID }); at >= 0 {
				stored.Of = p.Reviews[at].Of
				stored.Judgement = p.Reviews[at].Judgement
				stored.Recorded = p.Reviews[at].Recorded
			}
		}
		return &row
	})
	return p
}

func (s *Service) judge(ctx context.Context, b pr.Brief, from pr.Point) pr.Judgement {
	judgement := pr.Judgement{Freshness: pr.Rebased}
	since, err := s.Since(ctx, b, from)
	switch {
	case errors.Is(err, context.Canceled):
		return pr.Judgement{Freshness: pr.Unknown}
	case since == nil:
		judgement = pr.Judgement{Freshness: pr.Unknown, Reason: err.Error(), Retry: !errors.As(err, new(changes.Unknowable))}
	case len(since.Files) == 0 && from.Head == b.Head:
		judgement.Freshness = pr.Current
	case len(since.Files) > 0:
		judgement.Freshness = pr.Changed
		for _, file := range since.Files {
			judgement.ChangedFiles = append(judgement.ChangedFiles, file.Path)
		}
	}
	if !judgement.Retry {
		judgementTable.Put(s.store, sinceKey(b, from), judgement)
	}
	return judgement
}

// Since is what the author changed after a point, and nothing that came from the base.
func (s *Service) Since(ctx context.Context, b pr.Brief, from pr.Point) (*diff.Set, error) {
	switch {
	case from.Head == "":
		return nil, changes.Unknowable(pr.Review{}.Against(b.Head).Reason)
	case from.Head == b.Head && (from.Base == "" || from.Base == string(b.BaseCommit)):
		return &diff.Set{From: b.Head, To: b.Head}, nil
	}
	return s.storedSet(ctx, sinceKey(b, from), func() (*diff.Set, error) {
		now, err := s.Changes(ctx, b)
		if now == nil || (now.Cut && err != nil) {
			return nil, err
		}
		repo := s.Repo(b.Ref.Repo)
		then, err := s.changesAt(ctx, repo, b, from)
		if err != nil {
			return nil, err
		}
		since, err := freshness.Since(ctx, repo, then, now)
		if err != nil || len(since.Files) > 0 || from.Or == "" {
			return since, err
		}
		from.Head, from.Or = from.Or, "" // it is a rebase only if it is one of both
		return s.Since(ctx, b, from)
	})
}

func (s *Service) changesAt(ctx context.Context, repo *changes.Reader, b pr.Brief, at pr.Point) (*diff.Set, error) {
	base := cmp.Or(at.Base, string(b.BaseCommit))
	if set, ok := changeTable.Get(s.store, base+"..."+string(at.Head)); ok {
		return set, nil
	}
	if pins, _ := store.Pins.List(s.store, string(b.ID)); len(pins) > 0 && pins[0].To == at.Head {
		set := &diff.Set{From: pins[0].From, To: pins[0].To}
		for _, f := range pins[0].Files {
			set.Files = append(set.Files, diff.File{Path: f.Path, OldPath: f.OldPath, Old: f.Old, New: f.New, Patch: f.Patch})
		}
		return set, nil
	}
	set, err := s.compareAt(ctx, b.Ref.Repo, base, at)
	switch {
	case ghclient.Is(err, ghclient.Missing):
		return nil, changes.Unknowable(fmt.Sprintf("GitHub no longer has commit %s, or the base that it was made on", at.Head.Short()))
	case ghclient.Is(err, ghclient.Rejected):
		return nil, changes.Unknowable(err.Error())
	case err != nil:
		return nil, err
	}
	return set, repo.Complete(ctx, set)
}

// compareAt distrusts a branch that the pull request has left. If it was rewritten since, commits that
// it held then would pass for a part of what was reviewed. A single commit can only be the author's.
func (s *Service) compareAt(ctx context.Context, repo, base string, at pr.Point) (*diff.Set, error) {
	if at.When.IsZero() {
		return s.github.Compare(ctx, repo, base, at.Head)
	}
	sure, err := s.github.BranchAsOf(ctx, repo, base, at.When)
	if err != nil {
		return nil, err
	}
	set, err := s.github.Compare(ctx, repo, cmp.Or(sure, base), at.Head)
	if err == nil && (set.Commits == 0 || sure == "" && set.Commits > 1) {
		return nil, changes.Unknowable("the base was " + base + " then, and GitHub does not say where that branch stood")
	}
	return set, err
}

// record notes what a review of the user's was of while that is beyond doubt. It covers reviews made
// elsewhere; failing to write it only loses that certainty.
func (s *Service) record(ctx context.Context, b pr.Brief, review pr.Review) (recorded bool) {
	if s.Pin(ctx, b) != nil {
		return false
	}
	err := s.store.Write(func(tx *store.Tx) {
		store.Reviews.Put(tx, string(b.ID), string(review.ID), store.Reviewed{Review: review.ID, Of: b.Point()})
	})
	return err == nil
}

// Pin keeps the change that the user is reviewing, so that the verdict outlives its commit.
func (s *Service) Pin(ctx context.Context, b pr.Brief) error {
	const mostPatchBytes, life = 2 << 20, 180 * 24 * time.Hour
	set, err := s.Changes(ctx, b)
	if set == nil || set.Cut {
		return err
	}
	pin, room := store.Pin{From: set.From, To: set.To}, mostPatchBytes
	for _, f := range set.Files {
		if len(f.Patch) > room {
			f.Patch = ""
		}
		room -= len(f.Patch)
		pin.Files = append(pin.Files, store.PinnedFile{Path: f.Path, OldPath: f.OldPath, Old: f.Old, New: f.New, Patch: f.Patch})
	}
	now := slices.MinFunc([]time.Time{time.Now(), s.github.Now()}, time.Time.Compare) // a fast clock must delete nothing
	return s.store.Write(func(tx *store.Tx) {
		store.Pins.DeleteBefore(tx, now.Add(-life))
		store.Pins.Put(tx, string(b.ID), "", pin)
	})
}

// MyLastReview is the point that the user last reviewed: that of their verdict, else of a plain review.
func (s *Service) MyLastReview(d *pr.Detail) (pr.Point, error) {
	if review, ok := d.ReviewBy(s.Login()); ok {
		return review.Of, nil
	}
	for _, event := range slices.Backward(d.Events) {
		if event.Kind == pr.Reviewed && strings.EqualFold(event.Actor, s.Login()) {
			return pr.Point{Head: event.Commit}, nil
		}
	}
	return pr.Point{}, fmt.Errorf("you have not reviewed %s, so there is no review to compare with", d.Ref)
}
