package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/pool"

	"revq/ghclient"
	"revq/internal/pr"
	"revq/internal/query"
)

const (
	// In a longer query, per-commit work is done only for the rows that come on screen.
	eagerRows   = 200
	commandJobs = 8
)

// Depth is how much of each row a command wants.
type Depth uint8

// The depths.
const (
	Stored   Depth = iota // no network
	Signals               // no request for any one pull request
	Finished              // with the scan and the review verdicts
)

// Fetch brings a query up to date and returns its first rows; a limit of 0 is all of them. When part
// of it fails, the rest is returned, and View.Err says why.
func (s *Service) Fetch(ctx context.Context, q query.Query, limit int, depth Depth) View {
	if depth == Stored {
		return s.View(q).top(limit)
	}
	start, listLimit := time.Now(), limit
	if q.Needs() > query.NeedsNothing || q.Sort.Local() {
		listLimit = 0
	}
	keys, listErr := s.list(ctx, q, listLimit)
	reachable := !ghclient.Is(listErr, ghclient.Offline, ghclient.SignedOut, ghclient.Limited)
	step := len(keys)
	if limit > 0 && !q.Sort.Local() {
		step = max(limit, pageSize)
	}
	rows := s.rows(keys)
	slices.SortFunc(rows, q.Sort.Compare(start))
	var done []string
	var rowErr error
	for part := range slices.Chunk(keysOf(rows), max(step, 1)) {
		if reachable {
			rowErr = cmp.Or(rowErr, s.update(ctx, part, start), s.deepen(ctx, q, part, depth, q.Needs()))
		}
		if done = append(done, part...); limit > 0 && s.viewOf(q, &listing{}, done).Count >= limit {
			break
		}
	}
	view := s.viewOf(q, s.listing(q), done).top(limit)
	if reachable {
		shown := keysOf(view.Rows)
		rowErr = cmp.Or(rowErr, s.deepen(ctx, q, shown, depth, query.NeedsDiffs))
		view.Rows = s.rows(shown)
	}
	view.Cut = view.Cut || len(done) < max(len(rows), view.Total) && limit > 0 && view.Count >= limit
	view.Err = errors.Join(listErr, rowErr)
	s.View(q)
	return view
}

func (v View) top(limit int) View {
	if limit > 0 && len(v.Rows) > limit {
		v.Rows, v.Cut, v.Total = v.Rows[:limit], true, max(v.Total, v.Count)
	}
	return v
}

func keysOf(rows []*pr.Pull) []string {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = row.Ref.Key()
	}
	return keys
}

func (s *Service) rowsWhere(keys []string, test func(*pr.Pull) bool) []*pr.Pull {
	return slices.DeleteFunc(s.rows(keys), func(row *pr.Pull) bool { return !test(row) })
}

// inParallel stops starting work after a failure that all the rest would share.
func inParallel[T any](items []T, work func(T) error) error {
	group := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(commandJobs)
	var hopeless atomic.Bool
	for _, item := range items {
		group.Go(func() error {
			if hopeless.Load() {
				return nil
			}
			err := work(item)
			if ghclient.Is(err, ghclient.Offline, ghclient.SignedOut, ghclient.Limited) {
				hopeless.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}

func batches(rows []*pr.Pull) [][]*pr.Pull {
	return slices.Collect(slices.Chunk(rows, ghclient.BatchSize))
}

// update polls the rows that were read before a time, then reads the signals of all that are new or changed.
func (s *Service) update(ctx context.Context, keys []string, since time.Time) error {
	known := s.rowsWhere(keys, func(row *pr.Pull) bool { return row.Pulse != "" && row.ReadAt.Before(since) })
	pollErr := inParallel(batches(known), func(batch []*pr.Pull) error { _, err := s.pulls.Poll(ctx, batch); return err })
	changed := s.rowsWhere(keys, func(row *pr.Pull) bool { return row.Pulse == "" })
	return cmp.Or(pollErr, inParallel(batches(changed), func(batch []*pr.Pull) error { return s.pulls.Signals(ctx, batch) }))
}

// deepen does the work that takes requests of its own for each row.
func (s *Service) deepen(ctx context.Context, q query.Query, keys []string, depth Depth, need query.Need) error {
	if depth < Finished || need < query.NeedsDiffs {
		return nil
	}
	wantsHistory := func(row *pr.Pull) bool { return q.Needs() == query.NeedsHistory && !row.CI.HasHistory }
	return inParallel(s.rowsWhere(keys, func(row *pr.Pull) bool { return !row.Finished() || wantsHistory(row) }), func(row *pr.Pull) error {
		if wantsHistory(row) {
			_, err := s.pulls.Ahead(ctx, row, false)
			return err
		}
		return unfinished(s.pulls.Finish(ctx, row))
	})
}

func unfinished(p *pr.Pull) error {
	if p.Hidden.Retry {
		return fmt.Errorf("%s was not fully scanned: %s", p.Ref, cmp.Or(p.Hidden.Gaps...))
	}
	for _, review := range p.Reviews {
		if review.Retry {
			return fmt.Errorf("%s: the review by %s could not be judged: %s", p.Ref, review.Author, review.Reason)
		}
	}
	return nil
}

// Synced is what Sync did.
type Synced struct {
	Rows, Readable int // those in the queries, and those of them that can be read offline
	Err            error
}

// Sync refreshes every query, and stores what is needed to read its first 200 rows offline.
func (s *Service) Sync(ctx context.Context, queries []query.Query, progress func(done, total int)) Synced {
	start := time.Now()
	var keys []string
	var problems []error
	listed := map[string]bool{}
	for _, q := range queries {
		if listed[q.Key()] {
			continue
		}
		found, err := s.list(ctx, q, 0)
		if ghclient.Is(err, ghclient.Offline, ghclient.SignedOut) {
			return Synced{Err: err}
		}
		if listed[q.Key()], keys = true, union(keys, found); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", q.Name, err))
		}
	}
	problems = append(problems, s.update(ctx, keys, start))
	var all, wanted []string
	for _, q := range queries {
		problems = append(problems, s.deepen(ctx, q, s.listing(q).Keys, Finished, q.Needs()))
		rows := keysOf(s.View(q).Rows)
		all, wanted = union(all, rows), union(wanted, rows[:min(len(rows), eagerRows)])
	}
	synced, tried := Synced{Rows: len(all)}, 0
	var mu sync.Mutex
	problems = append(problems, inParallel(s.rows(wanted), func(row *pr.Pull) error {
		d, err := s.pulls.Ahead(ctx, row, false)
		if err == nil {
			err = cmp.Or(unfinished(&d.Pull), s.pulls.FetchNotebooks(ctx, d.Brief))
		}
		mu.Lock()
		defer mu.Unlock()
		if tried++; err == nil {
			synced.Readable++
		}
		progress(tried, len(wanted))
		return err
	}))
	for _, q := range queries {
		s.View(q)
	}
	synced.Err = errors.Join(problems...)
	return synced
}
