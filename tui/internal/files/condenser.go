package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// condenser gives a document its folds, and opens and shuts them.
type condenser struct {
	*env
	discussion *discussion
	loader     *loader
	layout     *layout
	cursor     *cursor
	lister     *lister
	viewed     *viewedMarks
}

// isOn is false while whitespace is hidden, since a line cannot be left out in two ways at once.
func (c *condenser) isOn() bool { return !c.ViewPrefs.showsAll && !c.ViewPrefs.hideSpace }

// start gives a document that has just been read the folds that came with it, and asks for the rest.
func (c *condenser) start(doc *document) {
	if doc.folds == nil {
		return
	}
	c.setFolds(doc, doc.folds)
	if !doc.hasFinalFolds {
		c.loadFolds(doc)
	}
}

// retry asks again for the files that could not be read.
func (c *condenser) retry() {
	if doc := c.layout.doc; doc.hasFinalFolds && doc.foldErr != nil {
		c.loadFolds(doc)
	}
}

func (c *condenser) loadFolds(doc *document) {
	doc.hasFinalFolds = false
	read := func(ctx context.Context) (*condense.Diff, error) { return c.Analysis.Folds(ctx, doc.folding) }
	ui.Load(c.host, read, func(folds *condense.Diff, err error) {
		if doc != c.layout.doc {
			return
		}
		doc.hasFinalFolds = true
		hasFailedAgain := err != nil && doc.foldErr != nil
		doc.foldErr = err
		if !hasFailedAgain { // or each refresh would shut the folds that are open
			c.replaceFolds(doc, folds)
		}
	})
}

func (c *condenser) setFolds(doc *document, folds *condense.Diff) {
	doc.folds = folds
	doc.overview = folds.Overview()
	for _, f := range doc.all {
		hadFolds := f.text.folds != nil
		f.text.folds = nil
		if found := folds.Files[f.Path]; found != nil {
			f.text.folds = newFileFolds(folds, found)
			f.revealDiscussed(c.discussion.discussed)
		}
		if hadFolds || f.text.folds != nil {
			c.show(f)
		}
	}
	doc.isCondensed = c.isOn()
}

// show builds a file's sections, and folds it whole if nothing in it is left to read.
func (c *condenser) show(f *file) {
	wasQuiet := f.quietTag != ""
	f.quietTag = ""
	if c.isOn() {
		f.quietTag = c.quietTag(f)
	}
	isQuiet := f.quietTag != ""
	// A quiet file is behind its header already, so one key opens it.
	f.text.isCondensed = c.isOn() && f.text.folds != nil && !isQuiet
	f.buildSections(c.ViewPrefs.hideSpace)
	isBulkToRead := f.bulk != "" && !c.ViewPrefs.hideSpace
	if isQuiet != wasQuiet || isBulkToRead {
		f.isFolded = isQuiet || (f.isFolded && c.viewed.has(f))
	}
}

// quietTag says why nothing in a file needs reading. It is empty if something does: a line, a thread,
// or a block's new place.
func (c *condenser) quietTag(f *file) string {
	ff := f.text.folds
	if ff == nil || f.level > hidden.None || c.hasNotes(f) {
		return ""
	}
	return ff.wholeClaim
}

func (c *condenser) hasNotes(f *file) bool {
	return c.discussion.threadCounts[f.Path] > 0 || len(c.discussion.discussed[f.Path]) > 0
}

// showDiscussed follows a change to the threads, drafts or annotations, which no fold may cover.
func (c *condenser) showDiscussed() {
	wasQuiet := false
	for _, f := range c.layout.doc.all {
		if f.quietTag != "" && c.hasNotes(f) {
			wasQuiet = true
			c.show(f)
		}
		f.revealDiscussed(c.discussion.discussed)
	}
	if wasQuiet {
		c.layout.doc.arrange(c.lister.isReadingOrder, c.lister.keeps)
	}
	c.cursor.relayout()
}

