package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"revq/ghclient"
	"revq/internal/pr"
	"revq/internal/query"
	"revq/internal/store"
)

type kind uint8

const (
	listKind kind = iota
	firstRowsKind
	signalsKind
	pollKind
	finishKind
	detailKind
	kinds
)

// slots bound each kind's backlog, so that a change of focus takes effect soon.
var slots = [kinds]int{listKind: 8, firstRowsKind: 1, signalsKind: 4, pollKind: 3, finishKind: 4, detailKind: 3}

// task is one kind of work on one query or row.
type task struct {
	kind kind
	key  string
}

type outcome struct {
	kind  kind
	keys  []string
	err   error
	crash *panics.Recovered // raised again by Run, whose caller can restore the terminal
}

type attempt struct {
	running  bool
	urgency  ghclient.Urgency // of the run
	at       time.Time
	failures int
	pulse    string
}

// planner is the Keeper's own state, touched only by Run.
type planner struct {
	*Keeper
	ctx                context.Context
	group              conc.WaitGroup
	attempts           map[task]attempt
	running            [kinds]int
	urgent             bool
	held               bool // background work has used its share for now
	startedAt, sweptAt time.Time
}

func (p *planner) plan() {
	p.mu.Lock()
	queries, every, focus, completed := p.queries, p.every, p.focus, p.completed
	p.urgent, p.completed, p.refresh = p.urgent || p.refresh, nil, false
	p.mu.Unlock()
	p.account(completed)
	resumes, _ := p.github.Paused()
	p.held = !resumes.IsZero()
	near := make([]string, len(focus.Rows))
	for i, ref := range focus.Rows {
		near[i] = ref.Key()
	}
	if focus.Query < len(queries) {
		queries = slices.Concat(queries[focus.Query:focus.Query+1], queries[:focus.Query], queries[focus.Query+1:])
	}
	if p.urgent {
		p.hurry(queries, near)
	}
	p.planListings(queries, every)
	p.urgent = false
	if p.running[firstRowsKind] == 0 {
		p.planRows(queries, near)
	}
}

func (p *planner) account(completed []outcome) {
	for _, done := range completed {
		if done.crash != nil {
			panic(done.crash.String())
		}
		p.running[done.kind]--
		for _, key := range done.keys {
			a := p.attempts[task{done.kind, key}]
			a.running, a.at, a.failures = false, time.Now(), a.failures+1
			if done.err == nil {
				a.failures = 0
			}
			p.attempts[task{done.kind, key}] = a
		}
	}
}

// hurry makes all that is on screen, and all that failed, due now.
func (p *planner) hurry(queries []query.Query, near []string) {
	p.github.SignInAgain()
	due := func(t task) {
		if a := p.attempts[t]; !a.running {
			p.attempts[t] = attempt{at: time.Unix(1, 0)}
		}
	}
	for t, a := range p.attempts {
		if a.failures > 0 {
			due(t)
		}
	}
	for _, q := range queries[:min(len(queries), 1)] {
		due(task{listKind, q.Key()})
		near = append(near, p.listing(q).Keys[:min(len(p.listing(q).Keys), eagerRows)]...)
	}
	for _, key := range near {
		due(task{pollKind, key})
	}
}

// ready reports whether a task may start, given how long ago it should last have run.
// What comes on screen overtakes its own background run, which may be waiting for the rate limit.
func (p *planner) ready(t task, urgency ghclient.Urgency, interval time.Duration) bool {
	a, room := p.attempts[t], slots[t.kind]
	if urgency == ghclient.Later {
		room-- // one stays free for the screen
	}
	if p.running[t.kind] >= room || urgency == ghclient.Later && p.held {
		return false
	}
	a.running = a.running && (urgency >= a.urgency || !p.held || t.kind == listKind)
	if a.failures > 0 {
		interval = failureRest << min(a.failures-1, 3)
	}
	return !a.running && time.Since(a.at) >= interval
}

func (p *planner) start(k kind, urgency ghclient.Urgency, keys []string, work func(context.Context) error) {
	p.running[k]++
	for _, key := range keys {
		a := p.attempts[task{k, key}]
		a.running, a.urgency = true, urgency
		p.attempts[task{k, key}] = a
	}
	p.group.Go(func() {
		var err error
		crash := panics.Try(func() { err = work(ghclient.With(p.ctx, urgency)) })
		p.change(func() {
			p.completed = append(p.completed, outcome{k, keys, err, crash})
			if (k == signalsKind || k == pollKind) && (err != nil || p.rowErr != nil) {
				p.rowErr = err
				p.store.Announce()
			}
		})
	})
}

func (p *planner) planListings(queries []query.Query, every time.Duration) {
	pages := 0
	for _, q := range queries {
		pages += 1 + len(p.listing(q).Keys)/pageSize
	}
	for i, q := range queries {
		t, urgency := task{listKind, q.Key()}, ghclient.Later
		interval, first := max(every, time.Duration(pages)*listSpacing), p.attempts[t].at.IsZero()
		if i == 0 && p.urgent {
			urgency = ghclient.Now
		} else if i == 0 {
			urgency, interval = ghclient.Soon, max(every, time.Duration(1+len(p.listing(q).Keys)/pageSize)*listSpacing)
		}
		// The tab on screen has the line to itself until it has something to show.
		waits := i > 0 && p.running[firstRowsKind] > 0
		if waits || !p.ready(t, urgency, interval) {
			continue
		}
		p.start(listKind, urgency, []string{q.Key()}, func(ctx context.Context) error { _, err := p.list(ctx, q, 0); return passingOnly(err) })
		if i == 0 && first && len(p.listing(q).Keys) == 0 && len(q.Scopes()) <= scopesPerSearch {
			p.start(firstRowsKind, urgency, nil, func(ctx context.Context) error { return p.firstRows(ctx, q) })
		}
	}
}

// passingOnly keeps a lasting problem, such as a misspelt repository, from hurrying the next try.
func passingOnly(err error) error {
	if ghclient.Passing(err) {
		return err
	}
	return nil
}

func (p *planner) firstRows(ctx context.Context, q query.Query) error {
	const headStart = 20 * time.Millisecond // for the cheap listing, which is sent at the same time
	time.Sleep(headStart)
	rows, err := p.github.FirstRows(ctx, q.Text(query.Slice{Scopes: q.Scopes()}, time.Now()))
	p.pulls.Signalled(rows)
	return err
}

// want is a row, with how much the screen needs of it.
type want struct {
	key  string
	row  *pr.Pull
	need query.Need
	near bool
}

func (p *planner) wants(queries []query.Query, near []string) []want {
	var wants []want
	at := map[string]int{}
	add := func(keys []string, need query.Need, isNear bool) {
		for i, row := range p.store.Rows(keys) {
			if known, seen := at[keys[i]]; seen {
				wants[known].need = max(wants[known].need, need)
			} else if row != nil {
				at[keys[i]], wants = len(wants), append(wants, want{keys[i], row, need, isNear})
			}
		}
	}
	add(near, query.NeedsDiffs, true)
	watches, _ := store.Watches.List(p.store, store.Everywhere)
	for _, watch := range watches {
		add([]string{watch.Ref.Key()}, query.NeedsSignals, true)
	}
	for _, q := range queries {
		keys, need := p.listing(q).Keys, q.Needs()
		if len(keys) <= eagerRows {
			need = max(need, query.NeedsDiffs)
		}
		add(keys, need, false)
	}
	return wants
}

func (w want) urgency() ghclient.Urgency {
	if w.near {
		return ghclient.Soon
	}
	return ghclient.Later
}

