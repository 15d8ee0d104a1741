package inbox

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"revq/ghclient"
	"revq/internal/pr"
	"revq/internal/query"
	"revq/internal/store"
)

const (
	pageSize        = 100
	searchCap       = 1000 // GitHub's
	scopesPerSearch = 50
	parallelWalks   = 4

	// UnboundedCap is where a query that names no repo, org or person stops.
	UnboundedCap = 200
)

// lister is one pass over a query's results.
type lister struct {
	*Service
	query query.Query
	limit int // 0 for all
	group conc.WaitGroup

	mu       sync.Mutex
	keys     []string
	found    map[string]bool
	total    int
	cut      bool
	problems []error
}

// list asks GitHub which pull requests match, stores them, and returns the keys of those it found.
// A failed or partial listing never removes a row.
func (s *Service) list(ctx context.Context, q query.Query, limit int) ([]string, error) {
	l := &lister{Service: s, query: q, limit: limit, found: map[string]bool{}}
	if q.Unbounded() {
		l.limit = min(cmp.Or(limit, UnboundedCap), UnboundedCap)
	} else if limit > searchCap {
		l.limit = 0
	}
	start, before := time.Now(), *s.listing(q)
	before.loading = true
	s.setListing(q, before)
	scopes := q.Scopes()
	if searches := (len(scopes) + scopesPerSearch - 1) / scopesPerSearch; l.limit == 0 && before.Total > 2*pageSize {
		l.walkApart(ctx, scopes, max(searches, parallelWalks))
	} else {
		for _, part := range deal(scopes, searches) {
			l.group.Go(func() { l.walk(ctx, query.Slice{Scopes: part}) })
		}
	}
	l.group.Wait()
	return l.finish(ctx, start)
}

// deal shares scopes out evenly. No scopes are one share.
func deal(scopes []string, shares int) [][]string {
	parts := make([][]string, max(min(shares, len(scopes)), 1))
	for i, scope := range scopes {
		parts[i%len(parts)] = append(parts[i%len(parts)], scope)
	}
	return parts
}

// walkApart pages several parts of a long listing at once, in an order that updates do not disturb.
func (l *lister) walkApart(ctx context.Context, scopes []string, shares int) {
	if len(scopes) < 2*shares {
		shares = len(scopes)
	}
	for _, part := range deal(scopes, shares) {
		l.group.Go(func() { l.walk(ctx, query.Slice{Scopes: part, Stable: true}) })
	}
}

func (l *lister) walk(ctx context.Context, slice query.Slice) {
	for cursor, count, inSlice := "", 0, 0; ; {
		page, err := l.github.Search(ctx, l.query.Text(slice, time.Now()), cursor, min(pageSize, cmp.Or(max(l.limit-count, 0), pageSize)))
		l.add(page.Pulls, cmp.Or(err, page.Problem))
		if err != nil {
			return
		}
		if count == 0 && !slice.Stable && l.limit == 0 && page.Total > 2*pageSize {
			l.walkApart(ctx, slice.Scopes, parallelWalks)
			return
		}
		if count == 0 {
			l.note(page.Total, false)
		}
		count, inSlice, cursor = count+len(page.Pulls), inSlice+len(page.Pulls), page.Next
		capped := page.Total > searchCap && (cursor == "" || inSlice >= searchCap)
		switch {
		case l.limit > 0 && count >= l.limit:
			l.note(0, page.Total > count)
			return
		case capped && slice.Stable && len(page.Pulls) > 0 && !page.Pulls[len(page.Pulls)-1].Created.Equal(slice.Until):
			slice.Until, cursor, inSlice = page.Pulls[len(page.Pulls)-1].Created, "", 0
		case capped, cursor == "":
			l.note(0, capped)
			return
		}
	}
}

func (l *lister) note(total int, cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total, l.cut = l.total+total, l.cut || cut
}

// add shows each page as it comes.
func (l *lister) add(briefs []pr.Brief, problem error) {
	l.mu.Lock()
	if problem != nil && !slices.ContainsFunc(l.problems, func(e error) bool { return e.Error() == problem.Error() }) {
		l.problems = append(l.problems, problem)
	}
	var keys []string
	for _, brief := range briefs {
		if key := brief.Ref.Key(); !l.found[key] {
			l.found[key], keys = true, append(keys, key)
		}
	}
	shown := *l.listing(l.query)
	first := len(shown.Keys) == 0
	l.keys = append(l.keys, keys...)
	shown.Keys, shown.loading = union(shown.Keys, keys), true
	l.setListing(l.query, shown)
	l.mu.Unlock()
	if l.pulls.Listed(briefs); first && len(keys) > 0 { // so that even a short run leaves the next start something to show
		listingTable.Put(l.store, l.query.Key(), &shown)
	}
}

