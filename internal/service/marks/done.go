package marks

import (
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/store"
)

// MarkDone records that what the mark covers needs nothing more of the user. The zero mark takes that back.
func (s *Service) MarkDone(b pr.Brief, mark turn.Mark) error {
	const mostKept = 5000
	defer s.store.Announce(b.Ref)
	return s.store.Write(func(tx *store.Tx) {
		store.Dones.Delete(tx, string(b.ID), "")
		if len(mark.Keys) > 0 {
			store.Dones.Put(tx, string(b.ID), "", store.DoneMark{Pull: b.ID, Mark: mark})
			store.Dones.KeepNewest(tx, mostKept)
		}
	})
}
