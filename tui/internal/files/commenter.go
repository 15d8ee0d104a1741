package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/internal/service/review"
	"revq/tui/internal/comments"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// commenter begins drafts on lines, and tells the board which thread or draft the cursor is on.
// An action that has a check counts on that check having passed.
type commenter struct {
	*env
	discussion *discussion
	loader     *loader
	cursor     *cursor
}

func (c *commenter) checkWritable() error { return c.discussion.detail.Writable() }

func (c *commenter) newDraft() pr.Draft {
	return review.NewDraft(c.discussion.detail.ID, pr.LineDraft, "")
}

// anchored puts a draft on lines of the cursor's file, if GitHub knows them by the same numbers.
func (c *commenter) anchored(draft pr.Draft, lines []diff.Line) (pr.Draft, error) {
	f := c.cursor.file()
	own := c.loader.doc.own
	lacksNumber := func(line diff.Line) bool { return f.showsText() && isBorrowed(line) }
	numbered := slices.DeleteFunc(slices.Clone(lines), lacksNumber)
	anchor := f.view().anchor(numbered)
	anchor.Path = f.Path
	if len(numbered) == 0 && len(lines) > 0 {
		var err error
		f, anchor, err = c.originOfBorrowed()
		if err != nil {
			return draft, err
		}
	}
	if own.File(f.Path) != nil && !hasOwnNumbers(f, anchor) {
		const reason = "GitHub takes comments only on the pull request's own diff, " +
			"and this view numbers the line otherwise; press %s for all changes, and comment there"
		return draft, pr.Refuse(reason, c.host.Key(keys.ShowFiles))
	}
	return review.Place(draft, anchor, own)
}

// originOfBorrowed finds the line that a moved block had before an edit, where the pull request deletes it.
func (c *commenter) originOfBorrowed() (*file, pr.Anchor, error) {
	doc := c.loader.doc
	if r := c.cursor.row(); r.kind == codeRow {
		origin := c.cursor.layout.sectionOf(r).mark(r.index(c.cursor.onOldSide)).Origin
		if origin != nil && doc.folds.Fold(origin.Fold).IsBlock() {
			return doc.fileAt(origin.Path), pr.Anchor{Path: origin.Path, Side: pr.Left, Line: origin.Line}, nil
		}
	}
	const reason = "this line is from what the file is compared with, and is not in the pull request; " +
		"comment on a line beside it"
	return nil, pr.Anchor{}, pr.Refuse(reason)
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
	if c.targetNote() == nil {
		return c.commentOnSelection()
	}
	c.Board.Reply(c.subjects()[0])
	return nil
}

func (c *commenter) commentOnSelection() error {
	lines := c.cursor.selectedLines()
	if own := c.loader.doc.own.File(c.cursor.file().Path); own != nil && !own.HasLinesOnGitHub() {
		return c.commentOnFileAbout(lines)
	}
	draft, err := c.anchored(c.newDraft(), lines)
	if err != nil {
		return err
	}
	title := "Comment on " + draft.Anchor.String()
	if draft.Anchor.Side == pr.Left {
		title += " (old side)"
	}
	c.openEditor(draft, compose.Task{Title: title})
	return nil
}

// commentOnFileAbout quotes lines that only revq can show, in a comment on their file.
func (c *commenter) commentOnFileAbout(lines []diff.Line) error {
	const mostQuoted = 20
	draft, err := c.anchored(c.newDraft(), nil)
	if err != nil {
		return err
	}
	task := compose.Task{Title: "Comment on " + draft.Anchor.String()}
	if len(lines) > 0 {
		task.Title += " (binary to GitHub)"
		task.Text = fmt.Sprintf("At line %d:\n\n", keyOf(lines[0]).number)
		for _, line := range lines[:min(len(lines), mostQuoted)] {
			shown, _ := window(strings.TrimSuffix(line.Text, "\r"), 0)
			task.Text += "    " + safetext.Line(shown) + "\n"
		}
		task.Text += "\n"
	}
	c.openEditor(draft, task)
	return nil
}

func (c *commenter) openEditor(draft pr.Draft, task compose.Task) {
	c.cursor.clearSelection()
	c.Board.Compose(draft, task)
}

// subjects are the thread or draft under the cursor, and those directly below it.
func (c *commenter) subjects() []comments.Subject {
	var subjects []comments.Subject
	for i, r := range c.cursor.layout.rows[c.cursor.index():] {
		n := c.cursor.layout.noteOf(r)
		switch {
		case n == nil && i > 0:
			return subjects
		case n == nil, !n.isThreadOrDraft():
		case i == 0:
			subjects = append(subjects, c.discussion.subjectOf(n, r.comment()))
		case r.comment() == 0:
			subjects = append(subjects, comments.Subject{Thread: n.thread, Draft: n.draft})
		}
	}
	return subjects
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
	draft, err := c.anchored(c.newDraft(), c.selectedNewLines())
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
	if compose.WouldDrop(original) || strings.Contains(original, "\r") {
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
		ui.Do(c.host, func(context.Context) error { return c.Reviews.Save(moved[i]) }, c.Board.LoadDrafts)
	})
	c.cursor.clearSelection()
	return nil
}
