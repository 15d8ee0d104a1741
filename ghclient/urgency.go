package ghclient

import "context"

// Urgency decides the order of requests that wait for a turn, and which allowance they draw on.
type Urgency uint8

// The urgencies. Their values are released, so mostUrgentFirst gives their order.
const (
	Now   Urgency = iota // the user asked for it; only GitHub itself holds it back
	Soon                 // it fills the screen
	Later                // background work
	Next                 // the user is likely to need it in a moment
	Bulk                 // a command waits for it, and for many more like it
)

var mostUrgentFirst = []Urgency{Now, Soon, Bulk, Next, Later}

type urgencyKey struct{}

// WithUrgency marks the requests made under the returned context.
func WithUrgency(ctx context.Context, urgency Urgency) context.Context {
	return context.WithValue(ctx, urgencyKey{}, urgency)
}

// With is WithUrgency.
func With(ctx context.Context, urgency Urgency) context.Context {
	return WithUrgency(ctx, urgency)
}

// UrgencyOf reads the mark that WithUrgency made. With no mark it is Now.
func UrgencyOf(ctx context.Context) Urgency {
	urgency, _ := ctx.Value(urgencyKey{}).(Urgency)
	return urgency
}

type abandonKey struct{}

// WithAbandon returns a function that makes the context's unsent requests fail with
// context.Canceled. Unlike cancelling, it lets a request that has left finish: the server spends
// its time either way, so the answer is worth having.
func WithAbandon(ctx context.Context) (_ context.Context, abandon func()) {
	wanted, abandon := context.WithCancel(context.Background())
	return context.WithValue(ctx, abandonKey{}, wanted.Done()), abandon
}

// abandoned is closed once the context's requests are no longer wanted. It is nil if they always are.
func abandoned(ctx context.Context) <-chan struct{} {
	done, _ := ctx.Value(abandonKey{}).(<-chan struct{})
	return done
}

func isAbandoned(ctx context.Context) bool {
	select {
	case <-abandoned(ctx):
		return true
	default:
		return false
	}
}
