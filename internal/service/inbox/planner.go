package inbox

import (
	"cmp"
	"slices"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
)

// How often things are looked at. Long lists are looked at less often, so that their cost per hour is bounded.
const (
	idleCheck      = 5 * time.Second
	screenPoll     = 30 * time.Second
	runningPoll    = time.Minute
	idlePoll       = 5 * time.Minute
	pollSpacing    = 600 * time.Millisecond // for each row of a rotation
	selectedDetail = 2 * time.Minute        // resolving a thread changes nothing that a poll sees
	// What has just arrived may bring more rows on screen, and the UI takes a moment to say so.
	redrawTime = 200 * time.Millisecond
	// A filter with few matches searches for minutes. Past this, the lower ranks get a share.
	searchHeadStart = 10 * time.Second

	neighbours = 2  // the rows beside the selected one, which are made ready to open
	screenful  = 25 // what is taken for one, where the UI has not said
)

// planner decides what a running UI wants, and in which lane. There are three ranks, and each
// starts only once the one before it is complete:
//
//  1. the screen: its listing, its rows, and the search for rows that it still lacks;
//  2. what comes next: the listing's next page, the neighbours' details, and the conversations and
//     polls of the screen;
//  3. the background.
//
// Only a search that outlasts its head start is not waited for: see planBesideSearch.
type planner struct {
	*pipeline
	demand
	listings map[string]*listingState // by query key
	sweptAt  time.Time
	wasBusy  bool      // with the screen, in the last round
	calmAt   time.Time // when the lower ranks may start
	turnAt   time.Time // when they last had their turn, or the tab changed
}

func newPlanner(p *pipeline) *planner {
	return &planner{pipeline: p, listings: map[string]*listingState{}, sweptAt: time.Now(), turnAt: time.Now()}
}

func (p *planner) plan(d demand) Progress {
	p.beginRound()
	p.wakeBy(p.now.Add(idleCheck))
	p.adopt(d)
	current, hasQuery := p.current()
	if hasQuery {
		p.planVisibleListing(current)
	}
	if p.scroll.restsAt.After(p.now) {
		p.wakeBy(p.scroll.restsAt)
		return Progress{Reading: slices.ContainsFunc(p.screenWants(), p.isPending)}
	}
	p.startRows(screenLane, p.screenWants())
	isLongSearch := p.now.Sub(p.turnAt) > searchHeadStart
	// A long search gives way to the next rank, or it would take each bit of allowance that comes free.
	searchYields := isLongSearch && p.isBusy(nextLane)
	if hasQuery && !searchYields {
		p.planSearch(current)
	}
	isBusy := p.isBusy(screenLane, searchLane) || searchYields
	if p.wasBusy {
		p.calmAt = p.now.Add(redrawTime)
	}
	p.wasBusy = isBusy
	if isBusy {
		p.abandonIf(func(j *job) bool { return j.lane == backgroundLane })
		if isLongSearch && !p.isBusy(screenLane) {
			p.planBesideSearch()
		}
		return Progress{Reading: p.isReadingRows(), Failure: p.failure}
	}
	if p.calmAt.After(p.now) {
		p.wakeBy(p.calmAt)
		return Progress{Failure: p.failure}
	}
	p.turnAt = p.now
	p.planNext()
	p.planBackground()
	return Progress{Failure: p.failure}
}

// isReadingRows leaves out the selected row's details, which no cell waits for.
func (p *planner) isReadingRows() bool {
	return slices.ContainsFunc(p.jobs, func(j *job) bool {
		return (j.lane == screenLane || j.lane == searchLane) && !j.abandoned && j.step != detailStep
	})
}

// adopt takes in what the UI has changed, and drops the work that it no longer wants.
func (p *planner) adopt(d demand) {
	before := p.demand
	p.demand = d
	if d.refreshedAt != before.refreshedAt {
		p.github.SignInAgain()
		p.forgetFailures()
	}
	if d.focus.Query != before.focus.Query {
		p.turnAt = p.now
	}
	if d.focus.Query == before.focus.Query && d.focus.Cursor == before.focus.Cursor {
		return
	}
	onScreen := p.screenKeys()
	p.abandonIf(func(j *job) bool {
		switch {
		case j.lane == backgroundLane:
			return false
		case j.step == listStep, j.lane == searchLane:
			return d.focus.Query != before.focus.Query
		}
		return !slices.ContainsFunc(j.keys, func(key string) bool { return slices.Contains(onScreen, key) })
	})
}

