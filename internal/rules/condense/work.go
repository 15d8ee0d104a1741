package condense

import (
	"cmp"
	"iter"
	"strings"

	"revq/internal/rules/diff"
)

// work is a diff while its folds are being found.
type work struct {
	sources   Sources
	files     []*file
	folds     []Fold
	spreads   []spread
	lastGroup int32
	unparsed  int // changed lines that are not looked at
}

// file is a changed file, with the lines that the finders mark.
type file struct {
	*diff.File
	hunks []Hunk
	// isClosed keeps the finders of moves and layout away: the file is shown against something else
	// than its old side, or not at all.
	isClosed bool
}

// mostBytes is how much of a diff is looked at. The files past that are not folded.
const mostBytes = 32 << 20

func newWork(set *diff.Set, sources Sources) *work {
	sources.Own = cmp.Or(sources.Own, set)
	w := &work{sources: sources}
	budget := mostBytes
	for i := range set.Files {
		source := &set.Files[i]
		budget -= len(source.Patch)
		if !isText(source) || budget < 0 {
			w.unparsed += source.ChangedLines()
			continue
		}
		hunks, err := diff.Parse(source.Patch)
		if err != nil || len(hunks) == 0 {
			w.unparsed += source.ChangedLines()
			continue
		}
		w.files = append(w.files, &file{File: source, hunks: hunksOf(hunks)})
	}
	return w
}

// isText is false for a file that is not read by the lines of its patch.
func isText(f *diff.File) bool {
	kind := f.Kind()
	isPlain := kind == diff.Text || kind == diff.Markdown
	return isPlain && f.HasLinesOnGitHub() && !f.Conflict
}

func hunksOf(parsed []diff.Hunk) []Hunk {
	hunks := make([]Hunk, len(parsed))
	for i, hunk := range parsed {
		hunks[i] = Hunk{OldStart: hunk.OldStart, NewStart: hunk.NewStart, Section: hunk.Section}
		hunks[i].Lines = make([]Line, len(hunk.Lines))
		for j, line := range hunk.Lines {
			hunks[i].Lines[j].Line = line
		}
	}
	return hunks
}

// isNew goes by the patch, since a bare listing does not say what was there before.
func isNew(f *diff.File) bool {
	return !f.Old.Exists() && !f.Renamed() && strings.HasPrefix(f.Patch, "@@ -0,0 ")
}

// lines yields every line of the file's hunks.
func (f *file) lines() iter.Seq[*Line] { return linesOf(f.hunks) }

func linesOf(hunks []Hunk) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		for _, hunk := range hunks {
			for i := range hunk.Lines {
				if !yield(&hunk.Lines[i]) {
					return
				}
			}
		}
	}
}

// text gives a whole file of the sources.
func (w *work) text(id diff.OID) (string, bool) {
	if id == "" {
		return "", true
	}
	blob, ok := w.sources.Blobs[id]
	return blob.Text, ok && blob.IsText()
}

// head gives a file's new side, whole.
func (w *work) head(f *file) (string, bool) {
	if isNew(f.File) {
		return newText(f), true
	}
	return w.text(f.New.ID)
}

// wholeFile lists a file's changes among all its other lines.
func wholeFile(f *file, head string) []diff.Line {
	hunks, _ := diff.Parse(f.Patch) // newWork has read it once
	return diff.Widen(hunks, head, len(head)+1)[0].Lines
}

// newText is the text of a new file, which its patch has whole.
func newText(f *file) string {
	var text strings.Builder
	for line := range f.lines() {
		if line.Op == diff.Add {
			text.WriteString(rawText(line.Line))
		}
	}
	return text.String()
}

func rawText(line diff.Line) string {
	if line.NoEOL {
		return line.Text
	}
	return line.Text + "\n"
}

func (w *work) addFold(fold Fold) FoldID {
	w.folds = append(w.folds, fold)
	return FoldID(len(w.folds))
}

func (w *work) fold(id FoldID) *Fold { return &w.folds[id-1] }

// coverTogether covers lines of which none makes sense without the others.
func (w *work) coverTogether(id FoldID, lines ...*Line) {
	w.lastGroup++
	for _, line := range lines {
		line.Fold = id
		line.Group = w.lastGroup
	}
}

// keepTogether leaves lines to read, as an example, and keeps later finders from them.
func (w *work) keepTogether(lines ...*Line) { w.coverTogether(0, lines...) }

func (w *work) result() *Diff {
	d := &Diff{Folds: w.folds, Files: map[string]*File{}}
	d.Changed = w.unparsed
	d.Shown = w.unparsed
	for _, f := range w.files {
		condensed := &File{Hunks: f.hunks}
		condensed.count()
		d.Changed += condensed.Changed
		d.Shown += condensed.Shown
		if condensed.hasFolds() {
			d.Files[f.Path] = condensed
		}
	}
	d.countFolds()
	return d
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// indentOf gives the spaces and tabs that a line starts with.
func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }
