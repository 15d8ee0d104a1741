package inbox

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
)

const (
	firstPageSize = 25 // about a screenful, which comes sooner than a whole page
	pageSize      = 100
	searchCap     = 1000 // GitHub's
	parallelWalks = 4

	// A longer listing is read in parallel parts, unless its order matters.
	longListing = 2 * pageSize
	// So is one whose order matters, if it takes no longer than this in all.
	quickListing = 8 * time.Second

	// UnboundedCap is where a query that names no repo, org or person stops.
	UnboundedCap = 200
)

// passOptions say how a listing is read.
type passOptions struct {
	firstPage int  // its size
	inOrder   bool // rows are shown as they come, so they must come in display order
	topOnly   bool // one page, which adds rows and removes none
	limit     int  // if set, only this many of the first matches are wanted
}

// pass is one reading of a query's results, a page at a time. It is safe for concurrent use.
type pass struct {
	*Service
	passOptions
	query     query.Query
	startedAt time.Time
	known     []string // the keys that were stored when it started

	mu       sync.Mutex
	walks    []*walk
	keys     []string
	found    map[string]bool
	foundIDs map[pr.ID]bool
	places   map[string]int // in its walk, of each result that came in the query's own order
	newest   time.Time      // the latest update among the results
	total    int
	cut      bool
	problems []error
	savedAt  int // how many keys the listing had when it was last put on disk
	finished bool
	err      error // once it is finished
}

// walk is one search of a pass, page after page.
type walk struct {
	slice   query.Slice
	cursor  string
	count   int // results so far
	inSlice int // of those, since slice.Until last moved
	total   int
	pages   int
	done    bool

	topUpdate time.Time // of its first result
	catchUpTo time.Time // if set, it reads only what was updated after this; see catchUp
}

// isOrdered reports whether the walk's results are the query's first ones, in its order.
func (w *walk) isOrdered() bool { return !w.slice.Stable && w.catchUpTo.IsZero() }

func (s *Service) startPass(q query.Query, options passOptions) *pass {
	stored := *s.listing(q)
	p := &pass{
		Service:     s,
		passOptions: options,
		query:       q,
		startedAt:   time.Now(),
		known:       stored.Keys,
		found:       map[string]bool{},
		foundIDs:    map[pr.ID]bool{},
		places:      map[string]int{},
	}
	perSearch := q.ScopesPerSearch()
	searches := (len(q.Scopes()) + perSearch - 1) / perSearch
	for _, part := range distribute(q.Scopes(), searches) {
		for _, alternative := range q.Alternatives() {
			p.walks = append(p.walks, &walk{slice: query.Slice{Scopes: part, Alternative: alternative}})
		}
	}
	if !options.topOnly {
		s.changeListing(q, func(l *listing) { l.loading = true })
	}
	return p
}

// distribute shares scopes out evenly. No scopes are one share.
func distribute(scopes []string, shares int) [][]string {
	parts := make([][]string, max(min(shares, len(scopes)), 1))
	for i, scope := range scopes {
		parts[i%len(parts)] = append(parts[i%len(parts)], scope)
	}
	return parts
}

// openWalks lists those that have pages left.
func (p *pass) openWalks() []*walk {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.walks), func(w *walk) bool { return w.done })
}

// listed is the keys found so far.
func (p *pass) listed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clip(p.keys)
}

// orderedRows is how many rows are surely the first ones in display order. It is not bounded once
// the pass has left that order, since no page is then more urgent than another.
func (p *pass) orderedRows() (count int, bounded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.walks {
		if !w.done && w.isOrdered() && (!bounded || w.count < count) {
			count = w.count
			bounded = true
		}
	}
	return count, bounded
}

// sortAsListed puts rows in the order that GitHub was asked for, which may not be the one shown.
func (p *pass) sortAsListed(rows []*pr.Pull) {
	slices.SortFunc(rows, p.query.Sort.Compare(p.startedAt))
	if compare, ok := p.query.RemoteCompare(); ok {
		slices.SortStableFunc(rows, compare)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	placeOf := func(row *pr.Pull) int { return cmp.Or(p.places[row.Ref.Key()], math.MaxInt) }
	slices.SortStableFunc(rows, func(a, b *pr.Pull) int { return cmp.Compare(placeOf(a), placeOf(b)) })
}

// outcome says whether the pass is finished, and what it missed.
func (p *pass) outcome() (finished bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.finished, p.err
}

// readPage reads a walk's next page, and shows its rows. Its problems are the pass's to report.
func (p *pass) readPage(ctx context.Context, w *walk) error {
	size := pageSize
	if w.count == 0 && !w.slice.Stable {
		size = p.firstPage
	}
	if p.query.Unbounded() {
		size = min(size, UnboundedCap-w.count)
	}
	search := p.github.Search
	if p.query.IsAdvanced() {
		search = p.github.AdvancedSearch
	}
	askedAt := time.Now()
	page, err := search(ctx, p.query.Text(w.slice, askedAt), w.cursor, size)
	if errors.Is(err, context.Canceled) {
		return err
	}
	p.pulls.StoreListing(page.Pulls)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.noteProblem(cmp.Or(err, page.Problem))
	p.noteResults(w, page.Pulls)
	p.show(page.Pulls)
	if err != nil {
		w.done = true
		return nil
	}
	if w.catchUpTo.IsZero() {
		p.advance(w, page, time.Since(askedAt))
	} else {
		w.advanceCatchUp(page)
	}
	return nil
}

func (p *pass) noteProblem(problem error) {
	isKnown := func(other error) bool { return other.Error() == problem.Error() }
	if problem != nil && !slices.ContainsFunc(p.problems, isKnown) {
		p.problems = append(p.problems, problem)
	}
}

func (p *pass) noteResults(w *walk, briefs []pr.Brief) {
	for i, brief := range briefs {
		p.foundIDs[brief.ID] = true
		w.topUpdate = cmp.Or(w.topUpdate, brief.Updated)
		if brief.Updated.After(p.newest) {
			p.newest = brief.Updated
		}
		if w.isOrdered() {
			p.places[brief.Ref.Key()] = w.count + i + 1
		}
	}
}

func (p *pass) show(briefs []pr.Brief) {
	var keys []string
	for _, brief := range briefs {
		if key := brief.Ref.Key(); !p.found[key] {
			p.found[key] = true
			keys = append(keys, key)
		}
	}
	p.keys = append(p.keys, keys...)
	shown := p.changeListing(p.query, func(l *listing) { l.Keys = union(l.Keys, keys) })
	// Even a short run leaves the next start something to show. Saving only as the list grows by a
	// half keeps the cost of that linear.
	if len(shown.Keys) > max(p.savedAt*3/2, len(p.known)) {
		p.savedAt = len(shown.Keys)
		listingTable.Put(p.store, p.query.Key(), shown)
	}
}

// advance decides what follows a page.
func (p *pass) advance(w *walk, page ghclient.Page, took time.Duration) {
	isFirstPage := w.count == 0
	if isFirstPage {
		w.total = page.Total
		p.total += page.Total
	}
	w.pages++
	w.count += len(page.Pulls)
	w.inSlice += len(page.Pulls)
	w.cursor = page.Next
	isCapped := page.Total > searchCap && (w.cursor == "" || w.inSlice >= searchCap)
	isQuick := len(page.Pulls) == pageSize && took*time.Duration(w.total/pageSize) < quickListing
	canSplit := !w.slice.Stable && !p.query.Unbounded() && w.total > longListing && w.count <= longListing
	wantsAll := p.limit == 0 || (len(p.walks) == 1 && p.limit >= w.total)
	switch {
	case p.topOnly:
		w.done = true
	case p.query.Unbounded() && w.count >= UnboundedCap:
		w.done = true
		p.cut = w.total > w.count
	case canSplit && (!p.inOrder || (wantsAll && isQuick && len(w.slice.Scopes) > 1)):
		p.split(w)
	case isCapped:
		p.continuePastCap(w, page)
	case w.cursor == "":
		w.done = true
		p.catchUp(w)
	}
}

// catchUp reads the top again after a walk by update time, if a stored row is missing. One that was
// updated between two pages has jumped ahead of the cursor, and would be taken to have left.
func (p *pass) catchUp(w *walk) {
	mayHaveJumped := w.pages > 1 && p.query.Order(w.slice) == "updated-desc"
	isMissing := func(key string) bool { return !p.found[key] }
	if mayHaveJumped && !w.topUpdate.IsZero() && slices.ContainsFunc(p.known, isMissing) {
		top := query.Slice{Scopes: w.slice.Scopes, Alternative: w.slice.Alternative}
		p.walks = append(p.walks, &walk{slice: top, catchUpTo: w.topUpdate})
	}
}

func (w *walk) advanceCatchUp(page ghclient.Page) {
	isOlder := func(brief pr.Brief) bool { return brief.Updated.Before(w.catchUpTo) }
	w.count += len(page.Pulls)
	w.cursor = page.Next
	w.done = w.cursor == "" || slices.ContainsFunc(page.Pulls, isOlder)
}

// split starts again with parallel walks, in an order that updates do not disturb.
func (p *pass) split(w *walk) {
	w.done = true
	p.total -= w.total
	shares := parallelWalks
	if len(w.slice.Scopes) < 2*shares {
		shares = len(w.slice.Scopes)
	}
	for _, part := range distribute(w.slice.Scopes, shares) {
		slice := query.Slice{Scopes: part, Alternative: w.slice.Alternative, Stable: true}
		p.walks = append(p.walks, &walk{slice: slice})
	}
}

// continuePastCap goes on past search's last result, with a new search from that result's time.
func (p *pass) continuePastCap(w *walk, page ghclient.Page) {
	var position time.Time
	if len(page.Pulls) > 0 {
		position = p.query.Position(w.slice, page.Pulls[len(page.Pulls)-1])
	}
	switch {
	case !position.IsZero() && !position.Equal(w.slice.Until):
		w.slice.Until = position
		w.cursor = ""
		w.inSlice = 0
	case !w.slice.Stable:
		p.split(w)
	default:
		w.done = true
		p.cut = true
	}
}
