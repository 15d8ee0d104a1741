package outbox

import (
	"errors"
	"slices"
	"strings"

	"revq/internal/store"
)

// The store starts on the last login, which need not own today's token. An action that is asked for
// before GitHub has said whose the token is has no login, only the token's fingerprint. It stays in
// that store until the same token is confirmed, and is then moved to its owner's.

// bind marks an action as made by the present token.
func (o *Outbox) bind(a Action) Action {
	a.Credential = o.github.Credential()
	a.Login = ""
	if owner := o.store.OwnerOf(a.Credential); owner == o.store.Login() {
		a.Login = owner
	}
	return a
}

func isMadeBy(a Action, login string) bool { return strings.EqualFold(a.Login, login) }

func foreignReason(login string) string {
	return "it was made with another token, and goes when that is used again; release it to send it as " + login
}

// unclaimed lists the actions in a store that wait for the present token to be confirmed.
func (o *Outbox) unclaimed(in *store.Store) []Action {
	actions, _ := store.Actions.List(in, store.Everywhere) // another login's damaged file must not stop this one
	return slices.DeleteFunc(actions, func(a Action) bool { return !o.mayClaim(a) })
}

func (o *Outbox) mayClaim(a Action) bool {
	return a.Login == "" && a.Credential != "" && a.Credential == o.github.Credential()
}

func (o *Outbox) hasUnclaimed() bool {
	found := len(o.unclaimed(o.store)) > 0
	o.store.EachOther(func(other *store.Store) { found = found || len(o.unclaimed(other)) > 0 })
	return found
}

// claim gives the confirmed login every action that its token made.
func (o *Outbox) claim(login string) (err error) {
	for _, a := range o.unclaimed(o.store) {
		err = errors.Join(err, o.change(a.Ref, func(q *queue) error {
			if stored, ok := q.find(a.ID); ok && o.mayClaim(stored) {
				q.put(claimed(stored, login))
			}
			return nil
		}))
	}
	o.store.EachOther(func(other *store.Store) {
		for _, a := range o.unclaimed(other) {
			err = errors.Join(err, other.Write(func(tx *store.Tx) { o.moveHere(openQueue(tx, a.Ref), a.ID, login) }))
		}
	})
	return err
}

func claimed(a Action, login string) Action {
	a.Login = login
	if a.State == store.Foreign {
		a.State = store.Waiting
		a.Problem = ""
	}
	return a
}

// moveHere copies before it removes. If revq is killed in between, the id tells that it was copied.
func (o *Outbox) moveHere(from *queue, id, login string) {
	a, ok := from.find(id)
	if !ok || !o.mayClaim(a) {
		return
	}
	from.tx.Fail(o.change(a.Ref, func(q *queue) error {
		_, isQueued := q.find(id)
		_, hasEnded := q.receipt(id)
		if !isQueued && !hasEnded {
			o.reportSuperseded(q.add(claimed(a, login)))
		}
		return nil
	}))
	from.remove(a)
}
