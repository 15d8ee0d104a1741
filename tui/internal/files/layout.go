package files

import (
	"maps"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

type rowKind uint8

const (
	headerRow rowKind = iota // of a file
	titleRow                 // of a section
	codeRow
	noteRow
	gapRow      // after a file
	messageRow  // a line of the commits' messages, before the first file
	overviewRow // of the folds, before the first file
	foldRow     // of a section that stands for folded lines
	pictureRow  // of a section that has a gallery
)

// An overview row has an item's index in left, or one of these.
const (
	overviewTitle = -1
	overviewMore  = -2 // lists the rest of the items
	overviewRisks = -3 // names the files that can run and have folded lines
)

// noFile is the file of a note whose path is not in the diff. Such notes come first.
const noFile = -1

// row is small and has no pointers, so that a million of them cost the collector nothing.
type row struct {
	kind    rowKind
	file    int32
	section int32
	// In a code row these are lines of the section, or noLine. They are the same line when unified.
	// A note row keeps other indexes in them: see note and comment. A message row keeps its line in left.
	left, right int32
}

func newNoteRow(file int32, note, comment int) row {
	return row{kind: noteRow, file: file, left: int32(note), right: int32(comment)}
}

// note is the index of a note row's note.
func (r row) note() int { return int(r.left) }

// comment is which of a thread's comments a note row shows. Each has a row of its own, so that a
// frame costs the same however long the thread is.
func (r row) comment() int { return int(r.right) }

// layout is the list of rows, and the room that they have.
type layout struct {
	discussion *discussion
	doc        *document
	width      int  // without the tree
	height     int  // below the summary
	isSplit    bool // side by side

	// These are set by build.
	rows       []row
	notes      []note
	headerRows []int // by file

	render   func(row) []ui.Line
	rendered map[int][]ui.Line // by row, for one frame
}

func newLayout(d *discussion, render func(row) []ui.Line) *layout {
	const widthUntilMeasured = 80
	return &layout{
		discussion: d,
		doc:        &document{},
		width:      widthUntilMeasured,
		render:     render,
		rendered:   map[int][]ui.Line{},
	}
}

func (l *layout) isEmpty() bool { return len(l.rows) == 0 }

// fileOf is nil for a row of noFile.
func (l *layout) fileOf(r row) *file {
	if r.file == noFile {
		return nil
	}
	return l.doc.files[r.file]
}

// sectionOf is for title rows, fold rows and code rows.
func (l *layout) sectionOf(r row) *section { return l.doc.files[r.file].sections[r.section] }

// noteOf is nil unless it is a note row.
func (l *layout) noteOf(r row) *note {
	if r.kind != noteRow {
		return nil
	}
	return &l.notes[r.note()]
}

// firstRowOf gives the row at which a file, or noFile, begins.
func (l *layout) firstRowOf(file int) int {
	if file == noFile {
		return 0
	}
	return l.headerRows[file]
}

// splits reports whether a file is drawn in two columns. One that is added or deleted has only one side.
func (l *layout) splits(f *file) bool {
	return l.isSplit && f != nil && f.Old.Exists() && f.New.Exists()
}

// endOf gives the row after a file's last.
func (l *layout) endOf(file int) int {
	if file+1 < len(l.headerRows) {
		return l.headerRows[file+1]
	}
	return len(l.rows)
}

// codeWidth is the room for a line's text: the width, less the cursor's column, the numbers and the sign.
func (l *layout) codeWidth(f *file) int {
	const sign, minWidth = 2, 2
	number := f.digits + 1
	if l.splits(f) {
		return max(l.sideWidth()-number-sign, minWidth)
	}
	return max(l.width-1-2*number-sign, minWidth)
}

// sideWidth is half of what the cursor's column and the divider leave.
func (l *layout) sideWidth() int { return (l.width - 2) / 2 }

// lines gives a row as text. It may start work, such as rendering Markdown.
func (l *layout) lines(index int) []ui.Line {
	if l.rendered[index] == nil {
		l.rendered[index] = l.render(l.rows[index])
	}
	return l.rendered[index]
}

// invalidate has the rows rendered afresh.
func (l *layout) invalidate() { clear(l.rendered) }

// build lists the rows again. Call it through cursor.relayout, which keeps the cursor's place.
func (l *layout) build() {
	l.rows = l.rows[:0]
	l.notes = nil
	l.headerRows = l.headerRows[:0]
	l.invalidate()

	notes := l.discussion.notesByPath()
	for line := range int32(len(l.doc.messages)) {
		l.rows = append(l.rows, row{kind: messageRow, file: noFile, left: line})
	}
	l.addOverview()
	if isFiltered := len(l.doc.files) < len(l.doc.all); l.doc.isOwn && !isFiltered {
		l.addOrphans(notes)
	}
	for i, f := range l.doc.files {
		l.addFile(int32(i), f, notes[f.Path])
	}
}

func (l *layout) addOverview() {
	doc := l.doc
	if !doc.isCondensed || len(doc.overview) == 0 || len(doc.files) == 0 {
		return
	}
	add := func(index int) { l.rows = append(l.rows, row{kind: overviewRow, file: noFile, left: int32(index)}) }
	add(overviewTitle)
	if len(doc.foldedRisks()) > 0 {
		add(overviewRisks)
	}
	for index := range doc.listedFolds() {
		add(index)
	}
	if doc.listsAllFolds || doc.listedFolds() < len(doc.overview) {
		add(overviewMore)
	}
	l.rows = append(l.rows, row{kind: gapRow, file: noFile})
}

// addOrphans adds the threads and drafts on files that the pull request no longer changes.
func (l *layout) addOrphans(notes map[string][]note) {
	orphans := maps.Clone(notes)
	for _, f := range l.doc.files {
		delete(orphans, f.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(orphans)) {
		for _, n := range orphans[path] {
			if n.isThreadOrDraft() {
				l.addNotes(noFile, n)
			}
		}
	}
}

func (l *layout) addFile(index int32, f *file, notes []note) {
	l.headerRows = append(l.headerRows, len(l.rows))
	l.rows = append(l.rows, row{kind: headerRow, file: index})
	if f.isFolded {
		return
	}
	attached, detached := l.attachNotes(f, notes)
	l.addRemarks(index, f.remarks())
	l.addNotes(index, detached...)
	for i, s := range f.sections {
		l.addSection(index, int32(i), s, attached)
	}
	l.rows = append(l.rows, row{kind: gapRow, file: index})
}

// attachNotes parts the notes whose line is shown from those that go under the header.
func (l *layout) attachNotes(f *file, notes []note) (attached map[lineKey][]note, detached []note) {
	if len(notes) == 0 {
		return nil, nil
	}
	isShown := map[lineKey]bool{}
	for _, s := range f.sections {
		for _, line := range s.lines {
			isShown[lineKey{pr.Left, line.Old}] = f.isOwnOld
			isShown[lineKey{pr.Right, line.New}] = f.isOwnNew
		}
	}
	attached = map[lineKey][]note{}
	for _, n := range notes {
		if key, ok := l.discussion.lineOf(n); ok && isShown[key] {
			attached[key] = append(attached[key], n)
		} else {
			n.isDetached = true
			detached = append(detached, n)
		}
	}
	return attached, detached
}

// addSection takes each note out of attached as it adds it, since several lines may share a number.
func (l *layout) addSection(file, index int32, s *section, attached map[lineKey][]note) {
	takeNotes := func(key lineKey) {
		l.addNotes(file, attached[key]...)
		delete(attached, key)
	}
	addCode := func(left, right int32) {
		l.rows = append(l.rows, row{kind: codeRow, file: file, section: index, left: left, right: right})
		if len(attached) > 0 {
			takeNotes(lineKey{pr.Left, s.line(left).Old})
			takeNotes(lineKey{pr.Right, s.line(right).New})
		}
	}
	if s.fold != nil {
		l.rows = append(l.rows, row{kind: foldRow, file: file, section: index})
	} else if s.title != "" {
		l.rows = append(l.rows, row{kind: titleRow, file: file, section: index})
	}
	switch {
	case s.gallery != nil:
		l.rows = append(l.rows, row{kind: pictureRow, file: file, section: index})
	case l.splits(l.doc.files[file]):
		for _, pair := range s.sideBySide() {
			addCode(int32(pair.Old), int32(pair.New))
		}
	case len(attached) == 0:
		l.addBareLines(file, index, len(s.lines))
	default:
		for i := range int32(len(s.lines)) {
			addCode(i, i)
		}
	}
	l.addRemarks(file, s.footer)
}

// addBareLines adds unified lines that have no notes. Nearly all rows are such, and filling them in
// place takes a fraction of the time of appending each.
func (l *layout) addBareLines(file, section int32, count int) {
	start := len(l.rows)
	l.rows = slices.Grow(l.rows, count)[:start+count]
	added := l.rows[start:]
	for i := range added {
		r := &added[i]
		r.kind = codeRow
		r.file = file
		r.section = section
		r.left = int32(i)
		r.right = int32(i)
	}
}

func (l *layout) addRemarks(file int32, remarks []remark) {
	for _, r := range remarks {
		l.addNotes(file, note{remark: r})
	}
}

func (l *layout) addNotes(file int32, notes ...note) {
	for _, n := range notes {
		rowCount := 1
		if n.isThread() && !l.discussion.isFolded(n.thread) {
			rowCount = len(n.thread.Comments)
		}
		for comment := range rowCount {
			l.rows = append(l.rows, newNoteRow(file, len(l.notes), comment))
		}
		l.notes = append(l.notes, n)
	}
}