func union(keys, more []string) []string {
	absent := make(map[string]bool, len(more))
	for _, key := range more {
		absent[key] = true
	}
	for _, key := range keys {
		delete(absent, key)
	}
	return slices.Concat(keys, slices.Sorted(maps.Keys(absent)))
}

func (l *lister) finish(ctx context.Context, start time.Time) ([]string, error) {
	before := l.listing(l.query)
	after := *before
	after.loading, after.err = false, errors.Join(l.problems...)
	vanished := slices.DeleteFunc(slices.Clone(before.Keys), func(key string) bool { return l.found[key] })
	keys := before.Keys
	switch {
	case after.err != nil:
	case l.cut && l.limit > 0 && !l.query.Unbounded(): // a command asked for only the top
		keys, after.Total = l.keys, l.total
		_, after.err = l.ofBadRepos(ctx, nil)
		after.Cut, after.SyncedAt = len(before.Keys) < l.total, cmp.Or(before.SyncedAt, start)
	default:
		kept, err := l.ofBadRepos(ctx, vanished)
		after.Doubted = l.doubt(ctx, before, slices.DeleteFunc(vanished, func(key string) bool { return slices.Contains(kept, key) }))
		keys = slices.Concat(l.keys, kept, after.Doubted)
		after.Keys, after.Total, after.Cut, after.SyncedAt, after.err = keys, l.total, l.cut, start, err
	}
	l.setListing(l.query, after)
	listingTable.Put(l.store, l.query.Key(), &after)
	return keys, after.err
}

var checkedRepos = store.Table[time.Time]{Name: "repo-checked"}

func repoOf(key string) string { return key[:strings.LastIndexByte(key, '#')] }

// ofBadRepos asks about the named repositories that gave no rows, since search drops one that it
// cannot read without a word. It returns the vanished rows that belong to such a repository.
func (l *lister) ofBadRepos(ctx context.Context, vanished []string) ([]string, error) {
	gaveRows, lostRows := map[string]bool{}, map[string]bool{}
	for _, key := range l.keys {
		gaveRows[repoOf(key)] = true
	}
	for _, key := range vanished {
		lostRows[repoOf(key)] = true
	}
	checked := checkedRepos.GetAll(l.store, l.query.NamedRepos())
	silent := slices.DeleteFunc(l.query.NamedRepos(), func(repo string) bool {
		return gaveRows[strings.ToLower(repo)] || !lostRows[strings.ToLower(repo)] && time.Since(checked[repo]) < 24*time.Hour
	})
	bad, err := l.github.CheckRepos(ctx, silent)
	problems, unreadable, good := []error{err}, map[string]bool{}, map[string]time.Time{}
	for _, repo := range silent {
		if unreadable[strings.ToLower(repo)] = err != nil || bad[repo] != nil; !unreadable[strings.ToLower(repo)] {
			good[repo] = time.Now()
		}
		problems = append(problems, bad[repo])
	}
	checkedRepos.PutAll(l.store, good)
	return slices.DeleteFunc(slices.Clone(vanished), func(key string) bool { return !unreadable[repoOf(key)] }), errors.Join(problems...)
}

// doubt reads vanished rows by id, and keeps for one more listing those that have not changed:
// GitHub's index lags, and pages shift while they are read.
func (l *lister) doubt(ctx context.Context, before *listing, vanished []string) (doubted []string) {
	const most, clockSlack = 4 * ghclient.BatchSize, 10 * time.Minute
	vanished = slices.DeleteFunc(vanished, func(key string) bool { return slices.Contains(before.Doubted, key) })
	if l.cut || l.query.Volatile() || len(vanished) > most {
		return nil
	}
	gone, err := l.pulls.Poll(ctx, l.rows(vanished))
	for _, row := range l.rows(vanished) {
		unchanged := row.State == pr.Open && !row.Archived && row.Updated.Before(before.SyncedAt.Add(-clockSlack))
		if err != nil || unchanged && !slices.Contains(gone, row.ID) {
			doubted = append(doubted, row.Ref.Key())
		}
	}
	return doubted
}

// ReposReviewed lists the repositories in which the user has lately reviewed or been asked to, the busiest first.
func (s *Service) ReposReviewed(ctx context.Context) ([]string, error) {
	const most = 30
	counts := map[string]int{}
	for _, who := range []string{"review-requested:@me is:open", "reviewed-by:@me"} {
		page, err := s.github.Search(ctx, "is:pr archived:false sort:updated-desc "+who, "", pageSize)
		if err != nil {
			return nil, err
		}
		for _, brief := range page.Pulls {
			counts[brief.Ref.Repo]++
		}
	}
	repos := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return repos[:min(len(repos), most)], nil
}
