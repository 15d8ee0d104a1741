package files

import (
	"context"
	"errors"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// commenter writes drafts, and changes threads and the user's own comments.
// An action that has a check counts on that check having passed.
type commenter struct {
	*env
	discussion *discussion
	loader     *loader
	cursor     *cursor
}

func (c *commenter) loadDrafts() {
	brief := c.discussion.detail.Brief
	read := func(ctx context.Context) ([]pr.Draft, error) { return c.Reviews.Drafts(ctx, brief) }
	ui.Load(c.host, read, func(drafts []pr.Draft, err error) {
		if err != nil {
			c.host.Fail(err)
			return
		}
		if !brief.SameCommits(c.discussion.detail.Brief) {
			return
		}
		c.discussion.drafts = slices.DeleteFunc(drafts, func(draft pr.Draft) bool { return !draft.InReview() })
		c.cursor.relayout()
	})
}

func (c *commenter) checkWritable() error { return c.discussion.detail.Writable() }

func (c *commenter) newDraft(kind pr.DraftKind, target pr.ID) pr.Draft {
	return review.NewDraft(c.discussion.detail.ID, kind, target)
}

// anchored puts a draft on lines of the cursor's file, if GitHub knows them by the same numbers.
func (c *commenter) anchored(draft pr.Draft, lines []diff.Line) (pr.Draft, error) {
	f := c.cursor.file()
	own := c.loader.doc.own
	anchor := f.view().anchor(lines)
	anchor.Path = f.Path
	if own.File(f.Path) != nil && !hasOwnNumbers(f, anchor) {
		const reason = "GitHub takes comments only on the pull request's own diff, " +
			"and this view numbers the line otherwise; press %s for all changes, and comment there"
		return draft, pr.Refuse(reason, c.host.Key(keys.ShowFiles))
	}
	return review.Place(draft, anchor, own)
}

// hasOwnNumbers reports whether each side that the anchor uses is that of the pull request's own diff.
func hasOwnNumbers(f *file, anchor pr.Anchor) bool {
	usesOld := anchor.Side == pr.Left || anchor.StartSide == pr.Left
	usesNew := anchor.Side == pr.Right || anchor.StartSide == pr.Right
	return (f.isOwnOld || !usesOld) && (f.isOwnNew || !usesNew)
}

// targetNote is the thread or draft that a comment is meant for. It is nil if the comment is for lines or a file.
func (c *commenter) targetNote() *note {
	n := c.cursor.note()
	if n == nil || !n.isThreadOrDraft() || c.cursor.isSelecting {
		return nil
	}
	return n
}

func (c *commenter) checkComment() error {
	if c.targetNote() != nil {
		return nil
	}
	return c.cursor.checkSelection()
}

func (c *commenter) comment() error {
	switch n := c.targetNote(); {
	case n == nil:
		return c.commentOnSelection()
	case n.draft != nil:
		c.editDraft(*n.draft)
	default:
		c.reply(n.thread)
	}
	return nil
}

func (c *commenter) commentOnSelection() error {
	draft, err := c.anchored(c.newDraft(pr.LineDraft, ""), c.cursor.selectedLines())
	if err != nil {
		return err
	}
	title := "Comment on " + draft.Anchor.String()
	if draft.Anchor.Side == pr.Left {
		title += " (old side)"
	}
	c.write(draft, title)
	return nil
}

func (c *commenter) reply(thread *pr.Thread) {
	draft := c.newDraft(pr.ReplyDraft, thread.ID)
	draft.Anchor = thread.Anchor
	c.write(draft, "Reply to "+thread.Comments[0].Author+" on "+draft.Anchor.String())
}

func (c *commenter) editDraft(draft pr.Draft) { c.write(draft, "Your draft on "+draft.Anchor.String()) }

func (c *commenter) write(draft pr.Draft, title string) {
	c.openEditor(draft, compose.Task{Title: title, Text: draft.Body})
}

func (c *commenter) openEditor(draft pr.Draft, task compose.Task) {
	c.cursor.clearSelection()
	task.Verb = "add to the review"
	task.Keep = func(typed string) error {
		changed := draft
		changed.Body = typed
		return c.Reviews.Save(changed)
	}
	task.Done = func(string, bool) { c.loadDrafts() }
	compose.Open(c.host, task)
}

// selectedNewLines leaves out the deleted lines, which a suggestion cannot replace.
func (c *commenter) selectedNewLines() []diff.Line {
	return slices.DeleteFunc(c.cursor.selectedLines(), func(line diff.Line) bool { return line.Op == diff.Delete })
}

func (c *commenter) checkSuggest() error {
	if err := c.cursor.checkSelection(); err != nil {
		return err
	}
	if len(c.selectedNewLines()) == 0 {
		return errors.New("a suggestion replaces lines of the new side; put the cursor on one")
	}
	return c.cursor.file().view().checkSuggestion(c.host.Key(keys.Raw))
}

func (c *commenter) suggest() error {
	draft, err := c.anchored(c.newDraft(pr.LineDraft, ""), c.selectedNewLines())
	if err != nil {
		return err
	}
	// The lines come from the pull request's own diff, whatever is shown.
	hunks, err := diff.Parse(c.loader.doc.own.File(draft.Anchor.Path).Patch)
	if err != nil {
		return err
	}
	replaced := newSideLines(hunks, draft.Anchor)
	original := strings.Join(replaced, "\n")
	if compose.Drops(original) || strings.Contains(original, "\r") {
		return errors.New("these lines hold a character that the editor would drop; comment on them instead")
	}
	task := compose.Task{
		Title:        "Suggest a change to " + draft.Anchor.String(),
		Text:         original,
		IsProposal:   true,
		IsSuggestion: true,
		Replaced:     replaced,
	}
	c.openEditor(draft, task)
	return nil
}

func (c *commenter) checkPlaceDraft() error {
	if err := c.cursor.checkSelection(); err != nil {
		return err
	}
	if len(c.discussion.lostDrafts()) == 0 {
		return errors.New("no draft needs a new place")
	}
	return nil
}

// placeDraft asks which of the drafts that lost their place goes on the selection.
func (c *commenter) placeDraft() error {
	lines := c.cursor.selectedLines()
	var moved []pr.Draft
	var items []dialog.Item
	for _, lost := range c.discussion.lostDrafts() {
		draft, err := c.anchored(lost, lines)
		if err != nil {
			return err
		}
		moved = append(moved, draft)
		items = append(items, dialog.Item{Text: lost.Anchor.String(), Detail: present.Gist(lost.Body)})
	}
	dialog.Pick(c.host, "Put which draft on "+moved[0].Anchor.String()+"?", items, func(i int) {
		ui.Do(c.host, func(context.Context) error { return c.Reviews.Save(moved[i]) }, c.loadDrafts)
	})
	c.cursor.clearSelection()
	return nil
}
