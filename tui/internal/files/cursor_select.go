package files

import (
	"errors"

	"revq/internal/rules/diff"
)

func (c *cursor) toggleSelection() {
	c.isSelecting = !c.isSelecting
	c.selectionFrom = c.index()
}

func (c *cursor) clearSelection() { c.isSelecting = false }

// selection gives the first and last rows that are selected, or else the cursor's row as both.
func (c *cursor) selection() (first, last int) {
	if !c.isSelecting {
		return c.index(), c.index()
	}
	return min(c.selectionFrom, c.index()), max(c.selectionFrom, c.index())
}

// checkSelection refuses unless the selection lies in the cursor's file.
func (c *cursor) checkSelection() error {
	first, last := c.selection()
	if c.file() == nil || c.layout.rows[first].file != c.layout.rows[last].file {
		return errors.New("put the cursor on a line or on a file's header, and keep a selection within one file")
	}
	return nil
}

// selectedLines gives the lines of the chosen side, or those of the other if that side is all blank.
// There are none if the selection has no code, and so stands for the file as a whole.
func (c *cursor) selectedLines() []diff.Line {
	first, last := c.selection()
	var chosen, opposite []diff.Line
	for _, r := range c.layout.rows[first : last+1] {
		if r.kind != codeRow {
			continue
		}
		side := r.right
		if c.onOldSide {
			side = r.left
		}
		line := c.layout.lineOf(r, c.onOldSide)
		if side == noLine {
			opposite = append(opposite, line)
		} else {
			chosen = append(chosen, line)
		}
	}
	if len(chosen) == 0 {
		return opposite
	}
	return chosen
}
