package conversation

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// block is a part of the tab that is drawn only when it is near the screen.
type block struct {
	draw func(width int) []ui.Line
	open func() // what enter does
	hint string
	text string // what a search looks in

	thread *pr.Thread   // that it is a part of
	folded []pr.Comment // a search looks in these too
}

func (b block) holds(needle string) bool {
	inComment := func(comment pr.Comment) bool { return ui.Holds(comment.Body, needle) }
	return ui.Holds(b.text, needle) || slices.ContainsFunc(b.folded, inComment)
}

func (t *Tab) drawSummary(width int) []ui.Line {
	d := t.detail
	lines := present.Summary(d, t.Login(), width)
	field := func(label string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			lines = append(lines, present.Labelled(label, []ui.Line{ui.Text(ui.Plain, text)}, width)...)
		}
	}
	lines = append(lines, present.Labelled("Branch", []ui.Line{present.Branches(d)}, width)...)
	field("Labels", d.Labels...)
	field("Assigned", d.Assignees...)
	field("Milestone", d.Milestone)
	if d.FromFork() {
		field("Fork", cmp.Or(d.HeadRepo, "deleted"))
	}
	return append(lines, ui.Line{})
}

// said is someone's words, set off from the events around them.
func (t *Tab) said(who, did string, style ui.Style, text string) block {
	return block{text: who + " " + text, draw: func(width int) []ui.Line {
		lines := []ui.Line{ui.Text(ui.Bold, who).Add(style, " "+did)}
		lines = append(lines, ui.Prefix(ui.Text(ui.Border, "│ "), present.Body(t.host, text, nil, width-2))...)
		return append(lines, ui.Line{})
	}}
}

func note(glyph string, style ui.Style, who, what, when string) block {
	return block{text: who + " " + what, draw: func(width int) []ui.Line {
		text := ui.Text(ui.Plain, who).Add(style, " "+what).Add(ui.Faint, " · "+when)
		return ui.Hang(ui.Text(style, glyph+" "), text, width)
	}}
}

func (t *Tab) fold(entry pr.Entry) block {
	glyph := "▸"
	hint := "unfold"
	if t.unfolded[entry.First] {
		glyph = "▾"
		hint = "fold"
	}
	when := present.Ago(t.detail.Events[entry.First+entry.Count-1].At)
	return block{
		text: entry.Summary, hint: hint,
		draw: func(width int) []ui.Line {
			summary := ui.Text(ui.Faint, glyph+" "+entry.Author+": "+entry.Summary)
			return []ui.Line{summary.Clip(width-len(when)-3).Add(ui.Faint, " · "+when)}
		},
		open: func() {
			t.unfolded[entry.First] = !t.unfolded[entry.First]
			t.Show(t.detail)
		},
	}
}

func (t *Tab) event(e pr.Event) []block {
	when := present.Ago(e.At)
	b := note("·", ui.Faint, e.Actor, e.Summary(), when)
	switch e.Kind {
	case pr.IssueCommented:
		b = t.said(e.Actor, "commented "+when, ui.Faint, e.Text)
	case pr.Reviewed:
		review := t.said(e.Actor, e.Did()+" "+e.Commit.Short()+" "+when, reviewStyle(e), e.Text)
		return append([]block{review}, t.threads(e.Review)...)
	case pr.Committed:
		b = t.commit(e)
	case pr.Dismissed, pr.ForcePushed:
		b = note("!", ui.Warn, e.Actor, e.Summary(), when)
	case pr.Landed:
		b = note("◆", ui.Merged, e.Actor, e.Summary(), when)
	case pr.Referenced:
		if e.Link != nil && e.Link.IsPull {
			b = note("→", ui.Accent, e.Actor, e.Summary(), when)
			b.open = func() { t.OpenPull(e.Link.Ref) }
			b.hint = "open " + e.Link.Ref.Short()
		}
	}
	return []block{b}
}

func reviewStyle(e pr.Event) ui.Style {
	switch {
	case e.Dismissed, e.Verdict == pr.Commented:
		return ui.Faint
	case e.Verdict == pr.Approved:
		return ui.Good
	case e.Verdict == pr.ChangesRequested:
		return ui.Bad
	}
	return ui.Plain
}

func (t *Tab) commit(e pr.Event) block {
	const indent = 10
	_, body, _ := strings.Cut(e.Text, "\n")
	draw := func(width int) []ui.Line {
		id := ui.Text(ui.Faint, "○ ").Add(ui.Accent, e.Commit.Short()+" ")
		subject := ui.Text(ui.Plain, pr.FirstLine(e.Text)).Add(ui.Faint, " · "+e.Actor+" · "+present.Ago(e.At))
		lines := ui.Hang(id, subject, width)
		for _, line := range ui.AsTyped(body, width-indent) {
			lines = append(lines, ui.Space(indent).Add(ui.Faint, line.String()))
		}
		return lines
	}
	return block{text: e.Text, hint: "show the commit", open: func() { t.OpenCommit(e) }, draw: draw}
}

func (t *Tab) threads(review pr.ID) (blocks []block) {
	for _, thread := range t.byReview[review] {
		startsFolded := present.ThreadState(*thread) != ""
		if startsFolded != t.toggled[thread.ID] {
			blocks = append(blocks, t.foldedThread(thread))
			continue
		}
		// A block for each comment, so that a frame costs the same however long the thread is.
		for i, comment := range thread.Comments {
			b := t.threadBlock(thread, comment.Body)
			b.draw = func(width int) []ui.Line { return t.drawComment(thread, i, width) }
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (t *Tab) threadBlock(thread *pr.Thread, text string) block {
	return block{thread: thread, text: text, hint: "fold or unfold", open: func() { t.toggleThread(thread) }}
}

func (t *Tab) toggleThread(thread *pr.Thread) {
	t.toggled[thread.ID] = !t.toggled[thread.ID]
	t.Show(t.detail)
	t.pager.Show(slices.IndexFunc(t.blocks, func(b block) bool { return b.thread == thread }))
}

func (t *Tab) foldedThread(thread *pr.Thread) block {
	b := t.threadBlock(thread, "")
	b.draw = func(int) []ui.Line {
		place := ui.Text(ui.Accent, thread.Anchor.String())
		return []ui.Line{ui.Join(ui.Space(2), place, ui.Space(1), present.FoldedThread(*thread)), {}}
	}
	b.folded = thread.Comments
	return b
}

func (t *Tab) drawComment(thread *pr.Thread, index, width int) []ui.Line {
	var lines []ui.Line
	if index == 0 {
		lines = append(lines, ui.Text(ui.Accent, thread.Anchor.String()))
		lines = append(lines, present.Hunk(thread.Hunk)...)
	}
	comment := thread.Comments[index]
	lines = append(lines, present.Byline(comment))
	lines = append(lines, present.Body(t.host, comment.Body, nil, width-4)...)
	lines = ui.Prefix(ui.Text(ui.Border, "  │ "), lines)
	if index == len(thread.Comments)-1 {
		lines = append(lines, ui.Line{})
	}
	return lines
}
