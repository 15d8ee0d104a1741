// Package marks remembers what the user has seen of each pull request, and which ones they watch.
package marks

import (
	"errors"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Service is safe for concurrent use. It makes no request.
type Service struct{ store *store.Store }

// New makes a Service.
func New(st *store.Store) *Service { return &Service{store: st} }

// Set is every mark, in memory, for drawing a list.
type Set struct {
	opened   map[pr.ID]store.Mark
	watching map[pr.ID]bool
}

// HasNews reports whether someone else has acted since the user last opened the pull request. An update
// whose conversation has not been read may be anyone's.
func (m Set) HasNews(p *pr.Pull) bool {
	then, opened := m.opened[p.ID]
	switch {
	case !opened || !p.Updated.After(then.Updated):
		return false
	case !p.HasTalk() || p.Talk.Partial:
		return true
	}
	othersPushed := p.Head != then.Seen.Head && !p.Talk.IPushed
	return othersPushed || p.Talk.OthersAt.After(then.Updated)
}

// Watching reports whether the user gets notices of it.
func (m Set) Watching(p *pr.Pull) bool { return m.watching[p.ID] }

// All reads every mark.
func (s *Service) All() (Set, error) {
	set := Set{opened: map[pr.ID]store.Mark{}, watching: map[pr.ID]bool{}}
	marks, marksErr := store.Marks.List(s.store, store.Everywhere)
	for _, mark := range marks {
		set.opened[mark.Pull] = mark
	}
	watches, watchesErr := store.Watches.List(s.store, store.Everywhere)
	for _, watch := range watches {
		set.watching[watch.Pull] = true
	}
	return set, errors.Join(marksErr, watchesErr)
}
