package store

import (
	"slices"
	"sync"

	"revq/internal/rules/pr"
)

var rowTable = Table[*pr.Pull]{Name: "row"}

// rows keeps every row that has been read in memory, so that sorting and filtering touch no disk.
type rows struct {
	mu      sync.Mutex
	byKey   map[string]*pr.Pull // nil for one that is known to be absent
	writing sync.Mutex          // keeps the disk's order that of memory
}

// Rows returns the rows with these keys, and nil for each that is not stored.
func (s *Store) Rows(keys []string) []*pr.Pull {
	a := s.current.Load()
	a.rows.mu.Lock()
	defer a.rows.mu.Unlock()
	return a.load(keys)
}

// Row returns one row, or nil.
func (s *Store) Row(ref pr.Ref) *pr.Pull { return s.Rows([]string{ref.Key()})[0] }

func (a *account) load(keys []string) []*pr.Pull {
	if a.rows.byKey == nil {
		a.rows.byKey = map[string]*pr.Pull{}
	}
	found := make([]*pr.Pull, len(keys))
	var unread []string
	for i, key := range keys {
		row, known := a.rows.byKey[key]
		found[i] = row
		if !known {
			unread = append(unread, key)
		}
	}
	if len(unread) == 0 {
		return found
	}
	for batch := range slices.Chunk(unread, 1000) {
		stored := rowTable.getAll(a.cache, batch)
		for _, key := range batch {
			a.rows.byKey[key] = stored[key]
		}
	}
	return a.load(keys)
}

// UpdateRows replaces each row by what change makes of it. Change gets nil for a new row, returns
// its argument to leave it alone, and must not call the Store.
func (s *Store) UpdateRows(refs []pr.Ref, change func(i int, old *pr.Pull) *pr.Pull) {
	a := s.current.Load()
	keys := make([]string, len(refs))
	for i, ref := range refs {
		keys[i] = ref.Key()
	}
	a.rows.writing.Lock()
	defer a.rows.writing.Unlock()
	changed := map[string]*pr.Pull{}
	var announced []pr.Ref
	a.rows.mu.Lock()
	for i, old := range a.load(keys) {
		if row := change(i, old); row != old {
			a.rows.byKey[keys[i]] = row
			changed[keys[i]] = row
			announced = append(announced, refs[i])
		}
	}
	a.rows.mu.Unlock()
	if len(changed) > 0 {
		s.Announce(announced...)
		rowTable.putAll(a.cache, changed)
	}
}

// KeepRows frees the memory of every other row.
func (s *Store) KeepRows(keys map[string]bool) {
	a := s.current.Load()
	a.rows.mu.Lock()
	defer a.rows.mu.Unlock()
	for key := range a.rows.byKey {
		if !keys[key] {
			delete(a.rows.byKey, key)
		}
	}
}
