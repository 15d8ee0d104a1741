// Package outbox gets an action from disk onto GitHub, once.
//
// GitHub's writes have no idempotency key. So an action is saved before it leaves, with the ids of
// the user's earlier posts; if its outcome is unknown, a later post that matches it is proof that it
// arrived, and only its absence well after it left allows another try.
package outbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/pr"
	"revq/internal/store"
)

// Action is something that the user asked for and GitHub is not known to have.
type Action = store.Action

// Outbox is safe for concurrent use, also by two copies of revq.
type Outbox struct {
	github *ghclient.Client
	store  *store.Store
}

// New makes an Outbox.
func New(github *ghclient.Client, st *store.Store) *Outbox { return &Outbox{github, st} }

// Waiting says that an action is saved and will go later.
type Waiting struct {
	Cause   error
	RetryAt time.Time // set while GitHub may still be applying it
}

func (w *Waiting) Error() string { return "saved in the outbox, not yet on GitHub: " + w.Cause.Error() }

// Describe says what an action is.
func Describe(a Action) string {
	switch a.Kind {
	case store.DirectAction:
		return a.Body
	case store.ViewedAction:
		return "viewed mark on " + a.Body
	case store.CommentAction:
		return "comment"
	}
	what := map[pr.Verdict]string{pr.Approved: "approval", pr.ChangesRequested: "request for changes", pr.Commented: "review"}[a.Verdict] + " of " + a.Of.Head.Short()
	if len(a.Drafts) > 0 {
		what += " with " + pr.Plural(len(a.Drafts), "comment")
	}
	return what
}

// HasText reports whether the action's Body is the user's own words.
func HasText(a Action) bool { return a.Kind == store.CommentAction || a.Kind == store.ReviewAction }

// List returns what is not yet on GitHub, oldest first.
func (o *Outbox) List() ([]Action, error) { return store.Actions.List(o.store, store.Everywhere) }

func (o *Outbox) save(a Action) error {
	defer o.store.Announce(a.Ref)
	return o.store.Write(func(tx *store.Tx) { store.Actions.Put(tx, a.Ref.Key(), a.ID, a) })
}

func messageKind(a Action) pr.DraftKind {
	if a.Kind == store.CommentAction {
		return pr.CommentDraft
	}
	return pr.MessageDraft
}

// Submit saves an action, taking over its drafts, and sends it after any earlier ones for the same
// pull request. The error is *Waiting if it will go later. After any other, its text is a draft again.
func (o *Outbox) Submit(ctx context.Context, a Action) error {
	a.ID, a.Asked = rand.Text(), time.Now()
	err := o.store.Write(func(tx *store.Tx) {
		waiting := store.Actions.In(tx, a.Ref.Key())
		for i, other := range waiting {
			overruled := slices.ContainsFunc(waiting[i+1:], func(later Action) bool { return later.Kind == store.ReviewAction })
			switch {
			case a.Kind == store.ViewedAction && other.Kind == a.Kind && other.Body == a.Body:
				a.ID = other.ID
			case repeats(a, other) && (a.Kind != store.ReviewAction || !overruled):
				if other.Held { // otherwise the pending comments now in view may be its own
					other.Joins = a.Joins
				}
				other.Asked, other.Held = a.Asked, false
				a = other
			}
		}
		store.Actions.Put(tx, a.Ref.Key(), a.ID, a)
		for _, draft := range store.Drafts.In(tx, string(a.Pull)) {
			isMessage := draft.Kind == messageKind(a) && sameText(draft.Body, a.Body)
			if isMessage || slices.ContainsFunc(a.Drafts, func(d pr.Draft) bool { return d.ID == draft.ID }) {
				store.Drafts.Delete(tx, string(a.Pull), draft.ID)
			}
		}
	})
	if err != nil {
		return err
	}
	o.store.Announce(a.Ref)
	outcomes, err := o.flush(ctx, a.Ref.Key())
	if err != nil {
		return &Waiting{Cause: err}
	}
	for _, outcome := range outcomes {
		if outcome.Action.ID == a.ID {
			if outcome.Action.Held && a.Pull != "" {
				return errors.Join(outcome.Err, o.Cancel(ctx, a))
			}
			return outcome.Err
		}
	}
	return o.fateOf(a)
}

// fateOf is for an action that another copy of revq dealt with first.
func (o *Outbox) fateOf(a Action) error {
	left, err := store.Actions.List(o.store, a.Ref.Key())
	if at := slices.IndexFunc(left, func(other Action) bool { return other.ID == a.ID }); at >= 0 {
		return &Waiting{Cause: errors.New(left[at].Problem)}
	}
	return err
}

