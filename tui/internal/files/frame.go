package files

import (
	"slices"

	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

const minSplitWidth = 100 // columns, for side by side

// frame is what Layout found to be on screen, for Draw to put together.
type frame struct {
	width   int
	top     []ui.Line // the banners and the summary
	tree    []ui.Line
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
	isSplit := t.ViewPrefs.sideBySide && width >= minSplitWidth
	t.tree.setWidth(width, isSplit)
	t.layout.width = width - t.tree.width
	t.cursor.setSplit(isSplit)
	t.goToDestination()
	t.layout.invalidate()

	t.frame.top = slices.Concat(t.loader.banner(), t.lister.banner(), []ui.Line{t.renderer.summary(width)})
	height -= len(t.frame.top)
	t.layout.height = height
	t.layOutDiff(height)
	if t.tree.isShown() {
		t.tree.follow()
		t.tree.pager.Layout(height)
		t.frame.tree = t.renderer.treeLines(t.tree, height)
	}
	if t.loader.span.isAll() {
		t.bookmark.note()
	}
}

func (t *Tab) layOutDiff(height int) {
	for _, at := range t.cursor.pager.Visible(height) {
		t.frame.visible = append(t.frame.visible, visibleLine{at: at, text: t.layout.lines(at.Item)[at.Line]})
		t.startWorkFor(t.layout.rows[at.Item])
	}
	if len(t.frame.visible) > 0 {
		t.stickHeader(&t.frame.visible[0])
	}
}

// stickHeader puts a file's header in place of the top line, unless no more of that file is in view.
func (t *Tab) stickHeader(top *visibleLine) {
	const lastLineAndGap = 2
	f := t.layout.fileOf(t.layout.rows[top.at.Item])
	if f == nil || top.at == t.cursor.pager.Cursor {
		return
	}
	if top.at.Line > 0 || t.layout.endOf(f.index)-top.at.Item > lastLineAndGap {
		top.text = t.renderer.header(f)
	}
}

func (t *Tab) startWorkFor(r row) {
	f := t.layout.fileOf(r)
	if f == nil {
		return
	}
	if !f.isFolded {
		t.fetcher.fetch(f)
	}
	if r.kind == codeRow && t.layout.sectionOf(r).rendered == nil {
		s := t.layout.sectionOf(r)
		t.painter.request(f, s, r.left)
		t.painter.request(f, s, r.right)
	}
}

// Draw implements pull.Tab. It shows what the last Layout found, and changes nothing.
func (t *Tab) Draw(width, height int) []ui.Line {
	if t.layout.isEmpty() {
		n := t.lister.emptyNotice()
		return ui.Notice(n.style, n.text, n.nextStep, width, height)
	}
	height -= len(t.frame.top)
	body := ui.Fill(t.drawDiff(), height)
	for y, line := range t.frame.tree[:min(len(t.frame.tree), len(body))] {
		body[y] = ui.Join(line, body[y])
	}
	return slices.Concat(t.frame.top, body)
}

func (t *Tab) drawDiff() []ui.Line {
	width := t.layout.width
	first, last := t.cursor.selection()
	lines := make([]ui.Line, 0, len(t.frame.visible))
	for _, line := range t.frame.visible {
		hasCursor := line.at == t.cursor.pager.Cursor
		isSelected := t.cursor.isSelecting && first <= line.at.Item && line.at.Item <= last
		switch {
		case hasCursor && t.tree.hasFocus:
			lines = append(lines, restingCursor(line.text, width))
		case isSelected && !hasCursor:
			lines = append(lines, ui.Join(ui.Text(ui.Accent, "┃"), line.text).Fit(width).On(theme.Selected))
		default:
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
	mouse.Y -= len(t.frame.top)
	if mouse.X < t.tree.width {
		t.tree.handleMouse(mouse)
		return
	}
	t.tree.blur()
	isSecondClick := t.cursor.handleMouse(mouse)
	if isSecondClick && t.cursor.row().kind != codeRow {
		t.open()
	}
}
