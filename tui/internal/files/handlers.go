package files

import (
	"errors"
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Handlers are the actions that the tab takes as it is now.
func (t *Tab) Handlers() ui.Handlers {
	switch {
	case t.loader.isLoading:
		return slices.Concat(t.always, t.whileLoading())
	case t.layout.isEmpty():
		return slices.Concat(t.always, t.backHandlers(), t.whileEmpty())
	case t.tree.hasFocus:
		return slices.Concat(t.backHandlers(), t.inTree, t.always)
	default:
		return slices.Concat(t.always, t.backHandlers(), t.onRows)
	}
}

// backHandlers undo a selection, a jump to a name or a filter. With none, Back leaves the tree or the screen.
func (t *Tab) backHandlers() ui.Handlers {
	switch {
	case t.cursor.isSelecting:
		return ui.Handlers{ui.On(keys.Back, t.cursor.clearSelection)}
	case len(t.trail) > 0 && !t.tree.hasFocus:
		return ui.Handlers{ui.On(keys.Back, t.goBackOnTrail)}
	case t.lister.isFiltered():
		return ui.Handlers{ui.On(keys.Back, t.lister.clearFilter)}
	}
	return nil
}

// bindHandlers makes the handlers once, since every key asks for them.
func (t *Tab) bindHandlers() {
	// The pull screen also acts on Refresh, and turns to this tab for ShowFiles, so neither is ever off.
	t.always = ui.Handlers{
		ui.On(keys.Refresh, t.retry),
		ui.On(keys.ShowFiles, t.showAll),
		on(keys.SinceReview, t.failing(t.toggleSinceReview), t.checkShown),
		on(keys.ChooseRange, func() { t.loader.askForSpan(t.load) }, t.checkShown),
		ui.On(keys.Search, t.askToSearch),
		on(keys.AnyFile, t.pickAnyFile, t.checkShown),
		on(keys.FilterFiles, t.lister.askForFilter, t.checkHasFiles),
		on(keys.MyFiles, t.lister.toggleOnlyMine, t.checkHasFiles, t.lister.checkMine),
		t.commitHandler(keys.NextCommit, forward),
		t.commitHandler(keys.PrevCommit, backward),
	}
	t.onRows = slices.Concat(
		t.moveHandlers(), t.viewHandlers(), t.aroundHandlers(), t.commentHandlers(),
		t.Board.Handlers(t.commenter.subjects),
	)
	t.inTree = t.treeHandlers()
}

func (t *Tab) commitHandler(action keys.Action, direction int) ui.Handler {
	return on(action, func() { t.stepCommit(direction) }, t.checkShown, t.checkCommitStep(direction))
}

func (t *Tab) moveHandlers() ui.Handlers {
	cursor, finder := t.cursor, t.finder
	return ui.Handlers{
		{Action: keys.Down, Run: cursor.move},
		{Action: keys.Up, Run: cursor.move},
		{Action: keys.HalfDown, Run: cursor.move},
		{Action: keys.HalfUp, Run: cursor.move},
		{Action: keys.PageDown, Run: cursor.move},
		{Action: keys.PageUp, Run: cursor.move},
		{Action: keys.Top, Run: cursor.move},
		{Action: keys.Bottom, Run: cursor.move},
		on(keys.Left, t.moveLeft, t.checkLeft),
		on(keys.Right, cursor.moveRight, t.checkSideways),
		on(keys.NextFile, cursor.showNextFile, cursor.checkNextFile),
		on(keys.PrevFile, cursor.showPreviousFile, cursor.checkPreviousFile),
		ui.On(keys.NextHunk, func() { finder.jumpToHunk(forward) }),
		ui.On(keys.PrevHunk, func() { finder.jumpToHunk(backward) }),
		ui.On(keys.NextThread, func() { finder.jumpToThread(forward) }),
		ui.On(keys.PrevThread, func() { finder.jumpToThread(backward) }),
		on(keys.NextMatch, func() { finder.searchOn(forward) }, finder.checkQuery),
		on(keys.PrevMatch, func() { finder.searchOn(backward) }, finder.checkQuery),
		ui.On(keys.FindFile, func() { finder.pickFile(t.viewed.has) }),
		ui.On(keys.NextHidden, t.nextHidden),
	}
}

func (t *Tab) viewHandlers() ui.Handlers {
	expander := t.expander
	onFile := t.cursor.checkOnFile
	return ui.Handlers{
		ui.On(keys.SideBySide, t.toggleSideBySide),
		ui.On(keys.Tree, t.toggleTree),
		ui.On(keys.FocusTree, t.toggleTreeFocus),
		ui.On(keys.FileOrder, t.lister.toggleOrder),
		ui.On(keys.Wrap, t.cursor.toggleWrap),
		ui.On(keys.Whitespace, t.toggleWhitespace),
		on(keys.Condense, t.condenser.toggle, t.condenser.checkToggle),
		on(keys.OtherEnd, t.condenser.goToOtherEnd, t.condenser.checkOtherEnd),
		ui.On(keys.Open, t.open),
		on(keys.Raw, expander.toggleRaw, onFile, expander.checkRaw),
		on(keys.MoreContext, expander.addContext, onFile, expander.checkContext),
		on(keys.WholeFile, expander.toggleWholeFile, onFile, expander.checkContext),
		on(keys.Viewed, t.viewed.toggle, onFile, t.viewed.checkToggle),
	}
}

func (t *Tab) commentHandlers() ui.Handlers {
	commenter, applier := t.commenter, t.applier
	writable := commenter.checkWritable
	return ui.Handlers{
		ui.On(keys.SelectLines, t.cursor.toggleSelection),
		on(keys.Comment, t.failing(commenter.comment), writable, commenter.checkComment),
		on(keys.Suggest, t.failing(commenter.suggest), writable, commenter.checkSuggest),
		on(keys.PlaceDraft, t.failing(commenter.placeDraft), writable, commenter.checkPlaceDraft),
		on(keys.Select, t.failing(applier.addToBatch), writable, applier.checkAddToBatch),
		on(keys.Apply, applier.apply, writable, applier.checkApply),
	}
}

// queuedActions wait for a diff that is loading. None of them acts on what the user has yet to see.
var queuedActions = []keys.Action{
	keys.NextHidden, keys.NextMatch, keys.NextFile, keys.NextThread, keys.Bottom, keys.SideBySide, keys.Tree, keys.Wrap,
	keys.FocusTree, keys.FileOrder, keys.Condense,
}

// whileLoading answers with a note that fades. An error would stay on screen after the diff had come.
func (t *Tab) whileLoading() ui.Handlers {
	sayLoading := func() { t.host.Flash("The diff is still loading.") }
	var handlers ui.Handlers
	for _, handler := range t.onRows {
		if slices.Contains(queuedActions, handler.Action) {
			handlers = append(handlers, ui.Handler{Action: handler.Action, Run: t.enqueue})
		} else {
			handlers = append(handlers, ui.On(handler.Action, sayLoading))
		}
	}
	return handlers
}

func (t *Tab) whileEmpty() ui.Handlers {
	var handlers ui.Handlers
	for _, handler := range t.onRows {
		switch handler.Action {
		case keys.Comment: // with no lines, it is left to comment on the pull request
			continue
		case keys.NextHidden: // one may be in a branch's name, or in another span
			handler.Disabled = t.checkShown
		default:
			handler.Disabled = func() error { return errors.New("no file is shown here") }
		}
		handlers = append(handlers, handler)
	}
	return handlers
}

// on makes a handler that is off while any of the checks fails. They run in order, and must be quick.
func on(action keys.Action, run func(), checks ...func() error) ui.Handler {
	return ui.On(action, run).Unless(func() error {
		for _, check := range checks {
			if err := check(); err != nil {
				return err
			}
		}
		return nil
	})
}

// failing shows the error of an action that can only tell by trying whether it works.
func (t *Tab) failing(run func() error) func() {
	return func() {
		if err := run(); err != nil {
			t.host.Fail(err)
		}
	}
}
