package files

import (
	"strings"

	"revq/tui/internal/ui"
)

// isOnLongLine reports whether the cursor's line is too long to be drawn whole.
func (c *cursor) isOnLongLine() bool {
	line, _ := c.line()
	return len(line.Text) > longLine && c.layout.sectionOf(c.row()).rendered == nil
}

func (c *cursor) isOnSplitFile() bool { return c.layout.splits(c.file()) }

func (c *cursor) canScrollRight() bool { return c.prefs.scrollSideways || c.isOnLongLine() }

// canMoveSideways is false where there is one column and its lines wrap.
func (c *cursor) canMoveSideways() bool {
	return c.isOnSplitFile() || c.canScrollRight() || c.scrollX > 0
}

// sidewaysStep is a few columns, or half of the window on a long line that wraps.
func (c *cursor) sidewaysStep() int {
	const columns = 16
	if c.isOnLongLine() && !c.prefs.scrollSideways {
		return longLine / 2
	}
	return columns
}

// moveRight goes to the new side, and from there scrolls.
func (c *cursor) moveRight() {
	if c.onOldSide && c.isOnSplitFile() {
		c.setOldSide(false)
	} else if c.canScrollRight() {
		c.scrollX += c.sidewaysStep()
	}
}

// moveLeft scrolls back, and from the left edge goes to the old side.
func (c *cursor) moveLeft() {
	c.setOldSide(c.isOnSplitFile() && c.scrollX == 0)
	c.scrollX = max(c.scrollX-c.sidewaysStep(), 0)
}

func (c *cursor) toggleWrap() {
	c.prefs.scrollSideways = !c.prefs.scrollSideways
	c.scrollX = 0
}

// showOffset brings a byte of the cursor's line into view.
func (c *cursor) showOffset(offset int) {
	const margin = 20
	c.scrollX = 0
	line, ok := c.line()
	if !ok {
		return
	}
	c.layout.invalidate()
	s := c.layout.sectionOf(c.row())
	if s.rendered != nil { // it has about as many rows for each line of its source
		height := len(c.layout.lines(c.index()))
		linesBefore := strings.Count(line.Text[:min(offset, len(line.Text))], "\n")
		c.pager.Cursor.Line = height * linesBefore / (strings.Count(line.Text, "\n") + 1)
		return
	}
	if c.isOnLongLine() {
		c.scrollX = max(offset-margin, 0)
		return
	}
	width := c.layout.codeWidth(c.file())
	before := ui.Code(ui.Plain, line.Text[:min(offset, len(line.Text))])
	column := before.Width()
	switch {
	case !c.prefs.scrollSideways:
		c.pager.Cursor.Line = len(c.file().wrap(s, before.Add(ui.Plain, "x"), width)) - 1
	case column > width-margin:
		c.scrollX = column - margin
	}
}
