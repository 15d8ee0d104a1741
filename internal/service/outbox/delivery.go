package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// delivery is one try at an action, made under the lock.
type delivery struct {
	*Outbox
	Action
	credential     string             // of the token that was confirmed
	review         pr.ID              // once it is on GitHub
	publishedOlder bool               // a pending review of an earlier commit had to go first
	thread         ghclient.ThreadNow // of a reply or a resolve, as last read
}

var (
	errWithdrawn     = errors.New("you took it back")
	errInterrupted   = errors.New("it was changed while it was being sent")
	errObsoleteMark  = errors.New("the pull request was pushed to")
	errStillApplying = errors.New("GitHub may still be applying it; revq will look again")
	errTokenChanged  = errors.New("the token changed while it was being sent")
)

// run tries the action, and records what came of it.
func (d *delivery) run(ctx context.Context) Result {
	err := d.deliver(ctx)
	if isStopped := err != nil && !isTemporary(err) && !errors.Is(err, errInterrupted); isStopped {
		// What stays in the pending review would hold up the next one, so this is worth another try.
		if retractErr := d.retract(ctx); isTemporary(retractErr) {
			err = retractErr
		}
	}
	if isTemporary(err) && !IsWaiting(err) {
		err = &WaitingError{Cause: err}
	}
	if d.publishedOlder && PostedNothing(err) {
		err = fmt.Errorf("%w: %w", errOlderPublished, err)
	}
	result := Result{d.Action, err}
	// If this fails, what matters is on disk already: that the action may have left.
	_ = d.change(d.Ref, func(q *queue) error {
		result = d.record(q, err)
		return nil
	})
	return result
}

func isTemporary(err error) bool {
	return IsWaiting(err) || ghclient.IsTransient(err) || ghclient.Is(err, ghclient.SignedOut)
}

func (d *delivery) record(q *queue, err error) Result {
	stored, isQueued := q.find(d.ID)
	if !isQueued && err != nil {
		return q.storedResult(d.Action)
	}
	if !isQueued {
		stored = d.Action
	}
	a := d.addProgress(stored)
	var waiting *WaitingError
	switch {
	case err == nil:
		if d.review != "" && a.Verdict != pr.Commented {
			q.noteVerdict(a, d.review)
		}
		return resultOf(q.end(a, store.Sent, ""))
	case stored.NeedsUser():
		return Result{stored, errInterrupted}
	case errors.Is(err, errInterrupted):
		return resultOf(q.put(a))
	case errors.As(err, &waiting):
		a.Problem = waiting.Cause.Error()
		waiting.MayHaveArrived = a.State == store.Uncertain
		return Result{q.put(a), err}
	case a.Withdrawn != "" && !errors.Is(err, errMayBeEdited):
		return resultOf(q.endWithdrawn(a))
	case errors.Is(err, errObsoleteMark):
		return resultOf(q.end(a, store.Superseded, err.Error()))
	}
	return Result{q.hold(a, err.Error()), err}
}

// addProgress copies what the sender knows onto the stored action, whose other fields are the user's.
func (d *delivery) addProgress(stored Action) Action {
	stored.State = d.State
	stored.Pull = d.Pull
	stored.Attempts = d.Attempts
	stored.PriorPosts = d.PriorPosts
	stored.Since = d.Since
	stored.PendingReviewID = d.PendingReviewID
	return stored
}

func (d *delivery) deliver(ctx context.Context) error {
	if d.Kind == store.DirectAction { // its sender held the lock, so it was killed
		return errUnknownOutcome
	}
	if d.Kind == store.EditAction {
		return d.deliverEdit(ctx)
	}
	if d.State == store.Uncertain {
		if arrived, err := d.settleDoubt(ctx); arrived || err != nil {
			return err
		}
	}
	if d.Withdrawn != "" {
		return errWithdrawn
	}
	posted, err := d.fetchPosted(ctx)
	if err != nil {
		return err
	}
	d.noteWhatIsThere(posted)
	sendErr := d.send(ctx, posted)
	if d.State != store.Uncertain {
		return sendErr
	}
	if arrived, _ := d.settleDoubt(ctx); arrived {
		return nil
	}
	return &WaitingError{Cause: sendErr, RetryAt: d.doubts.end(d.Action)}
}

