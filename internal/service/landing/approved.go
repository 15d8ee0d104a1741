package landing

import (
	"context"
	"time"

	"revq/internal/rules/pr"
)

// MergeOnceApproved plans the merge that would follow the user's approval, by the usual method. It
// supposes that the approval is all that the review rule lacks; Run then holds it to what GitHub says.
func (s *Service) MergeOnceApproved(ctx context.Context, d *pr.Detail) (Plan, error) {
	d, err := s.awaitMergeability(ctx, d)
	if err != nil {
		return Plan{}, err
	}
	approved := *d
	if d.Decision == pr.ReviewRequired {
		approved.Decision = pr.ReviewApproved
		if approved.OnlyRuleBlocks() {
			approved.Merge = pr.MergeReady
		}
	}
	return s.Merge(ctx, &approved, MergeOptions{Method: MergeOptions{}.methodFor(d)})
}

// RunOnceApproved is Run just after an approval, which GitHub takes a moment to count. If that approval
// has merged the pull request, as auto-merge does, nothing is left to do.
func (s *Service) RunOnceApproved(ctx context.Context, shown Plan) error {
	for _, wait := range []time.Duration{0, time.Second, 2 * time.Second} {
		time.Sleep(wait)
		d, err := s.pulls.Refresh(ctx, shown.Pull.Ref)
		if err != nil || d.State == pr.Merged {
			return err
		}
		if d.Merge != pr.MergeBlocked {
			break
		}
	}
	_, err := s.Run(ctx, shown)
	return err
}
