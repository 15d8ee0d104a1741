package files

import (
	"maps"
	"slices"

	"revq/internal/ci"
	"revq/internal/diff"
	"revq/internal/pr"
	"revq/tui/internal/ui"
)

type rowKind uint8

const (
	headerRow rowKind = iota
	titleRow
	codeRow
	noteRow
	gapRow
)

// row is small and has no pointers, so that a million of them cost the collector nothing.
type row struct {
	kind        rowKind
	file        int32 // -1 for notes that belong to no file here
	section     int32
	left, right int32 // lines of the section, the same one when unified, or -1; a note's index is in left
}

// comment is which of a thread's comments a note's row shows. Each has a row of its own, so that a
// frame costs the same however long the thread is.
func (r row) comment() int { return int(r.right) }

// note is what stands between lines: one of a remark, a thread, a draft or an annotation.
type note struct {
	remark     string
	thread     *pr.Thread
	draft      *pr.Draft
	annotation *ci.Annotation
	loose      bool // it is not under its line
}

func (n note) anchor() pr.Anchor {
	switch {
	case n.thread != nil:
		return n.thread.Anchor
	case n.draft != nil:
		return n.draft.Anchor
	case n.annotation != nil:
		return pr.Anchor{Path: n.annotation.Path, Side: pr.Right, Line: n.annotation.Line}
	}
	return pr.Anchor{}
}

// adrift reports whether the note's line numbers are of another commit.
func (n note) adrift() bool {
	return n.thread != nil && n.thread.Outdated || n.draft != nil && n.draft.Lost != ""
}

func (t *Tab) notesByPath() map[string][]note {
	byPath := map[string][]note{}
	for i := range t.detail.Annotations {
		a := &t.detail.Annotations[i]
		byPath[a.Path] = append(byPath[a.Path], note{annotation: a})
	}
	replies := map[pr.ID][]note{}
	for i, draft := range t.drafts {
		if draft.Kind == pr.ReplyDraft {
			replies[draft.Target] = append(replies[draft.Target], note{draft: &t.drafts[i]})
		}
	}
	for i := range t.detail.Threads {
		thread := &t.detail.Threads[i]
		byPath[thread.Anchor.Path] = append(append(byPath[thread.Anchor.Path], note{thread: thread}), replies[thread.ID]...)
	}
	for i, draft := range t.drafts {
		if draft.Kind == pr.LineDraft || t.detail.Thread(draft.Target) == nil {
			byPath[draft.Anchor.Path] = append(byPath[draft.Anchor.Path], note{draft: &t.drafts[i]})
		}
	}
	return byPath
}

