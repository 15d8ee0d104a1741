package pulls

import (
	"context"

	"revq/internal/rules/pr"
)

// readConflicts works out which files conflict, and tells the screens.
func (s *Service) readConflicts(ctx context.Context, d *pr.Detail) pr.Conflicts {
	conflicts, isNew := s.analysis.Conflicts(ctx, d)
	if isNew {
		s.store.Announce(d.Ref)
	}
	return conflicts
}
