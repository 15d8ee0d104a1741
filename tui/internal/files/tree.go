package files

import (
	"path"
	"slices"

	"revq/internal/rules/hidden"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// treeRow is a file, or the folder of the file that follows.
type treeRow struct {
	label    string
	file     int
	isFolder bool
}

func treeOf(files []*file) []treeRow {
	var rows []treeRow
	previous := ""
	for i, f := range files {
		folder, name := path.Split(f.Path)
		if folder != "" {
			if folder != previous {
				rows = append(rows, treeRow{label: folder, file: i, isFolder: true})
			}
			name = "  " + name
		}
		rows = append(rows, treeRow{label: name, file: i})
		previous = folder
	}
	return rows
}

// tree is the list of files to the left of the diff.
type tree struct {
	layout *layout
	viewed *viewedMarks

	width   int // with its border; 0 when it is hidden
	top     int // the first row on screen
	current int // the row of the cursor's file, or -1
}

// setWidth opens the tree by itself in a wide terminal, unless the diff is side by side or has one file.
func (t *tree) setWidth(screenWidth int, isSplit bool, prefs *ViewPrefs) {
	const minScreenWidth, minWidth = 140, 22
	isShown := screenWidth >= minScreenWidth && len(t.layout.doc.files) > 1 && !isSplit
	if prefs.invertTree {
		isShown = !isShown
	}
	t.width = 0
	if isShown {
		t.width = min(max(screenWidth/5, minWidth), screenWidth/2)
	}
}

// follow scrolls as little as will show a file with some rows around it.
func (t *tree) follow(file, height int) {
	const margin = 2
	if t.width == 0 {
		return
	}
	rows := t.layout.doc.tree
	t.current = slices.IndexFunc(rows, func(r treeRow) bool { return !r.isFolder && r.file == file })
	latest := min(t.current-margin, len(rows)-height)
	earliest := min(t.current+margin+1, len(rows)) - height
	t.top = max(min(t.top, latest), earliest, 0)
}

// fileAt gives the file on a line of the screen.
func (t *tree) fileAt(y int) (file int, ok bool) {
	rows := t.layout.doc.tree
	if y < 0 || t.top+y >= len(rows) {
		return 0, false
	}
	return rows[t.top+y].file, true
}

func (t *tree) draw(height int) []ui.Line {
	if t.width == 0 {
		return nil
	}
	rows := t.layout.doc.tree
	width := t.width - 1
	lines := make([]ui.Line, max(height, 0))
	for y := range lines {
		var line ui.Line
		if index := t.top + y; index < len(rows) {
			line = ui.Cursor(t.drawRow(rows[index], width-1), index == t.current, width)
		}
		lines[y] = line.Fit(width).Add(ui.Border, "│")
	}
	return lines
}

func (t *tree) drawRow(r treeRow, width int) ui.Line {
	f := t.layout.doc.files[r.file]
	style := ui.Plain
	var mark ui.Line
	switch {
	case r.isFolder:
		style = ui.Faint
	case f.level >= hidden.Warning:
		mark = ui.Text(present.LevelStyle(f.level), "⚠")
	case t.viewed.has(f):
		style = ui.Faint
		mark = ui.Text(ui.Good, "✓")
	case !f.Old.Exists():
		mark = ui.Text(ui.Good, "+")
	case !f.New.Exists():
		mark = ui.Text(ui.Bad, "−")
	}
	return ui.Spread(ui.Text(style, ui.Steady(r.label)).ClipMiddle(width-3), mark.Fit(2), width)
}
