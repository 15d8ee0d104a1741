package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"revq/internal/diff"
	"revq/internal/hidden"
	"revq/internal/pr"
)

// document is a diff, made ready to show. It is built off the UI's goroutine.
type document struct {
	set, whole *diff.Set // what is shown, and the pull request's own diff, on which comments go
	files      []*file
	tree       []treeRow
	scan       pr.Scan
}

type file struct {
	*diff.File
	hunks    []diff.Hunk
	parsed   bool
	sections []*section
	digits   int
	level    hidden.Level
	bulk     string
	remark   string // in place of lines, or about them
	lfs      string
	mixedEOL bool
	// The sides on which line numbers mean what they mean in the pull request's own diff.
	sameOld, sameNew bool

	folded, raw, keepSpace bool
	context                int // beyond the usual
	text                   *string
	cells                  *diff.NotebookChange
	asked                  bool // for its cells
}

// section is a hunk, or a notebook's cell.
type section struct {
	title, language string
	lines           []diff.Line
	outputs         []string
	paints          map[int][]paint // by chunk; nil while it is being made
}

func newDocument(set, whole *diff.Set, hideSpace bool) *document {
	doc := &document{set: set, whole: whole, scan: pr.ScanFiles(set)}
	levels, own := map[string]hidden.Level{}, map[string]diff.File{}
	for _, finding := range doc.scan.Findings {
		levels[finding.Path] = max(levels[finding.Path], finding.Level)
	}
	for _, f := range whole.Files {
		own[f.Path] = f
	}
	for i := range set.Files {
		f := newFile(&set.Files[i], hideSpace)
		f.level, f.sameOld, f.sameNew = levels[f.Path], own[f.Path].Old.ID == f.Old.ID, own[f.Path].New.ID == f.New.ID
		f.folded = f.bulk != "" && f.level < hidden.Warning
		doc.files = append(doc.files, f)
	}
	slices.SortStableFunc(doc.files, func(a, b *file) int {
		return cmp.Compare(strings.ReplaceAll(a.Path, "/", "\x00"), strings.ReplaceAll(b.Path, "/", "\x00"))
	})
	doc.tree = treeOf(doc.files)
	return doc
}

func newFile(source *diff.File, hideSpace bool) *file {
	f := &file{File: source, bulk: source.Bulk(), remark: source.Gap}
	if before, after, ok := source.LFS(); ok {
		f.lfs = sizes(source, before, after)
	}
	// A notebook is shown as cells, so the lines of a long one's JSON wait until they are asked for.
	const longNotebook = 1 << 20
	if !f.asCells() || len(f.Patch) < longNotebook {
		f.parse()
	}
	f.arrange(hideSpace)
	return f
}

// parse reads the patch, once.
func (f *file) parse() {
	if f.parsed {
		return
	}
	f.parsed = true
	hunks, err := diff.Parse(f.Patch)
	if err != nil {
		f.remark = err.Error()
	}
	f.hunks = hunks
	hasCRLF := strings.Contains(f.Patch, "\r\n") || strings.HasSuffix(f.Patch, "\r")
	f.mixedEOL = hasCRLF && slices.ContainsFunc(f.hunks, func(h diff.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(l diff.Line) bool { return !l.NoEOL && !strings.HasSuffix(l.Text, "\r") })
	})
}

func sizes(f *diff.File, before, after int64) string {
	switch {
	case !f.Old.Exists():
		return diff.Size(after)
	case !f.New.Exists():
		return diff.Size(before)
	}
	return diff.Size(before) + " → " + diff.Size(after)
}

func (f *file) asCells() bool { return f.IsNotebook() && !f.raw && f.Patch != "" }

// arrange makes the sections that the file's settings call for.
func (f *file) arrange(hideSpace bool) {
	f.sections = nil
	switch {
	case f.asCells() && f.cells != nil:
		for _, cell := range f.cells.Cells {
			f.sections = append(f.sections, &section{title: cell.Title, language: cell.Language, lines: cell.Lines, outputs: cell.Outputs})
		}
	case f.asCells(), f.lfs != "" && !f.raw:
	default:
		f.parse()
		hunks := f.hunks
		if f.text != nil && f.context > 0 {
			hunks = diff.Widen(hunks, *f.text, diff.Context+f.context)
		}
		if hideSpace && !f.keepSpace {
			hunks = diff.IgnoreSpace(hunks)
		}
		for _, hunk := range hunks {
			f.sections = append(f.sections, &section{title: hunk.Header(), lines: hunk.Lines})
		}
	}
	last := 0
	for _, s := range f.sections {
		for _, line := range s.lines {
			last = max(last, line.Old, line.New)
		}
	}
	f.digits = max(len(fmt.Sprint(last)), 3)
}

// remarks say in words what the lines do not.
func (f *file) remarks() (remarks []string) {
	add := func(when bool, text string) {
		if when {
			remarks = append(remarks, text)
		}
	}
	add(f.remark != "", f.remark)
	add(f.Conflict, "The author resolved a conflict with the base here. What the two sides had is shown as removed.")
	add(f.IsPickle(), "⚠ A pickle-based file: loading it runs code.")
	add(f.Binary && f.IsSource(), "⚠ A NUL byte makes this source file pass for binary, so it is neither shown nor scanned.")
	add(f.asCells() && f.cells == nil, "Reading the notebook…")
	if f.asCells() && f.cells != nil {
		add(f.cells.Folded != "", "Folded: changes of "+f.cells.Folded+".")
		add(f.cells.Folded == "" && len(f.cells.Cells) == 0, "No cell has changed; only the JSON's layout has.")
	}
	add(len(f.hunks) > 0 && len(f.sections) == 0 && !f.asCells() && f.lfs == "", "Only whitespace has changed.")
	return remarks
}

// tags say what kind of change it is.
func (f *file) tags() (tags []string) {
	add := func(when bool, text string) {
		if when {
			tags = append(tags, text)
		}
	}
	add(f.lfs != "", f.lfs+", Git LFS")
	add(f.Binary, "binary, "+sizes(f.File, f.OldSize, f.NewSize))
	add(!f.Old.Exists(), "added")
	add(!f.New.Exists(), "deleted")
	add(f.Renamed(), "renamed from "+f.OldPath)
	add(f.Renamed() && f.Old.ID == f.New.ID, "content unchanged")
	add(f.ModeChanged(), "mode "+f.Old.Mode.String()+" → "+f.New.Mode.String())
	add(!f.Old.Exists() && f.New.Mode == diff.Executable, "executable")
	add(f.New.Mode == diff.Symlink, "symlink")
	add(f.IsSubmodule(), "submodule")
	add(f.New.ID == diff.BlobID(""), "empty")
	add(f.Conflict, "conflict resolved")
	add(f.bulk != "", f.bulk)
	return tags
}
