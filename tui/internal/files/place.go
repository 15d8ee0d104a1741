package files

import (
	"slices"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// place names a row in a way that outlives the list of rows.
type place struct {
	path      string
	line      lineKey // the zero value is the file's header
	isFold    bool    // it is the row of a fold that starts with that line
	rowsAfter int     // from that line
	noteID    string  // if it is on a thread or a draft, which is then looked for first
	comment   int     // of that thread
}

// lineOf is the line that a code row stands for: that of the chosen side, unless that side is blank.
func (l *layout) lineOf(r row, onOldSide bool) diff.Line {
	return l.sectionOf(r).lines[r.index(onOldSide)]
}

// index is that of a code row's lineOf in its section.
func (r row) index(onOldSide bool) int32 {
	if r.right == noLine || (onOldSide && r.left != noLine) {
		return r.left
	}
	return r.right
}

// placeOf names a row by the nearest line or header at or before it.
func (l *layout) placeOf(index int, onOldSide bool) place {
	var p place
	if l.isEmpty() {
		return p
	}
	if n := l.noteOf(l.rows[index]); n != nil {
		p.noteID = n.id()
		p.comment = l.rows[index].comment()
	}
	if f := l.fileOf(l.rows[index]); f != nil {
		p.path = f.Path
	}
	for ; index >= 0 && l.rows[index].kind != headerRow; index-- {
		r := l.rows[index]
		if r.kind == codeRow && !isBorrowed(l.lineOf(r, onOldSide)) {
			p.line = keyOf(l.lineOf(r, onOldSide))
			p.rowsAfter += index - l.firstWith(p.line, index)
			break
		}
		if r.kind == foldRow && !isBorrowed(l.sectionOf(r).fold.first) {
			p.line = keyOf(l.sectionOf(r).fold.first)
			p.isFold = true
			break
		}
		p.rowsAfter++
	}
	return p
}

// find gives the row of a place, or of the nearest line before it. It fails if the file is gone.
func (l *layout) find(p place) (index int, ok bool) {
	if index, ok := l.findNote(p); ok {
		return index, true
	}
	index, ok = l.findLine(p)
	if !ok {
		return 0, false
	}
	for range p.rowsAfter {
		if index+1 == len(l.rows) || l.rows[index+1].kind == headerRow {
			break
		}
		index++
	}
	return index, true
}

// findNote gives the row of the place's comment, or its thread's first row if the comment is not shown.
func (l *layout) findNote(p place) (index int, ok bool) {
	if p.noteID == "" {
		return 0, false
	}
	for i, r := range l.rows {
		if n := l.noteOf(r); n == nil || n.id() != p.noteID {
			continue
		}
		if r.comment() == p.comment {
			return i, true
		}
		if !ok {
			index = i
			ok = true
		}
	}
	return index, ok
}

func (l *layout) findLine(p place) (index int, ok bool) {
	f := l.doc.fileAt(p.path)
	if f == nil || f.index == noFile {
		return 0, false
	}
	index = l.firstRowOf(f.index)
	for i := index; i < l.endOf(f.index); i++ {
		r := l.rows[i]
		if p.isFold && r.kind == foldRow && keyOf(l.sectionOf(r).fold.first) == p.line {
			return i, true
		}
		if !p.isFold && l.isLine(r, p.line) { // a notebook's lines are not in the order of their numbers
			return i, true
		}
		if l.isAtOrBefore(r, p.line) {
			index = i
		}
	}
	return index, true
}

// firstWith gives the first row whose line has the number of the given row's. In a notebook, several may.
func (l *layout) firstWith(key lineKey, index int) int {
	f := l.fileOf(l.rows[index])
	if f.kind != diff.Cells || f.showsText() {
		return index
	}
	start := l.firstRowOf(f.index)
	return start + slices.IndexFunc(l.rows[start:], func(r row) bool { return l.isLine(r, key) })
}

func (l *layout) isLine(r row, key lineKey) bool {
	if r.kind != codeRow || key.number == 0 {
		return false
	}
	s := l.sectionOf(r)
	return key.names(s.line(r.left)) || key.names(s.line(r.right))
}

func (l *layout) isAtOrBefore(r row, key lineKey) bool {
	if r.kind == foldRow {
		return slices.ContainsFunc(l.sectionOf(r).hidden, func(line condense.Line) bool {
			return key.side.Number(line.Line) > 0 && key.side.Number(line.Line) <= key.number
		})
	}
	if r.kind != codeRow {
		return false
	}
	number := l.sectionOf(r).line(r.right).New
	if key.side == pr.Left {
		number = l.sectionOf(r).line(r.left).Old
	}
	return number > 0 && number <= key.number
}