func repeats(a, other Action) bool {
	return a.Kind == other.Kind && a.Verdict == other.Verdict && a.Of.Head == other.Of.Head && a.Of.Into == other.Of.Into && sameText(a.Body, other.Body) && len(a.Drafts) == 0
}

func sameText(a, b string) bool {
	tidy := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return tidy(a) == tidy(b)
}

// Outcome is what became of an action. Err is nil if it is on GitHub.
type Outcome struct {
	Action Action
	Err    error
}

// Flush sends what waits. A patient one also waits out the time in which GitHub may still be applying a write.
func (o *Outbox) Flush(ctx context.Context, patient bool) (outcomes []Outcome, err error) {
	const mostRounds = 3
	for round := 1; ; round++ {
		found, err := o.flush(ctx, store.Everywhere)
		var retryAt time.Time
		for _, outcome := range found {
			if waiting := new(Waiting); errors.As(outcome.Err, &waiting) && waiting.RetryAt.After(retryAt) {
				retryAt = waiting.RetryAt
			}
		}
		if err != nil || !patient || retryAt.IsZero() || round == mostRounds {
			return append(outcomes, found...), err
		}
		outcomes = append(outcomes, slices.DeleteFunc(found, func(outcome Outcome) bool { return errors.As(outcome.Err, new(*Waiting)) })...)
		select {
		case <-time.After(time.Until(retryAt)):
		case <-ctx.Done():
			return outcomes, ctx.Err()
		}
	}
}

func (o *Outbox) flush(ctx context.Context, scope string) (outcomes []Outcome, err error) {
	if actions, err := store.Actions.List(o.store, scope); !slices.ContainsFunc(actions, func(a Action) bool { return !a.Held }) {
		return nil, err
	}
	// Confirming the login switches the store to it, so nobody's action goes out under another's token.
	if _, err := o.github.Login(ctx); err != nil {
		return nil, err
	}
	unlock, err := o.store.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	actions, err := store.Actions.List(o.store, scope)
	blocked, heldReview := map[string]bool{}, map[string]bool{}
	for i, a := range actions {
		switch why := whyHold(a, actions[i+1:], heldReview[a.Ref.Key()]); {
		case a.Held:
		case why != "":
			a.Held, a.Problem = true, why
			outcomes = append(outcomes, Outcome{a, errors.Join(pr.Refusal(why), o.save(a))})
		case blocked[a.Ref.Key()]:
			outcomes = append(outcomes, Outcome{a, &Waiting{Cause: errors.New("an earlier action for this pull request goes first")}})
		default:
			outcome := o.settle(ctx, a)
			blocked[a.Ref.Key()] = errors.As(outcome.Err, new(*Waiting))
			outcomes, a = append(outcomes, outcome), outcome.Action
		}
		heldReview[a.Ref.Key()] = heldReview[a.Ref.Key()] || a.Held && a.Kind == store.ReviewAction
	}
	return outcomes, err
}

// whyHold gives the reason that other actions in the outbox make this one unsafe to send, or "".
func whyHold(a Action, later []Action, afterHeldReview bool) string {
	followsApproval := a.Kind == store.CommentAction && a.Of.Head != ""
	overrules := func(other Action) bool { return other.Ref.Key() == a.Ref.Key() && other.Verdict == pr.ChangesRequested }
	switch {
	case followsApproval && afterHeldReview:
		return "the approval that it follows is held"
	case a.Verdict == pr.Approved && a.Left.IsZero() && slices.ContainsFunc(later, overrules):
		return "you requested changes after it" // even a moment's approval can set off an auto-merge
	}
	return ""
}

// settle tries an action, and records what came of it.
func (o *Outbox) settle(ctx context.Context, a Action) Outcome {
	d := &delivery{Outbox: o, Action: a}
	err := d.deliver(ctx)
	a = d.Action
	waiting := new(Waiting)
	switch {
	case err == nil:
		// If this fails, the action is found on GitHub the next time.
		_ = o.store.Write(func(tx *store.Tx) {
			if d.review != "" && a.Verdict != pr.Commented {
				store.Reviews.Put(tx, string(a.Pull), string(d.review), store.Reviewed{Review: d.review, Of: a.Of})
			}
			store.Actions.Delete(tx, a.Ref.Key(), a.ID)
		})
		o.store.Announce(a.Ref)
		return Outcome{Action: a}
	case errors.As(err, &waiting):
		a.Problem = waiting.Cause.Error()
	case ghclient.IsTransient(err), ghclient.Is(err, ghclient.SignedOut):
		a.Problem, err = err.Error(), &Waiting{Cause: err}
	default:
		d.retract(ctx)
		a.Problem, a.Held = err.Error(), true
	}
	_ = o.save(a) // what matters, that it may have left, was saved before it did
	return Outcome{a, err}
}

