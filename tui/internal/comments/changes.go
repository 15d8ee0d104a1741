package comments

import (
	"context"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
)

// change writes to GitHub, and shows the result.
func (b *Board) change(said string, write func(context.Context, pr.Brief) error) {
	brief := b.detail.Brief
	b.host.Write(func(ctx context.Context) func() {
		err := b.refreshAfter(ctx, brief, write(ctx, brief))
		return func() { b.report(said, err) }
	})
}

// refreshAfter reads the pull request again, and passes on a write's error. A refusal too may be
// for something that is not shown yet.
func (b *Board) refreshAfter(ctx context.Context, brief pr.Brief, err error) error {
	if !outbox.IsWaiting(err) {
		_, _ = b.Pulls.Refresh(ctx, brief.Ref) // if it fails, the next refresh shows the change
	}
	return err
}

func (b *Board) report(said string, err error) {
	switch {
	case outbox.IsWaiting(err):
		compose.ShowWaiting(b.host, err)
	case err != nil:
		b.host.Fail(err)
	default:
		b.host.Flash(said)
	}
	b.LoadDrafts()
}

// choose acts on one of the messages, and asks which if there are several. The latest is offered first.
func (b *Board) choose(messages []*Message, act func(*Message)) {
	if len(messages) == 1 {
		act(messages[0])
		return
	}
	slices.Reverse(messages)
	items := make([]dialog.Item, len(messages))
	for i, m := range messages {
		items[i].Text = m.Author + ": " + b.Gist(m)
	}
	dialog.Pick(b.host, "Which comment?", items, func(i int) { act(messages[i]) })
}

func (b *Board) editOwn(s Subject) {
	if s.Draft != nil {
		b.EditDraft(*s.Draft)
		return
	}
	b.choose(s.messages(isMine), b.edit)
}

func (b *Board) edit(m *Message) {
	if m.Kind == pr.DescriptionPost {
		b.EditDescription()
		return
	}
	brief := b.detail.Brief
	compose.EditPost(b.host, b.Reviews, brief.ID, m.Post, func(ctx context.Context, draft pr.Draft) error {
		return b.refreshAfter(ctx, brief, b.Reviews.EditComment(ctx, brief, draft))
	})
}

func (b *Board) deleteOwn(s Subject) {
	if s.Draft == nil {
		b.choose(s.messages(isMine), b.delete)
		return
	}
	draft := *s.Draft
	b.confirmDelete("Delete this draft?", draft.Body, func(context.Context) error { return b.Reviews.Discard(draft) })
}

func (b *Board) delete(m *Message) {
	if err := m.CheckDeletable(); err != nil {
		b.host.Fail(err)
		return
	}
	brief := b.detail.Brief
	b.confirmDelete("Delete this comment from GitHub?", m.Body, func(ctx context.Context) error {
		return b.refreshAfter(ctx, brief, b.Reviews.DeleteComment(ctx, brief, m.Post))
	})
}

func (b *Board) confirmDelete(title, body string, remove func(context.Context) error) {
	send := func(ctx context.Context, _ string) (string, error) { return "Deleted.", remove(ctx) }
	dialog.Confirm(b.host, dialog.Question{
		Title: title,
		Prepare: func(context.Context, dialog.Options) (dialog.Offer, error) {
			return dialog.Offer{Message: body, Send: send}, nil
		},
		OnResult: b.report,
	})
}

func (b *Board) react(s Subject) { b.choose(s.messages(isPublished), b.pickReaction) }

func (b *Board) pickReaction(m *Message) {
	items := make([]dialog.Item, len(pr.Emojis))
	for i, emoji := range pr.Emojis {
		reaction := m.Reactions.Of(emoji)
		items[i] = dialog.Item{Text: emoji.Name(), Marked: reaction.Mine}
		if reaction.Count > 0 {
			items[i].Detail = whoReacted(reaction)
		}
	}
	dialog.Pick(b.host, "React to "+m.Author+"'s "+m.Kind.String(), items, func(i int) {
		emoji := pr.Emojis[i]
		wasMine := m.Reactions.Of(emoji).Mine
		said := "Reacted with " + emoji.Name() + "."
		if wasMine {
			said = "Took back your " + emoji.Name() + "."
		}
		b.change(said, func(ctx context.Context, brief pr.Brief) error {
			return b.Reviews.SetReaction(ctx, brief, m.ID, emoji, !wasMine)
		})
	})
}
