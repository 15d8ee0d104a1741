package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"revq/internal/store"
)

// Flush sends what waits. A patient one also waits out the time in which GitHub may still be applying a write.
func (o *Outbox) Flush(ctx context.Context, patient bool) (settled []Result, err error) {
	const mostRounds = 3
	for round := 1; ; round++ {
		results, err := o.flush(ctx, store.Everywhere)
		retryAt := latestRetry(results)
		if err != nil || !patient || retryAt.IsZero() || round == mostRounds {
			return append(settled, results...), err
		}
		settled = append(settled, slices.DeleteFunc(results, func(r Result) bool { return IsWaiting(r.Err) })...)
		if err := sleepUntil(ctx, retryAt); err != nil {
			return settled, err
		}
	}
}

func latestRetry(results []Result) (latest time.Time) {
	for _, result := range results {
		if at := result.retryAt(); at.After(latest) {
			latest = at
		}
	}
	return latest
}

// IsDue reports whether a Flush would try any of the actions.
func IsDue(actions []Action) bool {
	return slices.ContainsFunc(actions, func(a Action) bool { return !a.NeedsUser() })
}

// flush tries each action in the scope once.
func (o *Outbox) flush(ctx context.Context, scope string) ([]Result, error) {
	actions, err := store.Actions.List(o.store, scope)
	if err != nil || (!IsDue(actions) && !o.hasUnclaimed()) {
		return nil, err
	}
	login, unlock, err := o.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := o.claim(login); err != nil {
		return nil, err
	}
	actions, err = store.Actions.List(o.store, scope)
	r := round{Outbox: o, login: login, blockers: map[string]Result{}}
	var results []Result
	for _, a := range actions {
		if !a.NeedsUser() {
			results = append(results, r.advance(ctx, a))
		}
	}
	return results, err
}

// lock confirms the login first, which switches the store to it.
func (o *Outbox) lock(ctx context.Context) (login string, unlock func(), err error) {
	if login, err = o.github.Login(ctx); err != nil {
		return "", nil, err
	}
	unlock, err = o.store.Lock(ctx)
	return login, unlock, err
}

// round is one pass over the outbox, under the lock.
type round struct {
	*Outbox
	login    string
	blockers map[string]Result // by lane, the action that must be settled first
}

var errNotItsTurn = errors.New("an earlier action for this pull request goes first")

func (r *round) advance(ctx context.Context, a Action) Result {
	if blocker, isBlocked := r.blockers[lane(a)]; isBlocked {
		return Result{a, &WaitingError{Cause: errNotItsTurn, RetryAt: blocker.retryAt()}}
	}
	a, result, mayGo := r.admit(a)
	if mayGo {
		result = (&delivery{Outbox: r.Outbox, Action: a, credential: r.github.Credential()}).run(ctx)
	}
	if IsWaiting(result.Err) {
		r.blockers[lane(a)] = result
	}
	return result
}

// admit reads an action again, since those before it may have changed it. It sets aside one of another
// login, and one that follows an action that is not on GitHub.
func (r *round) admit(a Action) (admitted Action, result Result, mayGo bool) {
	err := r.change(a.Ref, func(q *queue) error {
		stored, isQueued := q.find(a.ID)
		receipt, _ := q.receipt(a.Follows)
		switch {
		case !isQueued, stored.NeedsUser():
		case !isMadeBy(stored, r.login):
			stored.State = store.Foreign
			stored.Problem = foreignReason(r.login)
			q.put(stored)
		case stored.Follows == "", receipt.Outcome == store.Sent, stored.Attempts > 0:
			admitted = stored
			mayGo = true
		case q.index(a.Follows) >= 0:
			q.hold(stored, "the "+leaderOf(stored)+" that it follows is held")
		default:
			q.hold(stored, "the "+leaderOf(stored)+" that it follows is not known to be on GitHub; "+
				"release it if that is")
		}
		result = q.storedResult(a)
		return nil
	})
	if err != nil {
		return a, Result{a, &WaitingError{Cause: err}}, false
	}
	return admitted, result, mayGo
}
