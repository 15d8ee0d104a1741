package pulls

import (
	"context"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

// ReadOwners works out who owns a pull request's files, and stores in its row whether the user does.
// The error is one that another try might not meet.
func (s *Service) ReadOwners(ctx context.Context, row *pr.Pull) error {
	_, err := s.readOwners(ctx, row, "")
	return err
}

func (s *Service) readOwners(ctx context.Context, row *pr.Pull, baseTip diff.OID) (owners.Ownership, error) {
	ownership, err := s.analysis.Owners(ctx, row, baseTip)
	stake := ownership.Stake()
	if err != nil {
		stake.ReadAt = time.Time{} // so that it is read again
	}
	s.updateRow(row.Ref, func(stored *pr.Pull) *pr.Pull { return mergeStake(stored, row.Brief, stake) })
	return ownership, err
}
