package ghclient

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// maxRateLimitWait is how long a request that someone is waiting for sits out a rate limit. Past it, it fails.
const maxRateLimitWait = time.Minute + time.Second

// budget hands out turns to send a request: the most urgent first, each within its allowance.
type budget struct {
	mu          sync.Mutex
	ledger      ledger
	waiting     []*turn
	active      [apiCount]int
	pausedUntil [apiCount]time.Time // by GitHub
	alarm       *time.Timer         // admits again when a hold ends
}

// turn is one request's place in the queue, and then its slot.
type turn struct {
	budget    *budget
	api       api
	urgency   Urgency
	heldUntil time.Time // by its allowance
	decided   chan struct{}
	refusal   error
	expense   *expense // once it is admitted
}

// acquire waits for a turn. The caller must release it.
func (b *budget) acquire(ctx context.Context, api api) (*turn, error) {
	if isAbandoned(ctx) {
		return nil, context.Canceled
	}
	t := &turn{budget: b, api: api, urgency: UrgencyOf(ctx), decided: make(chan struct{})}
	b.update(func() { b.waiting = append(b.waiting, t) })
	select {
	case <-t.decided:
		return t, t.refusal
	case <-ctx.Done():
		t.release()
		return nil, ctx.Err()
	case <-abandoned(ctx):
		t.release()
		return nil, context.Canceled
	}
}

// update makes a change under the lock, and admits whoever it lets go.
func (b *budget) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.admit(time.Now())
}

func (b *budget) admit(now time.Time) {
	slices.SortStableFunc(b.waiting, func(x, y *turn) int {
		return slices.Index(mostUrgentFirst, x.urgency) - slices.Index(mostUrgentFirst, y.urgency)
	})
	var stillWaiting []*turn
	var wakeAt time.Time
	for _, t := range b.waiting {
		if b.decide(t, now) {
			close(t.decided)
			continue
		}
		stillWaiting = append(stillWaiting, t)
		resumes := later(t.heldUntil, b.pausedUntil[t.api])
		if resumes.After(now) && (wakeAt.IsZero() || resumes.Before(wakeAt)) {
			wakeAt = resumes
		}
	}
	b.waiting = stillWaiting
	if b.alarm != nil {
		b.alarm.Stop()
	}
	if !wakeAt.IsZero() {
		b.alarm = time.AfterFunc(wakeAt.Sub(now), func() { b.update(func() {}) })
	}
}

// decide admits or refuses a turn, and reports whether it did either.
func (b *budget) decide(t *turn, now time.Time) bool {
	paused := b.pausedUntil[t.api]
	if isAwaited(t.urgency) && paused.Sub(now) > maxRateLimitWait {
		t.refusal = &Error{Fault: Limited, message: limitReached, until: paused}
		return true
	}
	if paused.After(now) || b.active[t.api] >= allowances[t.urgency].inFlight[t.api] {
		return false
	}
	held := b.ledger.holdFor(t.api, t.urgency, now)
	t.heldUntil = held.until
	if held.inFlight || held.until.After(now) {
		return false
	}
	b.active[t.api]++
	t.expense = b.ledger.begin(t.api, t.urgency, now)
	return true
}

// isAwaited reports whether someone is waiting for the requests of this urgency.
func isAwaited(urgency Urgency) bool { return urgency == Now || urgency == Soon || urgency == Bulk }

// answered ends the server's part of a request, and says how long it took. The reply's body may
// still be on its way.
func (t *turn) answered() (took time.Duration) {
	t.budget.update(func() {
		t.budget.ledger.finish(t.expense, time.Now())
		took = t.expense.end.Sub(t.expense.start)
	})
	return took
}

// release gives up the place in the queue, or the slot.
func (t *turn) release() {
	b := t.budget
	b.update(func() {
		b.waiting = slices.DeleteFunc(b.waiting, func(other *turn) bool { return other == t })
		if t.expense == nil {
			return
		}
		b.active[t.api]--
		if t.expense.end.IsZero() {
			b.ledger.finish(t.expense, time.Now())
		}
	})
}

// charge adds the points that a reply says it cost, beyond the one that every request does.
func (b *budget) charge(api api, urgency Urgency, points int) {
	b.update(func() { b.ledger.charge(api, urgency, points, time.Now()) })
}

// observe learns the limits from a reply.
func (b *budget) observe(api api, header http.Header, took time.Duration) {
	left, leftErr := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	limit, limitErr := strconv.Atoi(header.Get("X-RateLimit-Limit"))
	b.update(func() {
		b.ledger.noteRoundTrip(took)
		if leftErr != nil || limitErr != nil {
			return
		}
		account := &b.ledger.hourly[api]
		account.quota = Quota{Left: left, Limit: limit}
		account.resetAt = time.Now().Add(untilReset(header))
	})
}

func (b *budget) pause(api api, until time.Time) {
	b.update(func() { b.pausedUntil[api] = later(b.pausedUntil[api], until) })
}

func (b *budget) quota(api api) Quota {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ledger.hourly[api].quota
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
