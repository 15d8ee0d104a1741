package ghclient

import (
	"slices"
	"time"
)

// api is one of GitHub's two APIs, each of which has its own limits.
type api uint8

const (
	restAPI api = iota
	graphAPI
	apiCount
)

// GitHub allows these points a minute. It also allows 90 s of server time a minute, of which 60 s
// may be GraphQL's.
var pointsPerMinute = [apiCount]int{restAPI: 900, graphAPI: 2000}

// expectedTime is set aside for a request in flight, whose real cost is not known yet.
func expectedTime(e *expense) time.Duration {
	switch {
	case e.api == restAPI:
		return 500 * time.Millisecond
	case e.urgency == Now, e.urgency == Soon: // their batches are small
		return batchTime / 2
	}
	return batchTime
}

// allowance says when the requests of one urgency stop. A zero field sets no limit.
type allowance struct {
	inFlight    [apiCount]int
	graphTime   time.Duration // of the last minute's GraphQL requests, of any urgency
	totalTime   time.Duration // the same, for both APIs
	ownTime     time.Duration // of the last minute's requests of this urgency
	minuteShare float64       // of pointsPerMinute
	hourShare   float64       // of the hourly limit, counting only work that nobody asked for
}

// Each urgency stops short of the one above it, so that there is always room for that one.
var allowances = map[Urgency]allowance{
	Now: {
		inFlight: [apiCount]int{restAPI: 20, graphAPI: 8},
	},
	// The screen's REST requests are bounded by how fast a person reads, and their time is only a
	// rough estimate, so it is not held for them.
	Soon: {
		inFlight:    [apiCount]int{restAPI: 16, graphAPI: 7},
		graphTime:   54 * time.Second,
		minuteShare: 0.8,
	},
	Bulk: {
		inFlight:    [apiCount]int{restAPI: 8, graphAPI: 6},
		graphTime:   50 * time.Second,
		totalTime:   85 * time.Second,
		minuteShare: 0.8,
	},
	Next: {
		inFlight:    [apiCount]int{restAPI: 8, graphAPI: 6},
		graphTime:   36 * time.Second,
		totalTime:   56 * time.Second,
		minuteShare: 0.45,
		hourShare:   0.45,
	},
	Later: {
		inFlight:    [apiCount]int{restAPI: 4, graphAPI: 4},
		graphTime:   25 * time.Second,
		totalTime:   45 * time.Second,
		ownTime:     13 * time.Second, // about 15 s, with the request that passes it
		minuteShare: 0.4,
		hourShare:   0.4,
	},
}

// reserveShare is the part of an hourly limit that work nobody asked for leaves, whoever spent the rest.
const reserveShare = 0.1

// expense is one request.
type expense struct {
	api        api
	urgency    Urgency
	start, end time.Time // no end while it is in flight
}

type charge struct {
	at     time.Time
	points int
}

// hourlyAccount is one API's hourly limit, and what work nobody asked for has spent of it.
type hourlyAccount struct {
	quota   Quota // zero until the server sends limit headers
	resetAt time.Time
	charges []charge
	points  int // in charges
}

// ledger is what has been spent. It does no waiting and no locking.
type ledger struct {
	inFlight  []*expense
	ended     []*expense // in the last minute, in the order in which they ended
	hourly    [apiCount]hourlyAccount
	roundTrip time.Duration // the quickest reply so far
}

func (l *ledger) begin(api api, urgency Urgency, now time.Time) *expense {
	e := &expense{api: api, urgency: urgency, start: now}
	l.inFlight = append(l.inFlight, e)
	l.charge(api, urgency, 1, now)
	return e
}

func (l *ledger) finish(e *expense, now time.Time) {
	e.end = now
	l.inFlight = slices.DeleteFunc(l.inFlight, func(other *expense) bool { return other == e })
	l.ended = append(l.ended, e)
	l.forget(now)
}

func (l *ledger) charge(api api, urgency Urgency, points int, now time.Time) {
	if allowances[urgency].hourShare == 0 {
		return
	}
	account := &l.hourly[api]
	account.charges = append(account.charges, charge{now, points})
	account.points += points
}

