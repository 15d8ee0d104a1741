package files

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"revq/internal/diff"
	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (t *Tab) actOnComments(press keys.Press) bool {
	act := map[keys.Action]func() error{
		keys.Comment: t.comment, keys.Suggest: t.suggest, keys.Resolve: t.resolve, keys.PlaceDraft: t.placeDraft,
		keys.EditOwn: t.editOwn, keys.DeleteOwn: t.deleteOwn, keys.Select: t.addToBatch, keys.Apply: t.applySuggestions,
	}[press.Action]
	switch {
	case press.Action == keys.SelectLines && t.anchor < 0:
		t.anchor = t.pager.Cursor.Item
	case press.Action == keys.SelectLines, press.Action == keys.Back && t.anchor >= 0:
		t.anchor = -1
	case act == nil:
		return false
	case t.detail.Archived:
		t.host.Fail(t.detail.Writable())
	default:
		if err := act(); err != nil {
			t.host.Fail(err)
		}
	}
	return true
}

func (t *Tab) selection() (first, last int) {
	if t.anchor < 0 {
		return t.pager.Cursor.Item, t.pager.Cursor.Item
	}
	return min(t.anchor, t.pager.Cursor.Item), max(t.anchor, t.pager.Cursor.Item)
}

// selected gives the lines under the cursor or the selection; none if it is on a file as a whole.
func (t *Tab) selected() (f *file, lines []diff.Line, err error) {
	first, last := t.selection()
	if f = t.fileOf(t.rows[first]); f == nil || f != t.fileOf(t.rows[last]) {
		return nil, nil, errors.New("put the cursor on a line or on a file's header, and keep a selection within one file")
	}
	var across []diff.Line // side by side, where the chosen side is blank
	for _, r := range t.rows[first : last+1] {
		switch {
		case r.kind != codeRow:
		case t.oldSide && r.left < 0, !t.oldSide && r.right < 0:
			across = append(across, t.lineOf(r))
		default:
			lines = append(lines, t.lineOf(r))
		}
	}
	if len(lines) == 0 {
		return f, across, nil
	}
	return f, lines, nil
}

// placed puts a draft on lines of what is shown, if GitHub knows them by the same numbers.
func (t *Tab) placed(draft pr.Draft, f *file, lines []diff.Line) (pr.Draft, error) {
	anchor := pr.Anchor{Path: f.Path}
	if len(lines) > 0 {
		anchor.Side, anchor.Line = sideOf(lines[len(lines)-1])
		if side, line := sideOf(lines[0]); side != anchor.Side || line != anchor.Line {
			anchor.StartSide, anchor.StartLine = side, line
		}
	}
	uses := func(side pr.Side) bool { return anchor.Side == side || anchor.StartSide == side }
	if t.whole.File(f.Path) != nil && (uses(pr.Left) && !f.sameOld || uses(pr.Right) && !f.sameNew) {
		return draft, pr.Refuse("GitHub takes comments only on the pull request's own diff, and this view numbers the line otherwise; press %s for all changes, and comment there", t.host.Key(keys.ShowFiles))
	}
	return review.Place(draft, anchor, t.whole)
}

func (t *Tab) comment() error {
	if n := t.noteHere(); n != nil && t.anchor < 0 && n.id() != "" {
		if n.draft != nil {
			return t.editOwn()
		}
		draft := review.NewDraft(t.detail.ID, pr.ReplyDraft, n.thread.ID)
		draft.Anchor = n.thread.Anchor
		t.write(draft, "Reply to "+n.thread.Comments[0].Author+" on "+draft.Anchor.String())
		return nil
	}
	f, lines, err := t.selected()
	if err != nil {
		return err
	}
	draft, err := t.placed(review.NewDraft(t.detail.ID, pr.LineDraft, ""), f, lines)
	if err == nil {
		t.write(draft, "Comment on "+draft.Anchor.String()+map[bool]string{true: " (old side)"}[draft.Anchor.Side == pr.Left])
	}
	return err
}

