package outbox

import (
	"errors"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// keptReceipts is far more than can end between a copy of revq asking for an action and looking it up.
const keptReceipts = 500

// queue is one pull request's actions within a transaction. Every write of an action goes through it.
type queue struct {
	tx      *store.Tx
	key     string
	actions []Action
}

func openQueue(tx *store.Tx, ref pr.Ref) *queue {
	return &queue{tx: tx, key: ref.Key(), actions: store.Actions.In(tx, ref.Key())}
}

// change runs work on a pull request's queue. Work returns an error only before it has changed anything.
func (o *Outbox) change(ref pr.Ref, work func(*queue) error) error {
	defer o.store.Announce(ref)
	var refusal error
	err := o.store.Write(func(tx *store.Tx) { refusal = work(openQueue(tx, ref)) })
	if err != nil {
		return err
	}
	return refusal
}

func (q *queue) index(id string) int {
	return slices.IndexFunc(q.actions, func(a Action) bool { return a.ID == id })
}

func (q *queue) find(id string) (Action, bool) {
	if at := q.index(id); at >= 0 {
		return q.actions[at], true
	}
	return Action{}, false
}

func (q *queue) receipt(id string) (store.Receipt, bool) {
	return findReceipt(store.Receipts.In(q.tx, q.key), id)
}

func findReceipt(receipts []store.Receipt, id string) (store.Receipt, bool) {
	at := slices.IndexFunc(receipts, func(r store.Receipt) bool { return r.Action == id })
	if at < 0 {
		return store.Receipt{}, false
	}
	return receipts[at], true
}

func (q *queue) followers(a Action) []Action {
	return slices.DeleteFunc(slices.Clone(q.actions), func(other Action) bool { return other.Follows != a.ID })
}

func (q *queue) put(a Action) Action {
	store.Actions.Put(q.tx, q.key, a.ID, a)
	if at := q.index(a.ID); at >= 0 {
		q.actions[at] = a
	} else {
		q.actions = append(q.actions, a)
	}
	return a
}

func (q *queue) remove(a Action) {
	store.Actions.Delete(q.tx, q.key, a.ID)
	q.actions = slices.DeleteFunc(q.actions, func(other Action) bool { return other.ID == a.ID })
}

// add puts a new action last, and returns the earlier ones that it takes back.
func (q *queue) add(a Action) (superseded []Action) {
	for _, earlier := range slices.Clone(q.actions) {
		isLive := earlier.Withdrawn == "" && q.index(earlier.ID) >= 0 // a command goes with its approval
		if isLive && supersedes(a, earlier) {
			superseded = append(superseded, q.withdraw(earlier, store.Superseded))
		}
	}
	q.put(a)
	return superseded
}

func (q *queue) hold(a Action, why string) Action {
	a.State = store.Held
	a.Withdrawn = ""
	a.IsEditing = false
	a.Problem = why
	return q.put(a)
}

// withdraw makes sure that nothing more of an action is sent. One that may have arrived stays until
// the sender has looked.
func (q *queue) withdraw(a Action, outcome store.Outcome) Action {
	a.Withdrawn = outcome
	q.dropFollowers(a)
	if !mayBeOnGitHub(a) {
		return q.endWithdrawn(a)
	}
	if a.IsEditing {
		a.State = store.Waiting // for the sender, which takes its pending review apart
	}
	return q.put(a)
}

// endWithdrawn is for an action that is known not to have arrived.
func (q *queue) endWithdrawn(a Action) Action {
	switch {
	case a.Withdrawn == store.Cancelled:
		return q.end(a, store.Cancelled, "you cancelled it")
	case hasOwnWords(a): // they may still be wanted, and as drafts they would be overlooked
		return q.hold(a, supersededReason(a))
	}
	return q.end(a, store.Superseded, supersededReason(a))
}

// noteVerdict tells the other verdicts in the queue that this one is now on GitHub, as that review.
func (q *queue) noteVerdict(sent Action, review pr.ID) {
	store.Reviews.Put(q.tx, string(sent.Pull), string(review), store.Reviewed{Review: review, Of: sent.Of})
	sentAt := q.index(sent.ID)
	for at, other := range slices.Clone(q.actions) {
		switch {
		case !isVerdict(other):
		case at > sentAt:
			other.Overrides = append(other.Overrides, review)
			q.put(other)
		case at < sentAt && other.IsEditing:
			q.hold(other, "a later verdict of yours went while you were editing it")
		}
	}
}

func (q *queue) dropFollowers(a Action) {
	for _, follower := range q.followers(a) {
		q.end(follower, store.Cancelled, "the "+leaderOf(follower)+" that it follows was taken back or refused")
	}
}

// end takes an action out of the outbox. Unless it was sent, its text is a draft again.
func (q *queue) end(a Action, outcome store.Outcome, problem string) Action {
	a.State = store.Done
	a.Outcome = outcome
	a.Problem = problem
	q.remove(a)
	store.Receipts.Put(q.tx, q.key, a.ID, store.Receipt{Action: a.ID, Outcome: outcome, Problem: problem})
	store.Receipts.KeepNewest(q.tx, keptReceipts)
	if outcome != store.Sent || a.Withdrawn != "" {
		q.dropFollowers(a)
	}
	if outcome != store.Sent && hasOwnWords(a) {
		q.restoreDrafts(a)
	}
	if outcome == store.Sent && IsEdit(a) {
		q.dropSentEdits(a)
	}
	return a
}

func (q *queue) restoreDrafts(a Action) {
	key := store.DraftKey(a.Pull, a.Ref)
	if a.Kind == store.ReplyAction {
		store.Drafts.Put(q.tx, key, a.Thread.Draft, replyAsDraft(a))
		return
	}
	store.KeepText(q.tx, key, messageKind(a), a.Body)
	for _, draft := range a.Drafts {
		store.Drafts.Put(q.tx, key, draft.ID, draft)
	}
}

// resultOf reads an action's result from its state.
func resultOf(a Action) Result {
	switch {
	case a.Outcome == store.Sent:
		return Result{Action: a}
	case a.Outcome == store.Abandoned:
		return Result{a, ErrNotKnown}
	case a.State == store.Done, a.NeedsUser():
		return Result{a, pr.RefusalError(a.Problem)}
	}
	return Result{a, &WaitingError{Cause: errors.New(Reason(a)), MayHaveArrived: a.State == store.Uncertain}}
}

// ErrNotKnown is for an action that may or may not be on GitHub, and will not be looked for.
var ErrNotKnown = errors.New("it has left the outbox, and what became of it is not known; check the pull request")

// storedResult looks up an action that something else may have dealt with.
func (q *queue) storedResult(a Action) Result {
	if stored, ok := q.find(a.ID); ok {
		return resultOf(stored)
	}
	a.State = store.Done
	receipt, ok := q.receipt(a.ID)
	if !ok {
		a.Problem = ErrNotKnown.Error()
		return Result{a, ErrNotKnown}
	}
	a.Outcome = receipt.Outcome
	a.Problem = receipt.Problem
	return resultOf(a)
}
