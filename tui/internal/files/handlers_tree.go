package files

import (
	"errors"
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// treeHandlers are the actions while the tree has the focus. Those of the diff still work.
func (t *Tab) treeHandlers() ui.Handlers {
	tree := t.tree
	handlers := ui.Handlers{
		on(keys.Open, tree.open, tree.checkRows),
		on(keys.Left, tree.stepOut, tree.checkRows),
		on(keys.Right, tree.stepIn, tree.checkRows),
		on(keys.Viewed, tree.toggleViewed, tree.checkRows),
		ui.On(keys.Search, t.lister.askForFilter),
		ui.On(keys.Back, tree.blur),
	}
	for _, move := range tree.pager.Handlers() {
		handlers = append(handlers, ui.Handler{Action: move.Action, Run: tree.move, Disabled: tree.checkRows})
	}
	for _, handler := range t.onRows {
		if !slices.Contains(keepsTreeFocus, handler.Action) {
			handler = t.leavingTree(handler)
		}
		handlers = append(handlers, handler)
	}
	return handlers
}

// keepsTreeFocus are the actions of the diff that do not act on its lines.
var keepsTreeFocus = []keys.Action{
	keys.NextFile, keys.PrevFile, keys.FindFile, keys.Tree, keys.FocusTree, keys.FileOrder, keys.Wrap,
}

func (t *Tab) leavingTree(handler ui.Handler) ui.Handler {
	run := handler.Run
	handler.Run = func(press keys.Press) {
		t.tree.blur()
		run(press)
	}
	return handler
}

// toggleTree hides the tree, or shows it with the focus.
func (t *Tab) toggleTree() {
	t.ViewPrefs.tree = treeShown
	if t.tree.isShown() {
		t.ViewPrefs.tree = treeHidden
	}
	t.tree.focus()
	t.tree.setWidth(t.frame.width, t.layout.isSplit)
}

func (t *Tab) toggleTreeFocus() {
	switch {
	case t.tree.hasFocus:
		t.tree.blur()
	case t.tree.isShown():
		t.tree.focus()
	default:
		t.toggleTree()
	}
}

// moveLeft goes on from the diff's left edge into the tree.
func (t *Tab) moveLeft() {
	if t.entersTree() {
		t.tree.focus()
	} else {
		t.cursor.moveLeft()
	}
}

func (t *Tab) entersTree() bool {
	isAtEdge := t.cursor.scrollX == 0 && (t.cursor.onOldSide || !t.cursor.isOnSplitFile())
	return isAtEdge && t.tree.isShown() && !t.cursor.isSelecting
}

func (t *Tab) checkLeft() error {
	if t.entersTree() {
		return nil
	}
	return t.checkSideways()
}

func (t *Tab) checkHasFiles() error {
	if len(t.loader.doc.all) == 0 && !t.loader.isLoading {
		return errors.New("there are no files to filter")
	}
	return t.checkShown()
}

func (t *Tab) treeHints() []ui.Hint {
	hints := []ui.Hint{{Action: keys.Open, Word: "read"}, {Action: keys.Viewed}}
	if t.tree.isOnFolder() {
		hints = []ui.Hint{{Action: keys.Open, Word: "fold"}, {Action: keys.Viewed, Word: "folder viewed"}}
	}
	return append(hints,
		ui.Hint{Action: keys.Search, Word: "filter"},
		ui.Hint{Action: keys.FileOrder},
		ui.Hint{Action: keys.MyFiles},
		ui.Hint{Action: keys.Tree, Word: "hide"},
	)
}
