package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

var errUnknownOutcome = errors.New(
	"it is not known whether GitHub did this, and it will not be sent again; check the pull request")

// Once does something that must not wait, such as a merge. It is on disk while it is under way, and
// is never sent again. If its reply is lost, landed is asked whether it happened.
func (o *Outbox) Once(ctx context.Context, ref pr.Ref, what string, send func() error, landed func() bool) error {
	login, unlock, err := o.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	a := o.stamp(Action{Kind: store.DirectAction, Ref: ref, Body: what})
	a.Login = login
	a.State = store.Uncertain
	err = o.change(ref, func(q *queue) error {
		q.put(a)
		return nil
	})
	if err != nil {
		return err
	}
	sendErr := send()
	if ghclient.Uncertain(sendErr) && landed() {
		sendErr = nil
	}
	// If this fails, the action shows as one to check.
	_ = o.change(ref, func(q *queue) error {
		q.endDirect(a, sendErr)
		return nil
	})
	if ghclient.Uncertain(sendErr) {
		return fmt.Errorf("%s: %w (%s)", what, errUnknownOutcome, ghclient.Cause(sendErr))
	}
	return sendErr
}

func (q *queue) endDirect(a Action, sendErr error) {
	switch {
	case ghclient.Uncertain(sendErr):
		q.hold(a, errUnknownOutcome.Error())
	case sendErr != nil:
		q.end(a, store.Refused, sendErr.Error())
	default:
		// This also answers any earlier try whose outcome was unknown.
		for _, try := range slices.Clone(q.actions) {
			if try.Kind == store.DirectAction && try.Body == a.Body {
				q.end(try, store.Sent, "")
			}
		}
	}
}
