package list

import (
	"slices"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/related"
	"revq/internal/service/inbox"
	"revq/tui/internal/ui"
)

// tab is one query, and the user's place in it.
type tab struct {
	query     query.Query
	unsaved   bool
	view      inbox.View
	haystacks []string
	stacks    related.RowStacks // among the view's rows
	shown     []*pr.Pull
	unjudged  int // by the filter
	pager     ui.Pager
	filter    string
	settled   bool // the cursor stays on its row; until then, it stays at the top
	order     order
	storedAt  *time.Time // the SyncedAt of its first view, which is of an earlier run
}

func (t *tab) selected() *pr.Pull {
	if len(t.shown) == 0 {
		return nil
	}
	return t.shown[min(t.pager.Cursor.Item, len(t.shown)-1)]
}

func (s *Screen) tab() *tab { return s.tabs[s.at] }

// Use replaces the queries. A tab that stays keeps its place.
func (s *Screen) Use(queries []query.Query, repos []string, every time.Duration) {
	old := s.tabs
	current := ""
	if len(old) > 0 {
		current = s.tab().query.Identity()
	}
	s.tabs = nil
	s.at = 0
	s.repos = repos
	s.every = every
	for i, q := range queries {
		t := &tab{view: inbox.View{Loading: true}}
		if at := slices.IndexFunc(old, func(t *tab) bool { return t.query.Identity() == q.Identity() }); at >= 0 {
			*t = *old[at]
		}
		t.query = q
		t.unsaved = false
		s.tabs = append(s.tabs, t)
		if q.Identity() == current {
			s.at = i
		}
	}
	s.syncQueries()
}

// Show goes to the query with this name.
func (s *Screen) Show(name string) {
	s.at = max(slices.IndexFunc(s.tabs, func(t *tab) bool { return t.query.Name == name }), 0)
}

func (s *Screen) queries() []query.Query {
	queries := make([]query.Query, len(s.tabs))
	for i, t := range s.tabs {
		queries[i] = t.query
	}
	return queries
}

// syncQueries has the inbox keep the tabs' queries fresh, and reads what it has of them.
func (s *Screen) syncQueries() {
	s.Inbox.Use(s.queries(), s.every)
	s.reload()
}

func (s *Screen) switchTo(at int) {
	if at < len(s.tabs) {
		s.resort(s.tab())
		s.at = at
		clear(s.chosen)
	}
}
