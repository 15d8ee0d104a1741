package outbox

import (
	"context"
	"errors"
	"slices"

	"revq/ghclient"
	"revq/internal/store"
)

var (
	errMayBeEdited = errors.New("it may be on GitHub already: a post of yours has appeared since it left, " +
		"and been edited; look there before you send it again")
	errOlderPublished = errors.New("your pending review of an older commit was published, but this review was not")
)

// PostedNothing reports whether an action's error means that none of it is on GitHub, or will be.
func PostedNothing(err error) bool {
	isInDoubt := IsWaiting(err) || errors.Is(err, ErrNotKnown) || errors.Is(err, errMayBeEdited)
	return err != nil && !isInDoubt && !errors.Is(err, errOlderPublished)
}

// checkNoneEdited stops an action whose post may have arrived and then been edited, so that its text no
// longer matches. Only the user can tell that from another post of theirs.
func (d *delivery) checkNoneEdited(ctx context.Context, posts []ghclient.Post) error {
	if d.PendingReviewID != "" { // it would have been found by its id
		return nil
	}
	for _, post := range posts {
		if !d.couldHaveBecome(post) {
			continue
		}
		now, err := d.github.ReadPost(ctx, post.ID)
		switch {
		case err != nil:
			return &WaitingError{Cause: err}
		case now.IsEdited:
			return errMayBeEdited
		}
	}
	return nil
}

func (d *delivery) couldHaveBecome(post ghclient.Post) bool {
	isReview := d.Kind == store.ReviewAction
	sameVerdict := post.Verdict == d.Verdict || post.Verdict == ""
	return !slices.Contains(d.PriorPosts, post.ID) && post.IsReview == isReview && sameVerdict
}
