package outbox

import (
	"cmp"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// edit changes an action as it is stored now. If it has ended, the error says how.
func (o *Outbox) edit(a Action, change func(q *queue, stored Action) error) error {
	return o.change(a.Ref, func(q *queue) error { return q.edit(a, change) })
}

func (q *queue) edit(a Action, change func(q *queue, stored Action) error) error {
	if stored, ok := q.find(a.ID); ok {
		return change(q, stored)
	}
	if fate := q.storedResult(a); fate.Err != nil {
		return pr.Refuse("it is no longer in the outbox: %s", fate.Action.Problem)
	}
	return pr.Refuse("it has been sent in the meantime")
}

// Cancel takes an action back, with any command that follows it, and returns it as it is then.
// One that may have arrived stays until revq has looked, or until it is cancelled once more.
func (o *Outbox) Cancel(a Action) (Action, error) {
	wasCancelled := a.Withdrawn == store.Cancelled
	err := o.edit(a, func(q *queue, stored Action) error {
		switch {
		case stored.Kind == store.DirectAction && stored.State == store.Uncertain:
			return pr.Refuse("it is under way, and cannot be stopped")
		case wasCancelled && stored.Withdrawn != "":
			a = q.end(stored, store.Abandoned, "you stopped waiting to learn whether GitHub got it")
		default:
			a = q.withdraw(stored, store.Cancelled)
		}
		return nil
	})
	return a, err
}

var errMayHaveArrived = pr.RefusalError("it may be on GitHub already; wait until revq has looked")

// Rewrite changes an action's text and holds it, unless it may already be on GitHub under the old text.
func (o *Outbox) Rewrite(a Action, body string) error {
	defer o.store.Announce(a.Ref)
	var refusal error
	err := o.store.WriteText(a.ID, body, func(tx *store.Tx) {
		refusal = openQueue(tx, a.Ref).edit(a, func(q *queue, stored Action) error {
			if stored.State == store.Uncertain || stored.Withdrawn != "" {
				return errMayHaveArrived
			}
			stored.IsRewritten = stored.IsRewritten || body != stored.Body
			stored.Body = body
			if !stored.NeedsUser() {
				stored = q.hold(stored, "you were editing it")
				stored.IsEditing = true
			}
			q.put(stored)
			return nil
		})
	})
	return cmp.Or(err, refusal)
}

// FinishEdit lets an action go on from its place in the queue, if it is held only for the edit.
func (o *Outbox) FinishEdit(a Action) error {
	return o.edit(a, func(q *queue, stored Action) error {
		if !stored.IsEditing {
			return nil
		}
		for _, resumed := range append([]Action{stored}, q.followers(stored)...) {
			resumed.State = store.Waiting
			resumed.IsEditing = false
			resumed.Problem = ""
			q.put(resumed)
		}
		return nil
	})
}

// Release lets an action that waits for the user be tried again, with its command. It is now the last
// thing that they asked for, so it goes last. Its guards still apply.
func (o *Outbox) Release(a Action) error {
	present := o.stamp(Action{})
	return o.edit(a, func(q *queue, stored Action) error {
		switch {
		case stored.Kind == store.DirectAction:
			return pr.Refuse("this is never sent again from the outbox; check the pull request, then cancel it here")
		case !stored.NeedsUser():
			return nil
		case q.index(stored.Follows) >= 0:
			return pr.Refuse("this goes after its %s; release that one", leaderOf(stored))
		}
		stored.Follows = "" // the user vouches for it
		for _, released := range append([]Action{stored}, q.followers(stored)...) {
			if released.State == store.Foreign {
				released.Login = present.Login
				released.Credential = present.Credential
			}
			released.State = store.Waiting
			released.AskedAt = present.AskedAt
			released.IsEditing = false
			released.IsReleased = true
			released.Problem = ""
			q.remove(released)
			o.reportSuperseded(q.add(released))
		}
		return nil
	})
}
