package condense

import (
	"iter"
	"maps"
	"slices"

	"revq/internal/rules/diff"
)

// Diff is a diff with its folds. It is shared once made: do not change it.
type Diff struct {
	diff.Reading
	Folds []Fold
	Files map[string]*File // those with a fold, by path
}

// File is the change to one file.
type File struct {
	diff.Reading
	Hunks []Hunk
}

// Hunk is one of the diff's hunks. Each side's own lines are in their order.
type Hunk struct {
	OldStart, NewStart int
	Section            string
	Lines              []Line
}

// Line is one line of a hunk.
type Line struct {
	diff.Line
	Fold FoldID // what covers it
	// Group is shared by the lines that one edit takes together, such as the two sides of a substitution.
	Group int32
	// Origin is set for a line that is no change of the diff's own. A borrowed deletion has no line
	// numbers, and a line that is back as it was in the base is added though it has both.
	Origin *Origin
}

// Origin is where a line is from that the diff does not itself change.
type Origin struct {
	Fold FoldID // that brought it in
	Place
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// IsFolded reports whether a fold covers the line.
func (l *Line) IsFolded() bool { return l.Fold != 0 }

// IsShown reports whether the line is a change that is left to read.
func (l *Line) IsShown() bool { return l.Op != diff.Keep && !l.IsFolded() }

// IsOwn reports whether the line is, with this operation, in the diff that was condensed.
func (l *Line) IsOwn() bool { return l.Origin == nil }

// Fold finds a fold.
func (d *Diff) Fold(id FoldID) *Fold { return &d.Folds[id-1] }

// IsEmpty reports whether nothing is folded.
func (d *Diff) IsEmpty() bool { return len(d.Files) == 0 }

// Lines yields every line of the file's hunks.
func (f *File) Lines() iter.Seq[*Line] { return linesOf(f.Hunks) }

// FoldsOf lists the folds that cover a file's lines, in the order in which they first do.
func (d *Diff) FoldsOf(f *File) (folds []*Fold) {
	isListed := map[FoldID]bool{}
	for line := range f.Lines() {
		if line.IsFolded() && !isListed[line.Fold] {
			isListed[line.Fold] = true
			folds = append(folds, d.Fold(line.Fold))
		}
	}
	return folds
}

// MoveAt finds the end of a move that covers one of a file's own lines.
func (d *Diff) MoveAt(f *File, own diff.Line) (piece Piece, ok bool) {
	for line := range f.Lines() {
		if line.Line == own && line.IsFolded() && d.Fold(line.Fold).Kind == Moved {
			return d.PieceOf(line), true
		}
	}
	return piece, false
}

func (f *File) count() {
	f.Reading = diff.Reading{}
	for line := range f.Lines() {
		if line.Op != diff.Keep && line.IsOwn() {
			f.Changed++
		}
		if line.IsShown() {
			f.Shown++
		}
	}
}

func (f *File) hasFolds() bool {
	for line := range f.Lines() {
		if line.IsFolded() || !line.IsOwn() {
			return true
		}
	}
	return false
}

// countFolds gives each fold the number of the diff's own lines that it covers.
func (d *Diff) countFolds() {
	for i := range d.Folds {
		d.Folds[i].Lines = 0
	}
	for _, f := range d.Files {
		for line := range f.Lines() {
			if line.IsFolded() && line.IsOwn() {
				d.Fold(line.Fold).Lines++
			}
		}
	}
}

// Reveal gives a diff in which no fold covers the lines that must be seen, nor the rest of their groups.
func (d *Diff) Reveal(mustShow func(path string, line diff.Line) bool) *Diff {
	revealed := d
	for path, f := range d.Files {
		opened := f.Reveal(func(line diff.Line) bool { return mustShow(path, line) })
		if opened == f {
			continue
		}
		if revealed == d {
			revealed = &Diff{Reading: d.Reading, Folds: slices.Clone(d.Folds), Files: maps.Clone(d.Files)}
		}
		revealed.Files[path] = opened
		revealed.Shown += opened.Shown - f.Shown
	}
	if revealed != d {
		revealed.countFolds()
	}
	return revealed
}

// Reveal is Diff.Reveal for one file. It gives the same file if nothing changes.
func (f *File) Reveal(mustShow func(diff.Line) bool) *File {
	isWanted := func(line *Line) bool { return line.IsFolded() && line.IsOwn() && mustShow(line.Line) }
	groups := map[int32]bool{}
	for line := range f.Lines() {
		if isWanted(line) {
			groups[line.Group] = true
		}
	}
	if len(groups) == 0 {
		return f
	}
	opened := &File{Hunks: slices.Clone(f.Hunks)}
	for i := range opened.Hunks {
		opened.Hunks[i].Lines = slices.Clone(opened.Hunks[i].Lines)
	}
	for line := range opened.Lines() {
		if isWanted(line) || (line.Group != 0 && groups[line.Group]) {
			line.Fold = 0
		}
	}
	opened.count()
	return opened
}