// settleDoubt looks for a write whose reply was lost. With no error, the answer is certain.
func (d *delivery) settleDoubt(ctx context.Context) (arrived bool, err error) {
	doubtEnds := d.doubts.end(d.Action)
	mayYetArrive := time.Now().Before(doubtEnds)
	if d.Kind != store.ViewedAction { // a mark is harmless to repeat, but must not overtake a later one
		posted, err := d.fetchPostedSince(ctx, d.Since)
		if err != nil {
			return false, &WaitingError{Cause: err} // even a refusal: giving the text back could double it
		}
		if d.Kind == store.ResolveAction && d.thread.IsResolved {
			return true, nil
		}
		if at := slices.IndexFunc(posted.Posts, d.isOwnPost); at >= 0 {
			if posted.Posts[at].IsReview {
				d.review = posted.Posts[at].ID
			}
			return true, nil
		}
		if !mayYetArrive {
			if err := d.checkNoneEdited(ctx, posted.Posts); err != nil {
				return false, err
			}
		}
	}
	if mayYetArrive {
		return false, &WaitingError{Cause: errStillApplying, RetryAt: doubtEnds}
	}
	d.State = store.Waiting
	return false, nil
}

func (d *delivery) fetchPosted(ctx context.Context) (ghclient.Posted, error) {
	return d.fetchPostedSince(ctx, time.Time{})
}

func (d *delivery) fetchPostedSince(ctx context.Context, since time.Time) (ghclient.Posted, error) {
	posted, err := d.github.Posted(ctx, d.Ref, since)
	if err != nil || !isOnThread(d.Action) {
		return posted, err
	}
	return d.readThread(ctx, posted)
}

func (d *delivery) noteWhatIsThere(posted ghclient.Posted) {
	d.Pull = posted.ID
	d.Since = posted.Since
	d.PendingReviewID = ""
	d.PriorPosts = nil
	for _, post := range posted.Posts {
		d.PriorPosts = append(d.PriorPosts, post.ID)
	}
}

func (d *delivery) isOwnPost(post ghclient.Post) bool {
	if slices.Contains(d.PriorPosts, post.ID) || post.IsReview != (d.Kind == store.ReviewAction) {
		return false
	}
	if !post.IsReview {
		return sameTrimmedText(post.Body, d.Body)
	}
	sameVerdict := post.Verdict == d.Verdict || post.Verdict == ""
	if d.PendingReviewID != "" {
		return post.ID == d.PendingReviewID && sameVerdict
	}
	isLast := func(draft pr.Draft) bool { return sameTrimmedText(draft.Body, post.LastComment) }
	sameComments := post.Comments == len(d.Drafts) && (len(d.Drafts) == 0 || slices.ContainsFunc(d.Drafts, isLast))
	return sameVerdict && sameTrimmedText(post.Body, d.Body) && sameComments
}

func (d *delivery) send(ctx context.Context, posted ghclient.Posted) error {
	if d.Kind == store.ViewedAction {
		if posted.Head != d.Of.Head {
			return errObsoleteMark
		}
		return d.sendRecorded(func() error { return d.github.SetViewed(ctx, posted.ID, d.Body, !d.Clear) })
	}
	if err := checkStillMeant(d.Action, posted.Brief, d.github.Now()); err != nil {
		return err
	}
	if isOnThread(d.Action) {
		return d.sendToThread(ctx, posted)
	}
	if d.Kind == store.CommentAction {
		return d.sendRecorded(func() error { return d.github.Comment(ctx, posted.Ref, d.Body) })
	}
	if err := checkNotOverruled(d.Action, posted.Posts); err != nil {
		return err
	}
	return d.sendReview(ctx, posted)
}

// sendRecorded records that a request is leaving before it does. The action stays Uncertain if no
// reply tells what the request did.
func (d *delivery) sendRecorded(request func() error) error {
	if d.github.Credential() != d.credential {
		return &WaitingError{Cause: errTokenChanged}
	}
	if err := d.markLeaving(); err != nil {
		return err
	}
	err := request()
	if !ghclient.Uncertain(err) {
		d.State = store.Waiting
	}
	return err
}

// markLeaving is the last moment at which the user can stop a request.
func (d *delivery) markLeaving() error {
	var leaving Action
	err := d.change(d.Ref, func(q *queue) error {
		stored, isQueued := q.find(d.ID)
		switch {
		case !isQueued, stored.Withdrawn != "":
			return errWithdrawn
		case stored.NeedsUser(), stored.Body != d.Body:
			return errInterrupted
		}
		leaving = d.addProgress(stored)
		leaving.State = store.Uncertain
		leaving.Attempts++
		leaving.Problem = ""
		q.put(leaving)
		return nil
	})
	switch {
	case errors.Is(err, errWithdrawn), errors.Is(err, errInterrupted):
		return err
	case err != nil:
		return &WaitingError{Cause: err}
	}
	d.State = leaving.State
	d.Attempts = leaving.Attempts
	return nil
}
