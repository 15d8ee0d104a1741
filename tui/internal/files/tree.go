package files

import (
	"path"
	"slices"

	"revq/internal/hidden"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// treeRow is a file, or the folder of the file that follows.
type treeRow struct {
	label  string
	file   int
	folder bool
}

func treeOf(files []*file) (rows []treeRow) {
	last := ""
	for i, f := range files {
		dir, name := path.Split(f.Path)
		if dir != last && dir != "" {
			rows = append(rows, treeRow{dir, i, true})
		}
		if last = dir; dir != "" {
			name = "  " + name
		}
		rows = append(rows, treeRow{label: name, file: i})
	}
	return rows
}

func (t *Tab) drawTree(height int) []ui.Line {
	if t.treeEnd == 0 {
		return nil
	}
	width, current := t.treeEnd-1, int(t.here().file)
	at := slices.IndexFunc(t.tree, func(r treeRow) bool { return !r.folder && r.file == current })
	t.treeTop = max(min(t.treeTop, at-2, len(t.tree)-height), min(at+3, len(t.tree))-height, 0)
	lines := make([]ui.Line, max(height, 0))
	for i := range lines {
		if t.treeTop+i < len(t.tree) {
			lines[i] = ui.Cursor(t.drawTreeRow(t.tree[t.treeTop+i], width-1), t.treeTop+i == at, width)
		}
		lines[i] = lines[i].Fit(width).Add(ui.Border, "│")
	}
	return lines
}

func (t *Tab) drawTreeRow(r treeRow, width int) ui.Line {
	f, style, mark := t.files[r.file], ui.Plain, ui.Line{}
	switch {
	case r.folder:
		style = ui.Faint
	case f.level >= hidden.Warning:
		mark = ui.Text(present.LevelStyle(f.level), "⚠")
	case t.isViewed(f):
		style, mark = ui.Faint, ui.Text(ui.Good, "✓")
	case !f.Old.Exists():
		mark = ui.Text(ui.Good, "+")
	case !f.New.Exists():
		mark = ui.Text(ui.Bad, "−")
	}
	return ui.Spread(ui.Text(style, ui.Steady(r.label)).ClipMiddle(width-3), mark.Fit(2), width)
}
