package store

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// unsavedTexts holds what the user typed and the disk would not take.
type unsavedTexts struct {
	mu    sync.Mutex
	byKey map[string]string
}

// WriteText is Write for a change that saves the user's text, which the key names. If it fails, the
// text is kept in memory for Unsaved.
func (s *Store) WriteText(key, text string, work func(*Tx)) error {
	err := s.Write(work)
	s.unsaved.mu.Lock()
	defer s.unsaved.mu.Unlock()
	if err == nil || strings.TrimSpace(text) == "" {
		delete(s.unsaved.byKey, key)
		return err
	}
	if s.unsaved.byKey == nil {
		s.unsaved.byKey = map[string]string{}
	}
	s.unsaved.byKey[key] = text
	return err
}

// Unsaved lists the texts that will be lost when revq exits.
func (s *Store) Unsaved() []string {
	s.unsaved.mu.Lock()
	defer s.unsaved.mu.Unlock()
	return slices.Compact(slices.Sorted(maps.Values(s.unsaved.byKey)))
}
