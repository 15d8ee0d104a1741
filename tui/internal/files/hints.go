package files

import (
	"slices"

	"revq/internal/rules/diff"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Hints implements pull.Tab.
func (t *Tab) Hints() []ui.Hint {
	if t.loader.isLoading && t.loader.span.isAll() {
		return nil
	}
	if t.layout.isEmpty() {
		return []ui.Hint{
			{Action: keys.Approve},
			{Action: keys.ShowFiles, Word: "all changes"},
			{Action: keys.ChooseRange},
		}
	}
	if t.cursor.isSelecting {
		return []ui.Hint{
			{Action: keys.Comment}, {Action: keys.Suggest},
			{Action: keys.Copy, Word: "copy link"}, {Action: keys.CopyCode},
		}
	}
	if t.tree.hasFocus {
		return t.treeHints()
	}
	var hints []ui.Hint
	if t.loader.span.kind == someCommits {
		hints = []ui.Hint{{Action: keys.NextCommit}, {Action: keys.PrevCommit, Word: "previous"}}
	}
	if len(t.loader.doc.scan.Alarms()) > 0 {
		hints = append(hints, ui.Hint{Action: keys.NextHidden})
	}
	if f := t.cursor.file(); f != nil && f.rich != nil && f.kind != diff.Pointer {
		hints = append(hints, ui.Hint{Action: keys.Raw, Word: f.otherViewWord()})
	}
	hints = append(hints, t.hintsAtCursor()...)
	if len(t.discussion.lostDrafts()) > 0 {
		hints = append(hints, ui.Hint{Action: keys.PlaceDraft})
	}
	intoTree := keys.Tree
	if t.tree.isShown() {
		intoTree = keys.FocusTree
	}
	general := ui.Hints(keys.Approve, keys.Reject, intoTree, keys.Search, keys.SinceReview)
	general = append(general, t.sidesHint())
	around := ui.Hints(keys.MoreContext, keys.Outline, keys.Blame, keys.AnyFile, keys.FindName, keys.OpenInEditor)
	return slices.Concat(hints, general, around)
}

// sidesHint names the view that its key leads to.
func (t *Tab) sidesHint() ui.Hint {
	if t.ViewPrefs.sideBySide {
		return ui.Hint{Action: keys.SideBySide, Word: "unified"}
	}
	return ui.Hint{Action: keys.SideBySide}
}

func (t *Tab) hintsAtCursor() []ui.Hint {
	switch n := t.cursor.note(); {
	case n != nil && n.draft != nil:
		return t.Board.Hints(t.commenter.subjects()[0])
	case n != nil && n.thread != nil:
		subject := t.commenter.subjects()[0]
		hints := append(t.Board.Hints(subject), ui.Hint{Action: keys.Open, Word: t.Board.ToggleWord(subject)})
		if t.discussion.hasSuggestion[n.thread.ID] {
			hints = append(hints, ui.Hint{Action: keys.Apply}, ui.Hint{Action: keys.Select, Word: "add to batch"})
		}
		return hints
	case t.cursor.row().kind == overviewRow:
		return []ui.Hint{{Action: keys.Open, Word: "go there"}, {Action: keys.Condense}, {Action: keys.NextFile}}
	case t.cursor.row().kind == foldRow:
		return t.foldHints()
	case t.cursor.onOldSide && t.cursor.isOnSplitFile():
		return []ui.Hint{
			{Action: keys.Comment, Word: "comment on the old side"},
			{Action: keys.Right, Word: "new side"},
			{Action: keys.Viewed},
		}
	case t.cursor.isOnSplitFile():
		return []ui.Hint{
			{Action: keys.Comment, Word: "comment on the new side"},
			{Action: keys.Left, Word: "old side"},
			{Action: keys.Suggest},
			{Action: keys.Viewed},
		}
	default:
		return ui.Hints(keys.Comment, keys.Suggest, keys.Viewed, keys.NextFile)
	}
}

func (t *Tab) foldHints() []ui.Hint {
	hints := []ui.Hint{{Action: keys.Open, Word: "unfold"}}
	if _, isOpen := t.condenser.piecesAtCursor(); isOpen {
		hints[0].Word = "fold"
	}
	if t.condenser.checkOtherEnd() == nil {
		hints = append(hints, ui.Hint{Action: keys.OtherEnd})
	}
	return append(hints, ui.Hints(keys.Condense, keys.Viewed, keys.NextFile)...)
}
