package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/pr"
	"revq/internal/store"
)

const (
	// GitHub may apply a write for 10 s after it left, which is up to a second after it was stamped.
	patience = 11 * time.Second
	// An older approval is held, since the user may no longer mean it.
	approvalLife = 24 * time.Hour
	clockSlack   = time.Hour
)

// delivery is one attempt at an action, made under the lock.
type delivery struct {
	*Outbox
	Action
	review pr.ID // once it is on GitHub
}

func (d *delivery) deliver(ctx context.Context) error {
	if d.Kind == store.DirectAction { // its sender held the lock, so it was killed
		return errUnknownOutcome
	}
	lookedAt := time.Now()
	posted, err := d.look(ctx)
	if err != nil && mayHaveLanded(d.Action) { // giving it back to the user now could double it
		return &Waiting{Cause: err}
	}
	if err != nil || d.landed(posted) {
		return err
	}
	if lookedAt.Before(d.Left.Add(patience)) {
		return &Waiting{errors.New("GitHub may still be applying it; revq will look again"), d.Left.Add(patience)}
	}
	d.Pull, d.Left, d.Known, d.Through = posted.ID, time.Time{}, nil, ""
	for _, post := range posted.Posts {
		d.Known = append(d.Known, post.ID)
	}
	if err = d.send(ctx, posted); !ghclient.Uncertain(err) {
		return err
	}
	if posted, lookErr := d.look(ctx); lookErr == nil && d.landed(posted) {
		return nil
	}
	return &Waiting{err, d.Left.Add(patience)}
}

func (d *delivery) look(ctx context.Context) (ghclient.Posted, error) {
	since := time.Now()
	if !d.Left.IsZero() {
		since = d.Left
	}
	return d.github.Posted(ctx, d.Ref, since.Add(-clockSlack))
}

func (d *delivery) landed(posted ghclient.Posted) bool {
	if d.Left.IsZero() || d.Kind == store.ViewedAction {
		return false
	}
	at := slices.IndexFunc(posted.Posts, func(post ghclient.Post) bool {
		switch {
		case slices.Contains(d.Known, post.ID), post.IsReview != (d.Kind == store.ReviewAction):
			return false
		case !post.IsReview:
			return sameText(post.Body, d.Body)
		}
		sameVerdict := post.Verdict == d.Verdict || post.Verdict == ""
		if d.Through != "" {
			return post.ID == d.Through && sameVerdict
		}
		hasDrafts := len(d.Drafts) == 0 || slices.ContainsFunc(d.Drafts, func(draft pr.Draft) bool { return sameText(draft.Body, post.LastComment) })
		return sameVerdict && sameText(post.Body, d.Body) && post.Comments == len(d.Drafts) && hasDrafts
	})
	if at >= 0 && d.Kind == store.ReviewAction {
		d.review = posted.Posts[at].ID
	}
	return at >= 0
}

// write records that a request is leaving before it does, and takes that back if it surely had no effect.
func (d *delivery) write(request func() error) error {
	d.Left = time.Now()
	if err := d.save(d.Action); err != nil {
		d.Left = time.Time{}
		return &Waiting{Cause: err}
	}
	err := request()
	if d.Left = time.Now(); err != nil && !ghclient.Uncertain(err) {
		d.Left = time.Time{}
	}
	return err
}

func (d *delivery) send(ctx context.Context, posted ghclient.Posted) error {
	if d.Kind == store.ViewedAction {
		return d.mark(ctx, posted)
	}
	if err := posted.Writable(); err != nil {
		return err
	}
	if err := d.guard(posted); err != nil {
		return err
	}
	if d.Kind == store.CommentAction {
		return d.write(func() error { return d.github.Comment(ctx, posted.Ref, d.Body) })
	}
	pending := posted.Pending
	if pending != nil && pending.Commit != d.Of.Head {
		if err := d.clearOlder(ctx, pending); err != nil {
			return err
		}
		pending = nil
	}
	if pending == nil && !slices.ContainsFunc(d.Drafts, func(draft pr.Draft) bool { return draft.Anchor.Line == 0 || draft.Kind == pr.ReplyDraft }) {
		return d.write(func() (err error) {
			d.review, err = d.github.Review(ctx, posted.Ref, d.Of.Head, d.Verdict, d.Body, d.Drafts)
			return err
		})
	}
	return d.buildUp(ctx, pending)
}

// mark sets a viewed mark, which is harmless to repeat and worthless once the head has moved.
func (d *delivery) mark(ctx context.Context, posted ghclient.Posted) error {
	if posted.Head != d.Of.Head {
		return nil
	}
	return d.github.SetViewed(ctx, posted.ID, d.Body, !d.Clear)
}

