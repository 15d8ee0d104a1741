package review

import (
	"cmp"
	"context"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

// Comment adds the stored comment draft, whose text this is, to the conversation.
func (s *Service) Comment(ctx context.Context, b pr.Brief, text string) error {
	return s.comment(ctx, b, outbox.Request{Action: outbox.Action{Body: text}, FromDraft: true})
}

func (s *Service) comment(ctx context.Context, b pr.Brief, request outbox.Request) error {
	if strings.TrimSpace(request.Body) == "" {
		return ErrNeedsMessage
	}
	if err := cmp.Or(b.Writable(), CheckBody(request.Body)); err != nil {
		return err
	}
	request.Kind = store.CommentAction
	request.Ref = b.Ref
	request.Pull = b.ID
	return s.outbox.Submit(ctx, request)
}

// direct does something that never waits, and shows its result.
func (s *Service) direct(
	ctx context.Context, b pr.Brief, what string, send func() error, done func(*pr.Detail) bool,
) error {
	if err := b.Writable(); err != nil {
		return err
	}
	return s.outbox.Once(ctx, b.Ref, what, send, func() bool {
		d, err := s.pulls.Refresh(ctx, b.Ref)
		return err == nil && done(d)
	})
}

// SetResolved resolves or reopens a thread. If a reply in it is still in the outbox, resolving waits for that.
func (s *Service) SetResolved(ctx context.Context, b pr.Brief, thread pr.Thread, resolved bool) error {
	if err := CheckResolvable(b, thread); err != nil {
		return err
	}
	if resolved {
		resolve, follows, err := s.outbox.ResolveAfterReply(b.Ref, targetOf(thread))
		if err != nil {
			return err
		}
		if follows {
			return s.sendResolve(ctx, resolve)
		}
	}
	return s.direct(ctx, b, "resolving or reopening a thread on "+thread.Anchor.String(),
		func() error { return s.github.SetResolved(ctx, thread.ID, resolved) },
		func(d *pr.Detail) bool {
			now := d.Thread(thread.ID)
			return now != nil && now.Resolved == resolved
		})
}