func (t *Tab) write(draft pr.Draft, title string) {
	t.edit(draft, compose.Task{Title: title, Text: draft.Body}, func(text string) string { return text })
}

// edit opens the editor on a draft whose body is made from what is typed.
func (t *Tab) edit(draft pr.Draft, task compose.Task, body func(string) string) {
	with := func(text string) pr.Draft {
		changed := draft
		changed.Body = body(text)
		return changed
	}
	t.anchor, task.Verb = -1, "add to the review"
	task.Keep = func(text string) error { return t.Reviews.Save(with(text)) }
	task.Done = func(text string, finished bool) {
		if t.loadDrafts(); finished && text != "" && body(text) == "" {
			t.host.Flash("You changed nothing, so nothing is suggested.")
		}
	}
	compose.Open(t.host, task)
}

func (t *Tab) suggest() error {
	f, lines, err := t.selected()
	lines = slices.DeleteFunc(lines, func(line diff.Line) bool { return line.Op == diff.Delete })
	switch {
	case err != nil:
		return err
	case len(lines) == 0:
		return errors.New("a suggestion replaces lines of the new side; put the cursor on one")
	case f.asCells():
		return pr.Refuse("a suggestion replaces lines of the notebook's JSON; press %s to see those first", t.host.Key(keys.Raw))
	}
	draft, err := t.placed(review.NewDraft(t.detail.ID, pr.LineDraft, ""), f, lines)
	if err != nil {
		return err
	}
	replaced := newLines(t.hunksOf(f), draft.Anchor)
	original := strings.Join(replaced, "\n")
	if compose.Drops(original) || strings.Contains(original, "\r") {
		return errors.New("these lines hold a character that the editor would drop; comment on them instead")
	}
	task := compose.Task{
		Title: "Suggest a change to " + draft.Anchor.String(),
		Text:  original, IsProposal: true, Markdown: pr.Suggest, Replaced: replaced,
	}
	t.edit(draft, task, func(text string) string {
		if text == original && text != "" { // nothing, in place of a blank line, deletes it
			return ""
		}
		return pr.Suggest(text)
	})
	return nil
}

// hunksOf are those of the pull request's own diff, whatever is shown.
func (t *Tab) hunksOf(f *file) []diff.Hunk {
	hunks, _ := diff.Parse(t.whole.File(f.Path).Patch) // Place has just read them
	return hunks
}

func (t *Tab) placeDraft() error {
	lost := slices.DeleteFunc(slices.Clone(t.drafts), func(d pr.Draft) bool { return d.Lost == "" })
	f, lines, err := t.selected()
	if len(lost) == 0 || err != nil {
		return cmp.Or(err, errors.New("no draft needs a new place"))
	}
	items := make([]dialog.Item, len(lost))
	for i, draft := range lost {
		if lost[i], err = t.placed(draft, f, lines); err != nil {
			return err
		}
		items[i] = dialog.Item{Text: draft.Anchor.String(), Detail: present.Gist(draft.Body)}
	}
	dialog.Pick(t.host, "Put which draft on "+lost[0].Anchor.String()+"?", items, func(i int) {
		ui.Do(t.host, func(context.Context) error { return t.Reviews.Save(lost[i]) }, t.loadDrafts)
	})
	t.anchor = -1
	return nil
}

// near is the thread or draft under the cursor, or the first one on the cursor's line.
func (t *Tab) near(matches func(note) bool) *note {
	for at := t.pager.Cursor.Item; at < len(t.rows) && (at == t.pager.Cursor.Item || t.rows[at].kind == noteRow); at++ {
		r := t.rows[at]
		isNewNote := r.kind == noteRow && (at == t.pager.Cursor.Item || r.comment() == 0)
		if isNewNote && matches(t.notes[r.left]) {
			return &t.notes[r.left]
		}
	}
	return nil
}

