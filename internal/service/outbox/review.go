package outbox

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/pr"
)

func (d *delivery) sendReview(ctx context.Context, posted ghclient.Posted) error {
	pending := posted.Pending
	if pending != nil && slices.ContainsFunc(pending.Comments, d.isUnseen) {
		return pr.Refuse("your pending review on GitHub has comments that this one would publish unseen; " +
			"open the pull request and send again")
	}
	if pending != nil && pending.Commit != d.Of.Head {
		if err := d.clearOlder(ctx, pending); err != nil {
			return err
		}
		pending = nil
	}
	if pending != nil || slices.ContainsFunc(d.Drafts, needsPendingReview) {
		return d.buildUp(ctx, pending)
	}
	return d.sendRecorded(func() (err error) {
		d.review, err = d.github.Review(ctx, posted.Ref, d.Of.Head, d.Verdict, d.Body, d.Drafts)
		return err
	})
}

func needsPendingReview(draft pr.Draft) bool {
	return draft.Anchor.Line == 0 || draft.Kind == pr.ReplyDraft
}

func (d *delivery) isUnseen(comment pr.PendingComment) bool {
	return !slices.Contains(d.AcceptedPending, comment.ID) && !d.isAnyCopy(comment)
}

// isCopy reports whether a pending comment is a draft that an earlier attempt put there.
func (d *delivery) isCopy(comment pr.PendingComment, draft pr.Draft) bool {
	switch {
	case !sameTrimmedText(comment.Body, draft.Body):
		return false
	case draft.Kind != pr.ReplyDraft && draft.Anchor.Line > 0:
		return comment.Path == draft.Anchor.Path && comment.Line == draft.Anchor.Line
	}
	// With no line to tell by, one that was there before the review was sent is another comment.
	wasThere := slices.Contains(d.AcceptedPending, comment.ID)
	return !wasThere && (draft.Kind == pr.ReplyDraft || comment.Path == draft.Anchor.Path)
}

func (d *delivery) isAnyCopy(comment pr.PendingComment) bool {
	return slices.ContainsFunc(d.Drafts, func(draft pr.Draft) bool { return d.isCopy(comment, draft) })
}

// clearOlder deals with a pending review of an earlier commit, which would take the verdict and the
// new comments to that commit. Its comments are published by themselves.
func (d *delivery) clearOlder(ctx context.Context, pending *pr.PendingReview) error {
	if gone, err := d.removeCopies(ctx, pending); gone || err != nil {
		return err
	}
	d.PriorPosts = append(d.PriorPosts, pending.ID)
	err := d.sendRecorded(func() error { return d.github.SubmitReview(ctx, pending.ID, pr.Commented, pending.Body) })
	d.publishedOlder = err == nil
	return err
}

// removeCopies takes out of a pending review what an earlier attempt put there, and the review
// itself if nothing else is in it.
func (d *delivery) removeCopies(ctx context.Context, pending *pr.PendingReview) (gone bool, err error) {
	copies := slices.DeleteFunc(slices.Clone(pending.Comments), func(c pr.PendingComment) bool {
		return slices.Contains(d.AcceptedPending, c.ID) || !d.isAnyCopy(c)
	})
	if len(copies) == len(pending.Comments) && strings.TrimSpace(pending.Body) == "" {
		return true, d.github.DeleteReview(ctx, pending.ID)
	}
	for _, comment := range copies {
		err = cmp.Or(err, d.github.DeleteComment(ctx, comment.ID))
	}
	return false, err
}

// retract undoes a review that was stopped when half built, since its drafts go back to the user.
func (d *delivery) retract(ctx context.Context) error {
	if len(d.Drafts) == 0 || d.Attempts == 0 {
		return nil
	}
	posted, err := d.fetchPosted(ctx)
	if err != nil || posted.Pending == nil {
		return err
	}
	_, err = d.removeCopies(ctx, posted.Pending)
	return err
}

// buildUp goes through a pending review, the only way to reply, to comment on a file, or to join one
// from the browser. Nobody sees it until it is submitted, and it can be resumed from any step.
func (d *delivery) buildUp(ctx context.Context, pending *pr.PendingReview) error {
	if pending == nil {
		pending = &pr.PendingReview{}
		err := d.sendRecorded(func() (err error) {
			pending.ID, err = d.github.StartReview(ctx, d.Pull, d.Of.Head)
			return err
		})
		if err != nil {
			return err
		}
	}
	there := slices.Clone(pending.Comments)
	for _, draft := range d.Drafts {
		if at := slices.IndexFunc(there, func(c pr.PendingComment) bool { return d.isCopy(c, draft) }); at >= 0 {
			there = slices.Delete(there, at, at+1)
			continue
		}
		if err := d.sendRecorded(func() error { return d.github.AddToReview(ctx, pending.ID, draft) }); err != nil {
			return err
		}
	}
	if len(d.Drafts) > 0 { // the head may have moved while the comments were being added
		posted, err := d.fetchPosted(ctx)
		if err == nil {
			err = checkStillMeant(d.Action, posted.Brief, d.github.Now())
		}
		if err != nil {
			return err
		}
	}
	d.review = pending.ID
	d.PendingReviewID = pending.ID
	body := strings.TrimSpace(pending.Body + "\n\n" + d.Body)
	return d.sendRecorded(func() error { return d.github.SubmitReview(ctx, pending.ID, d.Verdict, body) })
}
