package marks

import (
	"revq/internal/rules/pr"
	"revq/internal/store"
)

func (s *Service) mark(id pr.ID) (store.Mark, error) {
	marks, err := store.Marks.List(s.store, string(id))
	if len(marks) == 0 {
		return store.Mark{}, err
	}
	return marks[0], err
}

// Seen is the pull request as the user last opened it; zero if they never have.
func (s *Service) Seen(id pr.ID) (pr.Revision, error) {
	mark, err := s.mark(id)
	return mark.Seen, err
}

// LastOpened is the last head that the user opened other than this one.
func (s *Service) LastOpened(b pr.Brief) (pr.Revision, bool) {
	mark, _ := s.mark(b.ID)
	earlier := earlierHead(mark, b)
	return earlier, earlier.Head != ""
}

func earlierHead(mark store.Mark, b pr.Brief) pr.Revision {
	if hasMoved := b.CheckUnchanged(mark.Seen) != nil; hasMoved {
		return mark.Seen
	}
	return mark.Before
}

// MarkSeen records that the user was shown this head.
func (s *Service) MarkSeen(b pr.Brief) error {
	stored, err := s.mark(b.ID)
	isRecorded := stored.Seen == b.Revision() && !b.Updated.After(stored.Updated)
	if err != nil || isRecorded {
		return err
	}
	defer s.store.Announce()
	return s.store.Write(func(tx *store.Tx) {
		mark := store.Mark{Pull: b.ID, Seen: b.Revision(), Updated: b.Updated}
		for _, old := range store.Marks.In(tx, string(b.ID)) {
			mark.Before = earlierHead(old, b)
		}
		store.Marks.Put(tx, string(b.ID), "", mark)
	})
}
