package pulls

import (
	"context"
	"maps"
	"slices"
	"sync"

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
		if action.Kind == store.ViewedAction && action.Of.Head == d.Head && d.Viewed != nil {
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
	s.applyConventions(d)
	if old, ok := detailTable.Get(s.store, d.Ref.Key()); ok && old.Head == d.Head && old.CI.HasHistory && slices.EqualFunc(old.Jobs, d.Jobs, sameAttempt) {
		d.Jobs, d.Annotations, d.CI = old.Jobs, old.Annotations, old.CI
	}
	s.save(d)
	return d, nil
}

func sameAttempt(a, b ci.Job) bool {
	return a.Key() == b.Key() && a.ID == b.ID && a.State == b.State && a.Ended.Equal(b.Ended) && a.URL == b.URL && a.Required == b.Required
}

func (s *Service) save(d *pr.Detail) {
	s.details.Lock()
	defer s.details.Unlock()
	if old, ok := detailTable.Get(s.store, d.Ref.Key()); !ok || !old.ReadAt.After(d.ReadAt) {
		detailTable.Put(s.store, d.Ref.Key(), d)
	}
	s.dress(d)
	s.storeRows([]*pr.Detail{d})
	s.store.Announce(d.Ref)
}

// Current refreshes, and makes do with the stored copy while GitHub cannot be reached.
func (s *Service) Current(ctx context.Context, ref pr.Ref) (d *pr.Detail, unreachable, err error) {
	if d, err = s.Refresh(ctx, ref); ghclient.Passing(err) && ctx.Err() == nil {
		if stored, _ := s.Stored(ref); stored != nil {
			return stored, err, nil
		}
	}
	return d, nil, err
}

// Whole adds to fresh details all that takes more requests: the scan, the review verdicts, and the
// story of the jobs. What fails is told in the result.
func (s *Service) Whole(ctx context.Context, d *pr.Detail) *pr.Detail {
	var finished *pr.Pull
	var group conc.WaitGroup
	group.Go(func() { finished = s.Finish(ctx, &d.Pull) })
	whole := *s.explain(ctx, d)
	group.Wait()
	whole.Hidden, whole.Reviews = finished.Hidden, finished.Reviews
	return &whole
}

// Ahead makes sure that a row can be opened with no wait, and read offline.
func (s *Service) Ahead(ctx context.Context, row *pr.Pull, evenIfUnchanged bool) (*pr.Detail, error) {
	d, whole := s.Stored(row.Ref)
	if !whole || evenIfUnchanged || d.Pulse != row.Pulse || row.Pulse == "" {
		var err error
		if d, err = s.Refresh(ctx, row.Ref); err != nil {
			return nil, err
		}
	}
	return s.Whole(ctx, d), nil
}

// explain adds each job's attempts, the annotations of failures, and where else those fail.
func (s *Service) explain(ctx context.Context, fresh *pr.Detail) *pr.Detail {
	if fresh.CI.HasHistory {
		return fresh
	}
	d := *fresh
	d.Annotations, d.Gaps = nil, nil
	var statuses, runs []ci.Job
	var annotated []int64
	var onBase []string
	var onPulls map[pr.ID][]string
	var group conc.WaitGroup
	var mu sync.Mutex
	try := func(needed bool, what string, work func() error) {
		if !needed {
			return
		}
		group.Go(func() {
			if err := work(); err != nil {
				mu.Lock()
				defer mu.Unlock()
				d.Gaps = append(d.Gaps, what+" could not be read: "+err.Error())
			}
		})
	}
	has := func(sources ...ci.Source) bool {
		return slices.ContainsFunc(d.Jobs, func(job ci.Job) bool { return slices.Contains(sources, job.Source) })
	}
	repo, blamed := d.Ref.Repo, d.CI.Red > 0 && d.State == pr.Open
	try(has(ci.Status), "earlier statuses", func() (err error) { statuses, err = s.github.PastStatuses(ctx, repo, d.Head); return err })
	try(has(ci.Actions, ci.App), "earlier attempts", func() (err error) { runs, annotated, err = s.github.PastRuns(ctx, repo, d.Head); return err })
	try(blamed, "the base's checks", func() (err error) {
		onBase, err = recent(ctx, s, "base-failures", repo+" "+d.Base, func() ([]string, error) { return s.github.FailingOnBranch(ctx, repo, d.Base) })
		return err
	})
	try(blamed, "other pull requests' checks", func() (err error) {
		onPulls, err = recent(ctx, s, "pull-failures", repo, func() (map[pr.ID][]string, error) { return s.github.FailingOnPulls(ctx, repo) })
		return err
	})
	group.Wait()
	var others [][]string
	for id, failing := range onPulls {
		if id != d.ID {
			others = append(others, failing)
		}
	}
	d.Jobs = ci.WithBlame(ci.WithHistory(d.Jobs, append(statuses, runs...), d.Origins), onBase, others)
	s.annotate(ctx, &d, annotated)
	d.CI = ci.Summarize(d.Jobs, d.CI.Problem)
	d.CI.HasHistory = len(d.Gaps) == 0
	stored := d
	stored.Viewed = maps.Clone(d.Viewed)
	s.save(&stored)
	return &stored
}

func (s *Service) annotate(ctx context.Context, d *pr.Detail, annotated []int64) {
	const mostJobs = 10 // a matrix repeats the same few messages
	read := 0
	for _, job := range d.Jobs {
		if !slices.Contains(annotated, job.ID) || read == mostJobs {
			continue
		}
		found, err := s.github.Annotations(ctx, d.Ref.Repo, job)
		if read++; err != nil {
			d.Gaps = append(d.Gaps, "annotations could not be read: "+err.Error())
			return
		}
		for _, a := range found {
			if !slices.ContainsFunc(d.Annotations, func(b ci.Annotation) bool { return a.Path == b.Path && a.Line == b.Line && a.Message == b.Message }) {
				d.Annotations = append(d.Annotations, a)
			}
		}
	}
}
