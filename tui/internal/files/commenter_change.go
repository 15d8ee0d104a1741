package files

import (
	"context"
	"errors"

	"revq/internal/rules/pr"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// changeThread writes to GitHub, then shows the result and a message.
func (c *commenter) changeThread(message string, write func(context.Context, pr.Brief) error) {
	brief := c.discussion.detail.Brief
	writeAndRefresh := func(ctx context.Context) error {
		if err := write(ctx, brief); err != nil {
			return err
		}
		_, _ = c.Pulls.Refresh(ctx, brief.Ref) // if it fails, the next refresh shows the change
		return nil
	}
	ui.Do(c.host, writeAndRefresh, func() { c.host.Flash(message) })
}

func (c *commenter) checkResolve() error {
	if c.cursor.nearestNote(note.isThread) == nil {
		return pr.Refuse("put the cursor on a thread; %s goes to the next", c.host.Key(keys.NextThread))
	}
	return nil
}

func (c *commenter) toggleResolved() {
	thread := *c.cursor.nearestNote(note.isThread).thread
	c.discussion.resetFold(&thread)
	c.cursor.relayout()
	message := "Resolved."
	if thread.Resolved {
		message = "Reopened."
	}
	c.changeThread(message, func(ctx context.Context, brief pr.Brief) error {
		return c.Reviews.SetResolved(ctx, brief, thread, !thread.Resolved)
	})
}

func ownComments(thread *pr.Thread) []pr.Comment {
	var own []pr.Comment
	for _, comment := range thread.Comments {
		if comment.Mine {
			own = append(own, comment)
		}
	}
	return own
}

// ownNote is the nearest draft, or thread with a comment of the user's. It is nil if there is none.
func (c *commenter) ownNote() *note {
	return c.cursor.nearestNote(func(n note) bool {
		return n.draft != nil || (n.thread != nil && len(ownComments(n.thread)) > 0)
	})
}

func (c *commenter) checkOwn() error {
	if c.ownNote() == nil {
		return errors.New("put the cursor on a draft or a comment of yours")
	}
	return nil
}

// withOwn acts on the user's draft or comment here. If the thread has several, it asks which is meant.
func (c *commenter) withOwn(onDraft func(pr.Draft), onComment func(pr.Comment)) {
	n := c.ownNote()
	if n.draft != nil {
		onDraft(*n.draft)
		return
	}
	comments := ownComments(n.thread)
	if len(comments) == 1 {
		onComment(comments[0])
		return
	}
	items := make([]dialog.Item, len(comments))
	for i, comment := range comments {
		items[i].Text = present.Gist(comment.Body)
	}
	dialog.Pick(c.host, "Which comment?", items, func(i int) { onComment(comments[i]) })
}

func (c *commenter) editOwn() { c.withOwn(c.editDraft, c.editComment) }

func (c *commenter) deleteOwn() { c.withOwn(c.deleteDraft, c.deleteComment) }

func (c *commenter) editComment(comment pr.Comment) {
	brief := c.discussion.detail.Brief
	compose.EditPost(c.host, c.Reviews, brief.ID, comment.Post(), func(ctx context.Context, draft pr.Draft) error {
		err := c.Reviews.EditComment(ctx, brief, draft)
		if err == nil {
			_, _ = c.Pulls.Refresh(ctx, brief.Ref) // if it fails, the next refresh shows the change
		}
		return err
	})
}

func (c *commenter) deleteDraft(draft pr.Draft) {
	c.confirmDelete("Delete this draft?", draft.Body, func(context.Context) error { return c.Reviews.Discard(draft) })
}

func (c *commenter) deleteComment(comment pr.Comment) {
	brief := c.discussion.detail.Brief
	c.confirmDelete("Delete this comment from GitHub?", comment.Body, func(ctx context.Context) error {
		err := c.Reviews.DeleteComment(ctx, brief, comment.Post())
		_, _ = c.Pulls.Refresh(ctx, brief.Ref) // if it fails, the next refresh shows the change
		return err
	})
}

func (c *commenter) confirmDelete(title, body string, remove func(context.Context) error) {
	send := func(ctx context.Context, _ string) (string, error) { return "Deleted.", remove(ctx) }
	dialog.Confirm(c.host, dialog.Question{
		Title: title,
		Prepare: func(context.Context, dialog.Options) (dialog.Offer, error) {
			return dialog.Offer{Message: body, Send: send}, nil
		},
		OnResult: func(message string, err error) {
			if err != nil {
				c.host.Fail(err)
			} else {
				c.host.Flash(message)
			}
			c.loadDrafts()
		},
	})
}
