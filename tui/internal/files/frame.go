package files

import (
	"slices"

	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

const (
	minSplitWidth = 100 // columns, for side by side
	stickyHeight  = 1   // the line between the banner and the rows
)

// frame is what Layout found to be on screen, for Draw to put together.
type frame struct {
	width   int
	banner  []ui.Line
	sticky  ui.Line
	visible []visibleLine
}

type visibleLine struct {
	at   ui.Position
	text ui.Line
}

// Layout implements ui.Layouter. It measures, scrolls to the cursor, and starts the work for what has come into view.
func (t *Tab) Layout(width, height int) {
	t.frame = frame{width: width}
	if t.layout.isEmpty() {
		return
	}
	t.frame.banner = t.loader.banner()
	height -= len(t.frame.banner)

	isSplit := t.ViewPrefs.sideBySide && width >= minSplitWidth
	t.tree.setWidth(width, isSplit, t.ViewPrefs)
	t.layout.width = width - t.tree.width
	t.cursor.setSplit(isSplit)
	t.approach()
	t.layout.invalidate()

	positions := t.cursor.pager.Visible(height - stickyHeight)
	t.tree.follow(int(t.cursor.row().file), height)
	if len(positions) == 0 {
		return
	}
	t.frame.sticky = t.renderer.sticky(t.layout.rows[positions[0].Item])
	t.frame.visible = make([]visibleLine, len(positions))
	for i, at := range positions {
		t.frame.visible[i] = visibleLine{at: at, text: t.layout.lines(at.Item)[at.Line]}
		t.startWorkFor(t.layout.rows[at.Item])
	}
}

func (t *Tab) startWorkFor(r row) {
	f := t.layout.fileOf(r)
	if f == nil {
		return
	}
	t.expander.loadDeferred(f)
	if r.kind == codeRow {
		s := t.layout.sectionOf(r)
		t.painter.request(f, s, r.left)
		t.painter.request(f, s, r.right)
	}
}

// Draw implements pull.Tab. It shows what the last Layout found, and changes nothing.
func (t *Tab) Draw(width, height int) []ui.Line {
	if t.layout.isEmpty() {
		n := t.loader.emptyNotice()
		return ui.Notice(n.style, n.text, n.nextStep, width, height)
	}
	height -= len(t.frame.banner)
	body := ui.Fill(t.drawDiff(), height)
	for y, line := range t.tree.draw(height) {
		body[y] = ui.Join(line, body[y])
	}
	return slices.Concat(t.frame.banner, body)
}

func (t *Tab) drawDiff() []ui.Line {
	width := t.layout.width
	first, last := t.cursor.selection()
	lines := make([]ui.Line, 0, stickyHeight+len(t.frame.visible))
	lines = append(lines, t.frame.sticky)
	for _, line := range t.frame.visible {
		hasCursor := line.at == t.cursor.pager.Cursor
		isSelected := t.cursor.isSelecting && first <= line.at.Item && line.at.Item <= last
		if isSelected && !hasCursor {
			lines = append(lines, ui.Join(ui.Text(ui.Accent, "┃"), line.text).Fit(width).On(theme.Selected))
		} else {
			lines = append(lines, ui.Cursor(line.text, hasCursor, width))
		}
	}
	return lines
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	if t.layout.isEmpty() {
		return
	}
	mouse.Y -= len(t.frame.banner)
	if mouse.X < t.tree.width && mouse.Wheel == 0 {
		if file, ok := t.tree.fileAt(mouse.Y); ok {
			t.cursor.showFile(file)
		}
		return
	}
	mouse.Y -= stickyHeight
	isSecondClick := t.cursor.handleMouse(mouse)
	if isSecondClick && t.cursor.row().kind != codeRow {
		t.open()
	}
}
