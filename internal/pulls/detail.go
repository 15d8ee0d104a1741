package pulls

import (
	"context"
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"revq/ghclient"
	"revq/internal/ci"
	"revq/internal/pr"
	"revq/internal/store"
)

var detailTable = store.Table[*pr.Detail]{Name: "detail"}

// Stored returns the stored copy, or nil, with no network. Whole is false if only its row is stored.
func (s *Service) Stored(ref pr.Ref) (d *pr.Detail, whole bool) {
	d, whole = detailTable.Get(s.store, ref.Key())
	row := s.store.Row(ref)
	switch {
	case whole && row != nil && row.SameCommits(d.Brief):
		d.Hidden, d.Reviews = row.Hidden, keepFailures(d.Reviews, row.Reviews)
	case !whole && row == nil:
		return nil, false
	case !whole:
		d = &pr.Detail{Pull: *row}
	}
	s.dress(d)
	return d, whole
}

// keepFailures carries over why a verdict could not be worked out, which only the row remembers.
func keepFailures(reviews, fromRow []pr.Review) []pr.Review {
	for i := range reviews {
		if at := slices.IndexFunc(fromRow, func(r pr.Review) bool { return r.ID == reviews[i].ID && r.Retry }); at >= 0 {
			reviews[i].Judgement = fromRow[at].Judgement
		}
	}
	return reviews
}

// Row returns the stored row, which may be newer than the stored details, or nil.
func (s *Service) Row(ref pr.Ref) *pr.Pull { return s.store.Row(ref) }

// dress adds all that is derived: from the conventions, from stored work, and from marks that wait to be sent.
func (s *Service) dress(d *pr.Detail) {
	rules := s.book.For(d.Ref.Repo)
	d.Release, d.Trailer, d.Entries = rules.IsRelease(d.Base), rules.Trailer(), pr.Fold(d.Events, rules.Voice)
	s.attach(&d.Pull)
	for i := range d.Reviews {
		d.Reviews[i].CoAuthor = pr.Contributed(d.Reviews[i].Author, d.Events)
	}
	waiting, _ := store.Actions.List(s.store, d.Ref.Key())
	for _, action := range waiting {
		isLiveMark := action.Kind == store.ViewedAction && action.Withdrawn == ""
		if isLiveMark && action.Of.Head == d.Head && d.Viewed != nil {
			d.Viewed[action.Body] = !action.Clear
		}
	}
}

// Refresh reads a pull request from GitHub, and stores it.
func (s *Service) Refresh(ctx context.Context, ref pr.Ref) (*pr.Detail, error) {
	d, err := s.github.Pull(ctx, ref)
	if err != nil {
		return nil, err
	}
	rules := s.book.For(d.Ref.Repo)
	d.State = rules.State(&d.Pull)
	d.Jobs = rules.ApplyTo(&d.Pull, d.Jobs, d.CI.Problem == "")
	d.CI = ci.Summarize(d.Jobs, d.CI.Problem)
	d.CIRules = rules.CIDigest(&d.Pull)
	if old, ok := detailTable.Get(s.store, d.Ref.Key()); ok && old.Head == d.Head && old.CI.HasHistory && slices.EqualFunc(old.Jobs, d.Jobs, sameAttempt) {
		d.Jobs, d.Annotations, d.CI = old.Jobs, old.Annotations, old.CI
	}
	s.save(d)
	_ = s.store.AdoptDrafts(d.ID, ref) // if this fails, they are still there for the next read
	return d, nil
}

func sameAttempt(a, b ci.Job) bool {
	return a.Key() == b.Key() && a.ID == b.ID && a.State == b.State && a.Ended.Equal(b.Ended) && a.URL == b.URL && a.Required == b.Required && a.NotCI == b.NotCI
}

// knowsMore reports whether the stored details are a later read, or the same read with more added.
func knowsMore(stored, d *pr.Detail) bool {
	if stored.ReadAt.Equal(d.ReadAt) {
		return stored.CI.HasBlame && !d.CI.HasBlame
	}
	return stored.IsReadAfter(&d.Pull, time.Now())
}

func (s *Service) save(d *pr.Detail) {
	s.details.Lock()
	defer s.details.Unlock()
	if old, ok := detailTable.Get(s.store, d.Ref.Key()); !ok || !knowsMore(old, d) {
		detailTable.Put(s.store, d.Ref.Key(), d)
	}
	s.dress(d)
	s.storeRows([]*pr.Pull{&d.Pull})
	s.store.Announce(d.Ref)
}

// Current refreshes, and makes do with the stored copy while GitHub cannot be reached.
func (s *Service) Current(ctx context.Context, ref pr.Ref) (d *pr.Detail, unreachable, err error) {
	if d, err = s.Refresh(ctx, ref); ghclient.IsTransient(err) && ctx.Err() == nil {
		if stored, _ := s.Stored(ref); stored != nil {
			return stored, err, nil
		}
	}
	return d, nil, err
}

// Whole adds to fresh details all that takes more requests: the scan, the review verdicts, and the
// story of the jobs. What fails is told in the result.
func (s *Service) Whole(ctx context.Context, d *pr.Detail) *pr.Detail {
	return s.enrich(ctx, d, func() *pr.Detail { return s.addBlame(ctx, s.addHistory(ctx, d)) })
}

// enrich does the per-commit work beside the work on the jobs.
func (s *Service) enrich(ctx context.Context, d *pr.Detail, explainJobs func() *pr.Detail) *pr.Detail {
	var finished *pr.Pull
	var group conc.WaitGroup
	group.Go(func() { finished = s.Finish(ctx, &d.Pull) })
	whole := *explainJobs()
	group.Wait()
	whole.Hidden = finished.Hidden
	whole.Reviews = finished.Reviews
	return &whole
}

// Ahead makes sure that a row can be opened with no wait, and read offline. It leaves out whose
// fault a failure is, which costs more than all the rest and is wanted only once it is opened.
func (s *Service) Ahead(ctx context.Context, row *pr.Pull, evenIfUnchanged bool) (*pr.Detail, error) {
	d, whole := s.Stored(row.Ref)
	isCurrent := whole && !d.Incomplete && row.Pulse != "" && d.Pulse == row.Pulse && d.CIDigest == row.CIDigest
	if !isCurrent || d.CIRules != row.CIRules || evenIfUnchanged {
		var err error
		if d, err = s.Refresh(ctx, row.Ref); err != nil {
			return nil, err
		}
	}
	return s.enrich(ctx, d, func() *pr.Detail { return s.addHistory(ctx, d) }), nil
}
