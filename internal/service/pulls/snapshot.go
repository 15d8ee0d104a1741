package pulls

import (
	"cmp"
	"time"

	"revq/internal/rules/pr"
)

// Extent is how much of a pull request a Snapshot holds.
type Extent uint8

// The extents, in rising order.
const (
	Nothing Extent = iota
	RowOnly        // the Detail has only the fields of a row
	Details
)

// Snapshot is what is known of a pull request at one moment.
type Snapshot struct {
	Detail *pr.Detail // nil if the Extent is Nothing
	Extent Extent
	row    *pr.Pull // the stored row, which may be of a later head
}

// OfRow is a snapshot of a row alone, which may be nil.
func OfRow(row *pr.Pull) Snapshot {
	if row == nil {
		return Snapshot{}
	}
	return Snapshot{Detail: &pr.Detail{Pull: *row}, Extent: RowOnly, row: row}
}

// OfDetails is a snapshot of details that have just been read.
func OfDetails(d *pr.Detail) Snapshot { return Snapshot{Detail: d, Extent: Details} }

// Newer is the pull request at a head, or on a base, that came after the snapshot's. It is nil if none is known.
func (s Snapshot) Newer() *pr.Brief {
	if s.row == nil || s.Detail == nil || s.row.Updated.Before(s.Detail.Updated) {
		return nil
	}
	if s.row.CheckUnchanged(s.Detail.Revision()) == nil {
		return nil
	}
	return &s.row.Brief
}

// Advance is what an open screen shows next, given what is stored now. The head that is shown stays
// until the user asks for another. Offline, stored details of any head are better than a bare row.
func (s Snapshot) Advance(stored Snapshot, isOffline bool, now time.Time) Snapshot {
	if s.Extent == Nothing {
		return stored
	}
	if stored.Extent == Nothing {
		return s
	}
	s.row = stored.row
	if stored.Extent != Details {
		return s
	}
	shown := s.Detail
	if s.Extent == RowOnly {
		if stored.Detail.Head == shown.Head || isOffline {
			return stored
		}
		return s
	}
	isSameRevision := stored.Detail.CheckUnchanged(shown.Revision()) == nil
	switch {
	case isSameRevision && !shown.IsReadAfter(&stored.Detail.Pull, now):
		return stored
	case stored.Detail.IsReadAfter(&shown.Pull, now):
		s.Detail = shown.WithThreadsOf(stored.Detail)
	}
	return s
}

// Preview is what to show beside a row of a list. Of details that are behind the row, it keeps only
// what is unlikely to have changed.
func (s Snapshot) Preview(row *pr.Pull) *pr.Detail {
	d := s.Detail
	if d == nil || d.ID != row.ID {
		return &pr.Detail{Pull: *row}
	}
	hasNews := row.Fingerprint != "" && d.Fingerprint != row.Fingerprint
	if hasNews || d.Head != row.Head {
		return &pr.Detail{Pull: *row, Body: d.Body, Release: d.Release}
	}
	return d
}

// detailsToActOn picks the details for an action on a row, whose opened details may be on screen too.
// It returns nil if they must be read.
func (s Snapshot) detailsToActOn(row *pr.Pull, opened *pr.Detail) *pr.Detail {
	hasDetails := s.Extent == Details
	switch {
	case opened != nil && hasDetails && s.Detail.SameCommits(row.Brief):
		return s.Detail
	case opened != nil:
		return opened
	case hasDetails && s.Detail.Head == row.Head && s.Detail.Fingerprint == row.Fingerprint:
		return s.Detail
	}
	return nil
}

// checkAsShown refuses if the details, or a row that is no older, are of another head or base.
func (s Snapshot) checkAsShown(shown pr.Revision) error {
	var rowErr error
	if s.row != nil && !s.row.Updated.Before(s.Detail.Updated) {
		rowErr = s.row.CheckUnchanged(shown)
	}
	return cmp.Or(rowErr, s.Detail.CheckUnchanged(shown))
}
