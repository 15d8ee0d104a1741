package comments

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Reply opens the editor on a subject's draft, or else on the reply in its thread.
func (b *Board) Reply(s Subject) {
	if s.Draft != nil {
		b.EditDraft(*s.Draft)
		return
	}
	b.writeReply(s.Thread, b.replyTo(s.Thread), "")
}

// replyTo is the user's last draft in a thread, or a new one.
func (b *Board) replyTo(thread *pr.Thread) pr.Draft {
	if replies := b.Replies(thread); len(replies) > 0 {
		return *replies[len(replies)-1]
	}
	draft := review.NewDraft(b.detail.ID, pr.ReplyDraft, thread.ID)
	draft.Anchor = thread.Anchor
	return draft
}

func (b *Board) writeReply(thread *pr.Thread, draft pr.Draft, quotation string) {
	task := compose.Task{
		Title:      "Reply to " + addressee(thread) + " on " + thread.Anchor.String(),
		Text:       withQuotation(draft.Body, quotation),
		IsProposal: quotation != "",
		Replaced:   thread.Replaced(),
	}
	ending := func(action keys.Action, send replySender, said string) compose.Ending {
		return compose.Ending{Action: action, Done: func(text string) {
			draft.Body = text
			b.beginSending(draft)
			b.change(said, func(ctx context.Context, brief pr.Brief) error {
				return explainUnsent(send(ctx, brief, *thread, draft))
			})
		}}
	}
	task.Endings = []compose.Ending{ending(keys.SendNow, b.Reviews.Reply, "Replied.")}
	if thread.CanResolve && !thread.Resolved {
		task.Endings = append(task.Endings, ending(keys.SendAndResolve, b.Reviews.ReplyAndResolve, repliedAndResolved))
	}
	b.Compose(draft, task)
}

// beginSending stops showing a draft as one, since the outbox is about to take it.
func (b *Board) beginSending(draft pr.Draft) {
	b.drafts = slices.DeleteFunc(slices.Clone(b.drafts), func(other pr.Draft) bool { return other.ID == draft.ID })
	b.announce()
	b.host.Flash("Sending your reply…")
}

const repliedAndResolved = "Replied, and resolved the thread."

type replySender func(context.Context, pr.Brief, pr.Thread, pr.Draft) error

// addressee is whoever last wrote in a thread, other than the user.
func addressee(thread *pr.Thread) string {
	for _, comment := range slices.Backward(thread.Comments) {
		if !comment.Mine {
			return comment.Author
		}
	}
	return "your thread"
}

func explainUnsent(err error) error {
	if !outbox.PostedNothing(err) || errors.Is(err, review.ErrNotResolved) {
		return err
	}
	return fmt.Errorf("your reply is still a draft: %w", err)
}

func (b *Board) toggleResolved(s Subject) {
	thread := *s.Thread
	if !thread.Resolved && len(b.Replies(&thread)) > 0 {
		b.confirmReplyAndResolve(thread)
		return
	}
	said := "Resolved."
	if thread.Resolved {
		said = "Reopened."
	}
	b.change(said, func(ctx context.Context, brief pr.Brief) error {
		return b.Reviews.SetResolved(ctx, brief, thread, !thread.Resolved)
	})
}

// confirmReplyAndResolve keeps a thread from being closed ahead of the draft that says why.
func (b *Board) confirmReplyAndResolve(thread pr.Thread) {
	brief := b.detail.Brief
	draft := b.replyTo(&thread)
	send := func(ctx context.Context, _ string) (string, error) {
		err := b.Reviews.ReplyAndResolve(ctx, brief, thread, draft)
		return repliedAndResolved, b.refreshAfter(ctx, brief, explainUnsent(err))
	}
	dialog.Confirm(b.host, dialog.Question{
		Title:   "Send your draft reply now, and then resolve?",
		Subject: []ui.Line{ui.Text(ui.Accent, thread.Anchor.String())},
		Prepare: func(context.Context, dialog.Options) (dialog.Offer, error) {
			return dialog.Offer{Message: draft.Body, Send: send}, review.CheckResolvable(brief, thread)
		},
		Confirmed: func() { b.beginSending(draft) },
		OnResult:  b.report,
	})
}

// quote begins a reply with a message: in its thread, or else in the conversation.
func (b *Board) quote(s Subject) {
	b.choose(s.messages(isPublished), func(m *Message) {
		text := m.Body
		if m.IsBot {
			text = b.Gist(m)
		}
		switch {
		case strings.TrimSpace(text) == "":
			b.host.Flash("There is nothing to quote.")
		case s.Thread != nil:
			b.writeReply(s.Thread, b.replyTo(s.Thread), text)
		default:
			b.quoteInComment(text)
		}
	})
}

// quoteInComment adds to the stored draft, which the editor then reads: saves run in order.
func (b *Board) quoteInComment(text string) {
	fresh := review.NewDraft(b.detail.ID, pr.CommentDraft, "")
	b.host.Save(func(context.Context) func() {
		draft, err := b.Reviews.Resume(fresh)
		if err == nil {
			was := draft.Body
			draft.Body = withQuotation(was, text)
			err = b.Reviews.Replace(draft, was)
		}
		if err != nil {
			return func() { b.host.Fail(err) }
		}
		return nil
	})
	b.WriteComment()
}

// withQuotation adds a quotation to what was typed, with room to answer under it.
func withQuotation(typed, quoted string) string {
	if quoted == "" {
		return typed
	}
	var text strings.Builder
	if kept := strings.TrimRight(typed, " \n"); kept != "" {
		text.WriteString(kept + "\n\n")
	}
	for line := range strings.Lines(strings.Trim(pr.WithPlainLineEnds(quoted), "\n")) {
		text.WriteString(strings.TrimRight("> "+line, " \n") + "\n")
	}
	return text.String() + "\n"
}
