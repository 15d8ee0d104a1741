package pulls

import (
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// StoreReading tells a pull request's row how many lines are left to read. Call InspectRow
// first, or a later scan will put its own count in place of this.
func (s *Service) StoreReading(b pr.Brief, reading diff.Reading) {
	s.analysis.StoreReading(b, reading)
	s.updateRow(b.Ref, func(stored *pr.Pull) *pr.Pull {
		if stored == nil || !stored.SameCommits(b) || (stored.Reading != nil && *stored.Reading == reading) {
			return stored
		}
		row := *stored
		row.Reading = &reading
		return &row
	})
}
