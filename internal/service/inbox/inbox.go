// Package inbox turns saved queries into rows, and keeps them fresh within the rate budget.
//
// One pipeline serves the UI and the commands. Each tells it which rows it wants and how urgently,
// and it takes every row through the same steps: see rowSteps.
package inbox

import (
	"context"
	"slices"
	"sync"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/analysis"
	"revq/internal/service/content"
	"revq/internal/service/marks"
	"revq/internal/service/pulls"
	"revq/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	github   *ghclient.Client
	store    *store.Store
	pulls    *pulls.Service
	content  *content.Service
	analysis *analysis.Service
	marks    *marks.Service

	mu       sync.Mutex
	listings map[string]*listing // by login and query key
	fronts   map[string]View     // as last stored
}

// Deps are what a Service is built on.
type Deps struct {
	GitHub   *ghclient.Client
	Store    *store.Store
	Pulls    *pulls.Service
	Content  *content.Service
	Analysis *analysis.Service
	Marks    *marks.Service
}

// New makes a Service.
func New(deps Deps) *Service {
	return &Service{
		github:   deps.GitHub,
		store:    deps.Store,
		pulls:    deps.Pulls,
		content:  deps.Content,
		analysis: deps.Analysis,
		marks:    deps.Marks,
		listings: map[string]*listing{},
		fronts:   map[string]View{},
	}
}

// Change says which pull requests have changed.
type Change = store.Change

// NextChange waits until something on screen may be out of date.
func (s *Service) NextChange(ctx context.Context) (Change, error) { return s.store.Next(ctx) }

// listing is which pull requests a search found. Values are replaced, never changed.
type listing struct {
	Keys        []string
	MissingOnce []string // missing from the last search, though nothing about them had changed
	Total       int
	Cut         bool
	SyncedAt    time.Time
	Newest      time.Time // the latest update among the rows then, so by GitHub's clock

	loading  bool
	err      error // of the last pass, or else wholeErr
	wholeErr error // of the last pass that was not only over the top
}

var (
	listingTable = store.Table[*listing]{Name: "listing"}
	frontTable   = store.Table[View]{Name: "front"}
)

func (s *Service) listing(q query.Query) *listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loadListing(q)
}

// loadListing must be called under the lock.
func (s *Service) loadListing(q query.Query) *listing {
	key := s.store.Login() + " " + q.Key()
	if s.listings[key] == nil {
		stored, ok := listingTable.Get(s.store, q.Key())
		if !ok {
			stored = &listing{}
		}
		s.listings[key] = stored
	}
	return s.listings[key]
}

// changeListing replaces a listing by a changed copy, and returns that.
func (s *Service) changeListing(q query.Query, change func(*listing)) *listing {
	defer s.store.Announce()
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := *s.loadListing(q)
	change(&changed)
	s.listings[s.store.Login()+" "+q.Key()] = &changed
	return &changed
}

func (s *Service) rows(keys []string) []*pr.Pull {
	return slices.DeleteFunc(s.store.Rows(keys), func(row *pr.Pull) bool { return row == nil })
}

// View is a query's rows, as far as they are known.
type View struct {
	Rows     []*pr.Pull
	Count    int // of rows; more than len(Rows) in a Front
	Unjudged int // rows that may yet join
	Total    int // what GitHub found, if the list is Cut
	Cut      bool
	SyncedAt time.Time // zero if it was never listed whole

	Loading bool  `json:"-"`
	Err     error `json:"-"` // why the last refresh failed, in whole or in part
}

// Offline reports whether the last refresh failed for want of a network.
func (v View) Offline() bool { return ghclient.Is(v.Err, ghclient.Offline) }

// CachedTop is the top of a query as it last stood. It reads one record, however many rows there are.
func (s *Service) CachedTop(q query.Query) View {
	view, _ := frontTable.Get(s.store, q.Identity())
	view.Loading = true
	return view
}

// View reads a query's rows from the store.
func (s *Service) View(q query.Query) View {
	if q.Refusal != nil {
		return View{Err: q.Refusal}
	}
	l := s.listing(q)
	view := s.viewOf(q, l, l.Keys)
	if !view.SyncedAt.IsZero() {
		s.storeFront(q, view)
	}
	return view
}

func (s *Service) viewOf(q query.Query, l *listing, keys []string) View {
	awaitsFirstListing := l.SyncedAt.IsZero() && l.err == nil
	view := View{
		Total:    l.Total,
		Cut:      l.Cut,
		SyncedAt: l.SyncedAt,
		Err:      l.err,
		Loading:  l.loading || awaitsFirstListing,
	}
	from := s.evalContext(q, time.Now())
	for _, row := range s.rows(keys) {
		switch q.Judge(row, from) {
		case query.Yes:
			view.Rows = append(view.Rows, row)
		case query.Unjudged:
			view.Unjudged++
		}
	}
	slices.SortFunc(view.Rows, q.Sort.Compare(from.Now))
	view.Count = len(view.Rows)
	return view
}

func (s *Service) evalContext(q query.Query, now time.Time) query.EvalContext {
	from := query.EvalContext{Login: s.store.Login(), Now: now}
	if q.NeedsTalk() {
		from.Viewer = s.pulls.Viewer()
	}
	return from
}

func (s *Service) storeFront(q query.Query, view View) {
	const tallestScreen = 50
	view.Rows = slices.Clone(view.Rows[:min(len(view.Rows), tallestScreen)])
	s.mu.Lock()
	last := s.fronts[q.Identity()]
	s.fronts[q.Identity()] = view
	s.mu.Unlock()
	sameCounts := last.Count == view.Count && last.Unjudged == view.Unjudged
	isUnchanged := sameCounts && last.SyncedAt.Equal(view.SyncedAt) && slices.Equal(last.Rows, view.Rows)
	if !isUnchanged {
		frontTable.Put(s.store, q.Identity(), view)
	}
}

// Marks reads what the user has noted about rows.
func (s *Service) Marks() (marks.Set, error) { return s.marks.All() }

// Delay is what holds requests back.
type Delay = ghclient.Delay

// Delay says what holds requests back at this moment. It never waits.
func (s *Service) Delay() Delay { return s.github.Delay() }

// CacheProblem says why nothing is being stored, such as a full disk.
func (s *Service) CacheProblem() error { return s.store.CacheProblem() }

func keysOf(rows []*pr.Pull) []string {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = row.Ref.Key()
	}
	return keys
}

// union keeps the order of both lists.
func union(keys, more []string) []string {
	absent := make(map[string]bool, len(more))
	for _, key := range more {
		absent[key] = true
	}
	for _, key := range keys {
		delete(absent, key)
	}
	all := slices.Clip(keys)
	for _, key := range more {
		if absent[key] {
			all = append(all, key)
			delete(absent, key)
		}
	}
	return all
}
