// Package conversation is the first tab: the summary, the description and the quiet timeline.
package conversation

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Options say whose view it is, and where its links lead.
type Options struct {
	Login      func() string
	OpenPull   func(pr.Ref)
	OpenCommit func(pr.Event)
}

// Tab is the Conversation tab.
type Tab struct {
	Options
	host     ui.Host
	detail   *pr.Detail
	blocks   []block
	byReview map[pr.ID][]*pr.Thread
	unfolded map[int]bool   // by the index of a run's first event
	toggled  map[pr.ID]bool // the threads that are folded, or not, against their default
	pager    ui.Pager
	drawn    map[int][]ui.Line // by block, since the last Layout
	width    int
	needle   string
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{
		Options:  options,
		host:     host,
		unfolded: map[int]bool{},
		toggled:  map[pr.ID]bool{},
		drawn:    map[int][]ui.Line{},
		width:    80,
	}
	t.pager.HeightOf = func(item int) int { return len(t.lines(item)) }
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
	t.detail = d
	description := t.said(d.Author, "opened this "+present.Ago(d.Created), ui.Faint, d.Body)
	t.blocks = []block{{draw: t.drawSummary}, description}
	t.byReview = map[pr.ID][]*pr.Thread{}
	for i := range d.Threads {
		thread := &d.Threads[i]
		t.byReview[thread.Review] = append(t.byReview[thread.Review], thread)
	}
	for _, entry := range d.Entries {
		isNoise := entry.Quiet && entry.Kind != pr.ForcePushed
		if isNoise || entry.Count > 1 {
			t.blocks = append(t.blocks, t.fold(entry))
			if !t.unfolded[entry.First] {
				continue
			}
		}
		for _, event := range d.Events[entry.First:][:entry.Count] {
			t.blocks = append(t.blocks, t.event(event)...)
		}
	}
	t.pager.Count = len(t.blocks)
	clear(t.drawn)
}

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	hints := ui.Hints(keys.ShowFiles, keys.ShowChecks, keys.Approve, keys.Reject,
		keys.Comment, keys.Merge, keys.Rerun, keys.NextPull)
	if mine, ok := t.detail.ReviewBy(t.Login()); ok && mine.Stale() {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.SinceReview})
	}
	if len(t.detail.Hidden.Alarms()) > 0 {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.NextHidden})
	}
	if b := t.selected(); b.open != nil {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.Open, Word: b.hint})
	}
	return hints
}

func (t *Tab) selected() block { return t.blocks[min(t.pager.Cursor.Item, len(t.blocks)-1)] }

// Handlers implements pull.Tab.
func (t *Tab) Handlers() ui.Handlers {
	open := t.selected().open
	return append(t.pager.Handlers(),
		ui.On(keys.Open, open).OffIf(open == nil, "there is nothing to open or fold on this line"),
		ui.On(keys.Search, func() { dialog.Ask(t.host, "Search:", "", t.search) }),
		ui.On(keys.NextMatch, func() { t.find(t.pager.Cursor.Item+1, 1) }),
		ui.On(keys.PrevMatch, func() { t.find(t.pager.Cursor.Item-1, -1) }),
	)
}

func (t *Tab) search(needle string) {
	t.needle = needle
	t.find(0, 1)
}

func (t *Tab) find(from, direction int) {
	matches := func(i int) bool { return t.needle != "" && t.blocks[i].holds(t.needle) }
	item, found := t.pager.Find(from, direction, matches)
	if !found {
		t.host.Flash("No match for '" + t.needle + "'.")
		return
	}
	t.pager.Show(item)
	line := slices.IndexFunc(t.lines(item), func(line ui.Line) bool { return ui.Holds(line.String(), t.needle) })
	t.pager.Cursor.Line = max(line, 0)
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.pager.HandleMouse(mouse) && t.selected().open != nil {
		t.selected().open()
	}
}

// Layout implements pull.Tab. Measuring the blocks on screen draws them, and starts on their Markdown.
func (t *Tab) Layout(width, height int) {
	t.width = width
	clear(t.drawn)
	t.pager.Layout(height)
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, _ int) (lines []ui.Line) {
	for _, at := range t.pager.Shown() {
		line := t.drawn[at.Item][at.Line].Highlight(t.needle)
		lines = append(lines, ui.Cursor(line, at == t.pager.Cursor, width))
	}
	return lines
}
