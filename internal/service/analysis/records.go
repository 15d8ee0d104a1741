package analysis

import (
	"context"
	"slices"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// GitHub may move a review to a later commit, or collect the commit that it was of. So for the user's
// own reviews, revq records the commit and pins the reviewed change.

const (
	mostPinnedBytes = 2 << 20
	pinLife         = 180 * 24 * time.Hour
)

// needsRecord is true of a review of the user's whose commit is beyond doubt now, and may not be later.
func (s *Service) needsRecord(review pr.Review) bool {
	return s.isMine(review) && !review.Stale() && !review.Recorded && review.Of.Base == ""
}

// record is for reviews that were made elsewhere. The outbox records those that it sends.
func (s *Service) record(ctx context.Context, b pr.Brief, review pr.Review) error {
	if err := s.Pin(ctx, b); err != nil {
		return err
	}
	return s.store.Write(func(tx *store.Tx) {
		store.Reviews.Put(tx, string(b.ID), string(review.ID), store.Reviewed{Review: review.ID, Of: b.Revision()})
	})
}

func (s *Service) recorded(pull pr.ID, review pr.Review) (pr.Revision, bool) {
	if !s.isMine(review) {
		return pr.Revision{}, false
	}
	records, _ := store.Reviews.List(s.store, string(pull))
	at := slices.IndexFunc(records, func(r store.Reviewed) bool { return r.Review == review.ID })
	if at < 0 {
		return pr.Revision{}, false
	}
	return records[at].Of, true
}

// Pin keeps the change that the user is reviewing, so that it can be compared with after its commit is gone.
func (s *Service) Pin(ctx context.Context, b pr.Brief) error {
	set, err := s.content.Changes(ctx, b)
	if set == nil || set.Cut {
		return err
	}
	pin := store.Pin{From: set.From, To: set.To}
	room := mostPinnedBytes
	for _, f := range set.Files {
		file := store.PinnedFile{Path: f.Path, OldPath: f.OldPath, Old: f.Old, New: f.New}
		if len(f.Patch) <= room {
			file.Patch = f.Patch
			room -= len(f.Patch)
		}
		pin.Files = append(pin.Files, file)
	}
	// The earlier of the two clocks, so that a fast one deletes nothing.
	now := slices.MinFunc([]time.Time{time.Now(), s.github.Now()}, time.Time.Compare)
	return s.store.Write(func(tx *store.Tx) {
		store.Pins.DeleteBefore(tx, now.Add(-pinLife))
		store.Pins.Put(tx, string(b.ID), "", pin)
	})
}

func (s *Service) pinned(pull pr.ID, head diff.OID) (*diff.Set, bool) {
	pins, _ := store.Pins.List(s.store, string(pull))
	if len(pins) == 0 || pins[0].To != head {
		return nil, false
	}
	set := &diff.Set{From: pins[0].From, To: pins[0].To}
	for _, f := range pins[0].Files {
		file := diff.File{Path: f.Path, OldPath: f.OldPath, Old: f.Old, New: f.New, Patch: f.Patch}
		set.Files = append(set.Files, file)
	}
	return set, true
}
