package inbox

import (
	"context"
	"sync"
	"time"

	"revq/internal/pr"
	"revq/internal/query"
)

// How often things are looked at. Long lists are looked at less often, so that their cost per hour is bounded.
const (
	idleCheck        = 5 * time.Second
	screenPoll       = 30 * time.Second
	runningPoll      = time.Minute
	restPoll         = 5 * time.Minute
	pollSpacing      = 12 * time.Second // for each batch of a rotation
	listSpacing      = 10 * time.Second // for each page of all the listings
	selectedDetail   = 2 * time.Minute  // resolving a thread changes nothing that a poll sees
	aheadOfOnScreen  = 3 * time.Second  // a first listing's head start
	aheadOfOffScreen = 30 * time.Second
	failureRest      = 20 * time.Second
	fetchedAhead     = 4 // the selected row and its neighbours
)

// Focus is what the user is looking at.
type Focus struct {
	Query int
	Rows  []pr.Ref // the selected one, its neighbours, then the rest of the screen
}

// Keeper keeps the queries of a running UI fresh, working in order of need. Its methods never wait.
type Keeper struct {
	*Service
	wake chan struct{}

	mu        sync.Mutex
	queries   []query.Query
	every     time.Duration
	focus     Focus
	refresh   bool // the user asked for one
	rowErr    error
	completed []outcome
}

// Keep makes a Keeper, which does nothing until it is run.
func (s *Service) Keep(queries []query.Query, every time.Duration) *Keeper {
	return &Keeper{Service: s, wake: make(chan struct{}, 1), queries: queries, every: every}
}

func (k *Keeper) change(apply func()) {
	k.mu.Lock()
	apply()
	k.mu.Unlock()
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Use replaces the queries.
func (k *Keeper) Use(queries []query.Query, every time.Duration) {
	k.change(func() { k.queries, k.every = queries, every })
}

// Look says what is on screen.
func (k *Keeper) Look(focus Focus) { k.change(func() { k.focus = focus }) }

// Refresh reads what is on screen again, at once.
func (k *Keeper) Refresh() { k.change(func() { k.refresh = true }) }

// RowErr is why the last attempt to read rows' signals failed, if it did.
func (k *Keeper) RowErr() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.rowErr
}

// Run works until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	p := &planner{Keeper: k, ctx: ctx, attempts: map[task]attempt{}, startedAt: time.Now(), sweptAt: time.Now()}
	defer p.group.Wait()
	defer stop()
	for {
		p.plan()
		select {
		case <-ctx.Done():
			return
		case <-k.wake:
		case <-time.After(idleCheck):
		}
	}
}
