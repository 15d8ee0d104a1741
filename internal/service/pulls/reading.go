package pulls

import (
	"context"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// StoreReading tells a pull request's row how many lines are left to read.
func (s *Service) StoreReading(ctx context.Context, b pr.Brief, reading diff.Reading) {
	s.InspectRow(ctx, b) // or a later scan would put its own count in place of this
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
