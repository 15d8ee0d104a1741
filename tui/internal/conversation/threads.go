package conversation

import (
	"fmt"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

var threadMargin = ui.Text(ui.Border, "  │ ")

// threadKey is the same for a folded thread as for its first comment.
func threadKey(thread *pr.Thread, comment int) string { return fmt.Sprint(thread.ID, " ", comment) }

// thread has a block for each comment, so that a frame costs the same however long the thread is.
func (t *Tab) thread(thread *pr.Thread) []block {
	var blocks []block
	if t.Board.IsFolded(thread) {
		blocks = []block{t.foldedThread(thread)}
	} else {
		blocks = t.comments(thread)
	}
	for _, draft := range t.Board.Replies(thread) {
		blocks = append(blocks, t.draftReply(thread, draft))
	}
	last := &blocks[len(blocks)-1]
	last.draw = withGap(last.draw)
	return blocks
}

func withGap(draw func(width int) []ui.Line) func(width int) []ui.Line {
	return func(width int) []ui.Line { return append(draw(width), ui.Line{}) }
}

func (t *Tab) foldedThread(thread *pr.Thread) block {
	return block{
		key:     threadKey(thread, 0),
		subject: comments.Subject{Thread: thread},
		shut:    func() []block { return t.comments(thread) },
		draw: func(width int) []ui.Line {
			place := ui.Text(ui.Accent, thread.Anchor.String()).ClipMiddle(width / 3)
			return []ui.Line{ui.Join(ui.Space(2), place, ui.Space(1), t.Board.Folded(thread)).Clip(width)}
		},
	}
}

func (t *Tab) comments(thread *pr.Thread) []block {
	blocks := make([]block, len(thread.Comments))
	for i, comment := range thread.Comments {
		blocks[i] = block{
			key:     threadKey(thread, i),
			subject: comments.Subject{Thread: thread, Message: comments.OfComment(comment)},
			draw: func(width int) []ui.Line {
				return ui.Prefix(threadMargin, t.drawComment(thread, i, width-threadMargin.Width()))
			},
		}
	}
	blocks[0].text = thread.Anchor.String()
	if !thread.IsBotsOnly() {
		blocks[0].text += "\n" + thread.Hunk
	}
	return blocks
}

func (t *Tab) drawComment(thread *pr.Thread, index, width int) []ui.Line {
	comment := thread.Comments[index]
	setting := comments.Setting{Replaced: thread.Replaced()}
	if index > 0 {
		return t.Board.Comment(comment, setting, width)
	}
	place := ui.Text(ui.Accent, thread.Anchor.String())
	state := ui.Text(ui.Faint, present.ThreadState(*thread))
	if thread.IsBotsOnly() && !t.Board.IsOpen(comment.ID) {
		room := width - present.Byline(comment).Width() - state.Width() - len(" · new · ")
		setting.Marks = ui.JoinWith(" · ", place.ClipMiddle(room), state)
		return t.Board.Comment(comment, setting, width)
	}
	lines := []ui.Line{ui.JoinWith(" · ", place.ClipMiddle(width-state.Width()-3), state)}
	for _, line := range present.Hunk(thread.Hunk) {
		lines = append(lines, line.Clip(width))
	}
	return append(lines, t.Board.Comment(comment, setting, width)...)
}

func (t *Tab) draftReply(thread *pr.Thread, draft *pr.Draft) block {
	margin := ui.Text(ui.Warn, "  │ ")
	return block{
		key:     draft.ID,
		subject: comments.Subject{Thread: thread, Draft: draft},
		open:    func() { t.Board.EditDraft(*draft) },
		hint:    "edit",
		draw: func(width int) []ui.Line {
			return ui.Prefix(margin, t.Board.DraftReply(draft, thread.Replaced(), width-margin.Width()))
		},
	}
}

// reply is a comment away from its thread, under the start of what it answers.
func (t *Tab) reply(thread *pr.Thread, comment pr.Comment) block {
	m := comments.OfComment(comment)
	first := comments.OfComment(thread.Comments[0])
	return block{
		key:     "reply " + string(m.ID),
		subject: comments.Subject{Thread: thread, Message: m},
		draw: func(width int) []ui.Line {
			if t.Board.IsMinimized(m) {
				return []ui.Line{comments.Minimized(m).Clip(width)}
			}
			did := ui.Text(ui.Bold, m.Author).Add(ui.Faint, " replied "+present.Ago(m.At)+" on ")
			head := ui.Join(did, ui.Text(ui.Accent, thread.Anchor.String()).ClipMiddle(width-did.Width()))
			answered := ui.Text(ui.Faint, "↪ "+first.Author+": "+t.Board.Gist(first)).Clip(width - 2)
			body := t.Board.Body(m, comments.Setting{Replaced: thread.Replaced()}, width-2)
			return slices.Concat([]ui.Line{head}, ui.Prefix(speechMargin, append([]ui.Line{answered}, body...)), gap)
		},
	}
}

// threadSummary counts the unresolved threads, and quotes the first few that wait for the user.
func (t *Tab) threadSummary() (block, bool) {
	if t.detail.Unresolved() == 0 {
		return block{}, false
	}
	ranked := turn.RankThreads(t.detail, t.Login())
	draw := func(width int) []ui.Line { return t.drawThreadSummary(ranked, width) }
	// A search passes over the quotations, to the threads where they can be answered.
	return block{key: "threads", text: "Threads", open: t.OpenThreads, hint: "threads", draw: draw}, true
}

func (t *Tab) drawThreadSummary(ranked []turn.RankedThread, width int) []ui.Line {
	const mostRows = 2
	room := min(width-present.LabelWidth, present.Prose)
	var quoted []ui.Line
	for _, thread := range ranked {
		last := comments.OfComment(thread.Comments[len(thread.Comments)-1])
		if thread.Rank == turn.WaitsForMe && !last.Mine && len(quoted) < mostRows {
			quoted = append(quoted, ui.Text(ui.Bold, last.Author).Add(ui.Plain, ": "+t.Board.Gist(last)))
		}
	}
	if len(quoted) == 1 { // it has both rows
		if rows := quoted[0].Wrap(room); len(rows) > 1 {
			quoted = []ui.Line{rows[0], ui.JoinWith(" ", rows[1:]...)}
		}
	}
	for i, words := range quoted {
		quoted[i] = words.Clip(room)
	}
	tally := comments.Tally(ranked).Add(ui.Faint, " · "+t.host.Key(keys.ShowThreads)+" lists them")
	return present.Labelled("Threads", append([]ui.Line{tally}, quoted...), width)
}
