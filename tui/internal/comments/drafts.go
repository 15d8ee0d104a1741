package comments

import (
	"revq/internal/rules/pr"
	"revq/tui/internal/compose"
)

// EditDraft opens the editor on one of the Drafts.
func (b *Board) EditDraft(draft pr.Draft) {
	if thread := b.detail.Thread(draft.Target); thread != nil {
		b.writeReply(thread, draft, "")
		return
	}
	b.Compose(draft, compose.Task{Title: "Your draft on " + draft.Anchor.String(), Text: draft.Body})
}

// Compose opens the editor on a draft that goes out with a review.
func (b *Board) Compose(draft pr.Draft, task compose.Task) {
	task.Verb = "add to the review"
	task.Keep = func(typed string) error {
		changed := draft
		changed.Body = typed
		return b.Reviews.Save(changed)
	}
	task.Done = func(string, bool) { b.LoadDrafts() }
	compose.Open(b.host, task)
}
