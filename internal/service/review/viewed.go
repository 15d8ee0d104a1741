package review

import (
	"context"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

// SetViewed queues GitHub's own mark on a file, with no request. Marks count in the order of these
// calls, in whatever order they are then sent.
func (s *Service) SetViewed(b pr.Brief, path string, viewed bool) (send func(context.Context) error, err error) {
	mark := outbox.Action{
		Kind: store.ViewedAction, Ref: b.Ref, Pull: b.ID, Of: pr.Revision{Head: b.Head}, Body: path, Clear: !viewed,
	}
	queued, err := s.outbox.Enqueue(outbox.Request{Action: mark})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return s.outbox.Send(ctx, queued.Action) }, nil
}