func (d *delivery) guard(posted ghclient.Posted) error {
	if err := posted.Still(d.Of); err != nil || d.Kind == store.CommentAction {
		return err
	}
	if d.Verdict == pr.Approved && time.Since(d.Asked) > approvalLife {
		return pr.Refuse("this approval waited for over a day; release it if you still mean it")
	}
	if posted.Pending != nil && slices.ContainsFunc(posted.Pending.Comments, func(c pr.PendingComment) bool {
		return !slices.Contains(d.Joins, c.ID) && !slices.ContainsFunc(d.Drafts, func(draft pr.Draft) bool { return d.isCopy(c, draft) })
	}) {
		return pr.Refuse("your pending review on GitHub has comments that this one would publish unseen; open the pull request and send again")
	}
	return nil
}

// isCopy reports whether a pending comment is a draft that an earlier attempt put there.
func (d *delivery) isCopy(comment pr.PendingComment, draft pr.Draft) bool {
	switch {
	case !sameText(comment.Body, draft.Body):
		return false
	case draft.Kind != pr.ReplyDraft && draft.Anchor.Line > 0:
		return comment.Path == draft.Anchor.Path && comment.Line == draft.Anchor.Line
	}
	// With no line to tell by, one that was there before the review was sent is another comment.
	return !slices.Contains(d.Joins, comment.ID) && (draft.Kind == pr.ReplyDraft || comment.Path == draft.Anchor.Path)
}

// clearOlder deals with a pending review of an earlier commit, which would take the verdict and the
// new comments to that commit. Its comments are published by themselves.
func (d *delivery) clearOlder(ctx context.Context, pending *pr.PendingReview) error {
	if gone, err := d.removeCopies(ctx, pending); gone || err != nil {
		return err
	}
	d.Known = append(d.Known, pending.ID)
	return d.write(func() error { return d.github.SubmitReview(ctx, pending.ID, pr.Commented, pending.Body) })
}

// removeCopies takes out of a pending review what an earlier attempt put there, and the review
// itself if nothing else is in it.
func (d *delivery) removeCopies(ctx context.Context, pending *pr.PendingReview) (gone bool, err error) {
	copies := slices.DeleteFunc(slices.Clone(pending.Comments), func(c pr.PendingComment) bool {
		return slices.Contains(d.Joins, c.ID) || !slices.ContainsFunc(d.Drafts, func(draft pr.Draft) bool { return d.isCopy(c, draft) })
	})
	if len(copies) == len(pending.Comments) && strings.TrimSpace(pending.Body) == "" {
		return true, d.github.DeleteReview(ctx, pending.ID)
	}
	for _, comment := range copies {
		err = cmp.Or(err, d.github.DeleteComment(ctx, comment.ID))
	}
	return false, err
}

// retract undoes a review that was refused when half built, since its drafts go back to the user.
func (d *delivery) retract(ctx context.Context) {
	if len(d.Drafts) == 0 {
		return
	}
	if posted, err := d.look(ctx); err == nil && posted.Pending != nil {
		_, _ = d.removeCopies(ctx, posted.Pending) // any that stay are recognised by the next attempt
	}
}

// buildUp goes through a pending review, the only way to reply, to comment on a file, or to join one
// from the browser. Nobody sees it until it is submitted, and it can be resumed from any step.
func (d *delivery) buildUp(ctx context.Context, pending *pr.PendingReview) error {
	if pending == nil {
		pending = &pr.PendingReview{}
		err := d.write(func() (err error) { pending.ID, err = d.github.StartReview(ctx, d.Pull, d.Of.Head); return err })
		if err != nil {
			return err
		}
	}
	there := slices.Clone(pending.Comments)
	for _, draft := range d.Drafts {
		if at := slices.IndexFunc(there, func(c pr.PendingComment) bool { return d.isCopy(c, draft) }); at >= 0 {
			there = slices.Delete(there, at, at+1)
		} else if err := d.write(func() error { return d.github.AddToReview(ctx, pending.ID, draft) }); err != nil {
			return err
		}
	}
	if len(d.Drafts) > 0 { // that took time, and an approval is no lock
		posted, err := d.look(ctx)
		if err == nil {
			err = posted.Still(d.Of)
		}
		if err != nil {
			return err
		}
	}
	d.review, d.Through = pending.ID, pending.ID
	body := strings.TrimSpace(pending.Body + "\n\n" + d.Body)
	return d.write(func() error { return d.github.SubmitReview(ctx, pending.ID, d.Verdict, body) })
}
