package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"revq/internal/diff"
	"revq/internal/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

func (t *Tab) actToMove(press keys.Press) bool {
	const sidewaysStep = 16
	switch at := t.pager.Cursor.Item; press.Action {
	case keys.NextFile:
		t.showFile(min(int(t.here().file)+1, len(t.files)-1))
	case keys.PrevFile:
		t.showFile(max(int(t.rows[max(at-1, 0)].file), min(0, len(t.files)-1)))
	case keys.NextHunk:
		t.jump(1, "hunk", func(r row) bool { return r.kind == titleRow })
	case keys.PrevHunk:
		t.jump(-1, "hunk", func(r row) bool { return r.kind == titleRow })
	case keys.NextThread:
		t.jumpToThread(1)
	case keys.PrevThread:
		t.jumpToThread(-1)
	case keys.NextMatch:
		t.search(at+1, 1)
	case keys.PrevMatch:
		t.search(at-1, -1)
	case keys.FindFile:
		t.pickFile()
	case keys.Right:
		if !t.oldSide && (t.ViewPrefs.scrollSideways || t.longStep() > 0) {
			t.sideway += max(sidewaysStep, t.longStep())
		}
		t.oldSide = false
	case keys.Left:
		t.oldSide = t.split && t.sideway == 0
		t.sideway = max(t.sideway-max(sidewaysStep, t.longStep()), 0)
	default:
		return t.pager.Act(press)
	}
	return true
}

// longStep pages through a line that is too long to draw whole.
func (t *Tab) longStep() int {
	if r := t.here(); r.kind == codeRow && len(t.lineOf(r).Text) > longLine && !t.ViewPrefs.scrollSideways {
		return longLine / 2
	}
	return 0
}

func (t *Tab) jump(direction int, what string, matches func(row) bool) bool {
	at, found := t.pager.Find(t.pager.Cursor.Item+direction, direction, func(i int) bool { return matches(t.rows[i]) })
	if found {
		t.show(at)
	} else {
		t.host.Flash("No " + what + " here.")
	}
	return found
}

// unfoldHere opens the file whose header has the cursor, and goes to the end at which a search enters it.
func (t *Tab) unfoldHere(direction int) {
	index := t.here().file
	t.files[index].folded = false
	t.layOut()
	for direction < 0 && t.pager.Cursor.Item+1 < len(t.rows) && t.rows[t.pager.Cursor.Item+1].file == index {
		t.pager.Cursor.Item++
	}
}

func (t *Tab) jumpToThread(direction int) {
	byPath := t.notesByPath()
	found := t.jump(direction, "thread", func(r row) bool {
		if f := t.fileOf(r); r.kind == headerRow {
			return f.folded && slices.ContainsFunc(byPath[f.Path], func(n note) bool { return n.id() != "" })
		}
		return r.kind == noteRow && r.comment() == 0 && t.notes[r.left].id() != ""
	})
	if found && t.here().kind == headerRow {
		t.unfoldHere(direction)
		t.jumpToThread(direction)
	}
}

func (t *Tab) search(from, direction int) {
	holds := func(line diff.Line) bool { return ui.Holds(line.Text, t.needle) }
	at, found := t.pager.Find(from, direction, func(i int) bool {
		switch r := t.rows[i]; {
		case t.needle == "":
		case r.kind == headerRow:
			f := t.fileOf(r)
			return f.folded && slices.ContainsFunc(f.sections, func(s *section) bool { return slices.ContainsFunc(s.lines, holds) })
		case r.kind == codeRow:
			s := t.fileOf(r).sections[r.section]
			return holds(lineAt(s, r.right)) || r.left != r.right && holds(lineAt(s, r.left))
		case r.kind == noteRow:
			return t.noteHolds(r)
		}
		return false
	})
	if !found { // a file's name is the last resort, or it would hide the lines that mention it
		at, found = t.pager.Find(from, direction, func(i int) bool {
			return t.needle != "" && t.rows[i].kind == headerRow && ui.Holds(t.fileOf(t.rows[i]).Path, t.needle)
		})
	} else if t.rows[at].kind == headerRow {
		t.show(at)
		t.unfoldHere(direction)
		t.search(t.pager.Cursor.Item, direction)
		return
	}
	if !found {
		t.host.Flash("No match for '" + t.needle + "'.")
		return
	}
	if t.show(at); t.here().kind == codeRow {
		r := t.here()
		t.oldSide = t.split && !holds(lineAt(t.fileOf(r).sections[r.section], r.right))
		text := t.lineOf(r).Text
		t.scrollTo(max(strings.Index(text, t.needle), strings.Index(strings.ToLower(text), t.needle), 0))
	}
}

// noteHolds reports whether a note's row has what is searched for, be it folded away.
func (t *Tab) noteHolds(r row) bool {
	holds := func(comment pr.Comment) bool { return ui.Holds(comment.Body, t.needle) }
	switch n := t.notes[r.left]; {
	case n.thread != nil && t.isFolded(n.thread):
		return slices.ContainsFunc(n.thread.Comments, holds)
	case n.thread != nil:
		return holds(n.thread.Comments[r.comment()])
	case n.draft != nil:
		return ui.Holds(n.draft.Body, t.needle)
	}
	return false
}

