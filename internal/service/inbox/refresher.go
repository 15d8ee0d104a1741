package inbox

import (
	"context"
	"slices"
	"sync"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
)

// Focus is what the user is looking at.
type Focus struct {
	Query  int
	Rows   []pr.Ref // the selected one, its neighbours, then the rest of the screen
	Opened bool     // the first of the rows is open
	Cursor int      // the selected row's place in the query
	Reach  int      // how many of the query's rows it takes to fill the screen to its end
}

// Equal reports whether nothing has moved.
func (f Focus) Equal(other Focus) bool {
	samePlace := f.Query == other.Query && f.Cursor == other.Cursor && f.Reach == other.Reach
	return samePlace && f.Opened == other.Opened && slices.Equal(f.Rows, other.Rows)
}

// Progress is how far the Refresher is from having the screen up to date.
type Progress struct {
	Reading bool // the rows on screen are being read
	Failure      // of a read of rows or of the listing, if one has failed
}

// demand is what the UI asks of the Refresher.
type demand struct {
	queries     []query.Query
	every       time.Duration
	focus       Focus
	scroll      scroll
	refreshedAt time.Time // when the user last asked for a refresh
}

// Refresher keeps the queries of a running UI fresh, working in order of need. Its methods never wait.
type Refresher struct {
	*Service
	wake chan struct{}

	mu       sync.Mutex
	demand   demand
	progress Progress
}

// NewRefresher makes a Refresher, which does nothing until it is run.
func (s *Service) NewRefresher(queries []query.Query, every time.Duration) *Refresher {
	return &Refresher{Service: s, wake: make(chan struct{}, 1), demand: demand{queries: queries, every: every}}
}

func (k *Refresher) change(apply func(*demand)) {
	k.mu.Lock()
	apply(&k.demand)
	k.mu.Unlock()
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Use replaces the queries.
func (k *Refresher) Use(queries []query.Query, every time.Duration) {
	k.change(func(d *demand) {
		d.queries = queries
		d.every = every
	})
}

// SetFocus says what is on screen.
func (k *Refresher) SetFocus(focus Focus) {
	k.change(func(d *demand) {
		d.scroll = d.scroll.after(d.focus, focus, time.Now())
		d.focus = focus
	})
}

// Refresh reads what is on screen again, at once.
func (k *Refresher) Refresh() {
	k.change(func(d *demand) { d.refreshedAt = time.Now() })
}

// Progress says how the work on the screen stands.
func (k *Refresher) Progress() Progress {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.progress
}

func (k *Refresher) setProgress(progress Progress) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.progress.Reading && !progress.Reading {
		k.store.Announce()
	}
	k.progress = progress
}

// Run works until ctx ends.
func (k *Refresher) Run(ctx context.Context) {
	p := newPlanner(k.newPipeline(ctx))
	defer p.close()
	for ctx.Err() == nil {
		k.mu.Lock()
		demand := k.demand
		k.mu.Unlock()
		k.setProgress(p.plan(demand))
		select {
		case <-ctx.Done():
		case <-k.wake:
		case <-time.After(time.Until(p.wakeAt)):
		case j := <-p.ended:
			p.record(j)
		}
		p.recordEnded()
	}
}
