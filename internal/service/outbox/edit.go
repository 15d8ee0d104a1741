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
	if fate := q.fate(a); fate.Err != nil {
		return pr.Refuse("it is no longer in the outbox: %s", fate.Action.Problem)
	}
	return pr.Refuse("it has been sent in the meantime")
}

// Cancel takes an action back, with any command that follows it, and returns it as it is then.
// One that may have arrived stays until revq has looked, or until it is cancelled once more.
func (o *Outbox) Cancel(a Action) (Action, error) {
	wasWithdrawn := a.Withdrawn != ""
	err := o.edit(a, func(q *queue, stored Action) error {
		switch {
		case stored.Kind == store.DirectAction && stored.State == store.Uncertain:
			return pr.Refuse("it is under way, and cannot be stopped")
		case wasWithdrawn && stored.Withdrawn != "":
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
			stored.Body = body
			if stored.NeedsUser() {
				q.put(stored)
			} else {
				q.hold(stored, "you were editing it")
			}
			return nil
		})
	})
	return cmp.Or(err, refusal)
}

// Release lets an action that waits for the user be tried again, with its command. Its guards still apply.
func (o *Outbox) Release(a Action) error {
	present := o.stamp(Action{})
	return o.edit(a, func(q *queue, stored Action) error {
		switch {
		case stored.Kind == store.DirectAction:
			return pr.Refuse("this is never sent again from the outbox; check the pull request, then cancel it here")
		case !stored.NeedsUser():
			return nil
		case q.index(stored.Follows) >= 0:
			return pr.Refuse("this goes after its approval; release that one")
		}
		stored.Follows = "" // the user vouches for it
		for _, released := range append([]Action{stored}, q.followers(stored)...) {
			if released.State == store.Foreign {
				released.Login = present.Login
				released.Credential = present.Credential
			}
			released.State = store.Waiting
			released.AskedAt = present.AskedAt
			released.Problem = ""
			q.put(released)
		}
		return nil
	})
}