// scrollTo brings a byte of the cursor's line into view.
func (t *Tab) scrollTo(offset int) {
	const lead = 20
	if t.sideway = 0; t.here().kind != codeRow {
		return
	}
	clear(t.drawn)
	text := t.lineOf(t.here()).Text
	if len(text) > longLine {
		t.sideway = max(offset-lead, 0)
		return
	}
	room := t.codeWidth(t.fileOf(t.here()))
	switch column := ui.Code(ui.Plain, text[:min(offset, len(text))]).Width(); {
	case !t.ViewPrefs.scrollSideways:
		t.pager.Cursor.Line = column / room
	case column > room-lead:
		t.sideway = column - lead
	}
}

func (t *Tab) pickFile() {
	items := make([]dialog.Item, len(t.files))
	for i, f := range t.files {
		items[i] = dialog.Item{Text: f.Path, Detail: fmt.Sprintf("+%d −%d", f.Added, f.Deleted), Marked: t.isViewed(f)}
	}
	doc := t.document
	dialog.Pick(t.host, "Go to file", items, func(i int) {
		if doc == t.document {
			t.showFile(i)
		}
	})
}

func (t *Tab) actOnView(press keys.Press) bool {
	const contextStep, wholeFile = 10, 1 << 30
	f := t.fileOf(t.here())
	switch action := press.Action; {
	case action == keys.SideBySide:
		if t.ViewPrefs.sideBySide = !t.ViewPrefs.sideBySide; t.ViewPrefs.sideBySide && t.width+t.treeEnd < leastForSplit {
			t.host.Flash(fmt.Sprintf("Side by side needs %d columns.", leastForSplit))
		}
	case action == keys.Tree:
		t.ViewPrefs.flipTree = !t.ViewPrefs.flipTree
	case action == keys.Wrap:
		t.ViewPrefs.scrollSideways, t.sideway = !t.ViewPrefs.scrollSideways, 0
	case action == keys.Whitespace:
		t.ViewPrefs.hideSpace = !t.ViewPrefs.hideSpace
		t.load(t.span)
	case action == keys.Open:
		t.toggleFold()
	case f == nil:
		return false
	case action == keys.Raw:
		f.raw = !f.raw
		t.rearrange(f)
	case action == keys.MoreContext:
		t.widen(f, f.context+contextStep)
	case action == keys.WholeFile && f.context >= wholeFile:
		t.widen(f, 0)
	case action == keys.WholeFile:
		t.widen(f, wholeFile)
	case action == keys.Viewed:
		t.toggleViewed(f)
	default:
		return false
	}
	return true
}

func (t *Tab) rearrange(f *file) {
	f.arrange(t.ViewPrefs.hideSpace)
	t.layOut()
}

func (t *Tab) toggleFold() {
	t.remember()
	if n := t.noteHere(); n != nil && n.thread != nil {
		t.flipped[n.thread.ID], t.pager.Cursor.Line = !t.flipped[n.thread.ID], 0
		t.layOut()
	} else if n != nil && n.draft != nil {
		t.write(*n.draft, "Your draft on "+n.draft.Anchor.String())
	} else if f := t.fileOf(t.here()); f != nil {
		f.folded = !f.folded
		t.layOut()
	}
}

func (t *Tab) widen(f *file, lines int) {
	apply := func() {
		f.context, f.folded = lines, false
		t.rearrange(f)
	}
	switch repo := t.detail.Ref.Repo; {
	case f.text != nil:
		apply()
	case f.asCells() || len(f.hunks) == 0 || !f.New.Mode.IsFile():
		t.host.Flash("There is no more of this file to show.")
	default:
		ui.Load(t.host, func(ctx context.Context) ([]string, error) { return t.Pulls.Texts(ctx, repo, f.New.ID) }, func(texts []string, err error) {
			if err != nil {
				t.host.Fail(err)
				return
			}
			f.text = &texts[0]
			apply()
		})
	}
}

// readCells turns a notebook that has come on screen into cells, or falls back to its JSON.
func (t *Tab) readCells(f *file) {
	f.asked = true
	repo := t.detail.Ref.Repo
	ui.Load(t.host, func(ctx context.Context) (diff.NotebookChange, error) {
		texts, err := t.Pulls.Texts(ctx, repo, f.Old.ID, f.New.ID)
		if err != nil {
			return diff.NotebookChange{}, err
		}
		return diff.Notebook(texts[0], texts[1])
	}, func(cells diff.NotebookChange, err error) {
		if f.cells, f.remark = &cells, ""; err != nil {
			f.cells, f.raw, f.asked, f.remark = nil, true, false, "Shown as raw JSON: "+err.Error()+"."
		}
		t.rearrange(f)
	})
}
