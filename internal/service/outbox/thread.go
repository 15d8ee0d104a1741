package outbox

import (
	"context"
	"crypto/rand"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

func isOnThread(a Action) bool { return a.Kind == store.ReplyAction || a.Kind == store.ResolveAction }

func resolveAfter(reply Action) Action {
	return Action{
		ID: rand.Text(), Kind: store.ResolveAction, State: store.Waiting, Follows: reply.ID,
		Ref: reply.Ref, Pull: reply.Pull, Thread: reply.Thread,
		AskedAt: reply.AskedAt, Login: reply.Login, Credential: reply.Credential,
	}
}

// ResolveAfterReply has a thread resolved once the user's last reply in it is on GitHub. It reports
// false, and does nothing, if no reply for that thread is in the outbox.
func (o *Outbox) ResolveAfterReply(ref pr.Ref, thread store.ThreadTarget) (resolve Action, found bool, err error) {
	err = o.change(ref, func(q *queue) error {
		for _, a := range slices.Backward(q.actions) {
			if !isOnThread(a) || a.Thread.ID != thread.ID || a.Withdrawn != "" {
				continue
			}
			found = true
			resolve = a
			if a.Kind == store.ReplyAction {
				a.Thread = thread
				resolve = q.put(resolveAfter(a))
			}
			break
		}
		return nil
	})
	return resolve, found, err
}

// replyAsDraft is what a reply that was not sent becomes again.
func replyAsDraft(a Action) pr.Draft {
	return pr.Draft{
		ID: a.Thread.Draft, Pull: a.Pull, Kind: pr.ReplyDraft, Body: a.Body,
		Target: a.Thread.ID, Anchor: a.Thread.Anchor,
	}
}

// readThread puts the user's comments in the action's thread in the place of their other posts.
func (d *delivery) readThread(ctx context.Context, posted ghclient.Posted) (ghclient.Posted, error) {
	var err error
	d.thread, err = d.github.ReadThread(ctx, d.Thread.ID)
	posted.Posts = d.thread.Own
	return posted, err
}

func (d *delivery) sendToThread(ctx context.Context, posted ghclient.Posted) error {
	switch {
	case d.thread.IsGone:
		return pr.Refuse("the thread on %s has been deleted", d.Thread.Anchor)
	case d.Kind == store.ResolveAction:
		return d.sendResolve(ctx)
	case posted.Pending != nil:
		return pr.Refuse("you have a pending review on GitHub, and it takes no reply by itself until that is sent")
	}
	return d.sendRecorded(func() error { return d.github.Reply(ctx, posted.Ref, d.thread.Root, d.Body) })
}

func (d *delivery) sendResolve(ctx context.Context) error {
	hasUnreadAnswer := d.thread.LastOther != "" && !slices.Contains(d.Thread.Seen, d.thread.LastOther)
	switch {
	case d.thread.IsResolved:
		return nil
	case hasUnreadAnswer && !d.IsReleased:
		return pr.Refuse("someone has written in the thread since you read it")
	}
	return d.sendRecorded(func() error { return d.github.SetResolved(ctx, d.Thread.ID, true) })
}

// leaderOf names the kind of action that this one follows.
func leaderOf(follower Action) string {
	if follower.Kind == store.ResolveAction {
		return "reply"
	}
	return "approval"
}
