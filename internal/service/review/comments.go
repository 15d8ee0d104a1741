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

// SetResolved resolves or reopens a thread.
func (s *Service) SetResolved(ctx context.Context, b pr.Brief, thread pr.Thread, resolved bool) error {
	if !thread.CanResolve {
		return pr.Refuse("only the author, and people who can write to %s, may resolve or reopen threads", b.Ref.Repo)
	}
	return s.direct(ctx, b, "resolving or reopening a thread on "+thread.Anchor.String(),
		func() error { return s.github.SetResolved(ctx, thread.ID, resolved) },
		func(d *pr.Detail) bool {
			now := d.Thread(thread.ID)
			return now != nil && now.Resolved == resolved
		})
}
