package files

import (
	"fmt"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// destination is a place that has been asked for, and has yet to be reached.
type destination struct {
	place
	isAtHeader bool // the cursor waits there for the file's view to be read
}

// ShowLine goes to a line of the pull request's own diff, or to its file for line 0. It waits for
// the diff if that is loading, unfolds the file, and adds context if the line is outside the hunks.
func (t *Tab) ShowLine(path string, side pr.Side, line int) {
	if side != pr.Left {
		side = pr.Right
	}
	t.showPlace(place{path: path, line: lineKey{side, line}})
}

// ShowThread is ShowLine for a thread, which it unfolds. It also finds one that is outdated.
func (t *Tab) ShowThread(thread *pr.Thread) {
	t.Board.SetFolded(thread, false)
	t.showPlace(place{path: thread.Anchor.Path, noteID: string(thread.ID)})
}

func (t *Tab) showPlace(p place) {
	t.tree.blur()
	t.destination = &destination{place: p}
	if t.discussion.detail != nil {
		t.showAll()
		t.goToDestination()
	}
}

// goToDestination goes to the destination, if there is one and the diff has come. If the file's view has
// yet to be read, it goes as far as the header, and Layout calls it again.
func (t *Tab) goToDestination() {
	if t.destination == nil || t.loader.isLoading {
		return
	}
	p := t.destination.place
	f := t.loader.doc.fileAt(p.path)
	if t.destination.isAtHeader {
		hasLeft := t.cursor.file() != f || f.isFolded
		if hasLeft {
			t.destination = nil
		}
		if hasLeft || f.isUnread() {
			return
		}
	}
	t.destination = nil
	t.cursor.clearSelection()
	if f == nil {
		t.goToOrphan(p)
		return
	}
	t.lister.include(f)
	f.isFolded = false
	if p.line.number > 0 {
		f.openFolds(f.sections, p.line.names)
	}
	t.cursor.onOldSide = p.line.side == pr.Left && t.layout.splits(f)
	t.cursor.relayout()
	t.cursor.goTo(p)
	if f.isUnread() {
		t.destination = &destination{place: p, isAtHeader: true}
	} else if p.line.number > 0 && !f.hasLine(p.line.names) {
		t.uncover(f, p)
	}
}

// goToOrphan goes to a thread on a file that the pull request no longer changes.
func (t *Tab) goToOrphan(p place) {
	t.lister.clearFilter()
	if _, found := t.layout.findNote(p); found {
		t.cursor.goTo(p)
	} else if t.loader.err == nil {
		t.host.Fail(fmt.Errorf("%s is not among the changed files", p.path))
	}
}

// uncover shows a line that the file's view leaves out.
func (t *Tab) uncover(f *file, p place) {
	f.isRaw = true
	f.text.keepSpace = true
	f.text.isCondensed = false
	t.expander.rebuild(f)
	t.cursor.goTo(p)
	if f.hasLine(p.line.names) || len(f.text.hunks) == 0 || !f.New.Mode.IsFile() {
		return
	}
	nearest := t.cursor.place
	t.expander.withContent(f, func() {
		hasStayed := t.cursor.place == nearest
		f.text.extraContext += f.distanceTo(p.line) + diff.Context
		t.expander.rebuild(f)
		if hasStayed {
			t.cursor.goTo(p)
		}
	})
}

// distanceTo counts the lines from the nearest one that is shown.
func (f *file) distanceTo(key lineKey) int {
	distance := wholeFile
	for _, s := range f.sections {
		for _, line := range s.lines {
			if number := key.side.Number(line); number > 0 {
				distance = min(distance, max(number-key.number, key.number-number))
			}
		}
	}
	return distance
}

func (k lineKey) names(line diff.Line) bool { return k.side.Number(line) == k.number }
