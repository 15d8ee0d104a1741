package ghclient

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"
)

// slowAfter is when a reply counts as slow: past the time that a batch is sized for.
const slowAfter = batchTime + 500*time.Millisecond

// DelayKind is why work is not moving.
type DelayKind uint8

// The kinds of delay, the least serious first.
const (
	NoDelay DelayKind = iota
	Held              // by revq, to stay within the limits
	Slow
	Retrying
	RateLimited // by GitHub
)

// Delay is what holds work back.
type Delay struct {
	Kind       DelayKind
	Background bool // nobody is waiting for the work
	Until      time.Time
	cause      string
}

// String says what is wrong and when work resumes. It is empty if there is no delay.
func (d Delay) String() string {
	at := d.Until.Local().Format(time.TimeOnly)
	switch {
	case d.Kind == RateLimited:
		return limitReached + "; work resumes at " + at
	case d.Kind == Retrying:
		return d.cause + "; trying again until " + at
	case d.Kind == Slow:
		return d.cause + "; waiting until " + at
	case d.Kind == Held && d.Background:
		return "background reading resumes at " + at
	case d.Kind == Held:
		return "pausing to stay within GitHub's limits; reading resumes at " + at
	}
	return ""
}

// Delay is the most pressing delay at this moment. It never waits.
func (c *Client) Delay() Delay {
	now := time.Now()
	delays := []Delay{{Kind: NoDelay, Background: true}}
	delays = append(delays, c.transport.budget.delays(c.endpoint.Host, now)...)
	delays = append(delays, c.retries.delays(now)...)
	return slices.MaxFunc(delays, func(a, b Delay) int {
		if a.Background != b.Background {
			if a.Background {
				return -1
			}
			return 1
		}
		return cmp.Compare(a.Kind, b.Kind)
	})
}

// Paused says when held work resumes, and whether it is GitHub that stopped it or revq's own
// allowance. The time is zero while nothing is held back.
func (c *Client) Paused() (until time.Time, byGitHub bool) {
	for _, delay := range c.transport.budget.delays(c.endpoint.Host, time.Now()) {
		if delay.Kind == RateLimited {
			return delay.Until, true
		}
		if delay.Kind == Held {
			until = later(until, delay.Until)
		}
	}
	return until, false
}

func (b *budget) delays(host string, now time.Time) (delays []Delay) {
	// A hold that ends sooner is not worth a line on screen.
	const noticeable = 2 * time.Second
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, until := range b.pausedUntil {
		if until.After(now) {
			delays = append(delays, Delay{Kind: RateLimited, Until: until})
		}
	}
	for _, t := range b.waiting {
		if t.heldUntil.Sub(now) > noticeable {
			delays = append(delays, Delay{Kind: Held, Background: !isAwaited(t.urgency), Until: t.heldUntil})
		}
	}
	for _, e := range b.ledger.inFlight {
		waited := now.Sub(e.start)
		if waited < slowAfter {
			continue
		}
		delays = append(delays, Delay{
			Kind:       Slow,
			Background: !isAwaited(e.urgency),
			Until:      e.start.Add(silenceLimit),
			cause:      fmt.Sprintf("%s is slow: no answer for %s", host, waited.Truncate(time.Second)),
		})
	}
	return delays
}

// retryList holds the reads that have failed and are being tried again.
type retryList struct {
	mu    sync.Mutex
	tries []*Delay
}

// add lists a read until the returned function is called.
func (r *retryList) add(urgency Urgency, failure error) (remove func()) {
	try := &Delay{
		Kind:       Retrying,
		Background: !isAwaited(urgency),
		Until:      time.Now().Add(silenceLimit),
		cause:      Cause(failure),
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tries = append(r.tries, try)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.tries = slices.DeleteFunc(r.tries, func(other *Delay) bool { return other == try })
	}
}

// delays leaves out a try that is past its time, since something else is then holding it.
func (r *retryList) delays(now time.Time) (delays []Delay) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, try := range r.tries {
		if try.Until.After(now) {
			delays = append(delays, *try)
		}
	}
	return delays
}
