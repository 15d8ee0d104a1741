package outbox

import (
	"cmp"
	"fmt"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

var reviewNames = map[pr.Verdict]string{
	pr.Approved:         "approval",
	pr.ChangesRequested: "request for changes",
	pr.Commented:        "review",
}

// Describe says what an action is.
func Describe(a Action) string {
	switch a.Kind {
	case store.DirectAction:
		return a.Body
	case store.ViewedAction:
		return "viewed mark on " + a.Body
	case store.CommentAction:
		return "comment"
	case store.EditAction:
		return describeEdit(a)
	case store.ReplyAction:
		return "reply at " + a.Thread.Anchor.String()
	case store.ResolveAction:
		return "resolving of the thread at " + a.Thread.Anchor.String()
	}
	what := reviewNames[a.Verdict] + " of " + a.Of.Head.Short()
	if len(a.Drafts) > 0 {
		what += " with " + pr.Plural(len(a.Drafts), "comment")
	}
	return what
}

// Reason says why an action is still in the outbox.
func Reason(a Action) string {
	switch {
	case a.Withdrawn != "":
		return "you took it back, and revq has yet to see whether GitHub got it first"
	case a.State == store.Uncertain && a.Problem == "":
		return "it has left, and GitHub has not answered"
	case a.Follows != "" && a.Problem == "":
		return "it goes once the " + leaderOf(a) + " is on GitHub"
	}
	return cmp.Or(a.Problem, "it goes when GitHub can be reached")
}

// String tells the result as a sentence with no full stop.
func (r Result) String() string {
	a := r.Action
	subject := fmt.Sprintf("Your %s on %s", Describe(a), a.Ref)
	switch {
	case r.Err == nil && a.Withdrawn != "":
		return subject + " is on GitHub: it had arrived before you took it back"
	case r.Err == nil:
		return subject + " is on GitHub"
	case a.State == store.Done:
		return subject + " was not sent: " + a.Problem
	case a.NeedsUser():
		return subject + " is held: " + a.Problem
	}
	return subject + " is waiting: " + Reason(a)
}
