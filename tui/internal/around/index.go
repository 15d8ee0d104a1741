package around

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/diff"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// entry is a place that an index leads to. It is drawn only while it is on screen.
type entry struct {
	draw        func(width int) ui.Line
	words       func() string // that a filter looks in
	isHere      bool          // the cursor starts on it
	open        func()
	opensViewer bool // over the index, so that going back returns to it
}

// group is the entries of one file.
type group struct {
	title   ui.Line
	entries []*entry
	isFirst bool // it goes before the others
}

// row is a group's title, or one of its entries.
type row struct {
	group *group
	entry *entry // nil for the title
}

// index is a list of places in the code, by file. It is read a few files at a time, and can be used meanwhile.
type index struct {
	host    ui.Host
	title   string
	summary ui.Line
	notes   []string // what it leaves out
	ifEmpty string

	groups      []*group
	rows        []row
	filter      string
	pager       ui.Pager
	hasMoved    bool
	done, total int // files
	isClosed    bool
}

// The first batch is small, so that something shows at once. The largest is one request's worth.
const firstBatch, largestBatch = 4, 50

// readInBatches calls read off the UI's goroutine, and what it returns back on it, until that reports
// false or the index is closed.
func (x *index) readInBatches(files []*diff.File, read func(context.Context, []*diff.File) (add func() bool)) {
	x.total = len(files)
	var next func(size int)
	next = func(size int) {
		if x.isClosed || !x.isLoading() {
			return
		}
		batch := files[x.done:min(x.done+size, len(files))]
		x.host.Go(func(ctx context.Context) func() {
			add := read(ctx, batch)
			return func() {
				x.done += len(batch)
				if goesOn := add(); !goesOn && x.isLoading() {
					x.notes = append(x.notes, fmt.Sprintf("Stopped after %d of %d files.", x.done, x.total))
					x.total = x.done
				}
				x.arrange()
				next(min(2*size, largestBatch))
			}
		})
	}
	next(firstBatch)
}

func (x *index) isLoading() bool { return x.done < x.total }

// Close implements ui.Closer.
func (x *index) Close() { x.isClosed = true }

// arrange lists the rows that pass the filter. Once the user has moved, the cursor stays on its entry.
func (x *index) arrange() {
	selected := x.selected()
	var first, rest []row
	for _, g := range x.groups {
		if g.isFirst {
			first = x.appendRows(first, g)
		} else {
			rest = x.appendRows(rest, g)
		}
	}
	x.rows = append(first, rest...)
	x.pager.Count = len(x.rows)
	kept := slices.IndexFunc(x.rows, func(r row) bool { return r.entry != nil && r.entry == selected })
	if x.hasMoved && kept >= 0 {
		x.pager.Follow(kept)
		return
	}
	here := slices.IndexFunc(x.rows, func(r row) bool { return r.entry != nil && r.entry.isHere && x.filter == "" })
	x.pager.Show(max(here, 1))
}

func (x *index) appendRows(rows []row, g *group) []row {
	hasTitle := false
	for _, e := range g.entries {
		if x.filter != "" && !ui.Holds(e.words(), x.filter) {
			continue
		}
		if !hasTitle {
			rows = append(rows, row{group: g})
			hasTitle = true
		}
		rows = append(rows, row{group: g, entry: e})
	}
	return rows
}

func (x *index) selected() *entry {
	if x.pager.Cursor.Item >= len(x.rows) {
		return nil
	}
	return x.rows[x.pager.Cursor.Item].entry
}

// Scopes implements ui.Screen.
func (x *index) Scopes() []keys.Scope { return []keys.Scope{keys.Everywhere} }

// Hints implements ui.Screen.
func (x *index) Hints() []ui.Hint {
	return []ui.Hint{{Action: keys.Open, Word: "go there"}, {Action: keys.Search, Word: "filter"}, {Action: keys.Back}}
}

// Handlers implements ui.Screen.
func (x *index) Handlers() ui.Handlers {
	handlers := ui.Handlers{
		ui.On(keys.Open, x.open).Unless(x.checkSelected),
		ui.On(keys.Search, func() { dialog.AskLive(x.host, "Filter:", x.filter, "", x.setFilter) }),
	}
	for _, move := range x.pager.Handlers() {
		handlers = append(handlers, ui.Handler{Action: move.Action, Run: x.move})
	}
	if x.filter != "" {
		return append(handlers, ui.On(keys.Back, func() { _ = x.setFilter("") }))
	}
	return handlers
}

