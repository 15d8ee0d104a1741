// Package conversation is the first tab: the summary, the description and the quiet timeline.
package conversation

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/pr"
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

// Tab is the Conversation tab.
type Tab struct {
	Options
	host     ui.Host
	detail   *pr.Detail
	blocks   []block
	byReview map[pr.ID][]*pr.Thread
	unfolded map[int]bool // by the index of a run's first event
	expanded map[pr.ID]bool
	pager    ui.Pager
	drawn    map[int][]ui.Line // for one frame
	width    int
	needle   string
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{Options: options, host: host, unfolded: map[int]bool{}, expanded: map[pr.ID]bool{}, drawn: map[int][]ui.Line{}, width: 80}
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
	t.detail, t.blocks = d, []block{{draw: t.drawSummary}, t.said(d.Author, "opened this "+present.Ago(d.Created), ui.Faint, d.Body)}
	t.byReview = map[pr.ID][]*pr.Thread{}
	for i := range d.Threads {
		thread := &d.Threads[i]
		t.byReview[thread.Review] = append(t.byReview[thread.Review], thread)
	}
	for _, entry := range d.Entries {
		if entry.Quiet && entry.Kind != pr.ForcePushed || entry.Count > 1 {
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
		return append(append(lines, ui.Prefix(ui.Text(ui.Border, "│ "), present.Body(t.host, text, nil, width-2))...), ui.Line{})
	}}
}

func note(glyph string, style ui.Style, who, what, when string) block {
	return block{text: who + " " + what, draw: func(width int) []ui.Line {
		return ui.Hang(ui.Text(style, glyph+" "), ui.Text(ui.Plain, who).Add(style, " "+what).Add(ui.Faint, " · "+when), width)
	}}
}

func (t *Tab) fold(entry pr.Entry) block {
	glyph, hint := "▸", "unfold"
	if t.unfolded[entry.First] {
		glyph, hint = "▾", "fold"
	}
	when := present.Ago(t.detail.Events[entry.First+entry.Count-1].At)
	return block{
		text: entry.Summary, hint: hint,
		draw: func(width int) []ui.Line {
			return []ui.Line{ui.Text(ui.Faint, glyph+" "+entry.Author+": "+entry.Summary).Clip(width-len(when)-3).Add(ui.Faint, " · "+when)}
		},
		open: func() { t.unfolded[entry.First] = !t.unfolded[entry.First]; t.Show(t.detail) },
	}
}

func (t *Tab) event(e pr.Event) []block {
	when := present.Ago(e.At)
	b := note("·", ui.Faint, e.Actor, e.Summary(), when)
	switch e.Kind {
	case pr.Spoke:
		b = t.said(e.Actor, "commented "+when, ui.Faint, e.Text)
	case pr.Reviewed:
		style := map[pr.Verdict]ui.Style{pr.Approved: ui.Good, pr.ChangesRequested: ui.Bad, pr.Commented: ui.Faint}[e.Verdict]
		if e.Dismissed {
			style = ui.Faint
		}
		return append([]block{t.said(e.Actor, e.Did()+" "+e.Commit.Short()+" "+when, style, e.Text)}, t.threads(e.Review)...)
	case pr.Committed:
		b = t.commit(e)
	case pr.Dismissed, pr.ForcePushed:
		b = note("!", ui.Warn, e.Actor, e.Summary(), when)
	case pr.Landed:
		b = note("◆", ui.Merged, e.Actor, e.Summary(), when)
	case pr.Referenced:
		if e.Link != nil && e.Link.IsPull {
			b = note("→", ui.Accent, e.Actor, e.Summary(), when)
			b.open, b.hint = func() { t.OpenPull(e.Link.Ref) }, "open "+e.Link.Ref.Short()
		}
	}
	return []block{b}
}

func (t *Tab) commit(e pr.Event) block {
	_, body, _ := strings.Cut(e.Text, "\n")
	return block{text: e.Text, hint: "show the commit", open: func() { t.OpenCommit(e) }, draw: func(width int) []ui.Line {
		lines := ui.Hang(ui.Text(ui.Faint, "○ ").Add(ui.Accent, e.Commit.Short()+" "), ui.Text(ui.Plain, pr.FirstLine(e.Text)).Add(ui.Faint, " · "+e.Actor+" · "+present.Ago(e.At)), width)
		for _, line := range ui.AsTyped(body, width-10) {
			lines = append(lines, ui.Space(10).Add(ui.Faint, line.String()))
		}
		return lines
	}}
}

func (t *Tab) threads(review pr.ID) (blocks []block) {
	for _, thread := range t.byReview[review] {
		if (present.ThreadState(*thread) != "") != t.expanded[thread.ID] {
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
	t.expanded[thread.ID] = !t.expanded[thread.ID]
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

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	hints := ui.Hints(keys.ShowFiles, keys.ShowChecks, keys.Approve, keys.Reject, keys.Comment, keys.Merge, keys.Rerun, keys.NextPull)
	if mine, ok := t.detail.ReviewBy(t.Login()); ok && mine.Stale() {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.SinceReview})
	}
	if len(t.detail.Hidden.Alarms()) > 0 {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.NextHidden})
	}
	if b := t.blocks[min(t.pager.Cursor.Item, len(t.blocks)-1)]; b.open != nil {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.Open, Word: b.hint})
	}
	return hints
}

// Act implements pull.Tab.
func (t *Tab) Act(press keys.Press) bool {
	switch press.Action {
	case keys.Open:
		if open := t.blocks[t.pager.Cursor.Item].open; open != nil {
			open()
		}
	case keys.Search:
		dialog.Ask(t.host, "Search:", "", func(needle string) { t.needle = needle; t.find(0, 1) })
	case keys.NextMatch:
		t.find(t.pager.Cursor.Item+1, 1)
	case keys.PrevMatch:
		t.find(t.pager.Cursor.Item-1, -1)
	default:
		return t.pager.Act(press)
	}
	return true
}

func (t *Tab) find(from, direction int) {
	item, found := t.pager.Find(from, direction, func(i int) bool { return t.needle != "" && t.blocks[i].holds(t.needle) })
	if !found {
		t.host.Flash("No match for '" + t.needle + "'.")
		return
	}
	t.pager.Show(item)
	t.pager.Cursor.Line = max(slices.IndexFunc(t.lines(item), func(line ui.Line) bool { return ui.Holds(line.String(), t.needle) }), 0)
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.pager.HandleMouse(mouse) {
		t.Act(keys.Press{Action: keys.Open})
	}
}

// Draw implements pull.Tab.
func (t *Tab) Draw(width, height int) (lines []ui.Line) {
	t.width = width
	clear(t.drawn)
	for _, at := range t.pager.Visible(height) {
		lines = append(lines, ui.Cursor(t.lines(at.Item)[at.Line].Highlight(t.needle), at == t.pager.Cursor, width))
	}
	return lines
}