// replaceFolds takes folds that come after the first frame. Unless the user has yet to move, the
// cursor's row stays where it is on the screen, and so does the code around it.
func (c *condenser) replaceFolds(doc *document, folds *condense.Diff) {
	hasMoved := c.cursor.index() > 0
	y := c.cursor.pager.CursorY()
	inView := c.linesInView()
	c.setFolds(doc, folds)
	for f, lines := range inView {
		c.keepInView(f, lines)
	}
	doc.arrange(c.lister.isReadingOrder, c.lister.keeps)
	c.cursor.relayout()
	if hasMoved {
		c.cursor.pager.Pin(y)
	} else {
		c.cursor.showRow(0)
	}
	c.storeProgress()
}

// linesInView lists the changed lines on the screen, if the user is reading some: the cursor is past a file's header.
func (c *condenser) linesInView() map[*file]map[lineKey]bool {
	if c.cursor.file() == nil || c.cursor.row().kind == headerRow {
		return nil
	}
	inView := map[*file]map[lineKey]bool{c.cursor.file(): {}}
	for _, at := range c.cursor.pager.InView() {
		r := c.layout.rows[at.Item]
		if r.kind != codeRow {
			continue
		}
		f, s := c.layout.fileOf(r), c.layout.sectionOf(r)
		if inView[f] == nil {
			inView[f] = map[lineKey]bool{}
		}
		for _, line := range []diff.Line{s.line(r.left), s.line(r.right)} {
			if line.Op == diff.Add || line.Op == diff.Delete {
				inView[f][keyOf(line)] = true
			}
		}
	}
	return inView
}

func (c *condenser) keepInView(f *file, isInView map[lineKey]bool) {
	f.isFolded = false
	f.quietTag = ""
	if !f.text.isCondensed {
		return
	}
	ff := f.text.folds
	var pieces []condense.Piece
	for line := range ff.found.Lines() {
		if line.IsFolded() && isInView[keyOf(line.Line)] {
			pieces = append(pieces, ff.diff.PieceOf(line))
		}
	}
	f.setOpen(pieces, true)
	// Context that stood beside a line that is now folded would go with it.
	if at := c.cursor.place; at.path == f.Path && at.line.number > 0 && !f.hasLine(at.line.names) {
		f.text.isCondensed = false
		f.buildSections(false)
	}
}

// storeProgress records which files are viewed, for after a push, and tells the inbox what is left to read.
func (c *condenser) storeProgress() {
	doc := c.layout.doc
	if doc.own == nil || c.loader.err != nil {
		return
	}
	brief := c.discussion.detail.Brief
	isViewed := c.viewed.byPath()
	c.host.Save(func(context.Context) func() {
		if err := c.Analysis.RecordViewed(brief, doc.own, isViewed); err != nil {
			return func() { c.host.Fail(fmt.Errorf("what you have viewed will not outlast a push: %w", err)) }
		}
		return nil
	})
	if doc.isOwn && !doc.isCut {
		c.storeReading(doc, brief)
	}
}

// storeReading scans apart from the saves, which must not wait for GitHub.
func (c *condenser) storeReading(doc *document, brief pr.Brief) {
	c.host.Go(func(ctx context.Context) func() {
		c.Pulls.InspectRow(ctx, brief)
		return func() {
			if doc != c.layout.doc {
				return
			}
			reading := c.reading()
			c.host.Save(func(context.Context) func() {
				c.Pulls.StoreReading(brief, reading)
				return nil
			})
		}
	})
}

// reading leaves out the files that are marked viewed. A mark says nothing of an earlier version.
func (c *condenser) reading() diff.Reading {
	var reading diff.Reading
	for _, f := range c.layout.doc.all {
		added, deleted := f.size()
		reading.Changed += added + deleted
		if !c.viewed.has(f) || !f.isOwnNew {
			reading.Shown += f.linesToRead()
		}
	}
	return reading
}

func (c *condenser) checkToggle() error {
	doc := c.layout.doc
	if doc.folds == nil || doc.folds.IsEmpty() {
		return errors.New("nothing here is mechanical, so everything is shown")
	}
	return nil
}

// toggle shows everything, or folds again.
func (c *condenser) toggle() {
	c.ViewPrefs.showsAll = c.isOn()
	doc := c.layout.doc
	hidSpace := c.ViewPrefs.hideSpace
	c.ViewPrefs.hideSpace = false
	for _, f := range doc.all {
		if f.text.folds != nil || hidSpace {
			c.show(f)
		}
	}
	doc.isCondensed = c.isOn()
	wasAtTop := c.cursor.file() == nil
	c.lister.relist()
	if wasAtTop {
		c.cursor.showRow(0)
	}
}

