package compose

import (
	"context"
	"errors"
	"fmt"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// EditPost opens the editor on one of the user's comments or reviews, or on their unsent edit of it.
// Send gets the finished draft, off the UI's goroutine. If it meets a newer edit, the editor comes
// back with both.
func EditPost(host ui.Host, drafts Drafts, pull pr.ID, post pr.Post, send func(context.Context, pr.Draft) error) {
	if err := post.CheckEditable(); err != nil {
		host.Fail(err)
		return
	}
	var edit func(fresh pr.Draft)
	sent := func(err error) {
		var newer *review.NewerEditError
		switch {
		case errors.As(err, &newer):
			edit(newer.Draft)
			ExplainNewerEdit(host, newer)
		case outbox.IsWaiting(err):
			ShowWaiting(host, err)
		case err != nil:
			host.Fail(fmt.Errorf("%w; your edit is kept as a draft", err))
		default:
			host.Flash("Edited.")
		}
	}
	edit = func(fresh pr.Draft) {
		Revise(host, drafts, fresh, "Edit your "+post.Kind.String(), func(draft pr.Draft, finished bool) {
			switch {
			case !draft.IsChanged():
				host.Flash("Nothing was changed.")
			case !finished:
				host.Flash("Kept as a draft.")
			default:
				host.Write(func(ctx context.Context) func() {
					err := send(ctx, draft)
					return func() { sent(err) }
				})
			}
		})
	}
	edit(review.NewEdit(pull, post))
}

// Revise is Resume for a new text for something that is on GitHub.
func Revise(host ui.Host, drafts Drafts, fresh pr.Draft, title string, done func(draft pr.Draft, finished bool)) {
	file := newDraftFile(drafts, fresh)
	check := func(text string) error { return review.CheckEdit(withBody(file.begun, text)) }
	file.resume(host, Task{Title: title, Verb: "save", Check: check}, done)
}

// ExplainNewerEdit says why the editor has come back, and what is in it.
func ExplainNewerEdit(host ui.Host, newer *review.NewerEditError) {
	next := "Both edits are in this text; " + host.Key(keys.Done) + " saves it."
	if pr.HasEditMarkers(newer.Draft.Body) {
		next = "Both edits are here, between markers; keep what you want."
	}
	host.SetStatus(ui.Warn, "Nothing was sent: the "+newer.What+" was edited on GitHub in the meantime. "+next)
}

// ShowWaiting tells that a write is in the outbox, and how to see it there.
func ShowWaiting(host ui.Host, err error) {
	host.SetStatus(ui.Warn, fmt.Sprintf("It is %v. %s shows the outbox.", err, host.Key(keys.ShowOutbox)))
}