func (p *planner) forgetFailures() {
	for t, a := range p.attempts {
		if a.job == nil {
			p.attempts[t] = attempt{}
		}
	}
	for _, state := range p.listings {
		state.forgetFailures()
	}
}

func (p *planner) current() (q query.Query, ok bool) {
	if p.focus.Query >= len(p.queries) {
		return q, false
	}
	q = p.queries[p.focus.Query]
	return q, q.Refusal == nil
}

func (p *planner) screenKeys() []string {
	keys := make([]string, len(p.focus.Rows))
	for i, ref := range p.focus.Rows {
		keys[i] = ref.Key()
	}
	return keys
}

func (p *planner) reach() int { return cmp.Or(p.focus.Reach, screenful) }

// wantsOf makes a want of each stored row, to be checked if it is older than maxAge.
func (p *planner) wantsOf(keys []string, need query.Need, maxAge time.Duration) []want {
	var wants []want
	for i, row := range p.store.Rows(keys) {
		if row != nil {
			wants = append(wants, want{key: keys[i], row: row, need: need, freshAfter: p.now.Add(-maxAge)})
		}
	}
	return wants
}

// screenWants leaves routine polls to planNext, so that they keep to the hourly share.
func (p *planner) screenWants() []want {
	wants := p.wantsOf(p.screenKeys(), query.NeedsDiffs, 2*screenPoll)
	for i := range wants {
		wants[i].freshAfter = p.sinceRefresh(wants[i].freshAfter)
		wants[i].cellsOnly = true
	}
	if len(wants) > 0 {
		wants[0].detail = true
		wants[0].opened = p.focus.Opened
		wants[0].rereadAt = p.now.Add(-selectedDetail)
	}
	return wants
}

func (p *planner) sinceRefresh(freshAfter time.Time) time.Time {
	if p.refreshedAt.After(freshAfter) {
		return p.refreshedAt
	}
	return freshAfter
}

// planSearch reads, in display order, the unjudged rows that would be on screen if they matched.
func (p *planner) planSearch(q query.Query) {
	if q.Needs() == query.NeedsNothing {
		return
	}
	from := p.evalContext(q, p.now)
	isRuledOut := func(row *pr.Pull) bool { return q.Judge(row, from) == query.No }
	rows := slices.DeleteFunc(p.rows(p.listing(q).Keys), isRuledOut)
	isUnjudged := func(row *pr.Pull) bool { return q.Judge(row, from) == query.Unjudged }
	if slices.ContainsFunc(rows, isUnjudged) {
		slices.SortFunc(rows, q.Sort.Compare(p.now))
	}
	lacking := p.reach()
	var wants []want
	for _, row := range rows {
		// Most filters match few rows, so several are read for each that is lacking.
		const (
			perLacking = 3
			least      = 12
			most       = 60
		)
		if lacking == 0 || len(wants) >= min(max(perLacking*lacking, least), most) {
			break
		}
		w := want{key: row.Ref.Key(), row: row, need: q.Needs(), turn: turnNeedOf(q)}
		if !isUnjudged(row) {
			lacking--
		} else if p.isPending(w) {
			wants = append(wants, w)
		}
	}
	p.startRows(searchLane, wants)
	if state := p.listingState(q); lacking > 0 && len(wants) < screenful && state.full != nil {
		p.startPages(searchLane, state.full)
	}
}

func (p *planner) planNext() {
	wants := p.wantsOf(p.screenKeys(), query.NeedsDiffs, screenPoll)
	for i := range wants {
		wants[i].turn = wholeTurn
		wants[i].recountAt = p.sinceRefresh(p.now.Add(-idlePoll))
	}
	for i := range min(len(wants), 1+neighbours) {
		wants[i].detail = true
	}
	for _, ref := range p.marks.Watched() {
		wants = append(wants, p.wantsOf([]string{ref.Key()}, query.NeedsSignals, screenPoll)...)
	}
	if q, ok := p.current(); ok {
		p.planNextPage(q)
	}
	p.startRows(nextLane, wants)
}

// planBesideSearch keeps the watches and the top of every other tab fresh during a long search. They
// share the search's allowance, since it leaves none for the background.
func (p *planner) planBesideSearch() {
	p.planNext()
	for i, q := range p.byNearness() {
		if i == 0 {
			continue
		}
		p.planHiddenListing(nextLane, q)
		keys := p.listing(q).Keys
		if full := p.listingState(q).full; full != nil && len(keys) <= longListing {
			p.startPages(nextLane, full)
		}
		wants := p.wantsOf(keys[:min(len(keys), screenful)], query.NeedsSignals, idlePoll)
		for i := range wants {
			wants[i].turn = turnNeedOf(q)
		}
		p.startRows(nextLane, wants)
	}
}