// piecesAtCursor are those of a fold's row, or of a folded line that stands as context.
func (c *condenser) piecesAtCursor() (pieces []condense.Piece, isOpen bool) {
	switch r := c.cursor.row(); r.kind {
	case foldRow:
		mark := c.layout.sectionOf(r).fold
		return mark.pieces, mark.isOpen
	case codeRow:
		if line := c.layout.sectionOf(r).mark(r.right); line.IsFolded() {
			return []condense.Piece{c.layout.doc.folds.PieceOf(&line)}, false
		}
	}
	return nil, false
}

func (c *condenser) isOnFold() bool {
	pieces, _ := c.piecesAtCursor()
	return len(pieces) > 0
}

// toggleFold opens or shuts what the cursor is on.
func (c *condenser) toggleFold() {
	pieces, isOpen := c.piecesAtCursor()
	c.cursor.file().setOpen(pieces, !isOpen)
	c.cursor.relayout()
}

// moveAtCursor finds the moved block whose row has the cursor, or in whose lines it is.
func (c *condenser) moveAtCursor() (piece condense.Piece, ok bool) {
	f, folds := c.cursor.file(), c.layout.doc.folds
	if f == nil || f.text.folds == nil {
		return piece, false
	}
	pieces, _ := c.piecesAtCursor()
	if line, isOnCode := c.cursor.line(); isOnCode {
		r := c.cursor.row()
		if origin := c.layout.sectionOf(r).mark(r.index(c.cursor.onOldSide)).Origin; origin != nil {
			pieces = append(pieces, condense.Piece{Fold: origin.Fold})
		}
		if at, isInMove := folds.MoveAt(f.text.folds.found, line); isInMove {
			pieces = append(pieces, at)
		}
	}
	at := slices.IndexFunc(pieces, func(p condense.Piece) bool { return folds.Fold(p.Fold).Kind == condense.Moved })
	if at < 0 {
		return piece, false
	}
	return pieces[at], true
}

func (c *condenser) checkOtherEnd() error {
	if _, ok := c.moveAtCursor(); !ok {
		return errors.New("put the cursor on a moved block")
	}
	return nil
}

func (c *condenser) goToOtherEnd() {
	piece, _ := c.moveAtCursor()
	piece.IsOld = !piece.IsOld
	c.goTo(piece)
}

// goTo shows a piece's row, or else the line that stands for its fold.
func (c *condenser) goTo(piece condense.Piece) {
	fold := c.layout.doc.folds.Fold(piece.Fold)
	at, side := fold.At, pr.Right
	if piece.IsOld {
		at = fold.From
	}
	if piece.IsOld || fold.IsAtOld {
		side = pr.Left
	}
	f := c.layout.doc.fileAt(at.Path)
	c.lister.include(f)
	f.isFolded = false
	c.cursor.clearSelection()
	c.cursor.onOldSide = false
	c.cursor.relayout()
	c.cursor.goTo(place{path: at.Path, line: lineKey{side, at.Line}})
	if !fold.IsBlock() {
		return
	}
	for index := c.layout.firstRowOf(f.index); index < c.layout.endOf(f.index); index++ {
		if r := c.layout.rows[index]; r.kind == foldRow && slices.Contains(c.layout.sectionOf(r).fold.pieces, piece) {
			c.cursor.showRow(index)
			return
		}
	}
}

// openOverviewRow goes to an item's example, or lists the rest of the items.
func (c *condenser) openOverviewRow() {
	doc := c.layout.doc
	switch index := int(c.cursor.row().left); index {
	case overviewTitle:
		c.host.Flash(fmt.Sprintf("%s shows everything.", c.host.Key(keys.Condense)))
	case overviewRisks:
		c.pickFoldedRisk()
	case overviewMore:
		doc.listsAllFolds = !doc.listsAllFolds
		c.cursor.relayout()
	default:
		c.goTo(condense.Piece{Fold: doc.overview[index].Folds[0]})
	}
}
