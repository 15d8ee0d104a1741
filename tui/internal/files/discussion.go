package files

import (
	"slices"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
)

// discussion is the pull request, and all that is said about its lines.
type discussion struct {
	detail *pr.Detail // nil until the tab is first shown
	drafts []pr.Draft
	board  *comments.Board

	// These are found once for each detail, since every frame asks.
	threadCounts     map[string]int // by path
	openThreadCounts map[string]int // of those that are not resolved
	commits          []pr.Event
	discussed        pr.Discussed   // also of the drafts
	hasSuggestion    map[pr.ID]bool // by thread
}

func (d *discussion) setDetail(detail *pr.Detail) {
	d.detail = detail
	d.threadCounts = map[string]int{}
	d.openThreadCounts = map[string]int{}
	d.commits = detail.Commits()
	d.discussed = detail.Discussed(d.drafts)
	d.hasSuggestion = map[pr.ID]bool{}
	for _, thread := range detail.Threads {
		d.threadCounts[thread.Anchor.Path]++
		if !thread.Resolved {
			d.openThreadCounts[thread.Anchor.Path]++
		}
		d.hasSuggestion[thread.ID] = slices.ContainsFunc(thread.Comments, isSuggestion)
	}
}

func (d *discussion) setDrafts(drafts []pr.Draft) {
	d.drafts = drafts
	if d.detail != nil {
		d.discussed = d.detail.Discussed(drafts)
	}
}

func isSuggestion(comment pr.Comment) bool { return len(pr.Suggestions(comment.Body)) > 0 }

func (d *discussion) isFolded(thread *pr.Thread) bool { return d.board.IsFolded(thread) }

// subjectOf is what one row of a thread or a draft shows.
func (d *discussion) subjectOf(n *note, comment int) comments.Subject {
	switch {
	case n.draft != nil:
		return comments.Subject{Thread: d.detail.Thread(n.draft.Target), Draft: n.draft}
	case d.isFolded(n.thread):
		return comments.Subject{Thread: n.thread}
	}
	return comments.Subject{Thread: n.thread, Message: comments.OfComment(n.thread.Comments[comment])}
}

// lostDrafts are those whose lines a push has changed.
func (d *discussion) lostDrafts() []pr.Draft {
	var lost []pr.Draft
	for _, draft := range d.drafts {
		if draft.Lost != "" {
			lost = append(lost, draft)
		}
	}
	return lost
}

// notesByPath lists each file's annotations, then its threads, each with its draft replies, then its other drafts.
func (d *discussion) notesByPath() map[string][]note {
	notes := map[string][]note{}
	for i := range d.detail.Annotations {
		annotation := &d.detail.Annotations[i]
		notes[annotation.Path] = append(notes[annotation.Path], note{annotation: annotation})
	}
	replies := map[pr.ID][]note{}
	for i, draft := range d.drafts {
		if draft.Kind == pr.ReplyDraft {
			replies[draft.Target] = append(replies[draft.Target], note{draft: &d.drafts[i]})
		}
	}
	for i := range d.detail.Threads {
		thread := &d.detail.Threads[i]
		if d.board.Hides(thread) {
			continue
		}
		path := thread.Anchor.Path
		notes[path] = append(notes[path], note{thread: thread})
		notes[path] = append(notes[path], replies[thread.ID]...)
	}
	for i, draft := range d.drafts {
		if draft.Kind == pr.LineDraft || d.detail.Thread(draft.Target) == nil {
			notes[draft.Anchor.Path] = append(notes[draft.Anchor.Path], note{draft: &d.drafts[i]})
		}
	}
	return notes
}

// lineOf is the line under which a note belongs, if it has one at this head. A draft reply goes with its thread.
func (d *discussion) lineOf(n note) (key lineKey, ok bool) {
	if n.draft != nil && n.draft.Kind == pr.ReplyDraft {
		if thread := d.detail.Thread(n.draft.Target); thread != nil {
			n = note{thread: thread}
		}
	}
	anchor := n.anchor()
	return lineKey{anchor.Side, anchor.Line}, anchor.Line > 0 && !n.isOutdated()
}

// note is what stands between lines: one of a remark, a thread, a draft or an annotation.
type note struct {
	remark     remark
	thread     *pr.Thread
	draft      *pr.Draft
	annotation *ci.Annotation
	isDetached bool // its line is not shown, so it stands under the file's header
}

// id is empty unless the note is a thread or a draft.
func (n note) id() string {
	switch {
	case n.thread != nil:
		return string(n.thread.ID)
	case n.draft != nil:
		return n.draft.ID
	}
	return ""
}

func (n note) isThread() bool { return n.thread != nil }

func (n note) isThreadOrDraft() bool { return n.thread != nil || n.draft != nil }

// isUnsettled is true of a draft, and of a thread that is not resolved.
func (n note) isUnsettled() bool { return n.draft != nil || (n.thread != nil && !n.thread.Resolved) }

func (n note) anchor() pr.Anchor {
	switch {
	case n.thread != nil:
		return n.thread.Anchor
	case n.draft != nil:
		return n.draft.Anchor
	case n.annotation != nil:
		return pr.Anchor{Path: n.annotation.Path, Side: pr.Right, Line: n.annotation.Line}
	}
	return pr.Anchor{}
}

// isOutdated reports whether the note's line numbers are of another commit.
func (n note) isOutdated() bool {
	switch {
	case n.thread != nil:
		return n.thread.Outdated
	case n.draft != nil:
		return n.draft.Lost != ""
	}
	return false
}
