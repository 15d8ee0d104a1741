package store

import (
	"context"
	"sync"

	"revq/internal/rules/pr"
)

// Change says what is new since the last one. With no Pulls, only a listing or a status is.
type Change struct{ Pulls map[string]bool }

// Has reports whether anything about this pull request changed.
func (c Change) Has(ref pr.Ref) bool { return c.Pulls[ref.Key()] }

type feed struct {
	mu      sync.Mutex
	pending Change
	wake    chan struct{}
}

// Announce tells the reader of Next that something changed.
func (s *Store) Announce(refs ...pr.Ref) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	if s.feed.pending.Pulls == nil {
		s.feed.pending.Pulls = map[string]bool{}
	}
	for _, ref := range refs {
		s.feed.pending.Pulls[ref.Key()] = true
	}
	select {
	case s.feed.wake <- struct{}{}:
	default:
	}
}

// Next waits for changes, and returns all that have gathered. It has one reader.
func (s *Store) Next(ctx context.Context) (Change, error) {
	select {
	case <-ctx.Done():
		return Change{}, ctx.Err()
	case <-s.feed.wake:
	}
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	change := s.feed.pending
	s.feed.pending = Change{}
	return change, nil
}
