package files

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"revq/internal/rules/hidden"
	"revq/tui/internal/present"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// treeLines draws the rows of the tree that are on screen, with its border.
func (r *renderer) treeLines(t *tree, height int) []ui.Line {
	width := t.width - 1
	lines := make([]ui.Line, max(height, 0))
	for y, at := range t.pager.Shown() {
		row := t.rows[at.Item]
		hasCursor := at == t.pager.Cursor
		switch {
		case y == 0 && !hasCursor && row.depth > 0:
			lines[y] = folderAbove(t.rows[min(at.Item+1, len(t.rows)-1)], width)
		case hasCursor && !t.hasFocus:
			lines[y] = restingCursor(r.treeRow(t, row, width-1), width)
		default:
			lines[y] = ui.Cursor(r.treeRow(t, row, width-1), hasCursor, width)
		}
	}
	border := ui.Border
	if t.hasFocus {
		border = ui.Accent
	}
	for y, line := range lines {
		lines[y] = line.Fit(width).Add(border, "│")
	}
	return lines
}

// restingCursor marks the cursor of the pane that does not have the focus.
func restingCursor(line ui.Line, width int) ui.Line {
	return ui.Join(ui.Text(ui.Faint, "▌"), line).Fit(width).On(theme.Panel)
}

// folderAbove names the folder of a row, once that folder's own row has scrolled out of view.
func folderAbove(row treeRow, width int) ui.Line {
	name := ui.Text(ui.Faint, row.group)
	if row.depth > 0 && row.node.Parent.Path != "" {
		name = ui.Text(ui.Faint, ui.Steady(row.node.Parent.ShortPath(fitsIn(width-2))))
	}
	if name.Width() == 0 {
		name = ui.Text(ui.Faint, "…")
	}
	return ui.Join(ui.Space(1), name.ClipMiddle(width-2)).Fit(width).On(theme.Panel)
}

// fitsIn measures the many tries at a short name. Most are ASCII but for their ellipses, and need only be counted.
func fitsIn(width int) func(string) bool {
	isNotOneCell := func(r rune) bool { return (r < ' ' || r > '~') && r != '…' }
	return func(text string) bool {
		if !strings.ContainsFunc(text, isNotOneCell) {
			return utf8.RuneCountInString(text) <= width
		}
		return ui.Text(ui.Plain, text).Width() <= width
	}
}

func (r *renderer) treeRow(t *tree, row treeRow, width int) ui.Line {
	const mostIndent, leastNameWidth = 10, 12
	sum := r.tally(t.filesOf(row))
	indent := 2 * row.depth
	if indent > mostIndent {
		indent = min(row.depth+mostIndent/2, width/2)
	}
	lead := ui.Join(ui.Space(indent), treeGlyph(t, row, sum))
	isOpenFolder := !row.node.IsFile() && !t.isFolded(row)
	marks := treeMarks(row, sum, isOpenFolder)
	withSize := ui.Join(marks, treeSize(t, row, sum, isOpenFolder))

	// The size gives way to a name that is cut short, and an open folder's to any that it would cut.
	room := width - lead.Width() - 1
	roomWithSize := room - withSize.Width()
	if fitsIn(roomWithSize)(row.node.Name) || (!isOpenFolder && roomWithSize >= leastNameWidth) {
		marks = withSize
	}
	room -= marks.Width()
	name := ui.Text(treeStyle(row, sum), ui.Steady(row.node.ShortName(fitsIn(room)))).ClipMiddle(room)
	return ui.Spread(ui.Join(lead, name), ui.Join(marks, ui.Space(1)), width)
}

func treeStyle(row treeRow, sum tally) ui.Style {
	switch {
	case sum.isAllViewed():
		return ui.Faint
	case row.isGroup():
		return ui.Title
	case !row.node.IsFile():
		return ui.Bold
	}
	return ui.Plain
}

// treeGlyph says whether a folder is open, and of a file, that it is viewed or else how it changed.
func treeGlyph(t *tree, row treeRow, sum tally) ui.Line {
	f := t.filesOf(row)[0]
	switch {
	case !row.node.IsFile() && t.isFolded(row):
		return ui.Text(ui.Faint, "▸ ")
	case !row.node.IsFile():
		return ui.Text(ui.Faint, "▾ ")
	case sum.isAllViewed():
		return ui.Text(ui.Good, "✓ ")
	case !f.Old.Exists():
		return ui.Text(ui.Good, "A ")
	case !f.New.Exists():
		return ui.Text(ui.Bad, "D ")
	case f.Renamed():
		return ui.Text(ui.Accent, "R ")
	}
	return ui.Text(ui.Faint, "M ")
}

// treeMarks leaves out of an open folder what its files say for themselves.
func treeMarks(row treeRow, sum tally, isOpenFolder bool) ui.Line {
	var marks ui.Line
	addIf := func(applies bool, style ui.Style, text string) {
		if applies {
			marks = marks.Add(style, " "+text)
		}
	}
	if !isOpenFolder {
		addIf(sum.level >= hidden.Warning, present.LevelStyle(sum.level), "⚠")
		addIf(sum.mine > 0, ui.Merged, mineGlyph)
		addIf(sum.threads > 0, sum.threadStyle(), fmt.Sprint(threadGlyph, sum.threads))
		addIf(sum.drafts > 0, ui.Warn, fmt.Sprint(draftGlyph, sum.drafts))
	}
	if !row.node.IsFile() {
		addIf(sum.isAllViewed(), ui.Good, "✓")
		hasCount := !isOpenFolder || row.isGroup() || sum.viewed > 0
		addIf(hasCount && !sum.isAllViewed(), ui.Faint, fmt.Sprintf("%d/%d", sum.viewed, sum.files))
	}
	return marks
}

func treeSize(t *tree, row treeRow, sum tally, isOpenFolder bool) ui.Line {
	f := t.filesOf(row)[0]
	var size ui.Line
	switch {
	case row.node.IsFile() && f.isBinary():
		size = ui.Text(ui.Faint, "bin")
	case row.node.IsFile() && f.lfsTag != "":
		size = ui.Text(ui.Faint, "LFS")
	case sum.added+sum.deleted == 0:
		return ui.Line{}
	case isOpenFolder || sum.isAllViewed():
		size = ui.Text(ui.Faint, briefSize(sum).String())
	default:
		size = briefSize(sum)
	}
	return ui.Join(ui.Space(1), size)
}

// briefSize leaves out a count of nothing.
func briefSize(sum tally) ui.Line {
	size := present.Size(sum.added, sum.deleted)
	added, deleted, _ := strings.Cut(size.String(), " ")
	switch {
	case sum.deleted == 0:
		return ui.Text(ui.Good, added)
	case sum.added == 0:
		return ui.Text(ui.Bad, deleted)
	}
	return size
}
