package files

import (
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// fileFolds are the folds of one file, and which of them the user has opened.
type fileFolds struct {
	diff       *condense.Diff
	found      *condense.File
	shown      *condense.File // that, with the lines revealed that are discussed
	discussed  []pr.Anchor
	isOpen     map[condense.Piece]bool
	wholeClaim string // what the folds say, if they leave no line and no moved block to look at
}

func newFileFolds(d *condense.Diff, found *condense.File) *fileFolds {
	ff := &fileFolds{diff: d, found: found, shown: found, isOpen: map[condense.Piece]bool{}}
	if found.Shown > 0 {
		return ff
	}
	if folds := d.FoldsOf(found); !slices.ContainsFunc(folds, (*condense.Fold).IsBlock) {
		ff.wholeClaim = claimsOf(folds)
	}
	return ff
}

// foldMark is the row of a section that stands for folded lines, or above opened ones.
type foldMark struct {
	pieces   []condense.Piece
	first    diff.Line // of those lines
	isOpen   bool
	isSequel bool // an earlier row has told of its block
}

// sections draws a file in blocks. With its whole text, there can be more context than the patch has.
func (ff *fileFolds) sections(content *string, extraContext int) []*section {
	file := ff.shown
	if content != nil && extraContext > 0 {
		file = file.Expand(*content)
	}
	isTold := map[condense.Piece]bool{}
	var sections []*section
	for _, block := range ff.diff.Blocks(file, condense.View{IsOpen: ff.isOpen, Context: diff.Context + extraContext}) {
		switch block.Kind {
		case condense.Title:
			sections = append(sections, &section{title: blockTitle(block)})
		case condense.Code:
			sections = append(sections, codeSection(block))
		default:
			mark := &foldMark{pieces: block.Pieces, first: block.Lines[0].Line, isOpen: block.Kind == condense.Open}
			mark.isSequel = len(block.Pieces) == 1 && isTold[block.Pieces[0]]
			isTold[block.Pieces[0]] = true
			s := &section{fold: mark}
			if !mark.isOpen {
				s.hidden = block.Lines
			}
			sections = append(sections, s)
		}
	}
	return sections
}

// blockTitle has no lengths, since folds may cut into what follows.
func blockTitle(block condense.Block) string {
	title := "@@"
	if line := block.Lines[0]; line.Old > 0 {
		title += fmt.Sprintf(" -%d", line.Old)
	}
	if line := block.Lines[0]; line.New > 0 {
		title += fmt.Sprintf(" +%d", line.New)
	}
	if title == "@@" {
		return ""
	}
	return strings.TrimSpace(title + " @@ " + block.Section)
}

// codeSection puts each run's deleted lines before its added ones, as in any diff. A folded line stands as context.
func codeSection(block condense.Block) *section {
	marks := block.Lines
	for start := 0; start < len(marks); start++ {
		end := start
		for end < len(marks) && marks[end].IsShown() {
			end++
		}
		// In a patch's own signs, '-' sorts after '+'.
		slices.SortStableFunc(marks[start:end], func(a, b condense.Line) int { return int(b.Op) - int(a.Op) })
		start = end
	}
	s := &section{marks: marks, hidden: block.Hidden, lines: make([]diff.Line, len(marks))}
	for i, mark := range marks {
		s.lines[i] = mark.Line
		if mark.IsFolded() {
			s.lines[i].Op = diff.Keep
		}
	}
	return s
}

// mark tells what folds have to do with a line of the section. It is zero in a file that has none.
func (s *section) mark(index int32) condense.Line {
	if index == noLine || s.marks == nil {
		return condense.Line{}
	}
	return s.marks[index]
}

// isBorrowed reports whether a line is from elsewhere, and so has no number in its file.
func isBorrowed(line diff.Line) bool { return line.Op == diff.Delete && line.Old == 0 }

// openFolds opens the pieces that hide a matching line.
func (f *file) openFolds(sections []*section, matches func(diff.Line) bool) {
	ff := f.text.folds
	var pieces []condense.Piece
	for _, s := range sections {
		for i := range s.hidden {
			if matches(s.hidden[i].Line) {
				pieces = append(pieces, ff.diff.PieceOf(&s.hidden[i]))
			}
		}
	}
	f.setOpen(pieces, true)
}

// setOpen must be followed by a relayout. A condensed file never hides changes of whitespace.
func (f *file) setOpen(pieces []condense.Piece, isOpen bool) {
	if len(pieces) == 0 {
		return
	}
	for _, piece := range pieces {
		f.text.folds.isOpen[piece] = isOpen
	}
	f.buildSections(false)
}

// revealDiscussed takes the lines out of their folds that have a thread, a draft or an annotation.
func (f *file) revealDiscussed(discussed pr.Discussed) {
	ff := f.text.folds
	if ff == nil || slices.Equal(ff.discussed, discussed[f.Path]) {
		return
	}
	ff.discussed = discussed[f.Path]
	ff.shown = ff.found.Reveal(func(line diff.Line) bool { return discussed.Has(f.Path, line) })
	if f.text.isCondensed {
		f.buildSections(false)
	}
}

// linesToRead counts what no fold covers.
func (f *file) linesToRead() int {
	if f.text.folds != nil {
		return f.text.folds.shown.Shown
	}
	added, deleted := f.size()
	return added + deleted
}

// isBlockRow reports whether a fold's row is the first of a block that moved or was indented.
func (l *layout) isBlockRow(r row) bool {
	mark := l.sectionOf(r).fold
	return !mark.isSequel && l.doc.folds.Fold(mark.pieces[0].Fold).IsBlock()
}