// layOut lists the rows again, and keeps the cursor on what it was on.
func (t *Tab) layOut() {
	was := t.spot
	byPath := t.notesByPath()
	selection := t.anchor
	t.rows, t.notes, t.anchor = t.rows[:0], nil, -1
	clear(t.drawn)
	shown := map[string]bool{}
	for _, f := range t.files {
		shown[f.Path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if !shown[path] && t.span.isWhole() && t.set != nil {
			t.addNotes(-1, slices.DeleteFunc(byPath[path], func(n note) bool { return n.annotation != nil }))
		}
	}
	for i, f := range t.files {
		t.addFile(int32(i), f, byPath[f.Path])
	}
	t.pager.Count = len(t.rows)
	if at := t.find(was); at >= 0 {
		if selection >= 0 {
			t.anchor = min(max(selection+at-t.pager.Cursor.Item, 0), len(t.rows)-1)
		}
		t.pager.Follow(at)
	}
	t.pager.Move(0)
	t.remember()
}

func (t *Tab) addNotes(file int32, notes []note) {
	for _, n := range notes {
		count := 1
		if n.thread != nil && !t.isFolded(n.thread) {
			count = len(n.thread.Comments)
		}
		for comment := range count {
			t.rows = append(t.rows, row{kind: noteRow, file: file, left: int32(len(t.notes)), right: int32(comment)})
		}
		t.notes = append(t.notes, n)
	}
}

func (t *Tab) isFolded(thread *pr.Thread) bool {
	return (thread.Resolved || thread.Outdated) != t.flipped[thread.ID]
}

type lineKey struct {
	side pr.Side
	line int
}

// sortNotes parts the notes that have a line on screen from those that go under the header.
func (t *Tab) sortNotes(f *file, notes []note) (byLine map[lineKey][]note, loose []note) {
	if len(notes) == 0 {
		return nil, nil
	}
	onScreen := map[lineKey]bool{}
	for _, s := range f.sections {
		for _, line := range s.lines {
			onScreen[lineKey{pr.Left, line.Old}], onScreen[lineKey{pr.Right, line.New}] = f.sameOld, f.sameNew
		}
	}
	byLine = map[lineKey][]note{}
	for _, n := range notes {
		a, adrift := n.anchor(), n.adrift()
		if n.draft != nil && n.draft.Kind == pr.ReplyDraft {
			if thread := t.detail.Thread(n.draft.Target); thread != nil {
				a, adrift = thread.Anchor, thread.Outdated
			}
		}
		if key := (lineKey{a.Side, a.Line}); a.Line > 0 && onScreen[key] && !adrift {
			byLine[key] = append(byLine[key], n)
		} else {
			n.loose = true
			loose = append(loose, n)
		}
	}
	return byLine, loose
}

func (t *Tab) addFile(index int32, f *file, notes []note) {
	if t.rows = append(t.rows, row{kind: headerRow, file: index}); f.folded {
		return
	}
	byLine, loose := t.sortNotes(f, notes)
	for _, remark := range f.remarks() {
		t.addNotes(index, []note{{remark: remark}})
	}
	t.addNotes(index, loose)
	for number, s := range f.sections {
		t.rows = append(t.rows, row{kind: titleRow, file: index, section: int32(number)})
		add := func(left, right int) {
			t.rows = append(t.rows, row{codeRow, index, int32(number), int32(left), int32(right)})
			for _, key := range []lineKey{{pr.Left, lineAt(s, left).Old}, {pr.Right, lineAt(s, right).New}} {
				if len(byLine) > 0 {
					t.addNotes(index, byLine[key])
					delete(byLine, key) // the lines of a notebook's cell may share one line of its file
				}
			}
		}
		if t.split {
			for _, pair := range diff.Pairs(s.lines) {
				add(pair.Old, pair.New)
			}
		} else {
			for i := range s.lines {
				add(i, i)
			}
		}
		for _, output := range s.outputs {
			t.addNotes(index, []note{{remark: "output: " + output}})
		}
	}
	t.rows = append(t.rows, row{kind: gapRow, file: index})
}

func lineAt[N int | int32](s *section, at N) diff.Line {
	if at < 0 {
		return diff.Line{}
	}
	return s.lines[at]
}

func (t *Tab) here() row {
	if len(t.rows) == 0 {
		return row{kind: gapRow, file: -1}
	}
	return t.rows[min(t.pager.Cursor.Item, len(t.rows)-1)]
}

func (t *Tab) fileOf(r row) *file {
	if r.file < 0 {
		return nil
	}
	return t.files[r.file]
}

func (t *Tab) noteHere() *note {
	if r := t.here(); r.kind == noteRow {
		return &t.notes[r.left]
	}
	return nil
}

// lineOf is the line that a code row stands for: the chosen side, if it has one.
func (t *Tab) lineOf(r row) diff.Line {
	s := t.files[r.file].sections[r.section]
	if r.right >= 0 && (!t.oldSide || r.left < 0) {
		return s.lines[r.right]
	}
	return s.lines[r.left]
}

// place names a row in a way that outlives the list of rows.
type place struct {
	path    string
	side    pr.Side
	line    int
	note    string // a thread's or a draft's id
	comment int    // of that thread
	past    int    // rows after the one named
}

func (n note) id() string {
	switch {
	case n.thread != nil:
		return string(n.thread.ID)
	case n.draft != nil:
		return n.draft.ID
	}
	return ""
}

func sideOf(line diff.Line) (pr.Side, int) {
	if line.Op == diff.Delete {
		return pr.Left, line.Old
	}
	return pr.Right, line.New
}

// remember notes the cursor's place. It must be called while the rows still match the files.
func (t *Tab) remember() {
	t.spot = place{}
	for at := min(t.pager.Cursor.Item, len(t.rows)-1); at >= 0; at-- {
		r := t.rows[at]
		if f := t.fileOf(r); f != nil {
			t.spot.path = f.Path
		}
		switch {
		case r.kind == codeRow:
			t.spot.side, t.spot.line = sideOf(t.lineOf(r))
			return
		case r.kind == headerRow:
			return
		case r.kind == noteRow && t.spot.past == 0:
			t.spot.note, t.spot.comment = t.notes[r.left].id(), r.comment()
		}
		t.spot.past++
	}
}

// find returns the row of a place, or of the nearest line before it, or -1 if its file is gone.
func (t *Tab) find(p place) int {
	found := -1
	for at, r := range t.rows {
		switch f := t.fileOf(r); {
		case r.kind == noteRow && p.note != "" && t.notes[r.left].id() == p.note:
			return t.rowOfComment(at, p.comment)
		case f == nil || f.Path != p.path:
		case r.kind == headerRow:
			found = at
		case r.kind == codeRow && p.line > 0:
			s := f.sections[r.section]
			number := lineAt(s, r.right).New
			if p.side == pr.Left {
				number = lineAt(s, r.left).Old
			}
			if number > 0 && number <= p.line {
				found = at
			}
		}
	}
	for ; found >= 0 && p.past > 0 && found+1 < len(t.rows) && t.rows[found+1].kind != headerRow; p.past-- {
		found++
	}
	return found
}

// rowOfComment goes from a thread's first row to a comment's, if that is still shown.
func (t *Tab) rowOfComment(first, comment int) int {
	if at := first + comment; at < len(t.rows) && t.rows[at].kind == noteRow && t.rows[at].left == t.rows[first].left {
		return at
	}
	return first
}

func (t *Tab) goTo(p place) {
	if at := t.find(p); at >= 0 {
		t.show(at)
	}
}

func (t *Tab) show(at int) {
	t.pager.Show(at)
	t.remember()
}

func (t *Tab) showFile(index int) {
	at := slices.IndexFunc(t.rows, func(r row) bool { return int(r.file) == index })
	t.pager.Cursor, t.pager.Top = ui.Position{Item: at}, ui.Position{Item: at}
	t.remember()
}
