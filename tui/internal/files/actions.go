package files

import (
	"errors"
	"fmt"

	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
)

// The actions here are those that take more than one of the tab's parts.

func (t *Tab) checkShown() error {
	if t.discussion.detail == nil {
		return errors.New("the pull request is still loading")
	}
	return nil
}

func (t *Tab) checkSideways() error {
	if !t.cursor.canMoveSideways() {
		return fmt.Errorf("lines are wrapped; %s scrolls sideways instead", t.host.Key(keys.Wrap))
	}
	return nil
}

func (t *Tab) retry() {
	if t.lister.mine.err != nil {
		t.lister.readMine(t.discussion.detail.Brief)
	}
	if t.loader.err != nil {
		t.reload()
	}
}

func (t *Tab) showAll() {
	if !t.loader.span.isAll() {
		t.load(span{kind: allChanges})
	}
}

func (t *Tab) toggleSinceReview() error {
	if t.loader.span.kind == sinceMyReview {
		t.showAll()
		return nil
	}
	from, err := t.Analysis.MyLastReview(t.discussion.detail)
	if err != nil {
		return fmt.Errorf("%w; %s compares from another point", err, t.host.Key(keys.ChooseRange))
	}
	t.load(span{kind: sinceMyReview, from: from})
	return nil
}

func (t *Tab) askToSearch() {
	dialog.Ask(t.host, "Search:", "", func(query string) {
		t.finder.query = query
		if t.loader.isLoading {
			t.enqueue(keys.Press{Action: keys.NextMatch})
		} else {
			t.finder.search(0, forward)
		}
	})
}

// nextHidden goes to the next hidden character, in all changes if this span has none.
func (t *Tab) nextHidden() {
	if t.finder.showNextFinding() {
		return
	}
	isElsewhere := !t.loader.span.isAll() && t.discussion.detail.Hidden.Level() > hidden.None
	switch {
	case isElsewhere:
		t.showAll()
		t.enqueue(keys.Press{Action: keys.NextHidden})
	case t.loader.doc.scan.Status == pr.Complete:
		t.host.Flash("No hidden characters.")
	default:
		t.host.Fail(errors.New("none found, but not everything could be scanned"))
	}
}

func (t *Tab) toggleSideBySide() {
	t.ViewPrefs.sideBySide = !t.ViewPrefs.sideBySide
	if t.ViewPrefs.sideBySide && t.frame.width < minSplitWidth {
		t.host.Flash(fmt.Sprintf("Side by side needs %d columns.", minSplitWidth))
	}
}

func (t *Tab) toggleWhitespace() {
	t.ViewPrefs.hideSpace = !t.ViewPrefs.hideSpace
	t.reload()
}

// open folds or unfolds the thread, the fold or the file at the cursor, or edits the draft there.
func (t *Tab) open() {
	switch n := t.cursor.note(); {
	case n != nil && n.thread != nil:
		t.cursor.pager.Cursor.Line = 0
		t.Board.Toggle(t.commenter.subjects()[0])
	case n != nil && n.draft != nil:
		t.Board.EditDraft(*n.draft)
	case t.cursor.row().kind == overviewRow:
		t.condenser.openOverviewRow()
	case t.condenser.isOnFold():
		t.condenser.toggleFold()
	case t.cursor.file() != nil:
		t.expander.toggleFold()
	}
}