// change does something to a thread on GitHub, then shows the result.
func (t *Tab) change(said string, write func(context.Context, pr.Brief) error) {
	brief := t.detail.Brief
	ui.Do(t.host, func(ctx context.Context) error {
		err := write(ctx, brief)
		if err == nil {
			_, _ = t.Pulls.Refresh(ctx, brief.Ref) // the next refresh would show it too
		}
		return err
	}, func() { t.host.Flash(said) })
}

func (t *Tab) resolve() error {
	n := t.near(func(n note) bool { return n.thread != nil })
	if n == nil {
		return pr.Refuse("put the cursor on a thread; %s goes to the next", t.host.Key(keys.NextThread))
	}
	thread := *n.thread
	delete(t.flipped, thread.ID)
	t.layOut()
	t.change(map[bool]string{false: "Resolved.", true: "Reopened."}[thread.Resolved], func(ctx context.Context, b pr.Brief) error {
		return t.Reviews.SetResolved(ctx, b, thread, !thread.Resolved)
	})
	return nil
}

// withOwn finds the user's draft here, or asks which of their comments in the thread is meant.
func (t *Tab) withOwn(onDraft func(pr.Draft), onComment func(pr.Comment)) error {
	mine := func(thread *pr.Thread) []pr.Comment {
		return slices.DeleteFunc(slices.Clone(thread.Comments), func(c pr.Comment) bool { return !c.Mine })
	}
	switch n := t.near(func(n note) bool { return n.draft != nil || n.thread != nil && len(mine(n.thread)) > 0 }); {
	case n == nil:
		return errors.New("put the cursor on a draft or a comment of yours")
	case n.draft != nil:
		onDraft(*n.draft)
	case len(mine(n.thread)) == 1:
		onComment(mine(n.thread)[0])
	default:
		comments := mine(n.thread)
		items := make([]dialog.Item, len(comments))
		for i, comment := range comments {
			items[i].Text = present.Gist(comment.Body)
		}
		dialog.Pick(t.host, "Which comment?", items, func(i int) { onComment(comments[i]) })
	}
	return nil
}

func (t *Tab) editOwn() error {
	return t.withOwn(func(draft pr.Draft) { t.write(draft, "Your draft on "+draft.Anchor.String()) }, func(comment pr.Comment) {
		fresh := review.NewDraft(t.detail.ID, pr.EditDraft, comment.ID)
		fresh.Body = comment.Body
		compose.Resume(t.host, t.Reviews, fresh, "Edit your comment", "post", func(draft pr.Draft, finished bool) {
			if finished && strings.TrimSpace(draft.Body) != "" {
				t.change("Edited.", func(ctx context.Context, b pr.Brief) error { return t.Reviews.EditComment(ctx, b, draft) })
			}
		})
	})
}

func (t *Tab) deleteOwn() error {
	brief := t.detail.Brief
	ask := func(title, body string, remove func(context.Context) error) {
		dialog.Confirm(t.host, dialog.Question{
			Title: title,
			Prepare: func(context.Context, dialog.Options) (dialog.Offer, error) {
				return dialog.Offer{Message: body, Send: func(ctx context.Context, _ string) (string, error) { return "Deleted.", remove(ctx) }}, nil
			},
			Sent: func(said string, err error) { t.sent(said, err); t.loadDrafts() },
		})
	}
	return t.withOwn(func(draft pr.Draft) {
		ask("Delete this draft?", draft.Body, func(context.Context) error { return t.Reviews.Discard(draft) })
	}, func(comment pr.Comment) {
		ask("Delete this comment from GitHub?", comment.Body, func(ctx context.Context) error {
			err := t.Reviews.DeleteComment(ctx, brief, comment.ID)
			_, _ = t.Pulls.Refresh(ctx, brief.Ref) // the next refresh would show it too
			return err
		})
	})
}

func (t *Tab) sent(said string, err error) {
	if err != nil {
		t.host.Fail(err)
	} else {
		t.host.Flash(said)
	}
}