func (p *planner) planRows(queries []query.Query, near []string) {
	wants := p.wants(queries, near)
	// A long first listing shows its titles sooner if other work leaves it the line, and the rate limit.
	firstListing := len(queries) > 0 && p.listing(queries[0]).loading && p.listing(queries[0]).SyncedAt.IsZero()
	if firstListing && time.Since(p.startedAt) < aheadOfOffScreen {
		wants = slices.DeleteFunc(wants, func(w want) bool { return !w.near })
	} else {
		p.sweep(wants)
	}
	p.planBatches(signalsKind, wants, func(w want) bool { return w.row.Pulse == "" && p.ready(task{signalsKind, w.key}, w.urgency(), 0) }, p.signals)
	if firstListing && time.Since(p.startedAt) < aheadOfOnScreen {
		return
	}
	p.planPolls(wants)
	for i, w := range wants {
		ahead := i < min(len(near), fetchedAhead) || w.need == query.NeedsHistory && !w.row.CI.HasHistory && w.row.Loaded()
		if ahead {
			p.planDetail(w, i == 0)
		}
		if w.need >= query.NeedsDiffs && w.row.Loaded() && !w.row.Finished() && p.ready(task{finishKind, w.key}, w.urgency(), time.Second) {
			p.start(finishKind, w.urgency(), []string{w.key}, func(ctx context.Context) error { return unfinished(p.pulls.Finish(ctx, w.row)) })
		}
	}
}

func (p *planner) signals(ctx context.Context, rows []*pr.Pull) error {
	if err := p.pulls.Signals(ctx, rows); err != nil {
		return err
	}
	if len(p.rowsWhere(keysOf(rows), func(row *pr.Pull) bool { return row.Pulse == "" })) > 0 {
		time.Sleep(time.Second) // it changed again under the request; do not chase it at full speed
	}
	return nil
}

func (p *planner) planBatches(k kind, wants []want, due func(want) bool, work func(context.Context, []*pr.Pull) error) {
	for p.running[k] < slots[k] {
		var rows []*pr.Pull
		urgency := ghclient.Later
		for _, w := range wants {
			if len(rows) < ghclient.BatchSize && due(w) {
				rows, urgency = append(rows, w.row), min(urgency, w.urgency())
			}
		}
		if len(rows) == 0 {
			return
		}
		p.start(k, urgency, keysOf(rows), func(ctx context.Context) error { return work(ctx, rows) })
	}
}

func (p *planner) planPolls(wants []want) {
	running := 0
	for _, w := range wants {
		running += min(w.row.CI.Running, 1)
	}
	rotation := func(floor time.Duration, rows int) time.Duration {
		return max(floor, time.Duration(rows/ghclient.BatchSize)*pollSpacing)
	}
	dueAt := func(share float64) func(want) bool {
		return func(w want) bool {
			interval := rotation(restPoll, len(wants))
			if w.near {
				interval = screenPoll
			} else if w.row.CI.Running > 0 {
				interval = rotation(runningPoll, running)
			}
			interval = time.Duration(float64(interval) * share)
			t := task{pollKind, w.key}
			hurried := p.attempts[t].at.Unix() == 1
			return w.row.Pulse != "" && (hurried || time.Since(w.row.ReadAt) >= interval) && p.ready(t, w.urgency(), interval)
		}
	}
	// Rows that are nearly due ride along, so that batches stay full.
	if slices.ContainsFunc(wants, dueAt(1)) {
		p.planBatches(pollKind, wants, dueAt(0.75), func(ctx context.Context, rows []*pr.Pull) error { _, err := p.pulls.Poll(ctx, rows); return err })
	}
}

func (p *planner) planDetail(w want, selected bool) {
	t := task{detailKind, w.key}
	last := p.attempts[t]
	aged := selected && !last.at.IsZero() && time.Since(last.at) > selectedDetail
	if w.row.Pulse == "" || !p.ready(t, w.urgency(), 0) || last.pulse == w.row.Pulse && last.failures == 0 && !aged {
		return
	}
	last.pulse = w.row.Pulse
	p.attempts[t] = last
	p.start(detailKind, w.urgency(), []string{w.key}, func(ctx context.Context) error {
		d, err := p.pulls.Ahead(ctx, w.row, aged)
		if err == nil && w.near {
			err = p.pulls.FetchNotebooks(ctx, d.Brief)
		}
		return err
	})
}

// sweep forgets the rows that have left every query, so that memory stays flat.
func (p *planner) sweep(wants []want) {
	if time.Since(p.sweptAt) < restPoll {
		return
	}
	p.sweptAt = time.Now()
	keys := make(map[string]bool, len(wants))
	for _, w := range wants {
		keys[w.key] = true
	}
	for t, a := range p.attempts {
		if t.kind != listKind && !a.running && !keys[t.key] {
			delete(p.attempts, t)
		}
	}
	p.store.KeepRows(keys)
}
