package files

import (
	"errors"
	"slices"

	"revq/internal/rules/filetree"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// treeRow is a file, a folder, or a group of the reading order.
type treeRow struct {
	node  *filetree.Node
	depth int
	group string // empty in the order of paths
}

// folderKey names a folder or a group in a way that outlives the tree.
type folderKey struct{ group, path string }

func (r treeRow) key() folderKey { return folderKey{r.group, r.node.Path} }

func (r treeRow) isGroup() bool { return r.node.Parent == nil }

// tree is the list of files to the left of the diff. Its cursor and the diff's follow each other.
type tree struct {
	*env
	layout *layout
	cursor *cursor
	viewed *viewedMarks

	width    int // with its border; 0 when it is hidden
	hasFocus bool
	toggled  map[folderKey]bool // the folders that the user has folded or unfolded

	// These are set by follow.
	root     *filetree.Node
	rows     []treeRow
	pager    ui.Pager
	followed *file
}

// treeChoice is what the user last asked of the tree.
type treeChoice uint8

const (
	treeUnasked treeChoice = iota
	treeShown
	treeHidden
)

// isWanted is the user's choice. Until they make one, the tree opens in a wide terminal, unless the
// diff is side by side or has one file.
func (t *tree) isWanted(screenWidth int, isSplit bool) bool {
	const minScreenWidth = 140
	if t.ViewPrefs.tree != treeUnasked {
		return t.ViewPrefs.tree == treeShown
	}
	return screenWidth >= minScreenWidth && len(t.layout.doc.all) > 1 && !isSplit
}

func (t *tree) setWidth(screenWidth int, isSplit bool) {
	const minWidth, maxWidth = 36, 56
	if !t.isWanted(screenWidth, isSplit) {
		t.width = 0
		t.blur()
		return
	}
	t.width = min(max(screenWidth/4, minWidth), maxWidth, screenWidth/2)
}

func (t *tree) isShown() bool { return t.width > 0 }

func (t *tree) focus() { t.hasFocus = true }

// blur gives the keys back to the diff.
func (t *tree) blur() {
	t.hasFocus = false
	t.followed = nil
}

// follow catches up with the document and with the diff's cursor.
func (t *tree) follow() {
	if t.root != t.layout.doc.tree {
		t.root = t.layout.doc.tree
		t.listRows()
		t.followed = nil
	}
	if f := t.cursor.file(); f != t.followed {
		t.followed = f
		t.pager.Cursor.Item = t.rowOf(int(t.cursor.row().file))
	}
}

func (t *tree) listRows() {
	t.rows = t.rows[:0]
	if t.root != nil {
		t.addChildren(t.root, 0, "")
	}
	t.pager.Count = len(t.rows)
	t.pager.Move(0) // back within the rows
}

func (t *tree) addChildren(parent *filetree.Node, depth int, group string) {
	for _, node := range parent.Children {
		r := treeRow{node: node, depth: depth, group: group}
		if r.isGroup() {
			r.group = node.Name
		}
		t.rows = append(t.rows, r)
		if !node.IsFile() && !t.isFolded(r) {
			t.addChildren(node, depth+1, r.group)
		}
	}
}

func (t *tree) isFolded(r treeRow) bool {
	startsFolded := r.isGroup() && t.layout.doc.groupOf(t.filesOf(r)[0]).StartsFolded()
	return startsFolded != t.toggled[r.key()]
}

func (t *tree) filesOf(r treeRow) []*file { return t.layout.doc.files[r.node.First:r.node.End] }

// rowOf gives a file's row, or that of the folded folder that hides it.
func (t *tree) rowOf(file int) int {
	for i, r := range slices.Backward(t.rows) {
		if r.node.Holds(file) {
			return i
		}
	}
	return 0
}

func (t *tree) checkRows() error {
	if len(t.layout.doc.files) == 0 {
		return errors.New("no file is shown here")
	}
	return nil
}

// row is the one with the cursor. It counts on checkRows having passed.
func (t *tree) row() treeRow {
	t.follow()
	return t.rows[t.pager.Cursor.Item]
}

// showInDiff takes the diff to the first file of the cursor's row.
func (t *tree) showInDiff() {
	t.cursor.clearSelection()
	t.cursor.showFile(t.rows[t.pager.Cursor.Item].node.First)
	t.followed = t.cursor.file()
}

func (t *tree) move(press keys.Press) {
	t.follow()
	t.pager.Act(press)
	t.showInDiff()
}

func (t *tree) setFolded(r treeRow, isFolded bool) {
	if isFolded != t.isFolded(r) {
		t.toggled[r.key()] = !t.toggled[r.key()]
		t.listRows()
	}
}

// open folds or unfolds a folder, or goes into a file.
func (t *tree) open() {
	r := t.row()
	if !r.node.IsFile() {
		t.setFolded(r, !t.isFolded(r))
		return
	}
	t.filesOf(r)[0].isFolded = false
	t.cursor.relayout()
	t.blur()
}

// stepIn is open, except that it goes down into a folder that is open already.
func (t *tree) stepIn() {
	if r := t.row(); r.node.IsFile() || t.isFolded(r) {
		t.open()
	} else {
		t.move(keys.Press{Action: keys.Down})
	}
}

// stepOut folds an open folder, and from anything else goes to the folder above.
func (t *tree) stepOut() {
	r := t.row()
	if !r.node.IsFile() && !t.isFolded(r) {
		t.setFolded(r, true)
		return
	}
	parent := slices.IndexFunc(t.rows, func(other treeRow) bool { return other.node == r.node.Parent })
	if parent >= 0 {
		t.pager.Cursor.Item = parent
		t.showInDiff()
	}
}

// toggleViewed marks the listed files of the cursor's row and moves on; or, if all have a mark, takes it off.
func (t *tree) toggleViewed() {
	r := t.row()
	viewed, err := t.viewed.toggleAll(t.filesOf(r))
	if err != nil {
		t.host.Fail(err)
		return
	}
	if !r.node.IsFile() {
		t.setFolded(r, viewed)
	}
	if viewed {
		t.move(keys.Press{Action: keys.Down})
	}
}

// handleMouse goes to what is clicked, and folds it if it is a folder. The focus stays where it is.
func (t *tree) handleMouse(mouse ui.Mouse) {
	t.follow()
	isOnRow := mouse.Y >= 0 && mouse.Y < len(t.pager.Shown())
	if t.checkRows() != nil || (mouse.Wheel == 0 && !isOnRow) {
		return
	}
	t.pager.HandleMouse(mouse)
	t.showInDiff()
	if mouse.Wheel == 0 && !t.row().node.IsFile() {
		t.open()
	}
}

// isOnFolder goes by the last Layout.
func (t *tree) isOnFolder() bool {
	return len(t.rows) > 0 && !t.rows[t.pager.Cursor.Item].node.IsFile()
}
