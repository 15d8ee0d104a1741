package files

import (
	"fmt"
	"path"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// note draws one row of a note. The file is nil if it is not in the diff.
func (r *renderer) note(f *file, n note, comment int) []ui.Line {
	margin := ui.Space(3)
	if f != nil && r.layout.width > minSplitWidth {
		margin = ui.Space(2*f.digits + 2) // past the line numbers
	}
	width := r.layout.width - margin.Width() - 4
	withBar := func(style ui.Style, lines []ui.Line) []ui.Line { return ui.Prefix(margin.Add(style, "┃ "), lines) }
	switch {
	case n.thread != nil:
		return withBar(ui.Accent, r.thread(f, n, comment, width))
	case n.draft != nil:
		return withBar(ui.Warn, r.draft(f, n, width))
	case n.annotation != nil:
		return withBar(annotationStyle(n.annotation), renderAnnotation(n.annotation, width))
	case n.remark.isWarning:
		return ui.Prefix(margin, ui.Text(ui.Warn, "⚠ "+n.remark.text).Wrap(width))
	default:
		return ui.Prefix(margin, ui.Text(ui.Faint, n.remark.text).Wrap(width))
	}
}

func annotationStyle(annotation *ci.Annotation) ui.Style {
	if annotation.Failure {
		return ui.Bad
	}
	return ui.Warn
}

func renderAnnotation(annotation *ci.Annotation, width int) []ui.Line {
	title := ui.Text(annotationStyle(annotation), annotation.Job).Add(ui.Faint, fmt.Sprint(" · line ", annotation.Line))
	return append([]ui.Line{title}, ui.AsTyped(annotation.Message, width)...)
}

// anchorLabel leaves out the folder where a file's header has given it.
func anchorLabel(f *file, anchor pr.Anchor) string {
	if f == nil {
		return anchor.String()
	}
	return path.Base(anchor.String())
}

// thread draws one comment of a thread, or the whole of a folded one.
func (r *renderer) thread(f *file, n note, index, width int) []ui.Line {
	thread := n.thread
	var where ui.Line
	if n.isDetached || f == nil || thread.Anchor.StartLine > 0 {
		where = ui.Text(ui.Faint, anchorLabel(f, thread.Anchor))
	}
	if r.discussion.isFolded(thread) {
		return []ui.Line{ui.JoinWith(" ", where, r.Board.Folded(thread)).Clip(width)}
	}
	var lines []ui.Line
	var marks ui.Line
	comment := thread.Comments[index]
	if index == 0 {
		marks = ui.JoinWith(" · ", where, ui.Text(ui.Faint, present.ThreadState(*thread)))
		if thread.Outdated {
			lines = present.Hunk(thread.Hunk)
		}
	}
	if r.batch.hasComment(comment.ID) {
		marks = ui.JoinWith(" · ", marks, ui.Text(ui.Title, "in the batch"))
	}
	setting := comments.Setting{Marks: marks, Replaced: replacedBy(f, n, comment.Body)}
	return append(lines, r.Board.Comment(comment, setting, width)...)
}

func (r *renderer) draft(f *file, n note, width int) []ui.Line {
	draft := n.draft
	byline := ui.Text(ui.Warn, "your draft").Add(ui.Faint, " · "+anchorLabel(f, draft.Anchor))
	if draft.Kind == pr.ReplyDraft {
		byline = ui.Text(ui.Warn, "your draft reply")
	}
	if draft.Lost != "" {
		byline = byline.Add(ui.Bad, " · needs a new place: "+draft.Lost)
	}
	return append(byline.Wrap(width), r.Board.DraftBody(draft, replacedBy(f, n, draft.Body), width)...)
}

// replacedBy gives the lines that a suggestion in a note's text would replace, if they are at hand.
func replacedBy(f *file, n note, text string) []string {
	hasLines := f != nil && f.isOwnNew && !n.isOutdated()
	switch {
	case !strings.Contains(text, "suggestion"):
		return nil
	case hasLines:
		return newSideLines(f.text.hunks, n.anchor())
	case n.thread != nil:
		return n.thread.Replaced()
	}
	return nil
}
