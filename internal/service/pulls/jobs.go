package pulls

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/flight"
	"revq/internal/store"
)

// lookups makes requests side by side, and notes those that fail.
type lookups struct {
	group conc.WaitGroup

	mu        sync.Mutex
	gaps      []string
	abandoned bool
}

func (l *lookups) start(what string, read func() error) {
	l.group.Go(func() {
		err := read()
		l.mu.Lock()
		defer l.mu.Unlock()
		if err != nil {
			l.gaps = append(l.gaps, what+" could not be read: "+err.Error())
			l.abandoned = l.abandoned || errors.Is(err, context.Canceled)
		}
	})
}

// addHistory adds each job's attempts, and the annotations of failures.
func (s *Service) addHistory(ctx context.Context, fresh *pr.Detail) *pr.Detail {
	if fresh.CI.HasHistory {
		return fresh
	}
	d := *fresh
	has := func(sources ...ci.Source) bool {
		return slices.ContainsFunc(d.Jobs, func(job ci.Job) bool { return slices.Contains(sources, job.Source) })
	}
	var reads lookups
	var statuses, runs []ci.Job
	var annotated []int64
	if has(ci.Status) {
		reads.start("earlier statuses", func() (err error) {
			statuses, err = s.github.PastStatuses(ctx, d.Ref.Repo, d.Head)
			return err
		})
	}
	if has(ci.Actions, ci.App) {
		reads.start("earlier attempts", func() (err error) {
			runs, annotated, err = s.github.PastRuns(ctx, d.Ref.Repo, d.Head)
			return err
		})
	}
	reads.group.Wait()
	d.Jobs = ci.WithHistory(d.Jobs, append(statuses, runs...), d.Origins)
	reads.start("annotations", func() (err error) {
		d.Annotations, err = s.annotations(ctx, &d, annotated)
		return err
	})
	reads.group.Wait()
	if reads.abandoned {
		return fresh
	}
	d.Gaps = reads.gaps
	d.CI = ci.Summarize(d.Jobs, d.CI.Problem)
	d.CI.HasHistory = len(reads.gaps) == 0
	return s.saveCopy(d)
}

// saveCopy first copies what addDerived writes into, since a screen may be drawing the original.
func (s *Service) saveCopy(d pr.Detail) *pr.Detail {
	d.Viewed = maps.Clone(d.Viewed)
	d.Events = slices.Clone(d.Events)
	d.Threads = slices.Clone(d.Threads)
	for i := range d.Threads {
		d.Threads[i].Comments = slices.Clone(d.Threads[i].Comments)
	}
	s.save(&d)
	return &d
}

func (s *Service) annotations(ctx context.Context, d *pr.Detail, annotated []int64) (all []ci.Annotation, err error) {
	const mostJobs = 10 // a matrix repeats the same few messages
	read := 0
	for _, job := range d.Jobs {
		if !slices.Contains(annotated, job.ID) || read == mostJobs {
			continue
		}
		read++
		found, err := s.github.Annotations(ctx, d.Ref.Repo, job)
		if err != nil {
			return all, err
		}
		for _, a := range found {
			isRepeat := func(b ci.Annotation) bool {
				return a.Path == b.Path && a.Line == b.Line && a.Message == b.Message
			}
			if !slices.ContainsFunc(all, isRepeat) {
				all = append(all, a)
			}
		}
	}
	return all, nil
}

// addBlame adds where else each failing job fails.
func (s *Service) addBlame(ctx context.Context, fresh *pr.Detail) *pr.Detail {
	if fresh.CI.HasBlame || fresh.CI.Red == 0 || fresh.State != pr.Open {
		return fresh
	}
	// It reads the checks of many pull requests, so it must keep within an allowance.
	ctx = ghclient.WithUrgency(ctx, ghclient.Soon)
	d := *fresh
	repo := d.Ref.Repo
	var reads lookups
	var onBase map[string]ci.BaseRun
	var onPulls map[pr.ID][]string
	reads.start("the base's checks", func() (err error) {
		onBase, err = recent(ctx, s, "base-runs", repo+" "+d.Base, func() (map[string]ci.BaseRun, error) {
			jobs, err := s.github.JobsOnBranch(ctx, repo, d.Base)
			if err != nil { // a job that is not among some of them may still have run
				return nil, err
			}
			return ci.BaseRuns(jobs), nil
		})
		return err
	})
	reads.start("other pull requests' checks", func() (err error) {
		read := func() (map[pr.ID][]string, error) { return s.github.FailingOnPulls(ctx, repo) }
		onPulls, err = recent(ctx, s, "pull-failures", repo, read)
		return err
	})
	reads.group.Wait()
	if reads.abandoned {
		return fresh
	}
	var others [][]string
	for id, failing := range onPulls {
		if id != d.ID {
			others = append(others, failing)
		}
	}
	d.Jobs = ci.WithBlame(d.Jobs, onBase, others)
	d.Gaps = slices.Concat(d.Gaps, reads.gaps)
	d.CI.HasBlame = len(reads.gaps) == 0
	return s.saveCopy(d)
}

// dated is a cached value that goes out of date.
type dated[T any] struct {
	At    time.Time
	Value T
}

// recent fetches a value unless the cache has one from the last few minutes.
func recent[T any](ctx context.Context, s *Service, name, key string, fetch func() (T, error)) (T, error) {
	const life = 10 * time.Minute
	table := store.Table[dated[T]]{Name: name}
	if stored, ok := table.Get(s.store, key); ok && time.Since(stored.At).Abs() < life {
		return stored.Value, nil
	}
	return flight.Do(ctx, &s.flights, name+key, func() (T, error) {
		value, err := fetch()
		if err == nil {
			table.Put(s.store, key, dated[T]{time.Now(), value})
		}
		return value, err
	})
}
