package files

import (
	"errors"

	"revq/internal/rules/diff"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const (
	forward  = 1
	backward = -1
)

// cursor is where the user is in the rows, what is selected, and how far the view has scrolled.
type cursor struct {
	layout *layout
	prefs  *ViewPrefs
	pager  ui.Pager

	// place is noted after every move, since the rows no longer match the files once one has changed.
	place place

	onOldSide     bool // side by side, it is on the left
	scrollX       int  // in columns, or in bytes for a long line
	isSelecting   bool
	selectionFrom int // the row at which the selection began
}

func newCursor(l *layout, prefs *ViewPrefs) *cursor {
	c := &cursor{layout: l, prefs: prefs}
	c.pager.HeightOf = func(index int) int { return len(l.lines(index)) }
	return c
}

func (c *cursor) index() int { return c.pager.Cursor.Item }

func (c *cursor) row() row {
	if c.layout.isEmpty() {
		return row{kind: gapRow, file: noFile}
	}
	return c.layout.rows[c.index()]
}

// file is nil on a note whose file is not in the diff.
func (c *cursor) file() *file { return c.layout.fileOf(c.row()) }

func (c *cursor) checkOnFile() error {
	if c.file() == nil {
		return errors.New("put the cursor on a file of the diff")
	}
	return nil
}

// note is nil unless the cursor is on one.
func (c *cursor) note() *note { return c.layout.noteOf(c.row()) }

// nearestNote gives the first match among the note under the cursor and those directly below, or nil.
func (c *cursor) nearestNote(matches func(note) bool) *note {
	if n := c.note(); n != nil && matches(*n) {
		return n
	}
	for _, r := range c.layout.rows[c.index()+1:] {
		n := c.layout.noteOf(r)
		if n == nil {
			break
		}
		if r.comment() == 0 && matches(*n) {
			return n
		}
	}
	return nil
}

// line fails unless the cursor is on code.
func (c *cursor) line() (line diff.Line, ok bool) {
	r := c.row()
	if r.kind != codeRow {
		return diff.Line{}, false
	}
	return c.layout.lineOf(r, c.onOldSide), true
}

func (c *cursor) notePlace() { c.place = c.layout.placeOf(c.index(), c.onOldSide) }

// open starts at the top of a document.
func (c *cursor) open(doc *document) {
	c.layout.doc = doc
	c.pager.Cursor = ui.Position{}
	c.pager.Top = ui.Position{}
	c.place = place{}
	c.relayout()
}

// relayout lists the rows again, and stays on what it was on. It must follow any change to a file or a note.
func (c *cursor) relayout() {
	c.layout.build()
	c.pager.Count = len(c.layout.rows)
	if index, ok := c.layout.find(c.place); ok {
		shifted := c.selectionFrom + index - c.index()
		c.selectionFrom = min(max(shifted, 0), len(c.layout.rows)-1)
		c.pager.Follow(index)
	} else {
		c.clearSelection()
	}
	c.pager.Move(0) // back within the rows
	c.notePlace()
}

func (c *cursor) setSplit(isSplit bool) {
	if isSplit == c.layout.isSplit {
		return
	}
	c.layout.isSplit = isSplit
	c.onOldSide = false
	c.relayout()
}

func (c *cursor) setOldSide(onOldSide bool) {
	c.onOldSide = onOldSide
	c.notePlace()
}

// move takes the keys that any pager does.
func (c *cursor) move(press keys.Press) {
	c.pager.Act(press)
	c.notePlace()
}

// handleMouse reports a click on the row that already had the cursor.
func (c *cursor) handleMouse(mouse ui.Mouse) bool {
	isSecondClick := c.pager.HandleMouse(mouse)
	c.notePlace()
	return isSecondClick
}

func (c *cursor) showRow(index int) {
	c.pager.Show(index)
	c.notePlace()
}

func (c *cursor) goTo(p place) {
	if index, ok := c.layout.find(p); ok {
		c.showRow(index)
	}
}

// showFile puts a file's header at the top of the screen.
func (c *cursor) showFile(file int) {
	header := ui.Position{Item: c.layout.firstRowOf(file)}
	c.pager.Cursor = header
	c.pager.Top = header
	c.notePlace()
}

// nextFile is the file after the cursor's, or the last.
func (c *cursor) nextFile() int { return min(int(c.row().file)+1, len(c.layout.doc.files)-1) }

// previousFile is the file of the nearest header above the cursor, or the first.
func (c *cursor) previousFile() int {
	if len(c.layout.doc.files) == 0 {
		return noFile
	}
	above := c.layout.rows[max(c.index()-1, 0)]
	return max(int(above.file), 0)
}

func (c *cursor) showNextFile() { c.showFile(c.nextFile()) }

func (c *cursor) showPreviousFile() { c.showFile(c.previousFile()) }

func (c *cursor) checkNextFile() error {
	if c.layout.firstRowOf(c.nextFile()) == c.index() {
		return errors.New("this is the last file")
	}
	return nil
}

func (c *cursor) checkPreviousFile() error {
	if c.layout.firstRowOf(c.previousFile()) == c.index() {
		return errors.New("this is the first file")
	}
	return nil
}

// enterFoldedFile unfolds the file whose header has the cursor. Going backward, it moves to the file's end.
func (c *cursor) enterFoldedFile(direction int) {
	file := c.row().file
	c.file().isFolded = false
	c.relayout()
	if direction == forward {
		return
	}
	rows := c.layout.rows
	for c.index()+1 < len(rows) && rows[c.index()+1].file == file {
		c.pager.Cursor.Item++
	}
	c.notePlace()
}
