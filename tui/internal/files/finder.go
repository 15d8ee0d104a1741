package files

import (
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// finder takes the cursor to a hunk, a thread, a match or a hidden character, through any fold that hides it.
type finder struct {
	*env
	discussion *discussion
	layout     *layout
	cursor     *cursor
	lister     *lister
	fetcher    *fetcher

	query       string
	nextFinding int
}

// findRow looks from a row on, and goes round the end.
func (f *finder) findRow(from, direction int, matches func(row) bool) (index int, found bool) {
	return f.cursor.pager.Find(from, direction, func(i int) bool { return matches(f.layout.rows[i]) })
}

// waitsAt reports whether a row is the header of a file that lacks its lines. If so, it has them
// fetched, and again is called when they come.
func (f *finder) waitsAt(index, direction int, again func()) bool {
	r := f.layout.rows[index]
	if r.kind != headerRow || !f.layout.fileOf(r).lacksLines() {
		return false
	}
	f.fetcher.hold(f.layout.fileOf(r), direction, again)
	return true
}

// jump goes to the nearest row that matches, or says that there is no such thing. It reports whether it went.
func (f *finder) jump(direction int, thing string, matches func(row) bool, again func()) bool {
	index, found := f.findRow(f.cursor.index()+direction, direction, matches)
	if !found {
		f.host.Flash("No " + thing + " here.")
		return false
	}
	if f.waitsAt(index, direction, again) {
		return false
	}
	f.cursor.showRow(index)
	return true
}

func (f *finder) jumpToHunk(direction int) {
	startsHunk := func(r row) bool {
		switch r.kind {
		case headerRow:
			file := f.layout.fileOf(r)
			return file.lacksLines() && !file.isFolded
		case foldRow:
			return f.layout.isBlockRow(r)
		default:
			return r.kind == titleRow
		}
	}
	f.jump(direction, "hunk", startsHunk, func() { f.jumpToHunk(direction) })
}

func (f *finder) jumpToThread(direction int) {
	notes := f.discussion.notesByPath()
	found := f.jump(direction, "unresolved thread", func(r row) bool {
		switch r.kind {
		case headerRow:
			file := f.layout.fileOf(r)
			return (file.isFolded || file.lacksLines()) && slices.ContainsFunc(notes[file.Path], note.isUnsettled)
		case noteRow:
			return r.comment() == 0 && f.layout.noteOf(r).isUnsettled()
		default:
			return false
		}
	}, func() { f.jumpToThread(direction) })
	if found && f.cursor.row().kind == headerRow {
		f.cursor.enterFoldedFile(direction)
		f.jumpToThread(direction)
	}
}

func (f *finder) pickFile(isViewed func(*file) bool) {
	doc := f.layout.doc
	items := make([]dialog.Item, len(doc.all))
	for i, file := range doc.all {
		size := fmt.Sprintf("+%d −%d", file.Added, file.Deleted)
		if file.isBinary() {
			size = "binary"
		}
		items[i] = dialog.Item{Text: file.Path, Detail: size, Marked: isViewed(file)}
	}
	dialog.Pick(f.host, "Go to file", items, func(i int) {
		if doc == f.layout.doc { // another may have loaded while the list was open
			f.lister.include(doc.all[i])
			f.cursor.showFile(doc.all[i].index)
		}
	})
}

func (f *finder) checkQuery() error {
	if f.query == "" {
		return fmt.Errorf("nothing has been searched for; %s searches", f.host.Key(keys.Search))
	}
	return nil
}

func (f *finder) searchOn(direction int) { f.search(f.cursor.index()+direction, direction) }

func (f *finder) search(from, direction int) {
	step := from - f.cursor.index()
	again := func() {
		if from != 0 { // rows may have come in above the cursor
			from = f.cursor.index() + step
		}
		f.search(from, direction)
	}
	if index, found := f.findContent(from, direction); found {
		if !f.waitsAt(index, direction, again) {
			f.showMatch(index, direction)
		}
		return
	}
	// A file's name is the last resort, or it would hide the lines that mention it.
	if index, found := f.findPath(from, direction); found {
		f.cursor.showRow(index)
		return
	}
	f.host.Flash("No match for '" + f.query + "'.")
}

func (f *finder) showMatch(index, direction int) {
	f.cursor.showRow(index)
	switch r := f.cursor.row(); r.kind {
	case headerRow:
		f.cursor.enterFoldedFile(direction)
		f.search(f.cursor.index(), direction)
	case foldRow, codeRow:
		if !f.rowMatches(r) {
			f.openMatch(r, direction)
			return
		}
		isOnNewSide := f.lineMatches(f.layout.sectionOf(r).line(r.right))
		f.cursor.setOldSide(f.cursor.isOnSplitFile() && !isOnNewSide)
		line, _ := f.cursor.line()
		exact := strings.Index(line.Text, f.query)
		anyCase := strings.Index(strings.ToLower(line.Text), f.query)
		f.cursor.showOffset(max(exact, anyCase, 0))
	case noteRow:
		f.uncoverComment(f.layout.noteOf(r).thread, r.comment())
	}
}

// uncoverComment opens the thread and the comment that hide a match. The thread is nil for a draft.
func (f *finder) uncoverComment(thread *pr.Thread, comment int) {
	switch {
	case thread == nil:
	case f.discussion.isFolded(thread):
		f.Board.SetFolded(thread, false)
		f.search(f.cursor.index(), forward)
	default:
		f.Board.Uncover(thread.Comments[comment], f.query)
	}
}

// openMatch opens the fold that hides a match at a row, and goes to that line.
func (f *finder) openMatch(r row, direction int) {
	file, s := f.layout.fileOf(r), f.layout.sectionOf(r)
	hidden := slices.DeleteFunc(slices.Clone(s.hidden), func(line condense.Line) bool { return !f.foldedMatches(line) })
	line := hidden[0].Line
	if direction == backward {
		line = hidden[len(hidden)-1].Line
	}
	file.openFolds([]*section{s}, f.lineMatches)
	f.cursor.relayout()
	if index, ok := f.layout.find(place{path: file.Path, line: keyOf(line)}); ok {
		f.showMatch(index, direction)
	}
}

// foldedMatches leaves out what a fold has borrowed, which is no part of the change.
func (f *finder) foldedMatches(line condense.Line) bool { return line.IsOwn() && f.matches(line.Text) }

// rowMatches looks only at what a row draws of the code.
func (f *finder) rowMatches(r row) bool {
	if r.kind != codeRow {
		return false
	}
	s := f.layout.sectionOf(r)
	return f.lineMatches(s.line(r.right)) || (r.left != r.right && f.lineMatches(s.line(r.left)))
}

func (f *finder) matches(text string) bool { return f.query != "" && ui.Holds(text, f.query) }

func (f *finder) lineMatches(line diff.Line) bool { return f.matches(line.Text) }

func (f *finder) commentMatches(comment pr.Comment) bool { return f.proseMatches(comment.Body) }

// proseMatches looks at what is drawn of some Markdown, and not at what was typed.
func (f *finder) proseMatches(text string) bool { return f.matches(markup.Plain(text)) }

// contentMatches also looks at what a fold, or a folded file or thread, hides. A file that lacks
// its lines may have a match.
func (f *finder) contentMatches(r row) bool {
	switch r.kind {
	case headerRow:
		file := f.layout.fileOf(r)
		if file.lacksLines() {
			return true
		}
		return file.isFolded && (file.hasLine(f.lineMatches) || slices.ContainsFunc(file.sections, f.hidesMatch))
	case foldRow:
		return f.hidesMatch(f.layout.sectionOf(r))
	case codeRow:
		isFirst := max(r.left, r.right) == 0
		return f.rowMatches(r) || (isFirst && f.hidesMatch(f.layout.sectionOf(r)))
	case noteRow:
		return f.noteMatches(f.layout.noteOf(r), r.comment())
	default:
		return false
	}
}

func (f *finder) hidesMatch(s *section) bool { return slices.ContainsFunc(s.hidden, f.foldedMatches) }

func (f *finder) noteMatches(n *note, comment int) bool {
	switch {
	case n.thread != nil && f.discussion.isFolded(n.thread):
		return slices.ContainsFunc(n.thread.Comments, f.commentMatches)
	case n.thread != nil:
		return f.commentMatches(n.thread.Comments[comment])
	case n.draft != nil:
		return f.proseMatches(n.draft.Body)
	}
	return false
}

func (f *finder) restartFindings() { f.nextFinding = 0 }

// findings are the hidden characters to step through: the alarming ones, or all if none is.
func (f *finder) findings() []pr.Finding {
	scan := f.layout.doc.scan
	if alarms := scan.Alarms(); len(alarms) > 0 {
		return alarms
	}
	return scan.Findings
}

// showNextFinding reports whether the document has any.
func (f *finder) showNextFinding() bool {
	findings := f.findings()
	if len(findings) == 0 {
		return false
	}
	index := f.nextFinding % len(findings)
	f.nextFinding = index + 1
	finding := findings[index]
	if file := f.layout.doc.fileAt(finding.Path); file != nil {
		f.lister.include(file)
		if finding.Where == pr.InLine {
			file.reveal(finding.Line, f.ViewPrefs.hideSpace)
		}
		file.isFolded = false
		f.cursor.onOldSide = false
		f.cursor.relayout()
		f.cursor.goTo(place{path: file.Path, line: lineKey{pr.Right, finding.Line}})
		f.cursor.showOffset(finding.Offset)
	}
	f.host.SetStatus(present.LevelStyle(finding.Level), fmt.Sprintf("%s (%d of %d)", finding, index+1, len(findings)))
	return true
}
