package comments

import (
	"errors"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// ApplyWith says how a thread's suggestion is committed.
func (b *Board) ApplyWith(apply func(*pr.Thread)) { b.apply = apply }

func (b *Board) suggests(thread *pr.Thread) bool {
	hasSuggestion := func(comment pr.Comment) bool { return b.digestOf(OfComment(comment)).hasSuggestion }
	return thread != nil && slices.ContainsFunc(thread.Comments, hasSuggestion)
}

// ApplyHandler commits a suggestion from a tab other than Files. The thread is nil if the cursor is on none.
func (b *Board) ApplyHandler(thread *pr.Thread) ui.Handler {
	return ui.On(keys.Apply, func() { b.apply(thread) }).Unless(func() error {
		switch {
		case b.apply == nil, !b.suggests(thread):
			return errors.New("put the cursor on a thread with a suggestion")
		case thread.Resolved, thread.Outdated:
			return review.Suggestion{Thread: *thread}.Applicable()
		}
		return b.detail.Writable()
	})
}