func (l *ledger) noteRoundTrip(took time.Duration) {
	// Past this, a server's quickest reply is its own slowness, and not the network's.
	const longest = 300 * time.Millisecond
	took = min(took, longest)
	if l.roundTrip == 0 || took < l.roundTrip {
		l.roundTrip = took
	}
}

func (l *ledger) forget(now time.Time) {
	for len(l.ended) > 0 && now.Sub(l.ended[0].end) >= time.Minute {
		l.ended = l.ended[1:]
	}
	for api := range l.hourly {
		account := &l.hourly[api]
		for len(account.charges) > 0 && now.Sub(account.charges[0].at) >= time.Hour {
			account.points -= account.charges[0].points
			account.charges = account.charges[1:]
		}
	}
}

// isLimited is false for a server that has sent no limit headers, which is never throttled.
func (l *ledger) isLimited() bool {
	return l.hourly[restAPI].quota.Limit > 0 || l.hourly[graphAPI].quota.Limit > 0
}

// serverTime estimates what a request costs GitHub. Most of a quick REST reply is the round trip;
// GraphQL's is counted whole, since its limit is the one that is met.
func (l *ledger) serverTime(e *expense, now time.Time) time.Duration {
	if e.end.IsZero() {
		return max(now.Sub(e.start), expectedTime(e))
	}
	took := e.end.Sub(e.start)
	if e.api == restAPI {
		return max(took-l.roundTrip, 0)
	}
	return took
}

// hold is why a request may not leave yet. The zero value lets it go.
type hold struct {
	until    time.Time // when enough of what was spent has aged
	inFlight bool      // the requests in flight may spend what is left
}

func (h hold) or(other hold) hold {
	return hold{until: later(h.until, other.until), inFlight: h.inFlight || other.inFlight}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// holdFor applies an urgency's allowance.
func (l *ledger) holdFor(api api, urgency Urgency, now time.Time) hold {
	if !l.isLimited() {
		return hold{}
	}
	l.forget(now)
	allowed := allowances[urgency]
	timeOf := func(counts func(*expense) bool) func(*expense) float64 {
		return func(e *expense) float64 {
			if !counts(e) {
				return 0
			}
			return l.serverTime(e, now).Seconds()
		}
	}
	requests := func(e *expense) float64 {
		if e.api != api {
			return 0
		}
		return 1
	}
	anyTime := timeOf(func(*expense) bool { return true })
	ownTime := timeOf(func(e *expense) bool { return e.urgency == urgency })
	graphTime := timeOf(func(e *expense) bool { return e.api == graphAPI })

	held := hold{until: l.hourly[api].freeAt(allowed.hourShare, now)}
	held = held.or(l.minuteHold(allowed.minuteShare*float64(pointsPerMinute[api]), requests))
	held = held.or(l.minuteHold(allowed.totalTime.Seconds(), anyTime))
	held = held.or(l.minuteHold(allowed.ownTime.Seconds(), ownTime))
	if api == graphAPI {
		held = held.or(l.minuteHold(allowed.graphTime.Seconds(), graphTime))
	}
	return held
}

// minuteHold says whether the last minute's requests have reached a limit.
func (l *ledger) minuteHold(limit float64, cost func(*expense) float64) hold {
	if limit == 0 {
		return hold{}
	}
	spent := 0.0
	for _, e := range slices.Backward(l.ended) {
		spent += cost(e)
		if spent >= limit {
			return hold{until: e.end.Add(time.Minute)}
		}
	}
	for _, e := range l.inFlight {
		spent += cost(e)
	}
	return hold{inFlight: spent >= limit}
}

// freeAt is when a share of the hourly limit has room again, or zero if it has room now.
func (a *hourlyAccount) freeAt(share float64, now time.Time) time.Time {
	limit := float64(a.quota.Limit)
	switch {
	case share == 0 || limit == 0:
		return time.Time{}
	case float64(a.quota.Left) < limit*reserveShare && a.resetAt.After(now):
		return a.resetAt
	case float64(a.points) >= limit*share:
		return a.charges[0].at.Add(time.Hour)
	}
	return time.Time{}
}