func (x *index) checkSelected() error {
	if x.selected() == nil {
		return errors.New("nothing is listed here")
	}
	return nil
}

func (x *index) open() {
	x.hasMoved = true
	if !x.selected().opensViewer {
		x.host.Pop(x)
	}
	x.selected().open()
}

func (x *index) setFilter(filter string) error {
	x.filter = filter
	x.hasMoved = filter == ""
	x.arrange()
	return nil
}

func (x *index) move(press keys.Press) {
	x.pager.Act(press)
	x.leaveTitle(press.Action == keys.Up)
}

// leaveTitle follows any move, since the cursor never rests on a title.
func (x *index) leaveTitle(isGoingUp bool) {
	x.hasMoved = x.hasMoved || len(x.rows) > 0
	switch {
	case x.selected() != nil:
	case isGoingUp && x.pager.Cursor.Item > 0:
		x.pager.Move(-1)
	default:
		x.pager.Move(1)
	}
}

// HandleMouse implements ui.MouseHandler.
func (x *index) HandleMouse(mouse ui.Mouse) {
	mouse.Y-- // the title
	if x.pager.HandleMouse(mouse) {
		x.open()
		return
	}
	x.leaveTitle(mouse.Wheel < 0)
}

func (x *index) drawNotes(width, height int) (lines []ui.Line) {
	for _, note := range x.notes {
		lines = append(lines, ui.Prefix(ui.Space(1), ui.Text(ui.Faint, note).Wrap(width-2))...)
	}
	return lines[:min(len(lines), height/3)]
}

// Layout implements ui.Layouter.
func (x *index) Layout(width, height int) {
	x.pager.Layout(height - 1 - len(x.drawNotes(width, height)))
}

// Draw implements ui.Screen.
func (x *index) Draw(width, height int) []ui.Line {
	notes := x.drawNotes(width, height)
	room := height - 1 - len(notes)
	var body []ui.Line
	switch {
	case len(x.rows) > 0:
		body = x.drawRows(width)
	case x.isLoading():
		body = ui.Notice(ui.Faint, "Reading the files…", "", width, room)
	case x.filter != "":
		next := x.host.Key(keys.Back) + " clears the filter."
		body = ui.Notice(ui.Plain, "No match for '"+x.filter+"'.", next, width, room)
	default:
		body = ui.Notice(ui.Plain, x.ifEmpty, "", width, room)
	}
	return slices.Concat([]ui.Line{x.drawTitle(width)}, ui.Fill(body, room), notes)
}

func (x *index) drawTitle(width int) ui.Line {
	var progress, filter ui.Line
	if x.isLoading() {
		progress = ui.Text(ui.Warn, fmt.Sprintf(" reading %d/%d… ", x.done, x.total))
	}
	if x.filter != "" {
		filter = ui.Text(ui.Accent, "/"+x.filter)
	}
	title := ui.JoinWith("  ", ui.Text(ui.Title, x.title), filter, x.summary)
	return ui.Join(ui.Rule(title, width-progress.Width()), progress)
}

func (x *index) drawRows(width int) (lines []ui.Line) {
	for _, at := range x.pager.Shown() {
		r := x.rows[at.Item]
		line := r.group.title.ClipMiddle(width - 2)
		if r.entry != nil {
			line = ui.Join(ui.Space(1), r.entry.draw(width-3))
		}
		lines = append(lines, ui.Cursor(line, at == x.pager.Cursor, width))
	}
	return lines
}

// gaps are the files that could not be read in full.
type gaps struct {
	count int
	first string // its path and its reason
}

func (g *gaps) add(file *diff.File, err error) {
	if g.count == 0 {
		g.first = file.Path + ": " + err.Error()
	}
	g.count++
}

// note is empty if there are none.
func (g gaps) note(what string) []string {
	switch g.count {
	case 0:
		return nil
	case 1:
		return []string{what + " " + g.first + "."}
	}
	return []string{fmt.Sprintf("%s %d files, such as %s.", what, g.count, g.first)}
}
