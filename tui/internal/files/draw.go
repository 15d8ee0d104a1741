package files

import (
	"fmt"
	"path"
	"strings"

	"revq/internal/diff"
	"revq/internal/hidden"
	"revq/internal/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

const (
	leastForSplit = 100
	treeFrom      = 140 // columns, from which the tree is on unless it is turned off
)

// Draw implements pull.Tab.
func (t *Tab) Draw(width, height int) []ui.Line {
	if len(t.rows) == 0 {
		return t.drawNoFiles(width, height)
	}
	lines := t.drawBanner()
	t.topRows, height = len(lines), height-len(lines)
	split := t.ViewPrefs.sideBySide && width >= leastForSplit
	if t.treeEnd = 0; (width >= treeFrom && len(t.files) > 1 && !split) != t.ViewPrefs.flipTree {
		t.treeEnd = min(max(width/5, 22), width/2)
	}
	if t.width = width - t.treeEnd; split != t.split {
		t.split, t.oldSide = split, false
		t.layOut()
	}
	clear(t.drawn)
	visible := t.pager.Visible(height - 1)
	body := ui.Fill(t.drawDiff(visible), height)
	for i, line := range t.drawTree(height) {
		body[i] = ui.Join(line, body[i])
	}
	return append(lines, body...)
}

func (t *Tab) drawDiff(visible []ui.Position) []ui.Line {
	if len(visible) == 0 {
		return nil
	}
	lines := []ui.Line{t.drawSticky(t.rows[visible[0].Item])}
	first, last := t.selection()
	for _, at := range visible {
		line := t.lines(at.Item)[at.Line]
		if f := t.fileOf(t.rows[at.Item]); f != nil && !f.folded && f.asCells() && !f.asked {
			t.readCells(f)
		}
		switch {
		case at == t.pager.Cursor:
			lines = append(lines, ui.Cursor(line, true, t.width))
		case t.anchor >= 0 && at.Item >= first && at.Item <= last:
			lines = append(lines, ui.Join(ui.Text(ui.Accent, "┃"), line).Fit(t.width).On(theme.Selected))
		default:
			lines = append(lines, ui.Cursor(line, false, t.width))
		}
	}
	return lines
}

// drawSticky keeps the header of the top row's file in view, or sums up when that header is in view itself.
func (t *Tab) drawSticky(top row) ui.Line {
	if f := t.fileOf(top); f != nil && top.kind != headerRow {
		return ui.Join(ui.Space(1), t.drawHeader(f))
	}
	viewed, added, deleted := 0, 0, 0
	for _, f := range t.files {
		if added, deleted = added+f.Added, deleted+f.Deleted; t.isViewed(f) {
			viewed++
		}
	}
	parts := []ui.Line{ui.Text(ui.Faint, fmt.Sprintf(" %d of %s viewed", viewed, pr.Plural(len(t.files), "file"))), present.Size(added, deleted)}
	if len(t.drafts) > 0 {
		parts = append(parts, ui.Text(ui.Warn, pr.Plural(len(t.drafts), "draft")))
	}
	if len(t.batch) > 0 {
		parts = append(parts, ui.Text(ui.Accent, pr.Plural(len(t.batch), "suggestion")+" in the batch"))
	}
	if t.ViewPrefs.hideSpace {
		parts = append(parts, ui.Text(ui.Warn, "whitespace changes hidden"))
	}
	return ui.JoinWith(" · ", parts...)
}

func (t *Tab) lines(at int) []ui.Line {
	if t.drawn[at] == nil {
		t.drawn[at] = t.drawRow(t.rows[at])
	}
	return t.drawn[at]
}

func (t *Tab) drawRow(r row) []ui.Line {
	switch f := t.fileOf(r); r.kind {
	case headerRow:
		return []ui.Line{t.drawHeader(f)}
	case titleRow:
		return []ui.Line{ui.Text(ui.Accent, " "+f.sections[r.section].title)}
	case codeRow:
		return t.drawCode(f, r)
	case noteRow:
		return t.drawNote(f, t.notes[r.left], r.comment())
	}
	return []ui.Line{{}}
}

func (t *Tab) drawHeader(f *file) ui.Line {
	glyph := "▾ "
	if f.folded {
		glyph = "▸ "
	}
	var marks []ui.Line
	if f.level >= hidden.Warning {
		marks = append(marks, ui.Text(present.LevelStyle(f.level), "⚠ hidden Unicode"))
	}
	if f.IsPickle() {
		marks = append(marks, ui.Text(ui.Warn, "⚠ pickle"))
	}
	if f.Gap != "" {
		marks = append(marks, ui.Text(ui.Warn, "? not read"))
	}
	if threads := t.threadCounts[f.Path]; threads > 0 && f.folded {
		marks = append(marks, ui.Text(ui.Accent, pr.Plural(threads, "thread")))
	}
	if t.isViewed(f) {
		marks = append(marks, ui.Text(ui.Good, "✓ viewed"))
	}
	if f.Added+f.Deleted > 0 && f.lfs == "" {
		marks = append(marks, present.Size(f.Added, f.Deleted))
	}
	right, tags := ui.Join(ui.Space(1), ui.JoinWith("  ", marks...), ui.Space(1)), ui.Text(ui.Faint, " "+strings.Join(f.tags(), ", "))
	room := t.width - 3 - right.Width()
	name := ui.Text(ui.Bold, f.Path).ClipMiddle(max(room-tags.Width(), room/2))
	return ui.Spread(ui.Join(ui.Text(ui.Faint, glyph), name, tags), right, t.width-1).On(theme.Panel)
}

func (t *Tab) drawNote(f *file, n note, comment int) []ui.Line {
	margin := ui.Space(3)
	if f != nil && t.width > leastForSplit {
		margin = ui.Space(2*f.digits + 2)
	}
	width := t.width - margin.Width() - 4
	var lines []ui.Line
	bar := ui.Accent
	switch {
	case n.thread != nil:
		lines = t.drawThread(f, n, comment, width)
	case n.draft != nil:
		lines, bar = t.drawDraft(f, *n.draft, width), ui.Warn
	case n.annotation != nil:
		if bar = ui.Warn; n.annotation.Failure {
			bar = ui.Bad
		}
		lines = append([]ui.Line{ui.Text(bar, n.annotation.Job).Add(ui.Faint, fmt.Sprint(" · line ", n.annotation.Line))}, ui.AsTyped(n.annotation.Message, width)...)
	default:
		if bar = ui.Faint; strings.HasPrefix(n.remark, "⚠") {
			bar = ui.Warn
		}
		return ui.Prefix(margin, ui.Text(bar, n.remark).Wrap(width))
	}
	return ui.Prefix(margin.Add(bar, "┃ "), lines)
}

// placeName leaves out the folder where a file's header has given it.
func placeName(f *file, anchor pr.Anchor) string {
	if f == nil {
		return anchor.String()
	}
	return path.Base(anchor.String())
}

// drawThread draws one comment of a thread, or the whole of a folded one.
func (t *Tab) drawThread(f *file, n note, index, width int) (lines []ui.Line) {
	thread := n.thread
	var where ui.Line
	if n.loose || f == nil || thread.Anchor.StartLine > 0 {
		where = ui.Text(ui.Faint, placeName(f, thread.Anchor))
	}
	if t.isFolded(thread) {
		return []ui.Line{ui.JoinWith(" ", where, present.FoldedThread(*thread)).Clip(width)}
	}
	comment := thread.Comments[index]
	byline := present.Byline(comment)
	if index == 0 {
		byline = ui.JoinWith(" · ", byline, where, ui.Text(ui.Faint, present.ThreadState(*thread)))
		if thread.Outdated {
			lines = present.Hunk(thread.Hunk)
		}
	}
	if t.inBatch(comment.ID) {
		byline = byline.Add(ui.Title, " · in the batch")
	}
	lines = append(lines, byline)
	return append(lines, present.Body(t.host, comment.Body, t.replaced(f, n, comment.Body), width)...)
}

func (t *Tab) drawDraft(f *file, draft pr.Draft, width int) []ui.Line {
	byline := ui.Text(ui.Warn, "your draft").Add(ui.Faint, " · "+placeName(f, draft.Anchor))
	if draft.Kind == pr.ReplyDraft {
		byline = ui.Text(ui.Warn, "your draft reply")
	}
	if draft.Lost != "" {
		byline = byline.Add(ui.Bad, " · needs a new place: "+draft.Lost)
	}
	return append(byline.Wrap(width), present.Body(t.host, draft.Body, t.replaced(f, note{draft: &draft}, draft.Body), width)...)
}

// replaced gives the lines that a suggestion is on, if they are at hand.
func (t *Tab) replaced(f *file, n note, body string) []string {
	if f == nil || !f.sameNew || n.adrift() || !strings.Contains(body, "suggestion") {
		return nil
	}
	return newLines(f.hunks, n.anchor())
}

func newLines(hunks []diff.Hunk, a pr.Anchor) (texts []string) {
	for _, hunk := range hunks {
		if a.Side != pr.Right || hunk.NewStart > a.Line || hunk.NewStart+len(hunk.Lines) <= a.First() {
			continue
		}
		// A line is at least as far into its hunk as its number says.
		for _, line := range hunk.Lines[max(a.First()-hunk.NewStart, 0):] {
			if line.New > a.Line {
				break
			}
			if line.New > 0 && line.New >= a.First() {
				texts = append(texts, strings.TrimSuffix(line.Text, "\r"))
			}
		}
	}
	return texts
}