// planBackground starts with what a key or two would bring on screen, and takes long lists last.
func (p *planner) planBackground() {
	queries := p.byNearness()
	for _, q := range queries {
		p.planHiddenListing(backgroundLane, q)
	}
	if !p.hasRoom(backgroundLane, signalsStep) && !p.hasRoom(backgroundLane, scanStep) {
		return
	}
	var near, all []string
	for i, q := range queries {
		keys := p.listing(q).Keys
		if i == 0 {
			keys = keys[min(len(keys), max(p.reach()-screenful, 0)):]
			near = union(near, keys[:min(len(keys), 2*screenful)])
		} else {
			near = union(near, keys[:min(len(keys), screenful)])
		}
	}
	p.startRows(backgroundLane, p.wantsOf(near, query.NeedsSignals, idlePoll))
	shortestFirst := func(a, b query.Query) int { return len(p.listing(a).Keys) - len(p.listing(b).Keys) }
	slices.SortStableFunc(queries, shortestFirst)
	var tops []string
	isFirstListing := false
	for _, q := range queries {
		if full := p.listingState(q).full; full != nil {
			p.startPages(backgroundLane, full)
			isFirstListing = isFirstListing || full.inOrder
		}
		keys := p.listing(q).Keys
		all = union(all, keys)
		tops = union(tops, keys[:min(len(keys), pageSize)])
	}
	if isFirstListing { // rows cost far more than pages, so only those that are soon reached go beside them
		p.startRows(backgroundLane, p.backgroundWants(queries, tops))
		return
	}
	p.startRows(backgroundLane, unreadFirst(p.backgroundWants(queries, all), tops))
	p.sweep(all)
}

// unreadFirst puts the rows that were never read ahead of all but the tops of the lists. Otherwise
// checking the earlier rows again would use up the allowance before the end of a long list is reached.
func unreadFirst(wants []want, tops []string) []want {
	isTop := make(map[string]bool, len(tops))
	for _, key := range tops {
		isTop[key] = true
	}
	var first, rest []want
	for _, w := range wants {
		if isTop[w.key] || !w.row.Loaded() {
			first = append(first, w)
		} else {
			rest = append(rest, w)
		}
	}
	return append(first, rest...)
}

// byNearness lists the queries that can be searched for, the one on screen first.
func (p *planner) byNearness() []query.Query {
	at := min(p.focus.Query, len(p.queries))
	queries := slices.Concat(p.queries[at:], p.queries[:at])
	return slices.DeleteFunc(queries, func(q query.Query) bool { return q.Refusal != nil })
}

func (p *planner) backgroundWants(queries []query.Query, keys []string) []want {
	needs := map[string]query.Need{}
	turns := map[string]turnNeed{}
	for _, q := range queries {
		listed := p.listing(q)
		isEager := len(listed.Keys) <= eagerRows && !listed.SyncedAt.IsZero()
		if isEager || q.NeedsTalk() {
			for _, key := range listed.Keys {
				turns[key] = wholeTurn
			}
		}
		need := q.Needs()
		if isEager {
			need = max(need, query.NeedsDiffs)
		}
		if need < query.NeedsDiffs {
			continue
		}
		for _, key := range listed.Keys {
			needs[key] = max(needs[key], need)
		}
	}
	wants := p.wantsOf(keys, query.NeedsSignals, max(idlePoll, time.Duration(len(keys))*pollSpacing))
	running := 0
	for _, w := range wants {
		if w.row.CI.Running > 0 {
			running++
		}
	}
	runningAge := max(runningPoll, time.Duration(running)*2*pollSpacing)
	for i := range wants {
		w := &wants[i]
		w.need = max(w.need, needs[w.key])
		w.turn = turns[w.key]
		if w.row.CI.Running > 0 {
			w.freshAfter = p.now.Add(-runningAge)
		}
	}
	return wants
}

// sweep forgets the rows that have left every query, so that memory stays flat.
func (p *planner) sweep(listed []string) {
	if p.now.Sub(p.sweptAt) < idlePoll {
		return
	}
	p.sweptAt = p.now
	kept := make(map[string]bool, len(listed))
	for _, key := range slices.Concat(listed, p.screenKeys()) {
		kept[key] = true
	}
	for t, a := range p.attempts {
		if a.job == nil && !kept[t.key] {
			delete(p.attempts, t)
			delete(p.checkedAt, t.key)
		}
	}
	p.store.KeepRows(kept)
}
