package ghclient

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Urgency orders requests that wait for a turn.
type Urgency uint8

// The urgencies. All but Now are background work, which keeps to its share of the rate limits.
const (
	Now   Urgency = iota // the user asked for it
	Soon                 // it fills the screen
	Later                // it may be needed
)

type urgencyKey struct{}

// With marks the requests made under the returned context.
func With(ctx context.Context, urgency Urgency) context.Context {
	return context.WithValue(ctx, urgencyKey{}, urgency)
}

// UrgencyOf reads the mark that With made.
func UrgencyOf(ctx context.Context) Urgency {
	urgency, _ := ctx.Value(urgencyKey{}).(Urgency)
	return urgency
}

const (
	// Under half, so that the requests in flight when the share runs out still fit within it.
	backgroundShare = 0.45
	// What background work leaves, whoever spent the rest.
	reserveShare   = 0.1
	longestWait    = time.Minute + time.Second
	usualHourLimit = 5000
)

// budget hands out turns on one API.
type budget struct {
	slots, perMinute int
	busyPerMinute    time.Duration // 0 where server time is not limited

	mu          sync.Mutex
	active      int
	waiting     [Later + 1][]chan struct{}
	pausedUntil time.Time // by GitHub
	heldUntil   time.Time // by the share
	known       Quota
	resetAt     time.Time
	ledger      []spending // of the last hour
	points      int        // in the ledger
}

type spending struct {
	at     time.Time
	points int
	busy   time.Duration
}

func newBudget(slots, perMinute int, busyPerMinute time.Duration) *budget {
	return &budget{slots: slots, perMinute: perMinute, busyPerMinute: busyPerMinute}
}

func (b *budget) acquire(ctx context.Context) (release func(), err error) {
	urgency := UrgencyOf(ctx)
	for {
		if err := b.takeSlot(ctx, urgency); err != nil {
			return nil, err
		}
		wait := b.wait(urgency)
		if wait <= 0 {
			break
		}
		b.freeSlot()
		if urgency == Now && wait > longestWait {
			return nil, &Error{Fault: Limited, message: "GitHub's rate limit is reached", until: time.Now().Add(wait)}
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
	start := time.Now()
	return func() {
		b.spend(ctx, spending{points: 1, busy: time.Since(start)})
		b.freeSlot()
	}, nil
}

func (b *budget) takeSlot(ctx context.Context, urgency Urgency) error {
	turn := make(chan struct{})
	b.mu.Lock()
	b.waiting[urgency] = append(b.waiting[urgency], turn)
	b.admit()
	b.mu.Unlock()
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.Index(b.waiting[urgency], turn); i >= 0 {
		b.waiting[urgency] = slices.Delete(b.waiting[urgency], i, i+1)
	} else {
		b.active--
		b.admit()
	}
	return ctx.Err()
}

func (b *budget) freeSlot() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.active--
	b.admit()
}

func (b *budget) admit() {
	for urgency := range b.waiting {
		slots := b.slots
		if Urgency(urgency) == Later {
			slots-- // one stays free for the user
		}
		for ; len(b.waiting[urgency]) > 0 && b.active < slots; b.active++ {
			close(b.waiting[urgency][0])
			b.waiting[urgency] = b.waiting[urgency][1:]
		}
	}
}

func (b *budget) spend(ctx context.Context, s spending) {
	if UrgencyOf(ctx) == Now {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s.at = time.Now()
	b.ledger, b.points = append(b.ledger, s), b.points+s.points
}

// wait is how long a request of this urgency must hold back.
func (b *budget) wait(urgency Urgency) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if urgency == Now {
		return b.pausedUntil.Sub(now)
	}
	for len(b.ledger) > 0 && now.Sub(b.ledger[0].at) >= time.Hour {
		b.ledger, b.points = b.ledger[1:], b.points-b.ledger[0].points
	}
	limit := float64(usualHourLimit)
	if b.known.Limit > 0 {
		limit = float64(b.known.Limit)
	}
	share := backgroundShare
	if urgency == Later {
		share *= 0.9 // so that fetching ahead cannot starve the screen
	}
	var until time.Time
	switch {
	case b.known.Limit > 0 && float64(b.known.Left) < limit*reserveShare && b.resetAt.After(now):
		until = b.resetAt
	case float64(b.points) >= limit*share && len(b.ledger) > 0:
		until = b.ledger[0].at.Add(time.Hour)
	default:
		until = b.minuteFrees(now, share)
	}
	if until.After(now) {
		b.heldUntil = until
	}
	return max(until.Sub(now), b.pausedUntil.Sub(now))
}

// minuteFrees is when the last minute's spending falls below the share.
func (b *budget) minuteFrees(now time.Time, share float64) time.Time {
	var points int
	var busy time.Duration
	for _, s := range slices.Backward(b.ledger) {
		if now.Sub(s.at) >= time.Minute {
			break
		}
		points, busy = points+s.points, busy+s.busy
		if float64(points) >= float64(b.perMinute)*share || b.busyPerMinute > 0 && float64(busy) >= float64(b.busyPerMinute)*share {
			return s.at.Add(time.Minute)
		}
	}
	return time.Time{}
}

func (b *budget) observe(header http.Header) {
	left, leftErr := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	limit, limitErr := strconv.Atoi(header.Get("X-RateLimit-Limit"))
	if leftErr != nil || limitErr != nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.known, b.resetAt = Quota{left, limit}, time.Now().Add(untilReset(header))
}

func (b *budget) pause(until time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if until.After(b.pausedUntil) {
		b.pausedUntil = until
	}
}

func (b *budget) quota() Quota {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.known
}

// Paused says when background work resumes, and whether it is GitHub that stopped it or revq's own
// share. The time is zero while nothing is held back.
func (c *Client) Paused() (until time.Time, byGitHub bool) {
	for _, b := range []*budget{c.guard.graph, c.guard.rest} {
		b.mu.Lock()
		paused, held := b.pausedUntil, b.heldUntil
		b.mu.Unlock()
		if time.Until(paused) > 0 {
			return paused, true
		}
		if time.Until(held) > 0 {
			until = held
		}
	}
	return until, false
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
