package threads

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// The pane's items are the code, then each comment, then each draft.
const firstComment = 1

// pane is the code and the talk of one thread.
type pane struct {
	tab      *Tab
	thread   *pr.Thread
	id       pr.ID // of that thread
	drafts   []*pr.Draft
	hasFocus bool
	isWhole  bool // all the code is shown, and every comment is open

	pager         ui.Pager
	drawn         map[int][]ui.Line // by item, since the last layOut
	width, height int
	isCodeCut     bool
}

// show keeps the user's place if the thread is the one that was shown. The thread may be nil.
func (p *pane) show(thread *pr.Thread) {
	p.thread = thread
	clear(p.drawn)
	if thread == nil {
		p.hasFocus = false
		return
	}
	if thread.ID != p.id {
		p.id = thread.ID
		p.isWhole = false
		p.pager.Cursor = ui.Position{}
		p.pager.Top = ui.Position{}
	}
	p.drafts = p.tab.Board.Replies(thread)
	p.pager.Count = firstComment + len(thread.Comments) + len(p.drafts)
}

func (p *pane) focus() {
	p.hasFocus = true
	if p.pager.Cursor.Item < firstComment {
		p.pager.Cursor = ui.Position{Item: firstComment}
	}
}

// showMatch scrolls to a comment, and opens it unless the match can be seen already.
func (p *pane) showMatch(comment int, needle string) {
	item := firstComment + comment
	matches := func(line ui.Line) bool { return ui.Holds(line.String(), needle) }
	if !slices.ContainsFunc(p.lines(item), matches) {
		p.isWhole = true
		clear(p.drawn)
	}
	p.pager.Cursor = ui.Position{Item: item, Line: max(slices.IndexFunc(p.lines(item), matches), 0)}
}

// subjects are what an action may be for, the likeliest first.
func (p *pane) subjects() []comments.Subject {
	whole := comments.Subject{Thread: p.thread}
	at := p.pager.Cursor.Item - firstComment
	count := len(p.thread.Comments)
	switch {
	case p.hasFocus && at >= 0 && at < count:
		return []comments.Subject{{Thread: p.thread, Message: comments.OfComment(p.thread.Comments[at])}}
	case p.hasFocus && at >= count && at-count < len(p.drafts):
		return []comments.Subject{{Thread: p.thread, Draft: p.drafts[at-count]}, whole}
	case len(p.drafts) > 0:
		return []comments.Subject{{Thread: p.thread, Draft: p.drafts[len(p.drafts)-1]}, whole}
	}
	return []comments.Subject{whole}
}

func (p *pane) hasMore() bool {
	return p.isCodeCut || slices.ContainsFunc(p.thread.Comments, func(comment pr.Comment) bool {
		return p.tab.Board.IsShut(comments.OfComment(comment))
	})
}

func (p *pane) lines(item int) []ui.Line {
	if p.drawn[item] != nil {
		return p.drawn[item]
	}
	var lines []ui.Line
	width := p.width - 2
	board := p.tab.Board
	switch at := item - firstComment; {
	case at < 0:
		lines = p.drawCode(width)
	case at < len(p.thread.Comments):
		lines = board.Comment(p.thread.Comments[at], p.setting(), width)
	default:
		lines = board.DraftReply(p.drafts[at-len(p.thread.Comments)], p.thread.Replaced(), width)
	}
	if item < p.pager.Count-1 && (item < firstComment || p.isRoomy()) {
		lines = append(lines, ui.Line{})
	}
	p.drawn[item] = lines
	return lines
}

func (p *pane) setting() comments.Setting {
	setting := comments.Setting{FindingRows: p.height / 3, Replaced: p.thread.Replaced()}
	switch {
	case p.isWhole:
		setting.Extent = comments.Everything
	case p.isRoomy():
		setting.Extent = comments.AllProse
	}
	return setting
}

// isRoomy reports whether there are rows to spare for gaps between comments, and for all that a bot says.
func (p *pane) isRoomy() bool { return p.height >= 20 }

// drawCode gives the code the rows that the talk leaves, and at least enough to show a change.
func (p *pane) drawCode(width int) []ui.Line {
	const leastRows = 5
	talk := 0
	for item := firstComment; item < p.pager.Count && talk < p.height; item++ {
		talk += len(p.lines(item))
	}
	code := p.tab.codes.of(p.thread)
	var lines []ui.Line
	if p.isWhole {
		lines, p.isCodeCut = code.draw(width, len(code.rows), true)
		return lines
	}
	lines, p.isCodeCut = code.fit(width, max(p.height-talk-1, p.height*2/5, leastRows))
	return lines
}

func (p *pane) layOut(width, height int) (lines []ui.Line) {
	p.width = width
	p.height = height
	clear(p.drawn)
	p.pager.Layout(height)
	shown := p.pager.Shown()
	for _, at := range shown {
		line := p.lines(at.Item)[at.Line].Highlight(p.tab.needle)
		lines = append(lines, ui.Cursor(line, p.hasFocus && at == p.pager.Cursor, width))
	}
	if len(shown) > 1 && !p.hasFocus && shown[len(shown)-1] != p.end() {
		lines[len(lines)-1] = ui.Text(ui.Faint, " … more below; "+p.tab.host.Key(keys.HalfDown)+" scrolls")
	}
	return lines
}

func (p *pane) end() ui.Position {
	last := p.pager.Count - 1
	return ui.Position{Item: last, Line: max(len(p.lines(last)), 1) - 1}
}
