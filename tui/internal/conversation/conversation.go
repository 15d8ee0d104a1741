// Package conversation is the first tab: the summary, the description and the quiet timeline.
package conversation

import (
	"slices"
	"time"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/ui"
)

// Options say whose view it is, and where its links lead.
type Options struct {
	Login       func() string
	Board       *comments.Board
	OpenPull    func(pr.Ref)
	OpenCommit  func(pr.Event)
	OpenThreads func()
	// Related, if set, adds lines to the summary.
	Related func(width int) []ui.Line
}

// Tab is the Conversation tab.
type Tab struct {
	Options
	host     ui.Host
	detail   *pr.Detail
	blocks   []block
	unfolded map[string]bool // the runs of noise and the commits that the user has opened, by key
	pager    ui.Pager
	drawn    map[int][]ui.Line // by block, since the last Layout
	width    int
	search   search
	opening  opening
}

// opening lasts while the tab may still scroll to what is new, which only its first refresh may reveal.
type opening struct {
	at      time.Time
	isOver  bool
	isFresh bool        // what is shown was read after the tab was opened
	cursor  ui.Position // where the tab last put it
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{
		Options:  options,
		host:     host,
		unfolded: map[string]bool{},
		drawn:    map[int][]ui.Line{},
		width:    80,
		opening:  opening{at: time.Now()},
	}
	t.pager.HeightOf = func(item int) int { return len(t.lines(item)) }
	t.Board.Watch(t.rebuild)
	return t
}

func (t *Tab) lines(item int) []ui.Line {
	if t.drawn[item] == nil {
		t.drawn[item] = t.blocks[item].draw(t.width - 2)
	}
	return t.drawn[item]
}

// Show implements pull.Tab.
func (t *Tab) Show(d *pr.Detail) {
	t.opening.isOver = t.opening.isOver || (t.opening.isFresh && !d.ReadAt.Equal(t.detail.ReadAt))
	t.opening.isFresh = d.ReadAt.After(t.opening.at)
	t.detail = d
	t.Board.Show(d)
	t.rebuild()
}

// rebuild lists the blocks again, and keeps the cursor on what it was on.
func (t *Tab) rebuild() {
	hasMoved := t.pager.Cursor != t.opening.cursor
	before := t.blocks[:min(t.pager.Cursor.Item+1, len(t.blocks))]
	t.blocks = t.listBlocks()
	t.pager.Count = len(t.blocks)
	clear(t.drawn)
	t.follow(before)
	t.opening.isOver = t.opening.isOver || hasMoved
	t.opening.cursor = t.pager.Cursor
}

// follow puts the cursor on the last of some blocks that is still there.
func (t *Tab) follow(before []block) {
	indexes := make(map[string]int, len(t.blocks))
	for i, b := range t.blocks {
		indexes[b.key] = i
	}
	for i, b := range slices.Backward(before) {
		index, found := indexes[b.key]
		if !found {
			continue
		}
		t.pager.Follow(index)
		if i < len(before)-1 {
			t.pager.Cursor.Line = 0
		}
		return
	}
}

// goToNews scrolls to the line above what is new, unless the user has begun to read.
func (t *Tab) goToNews(height int) {
	if t.opening.isOver || t.pager.Cursor != t.opening.cursor {
		t.opening.isOver = true
		return
	}
	news := slices.IndexFunc(t.blocks, func(b block) bool { return b.key == newsKey })
	if news < 0 {
		return
	}
	t.pager.Cursor = ui.Position{Item: news}
	t.pager.Top = t.pager.Cursor
	t.pager.Visible(height)
	t.opening.cursor = t.pager.Cursor
}

func (t *Tab) selected() block { return t.blocks[min(t.pager.Cursor.Item, len(t.blocks)-1)] }

// Layout implements pull.Tab. Measuring the blocks on screen draws them, and starts on their Markdown.
func (t *Tab) Layout(width, height int) {
	t.width = width
	clear(t.drawn)
	t.goToNews(height)
	t.stayOnMatch()
	t.pager.Layout(height)
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, _ int) (lines []ui.Line) {
	for _, at := range t.pager.Shown() {
		line := t.drawn[at.Item][at.Line].Highlight(t.search.needle)
		lines = append(lines, ui.Cursor(line, at == t.pager.Cursor, width))
	}
	return lines
}
