package marks

import (
	"fmt"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Watch turns notices for a pull request on or off, and says which it did.
func (s *Service) Watch(p *pr.Pull) (watching bool, err error) {
	defer s.store.Announce()
	err = s.store.Write(func(tx *store.Tx) {
		watching = len(store.Watches.In(tx, string(p.ID))) == 0
		if !watching {
			store.Watches.Delete(tx, string(p.ID), "")
			return
		}
		store.Watches.Put(tx, string(p.ID), "", store.Watch{Pull: p.ID, Ref: p.Ref, Head: p.Head, CI: p.CI.State})
	})
	return watching, err
}

// Watched lists the pull requests that the user watches.
func (s *Service) Watched() (refs []pr.Ref) {
	watches, _ := store.Watches.List(s.store, store.Everywhere) // All tells of a broken state file
	for _, watch := range watches {
		refs = append(refs, watch.Ref)
	}
	return refs
}

// Notices says, once, what has happened to the watched pull requests.
func (s *Service) Notices() (notices []string) {
	watches, _ := store.Watches.List(s.store, store.Everywhere)
	for _, was := range watches {
		row := s.store.Row(was.Ref)
		if row == nil || !row.Loaded() || row.CI.State == ci.Unknown {
			continue
		}
		now := updated(was, row)
		if now == was && row.State == pr.Open {
			continue
		}
		if err := s.saveWatch(now, row); err != nil {
			continue // or it would be told again and again
		}
		if text := notice(was, now, row); text != "" {
			notices = append(notices, text)
		}
	}
	return notices
}

// updated counts CI as running until its last job ends, even if one has failed.
func updated(watch store.Watch, row *pr.Pull) store.Watch {
	watch.Head = row.Head
	watch.CI = row.CI.State
	if row.CI.Running > 0 {
		watch.CI = ci.Running
	}
	return watch
}

func (s *Service) saveWatch(watch store.Watch, row *pr.Pull) error {
	return s.store.Write(func(tx *store.Tx) {
		if row.State == pr.Open {
			store.Watches.Put(tx, string(watch.Pull), "", watch)
		} else {
			store.Watches.Delete(tx, string(watch.Pull), "")
		}
	})
}

func notice(was, now store.Watch, row *pr.Pull) string {
	switch {
	case row.State != pr.Open:
		return fmt.Sprintf("%s was %s", row.Ref, row.State)
	case now.Head != was.Head:
		return fmt.Sprintf("%s was pushed to", row.Ref)
	case now.CI == ci.Passing, now.CI == ci.Failing:
		return fmt.Sprintf("%s: CI ended, %s", row.Ref, now.CI)
	}
	return ""
}
