// Package outbox gets an action from disk onto GitHub, once, and only while the user still means it.
//
// GitHub's writes have no idempotency key. So an action is saved before it leaves, with the ids of
// the user's earlier posts; if its outcome is unknown, a later post that matches it is proof that it
// arrived, and only its absence well after it left allows another try.
//
// One copy of revq sends at a time, under a file lock. The user's changes take no lock: the sender
// reads the action again in the transaction that comes before each request.
package outbox

import (
	"errors"
	"sync"
	"time"

	"revq/ghclient"
	"revq/internal/store"
)

// Action is something that the user asked for.
type Action = store.Action

// The outcomes that a cancel can have at once.
const (
	Cancelled = store.Cancelled
	Abandoned = store.Abandoned
)

// Outbox is safe for concurrent use, also by two copies of revq.
type Outbox struct {
	github *ghclient.Client
	store  *store.Store
	doubts doubts

	mu         sync.Mutex
	unreported []Result
}

// New makes an Outbox.
func New(github *ghclient.Client, st *store.Store) *Outbox {
	return &Outbox{github: github, store: st}
}

// WaitingError says that an action is saved and will go later.
type WaitingError struct {
	Cause   error
	RetryAt time.Time // set while GitHub may still be applying it, or one before it
	// MayHaveArrived is set if a request for it has left, and no reply has told what it did.
	MayHaveArrived bool
}

func (w *WaitingError) Error() string {
	if w.MayHaveArrived {
		return "saved in the outbox until revq knows whether GitHub got it: " + w.Cause.Error()
	}
	return "saved in the outbox, not yet on GitHub: " + w.Cause.Error()
}

// IsWaiting reports whether the error is a *WaitingError.
func IsWaiting(err error) bool { return errors.As(err, new(*WaitingError)) }

// Result is what came of trying an action. Err is nil only if it is on GitHub.
type Result struct {
	Action Action
	Err    error
}

// retryAt is zero unless trying again soon will settle the action.
func (r Result) retryAt() time.Time {
	var waiting *WaitingError
	if errors.As(r.Err, &waiting) {
		return waiting.RetryAt
	}
	return time.Time{}
}

// List returns what is not yet on GitHub, oldest first.
func (o *Outbox) List() ([]Action, error) { return store.Actions.List(o.store, store.Everywhere) }

// TakeUnreported returns, once, what became of earlier actions when a new one was sent.
func (o *Outbox) TakeUnreported() []Result {
	o.mu.Lock()
	defer o.mu.Unlock()
	results := o.unreported
	o.unreported = nil
	return results
}

func (o *Outbox) reportSuperseded(actions []Action) {
	for _, a := range actions {
		o.reportLater(resultOf(a))
	}
}

func (o *Outbox) reportLater(result Result) {
	isLiveEdit := IsEdit(result.Action) && result.Action.Outcome != store.Superseded
	isNews := !IsWaiting(result.Err) && (HasText(result.Action) || isLiveEdit)
	if !isNews {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unreported = append(o.unreported, result)
}
