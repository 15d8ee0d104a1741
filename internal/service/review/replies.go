package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

// ErrNotResolved is for a reply that is on GitHub, in a thread that should then have been resolved.
var ErrNotResolved = errors.New("your reply is on GitHub, but the thread is not resolved")

// Reply publishes a stored draft in its thread by itself, ahead of any review.
func (s *Service) Reply(ctx context.Context, b pr.Brief, thread pr.Thread, draft pr.Draft) error {
	queued, err := s.enqueueReply(b, thread, draft, false)
	if err != nil {
		return err
	}
	return s.outbox.Send(ctx, queued.Action)
}

// ReplyAndResolve is Reply, and resolves the thread once the reply is on GitHub, and only then.
func (s *Service) ReplyAndResolve(ctx context.Context, b pr.Brief, thread pr.Thread, draft pr.Draft) error {
	if err := CheckResolvable(b, thread); err != nil {
		return err
	}
	queued, err := s.enqueueReply(b, thread, draft, true)
	if err != nil {
		return err
	}
	if err := s.outbox.Send(ctx, queued.Action); err != nil {
		return err
	}
	if err := s.sendResolve(ctx, queued.Resolve); err != nil {
		return fmt.Errorf("%w: %s", ErrNotResolved, err.Error())
	}
	return nil
}

func (s *Service) enqueueReply(b pr.Brief, thread pr.Thread, draft pr.Draft, resolves bool) (outbox.Queued, error) {
	if strings.TrimSpace(draft.Body) == "" {
		return outbox.Queued{}, ErrNeedsMessage
	}
	if err := cmp.Or(b.Writable(), CheckBody(draft.Body)); err != nil {
		return outbox.Queued{}, err
	}
	action := outbox.Action{Kind: store.ReplyAction, Ref: b.Ref, Pull: b.ID, Body: draft.Body, Thread: targetOf(thread)}
	action.Thread.Draft = draft.ID
	return s.outbox.Enqueue(outbox.Request{Action: action, FromDraft: true, Resolves: resolves})
}

func targetOf(thread pr.Thread) store.ThreadTarget {
	target := store.ThreadTarget{ID: thread.ID, Anchor: thread.Anchor}
	for _, comment := range thread.Comments {
		target.Seen = append(target.Seen, comment.ID)
	}
	return target
}

// sendResolve leaves nothing in the outbox if it is refused, since the user is there to be told.
func (s *Service) sendResolve(ctx context.Context, resolve outbox.Action) error {
	err := s.outbox.Send(ctx, resolve)
	if err != nil && !outbox.IsWaiting(err) {
		_, _ = s.outbox.Cancel(resolve) // it may have ended already
	}
	return err
}

// CheckResolvable refuses a user whom GitHub would not let resolve or reopen a thread.
func CheckResolvable(b pr.Brief, thread pr.Thread) error {
	if !thread.CanResolve {
		return pr.Refuse("only the author, and people who can write to %s, may resolve or reopen threads", b.Ref.Repo)
	}
	return nil
}
