package inbox

import (
	"time"

	"revq/ghclient"
	"revq/internal/rules/query"
)

// listSpacing is the time between whole listings of a long list, for each of its pages. In between,
// only its first page is read.
const listSpacing = 30 * time.Second

// listingState is when a running UI last listed a query, and what is under way.
type listingState struct {
	full, top *pass
	fullAt    time.Time            // when the last whole pass started
	topAt     map[string]time.Time // the same for the first page, by order
	failures  int                  // in a row
	failedAt  time.Time
}

func (s *listingState) forgetFailures() {
	if s.failures > 0 {
		s.failures = 0
		s.fullAt = time.Time{}
		clear(s.topAt)
	}
}

// listingState also takes in the passes that have finished.
func (p *planner) listingState(q query.Query) *listingState {
	state := p.listings[q.Key()]
	if state == nil {
		state = &listingState{topAt: map[string]time.Time{}}
		stored := p.listing(q)
		if len(stored.Keys) > longListing && !stored.Cut && stored.SyncedAt.Before(p.now) {
			state.fullAt = stored.SyncedAt
		}
		p.listings[q.Key()] = state
	}
	state.full = state.unlessFinished(state.full)
	state.top = state.unlessFinished(state.top)
	return state
}

func (s *listingState) unlessFinished(ps *pass) *pass {
	if ps == nil {
		return nil
	}
	finished, err := ps.outcome()
	switch {
	case !finished:
		return ps
	case ghclient.IsTransient(err): // a lasting problem, such as a misspelt repository, does not hurry the next try
		s.failures++
		s.failedAt = time.Now()
		if !ps.topOnly {
			s.fullAt = time.Time{}
		}
		clear(s.topAt)
	default:
		s.failures = 0
	}
	return nil
}

// startDuePass starts a whole pass if one is due, else one over the top of the list if that is.
func (p *planner) startDuePass(q query.Query, onScreen bool) *listingState {
	state := p.listingState(q)
	stored := p.listing(q)
	retryAt := state.failedAt.Add(backoffAfter(max(state.failures, 1)))
	if state.failures > 0 && retryAt.After(p.now) {
		p.wakeBy(retryAt)
		if onScreen {
			p.failure = Failure{Err: stored.err, RetryAt: retryAt}
		}
		return state
	}
	topDue := p.now.Add(-p.every)
	fullDue := p.now.Add(-max(p.every, time.Duration(len(stored.Keys)/pageSize)*listSpacing))
	if onScreen {
		topDue = p.sinceRefresh(topDue)
		fullDue = p.sinceRefresh(fullDue)
	}
	order := q.Order(query.Slice{})
	options := passOptions{firstPage: pageSize, inOrder: stored.SyncedAt.IsZero() || stored.Cut}
	if len(stored.Keys) == 0 {
		options.firstPage = firstPageSize
	}
	switch {
	case state.full == nil && state.fullAt.Before(fullDue):
		state.full = p.startPass(q, options)
		state.fullAt = p.now
		state.topAt[order] = p.now
	case state.top == nil && state.topAt[order].Before(topDue) && (onScreen || len(stored.Keys) > longListing):
		options.topOnly = true
		state.top = p.startPass(q, options)
		state.topAt[order] = p.now
	}
	return state
}

// planVisibleListing reads the pages that the screen is waiting for.
func (p *planner) planVisibleListing(q query.Query) {
	state := p.startDuePass(q, true)
	if state.top != nil {
		p.startPages(screenLane, state.top)
	}
	if state.full == nil {
		return
	}
	ordered, bounded := state.full.orderedRows()
	everyRowShows := state.full.inOrder && q.Needs() == query.NeedsNothing
	screenIsShort := everyRowShows && ordered < p.reach()
	isLacking := bounded && (ordered == 0 || screenIsShort)
	if isLacking || len(state.full.openWalks()) == 0 {
		p.startPages(screenLane, state.full)
	}
}

// planNextPage keeps a first listing a page ahead of the screen.
func (p *planner) planNextPage(q query.Query) {
	full := p.listingState(q).full
	if full == nil {
		return
	}
	switch ordered, bounded := full.orderedRows(); {
	case !bounded:
	case ordered < p.reach()+screenful: // the next key would stop at the end of what is listed
		p.startPages(screenLane, full)
	case ordered < p.reach()+pageSize:
		p.startPages(nextLane, full)
	}
}

// planHiddenListing reads a query's first page, which gives its tab a count.
func (p *planner) planHiddenListing(l *lane, q query.Query) {
	state := p.startDuePass(q, false)
	if state.top != nil {
		p.startPages(l, state.top)
	}
	if state.full == nil {
		return
	}
	if ordered, bounded := state.full.orderedRows(); bounded && ordered == 0 {
		p.startPages(l, state.full)
	}
}
