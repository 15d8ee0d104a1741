package outbox

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Request is an action as the user asks for it.
type Request struct {
	Action
	FromDraft bool   // the Body was typed in the editor, so it must still be the stored draft
	Command   string // a comment for a bot, to follow an approval
	Resolves  bool   // the thread of a reply is to be resolved after it
}

// Queued is a request that is on disk.
type Queued struct {
	Action  Action
	Command Action // zero if there is none
	Resolve Action // likewise
}

// Submit is Enqueue and then Send, for a request with no command.
func (o *Outbox) Submit(ctx context.Context, r Request) error {
	queued, err := o.Enqueue(r)
	if err != nil {
		return err
	}
	return o.Send(ctx, queued.Action)
}

// Enqueue saves a request, takes over its drafts, and takes back the actions that it supersedes.
// It makes no request to GitHub.
func (o *Outbox) Enqueue(r Request) (Queued, error) {
	r.Action = o.stamp(r.Action)
	if r.Login != "" {
		_ = o.claim(r.Login) // so that earlier actions stay earlier; the next flush reports any failure
	}
	var queued Queued
	var superseded []Action
	var refusal error
	err := o.store.WriteText(r.ID, typedText(r), func(tx *store.Tx) {
		refusal = takeDrafts(tx, r)
		if refusal != nil {
			return
		}
		if r.Verdict == pr.Approved {
			for _, known := range store.Reviews.In(tx, string(r.Pull)) {
				r.Overrides = append(r.Overrides, known.Review)
			}
		}
		q := openQueue(tx, r.Ref)
		queued.Action, superseded = q.addOrRepeat(r.Action)
		if r.Command != "" {
			queued.Command, _ = q.addOrRepeat(commandAfter(queued.Action, r.Command))
		}
		if r.Resolves {
			queued.Resolve = q.put(resolveAfter(queued.Action))
		}
	})
	if err = errors.Join(err, refusal); err != nil {
		return Queued{}, err
	}
	o.reportSuperseded(superseded)
	o.store.Announce(r.Ref)
	return queued, nil
}

// typedText is the part of a request that is nowhere else on disk.
func typedText(r Request) string {
	if r.FromDraft || !HasText(r.Action) {
		return ""
	}
	return r.Body
}

func (o *Outbox) stamp(a Action) Action {
	a.ID = rand.Text()
	a.State = store.Waiting
	a.AskedAt = o.github.Now()
	return o.bind(a)
}

func commandAfter(approval Action, text string) Action {
	return Action{
		ID: rand.Text(), Kind: store.CommentAction, State: store.Waiting, Body: text, Follows: approval.ID,
		Ref: approval.Ref, Pull: approval.Pull, Of: approval.Of,
		AskedAt: approval.AskedAt, Login: approval.Login, Credential: approval.Credential,
	}
}

// takeDrafts removes the drafts that a request posts, so that no other window can post them too.
func takeDrafts(tx *store.Tx, r Request) error {
	if !HasText(r.Action) {
		return nil
	}
	key := store.DraftKey(r.Pull, r.Ref)
	stored := store.Drafts.In(tx, key)
	if err := checkDrafts(r, stored); err != nil {
		return err
	}
	for _, draft := range stored {
		isMessage := draft.ID == messageID(r.Action) && sameTrimmedText(draft.Body, r.Body)
		isComment := slices.ContainsFunc(r.Drafts, func(d pr.Draft) bool { return d.ID == draft.ID })
		if isMessage || isComment {
			store.Drafts.Delete(tx, key, draft.ID)
		}
	}
	return nil
}

func (q *queue) addOrRepeat(a Action) (queued Action, superseded []Action) {
	earlier, isRepeat := findRepeat(a, q.actions)
	if !isRepeat {
		return a, q.add(a)
	}
	if earlier.NeedsUser() {
		earlier.State = store.Waiting
		earlier.IsEditing = false
		// Only for a held action: one that is waiting may have made these pending comments itself.
		earlier.AcceptedPending = a.AcceptedPending
	}
	earlier.AskedAt = a.AskedAt
	earlier.Title = a.Title
	earlier.Overrides = a.Overrides
	return q.put(earlier), nil
}

// Send sends a queued action, after any earlier ones that it must follow. The error is *WaitingError if it
// will go later. If it is refused, its text is a draft again.
func (o *Outbox) Send(ctx context.Context, a Action) error {
	result := o.flushFor(ctx, a)
	// A doubt from before this call ends within seconds, which is worth waiting for.
	isUntried := result.Action.Attempts == a.Attempts
	if retryAt := result.retryAt(); isUntried && !retryAt.IsZero() && sleepUntil(ctx, retryAt) == nil {
		result = o.flushFor(ctx, a)
	}
	if a.Kind == store.ViewedAction && result.Action.Outcome == store.Superseded {
		return nil
	}
	return result.Err
}

func (o *Outbox) flushFor(ctx context.Context, a Action) Result {
	results, flushErr := o.flush(ctx, a.Ref.Key())
	var own Result
	for _, result := range results {
		if result.Action.ID == a.ID {
			own = result
		} else if result.Action.Follows != a.ID {
			o.reportLater(result)
		}
	}
	switch {
	case flushErr != nil:
		return Result{a, &WaitingError{Cause: flushErr}}
	case own.Action.ID == "":
		return o.lookUp(a)
	case own.Action.State == store.Held && !own.Action.IsEditing && !errors.Is(own.Err, errInterrupted):
		return o.giveBack(own)
	}
	return own
}

func (o *Outbox) lookUp(a Action) (result Result) {
	if err := o.store.Write(func(tx *store.Tx) { result = openQueue(tx, a.Ref).storedResult(a) }); err != nil {
		return Result{a, err}
	}
	return result
}

// giveBack ends an action that was refused while the user waited for the answer, so it need not be held.
func (o *Outbox) giveBack(refused Result) Result {
	err := o.change(refused.Action.Ref, func(q *queue) error {
		if stored, ok := q.find(refused.Action.ID); ok && stored.State == store.Held {
			refused.Action = q.end(stored, store.Refused, stored.Problem)
		}
		return nil
	})
	refused.Err = errors.Join(refused.Err, err)
	return refused
}