// edit changes an action while no copy of revq is sending. It fails if the action has gone.
func (o *Outbox) edit(ctx context.Context, a Action, change func(tx *store.Tx, stored Action) error) error {
	unlock, err := o.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	defer o.store.Announce(a.Ref)
	refusal := pr.Refuse("it has been sent in the meantime")
	err = o.store.Write(func(tx *store.Tx) {
		for _, stored := range store.Actions.In(tx, a.Ref.Key()) {
			if stored.ID == a.ID {
				refusal = change(tx, stored)
			}
		}
	})
	return errors.Join(err, refusal)
}

// longestDoubt is how long an action that cannot be looked up stays beyond cancelling.
const longestDoubt = 24 * time.Hour

var errMayHaveLanded = pr.Refusal("it may be on GitHub already; wait until revq has looked")

func mayHaveLanded(a Action) bool { return HasText(a) && !a.Left.IsZero() && !a.Held }

// Cancel takes an action out of the outbox, and turns its text back into drafts.
func (o *Outbox) Cancel(ctx context.Context, a Action) error {
	return o.edit(ctx, a, func(tx *store.Tx, a Action) error {
		if mayHaveLanded(a) && time.Since(a.Left) < longestDoubt {
			return errMayHaveLanded
		}
		store.Actions.Delete(tx, a.Ref.Key(), a.ID)
		if HasText(a) {
			Keep(tx, a.Pull, messageKind(a), a.Body)
		}
		for _, draft := range a.Drafts {
			store.Drafts.Put(tx, string(a.Pull), draft.ID, draft)
		}
		return nil
	})
}

// Keep saves a text that was not posted as the draft of its kind, after any that is there.
func Keep(tx *store.Tx, pull pr.ID, kind pr.DraftKind, text string) {
	if strings.TrimSpace(text) == "" || pull == "" {
		return
	}
	for _, draft := range store.Drafts.In(tx, string(pull)) {
		if draft.Kind == kind && !strings.Contains(text, draft.Body) {
			text = draft.Body + "\n\n" + text
		}
	}
	store.Drafts.Put(tx, string(pull), string(kind), pr.Draft{ID: string(kind), Pull: pull, Kind: kind, Body: text})
}

// Rewrite changes an action's text and holds it, unless it may already be on GitHub under the old text.
func (o *Outbox) Rewrite(ctx context.Context, a Action, body string) error {
	return o.edit(ctx, a, func(tx *store.Tx, a Action) error {
		if mayHaveLanded(a) {
			return errMayHaveLanded
		}
		a.Body, a.Held, a.Problem = body, true, cmp.Or(a.Problem, "you were editing it")
		store.Actions.Put(tx, a.Ref.Key(), a.ID, a)
		return nil
	})
}

// Release lets a held action be tried again. Its guards still apply.
func (o *Outbox) Release(ctx context.Context, a Action) error {
	return o.edit(ctx, a, func(tx *store.Tx, a Action) error {
		if a.Kind == store.DirectAction {
			return pr.Refuse("this is never sent again from the outbox; check the pull request, then cancel it here")
		}
		a.Held, a.Asked, a.Problem = false, time.Now(), ""
		store.Actions.Put(tx, a.Ref.Key(), a.ID, a)
		return nil
	})
}

// Once does something that must not wait, such as a merge. It is on disk while it is under way, and
// is never sent again. If its reply is lost, landed is asked whether it happened.
func (o *Outbox) Once(ctx context.Context, ref pr.Ref, what string, send func() error, landed func() bool) error {
	if _, err := o.github.Login(ctx); err != nil {
		return err
	}
	unlock, err := o.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	a := Action{ID: rand.Text(), Kind: store.DirectAction, Ref: ref, Body: what, Asked: time.Now(), Left: time.Now()}
	if err := o.save(a); err != nil {
		return err
	}
	if err = send(); ghclient.Uncertain(err) && landed() {
		err = nil
	}
	if ghclient.Uncertain(err) {
		a.Held, a.Problem = true, errUnknownOutcome.Error()
		return errors.Join(fmt.Errorf("%s: %w (%s)", what, errUnknownOutcome, ghclient.Cause(err)), o.save(a))
	}
	_ = o.store.Write(func(tx *store.Tx) { // if this fails, it shows as one to check
		for _, other := range store.Actions.In(tx, ref.Key()) {
			if other.ID == a.ID || err == nil && other.Kind == a.Kind && other.Body == what {
				store.Actions.Delete(tx, ref.Key(), other.ID)
			}
		}
	})
	o.store.Announce(ref)
	return err
}

var errUnknownOutcome = errors.New("it is not known whether GitHub did this, and it will not be sent again; check the pull request")
