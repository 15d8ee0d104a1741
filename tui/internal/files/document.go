package files

import (
	"slices"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/filetree"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/service/analysis"
	"revq/internal/service/marks"
	"revq/tui/internal/ui"
)

// document is a diff, made ready to show. It is built off the UI's goroutine.
// The zero value stands for one that is loading, or could not be read.
type document struct {
	all    []*file // by path
	byPath map[string]*file

	// These are set by arrange.
	files          []*file // those that are listed, in their order
	tree           *filetree.Node
	isReadingOrder bool

	from, to  diff.OID    // the commits of its two sides
	messages  []ui.Line   // of the commits that it shows
	lastPlace marks.Place // where the user left off before it was read
	scan      pr.Scan
	own       *diff.Set // the pull request's own diff, on which comments go
	isOwn     bool      // that is the diff that is shown
	isCut     bool      // GitHub did not list every file

	folding       analysis.Folding
	folds         *condense.Diff
	hasFinalFolds bool  // they are not only those that the patches prove
	foldErr       error // why whole files could not be read for them
	isCondensed   bool  // they are in effect
	overview      []condense.Item
	listsAllFolds bool
}

func newDocument(shown, own *diff.Set, hideSpace bool) *document {
	doc := &document{own: own, scan: pr.ScanFiles(shown), isCut: shown.Cut, byPath: map[string]*file{}}
	doc.from = shown.From
	doc.to = shown.To
	levels := map[string]hidden.Level{}
	for _, finding := range doc.scan.Findings {
		levels[finding.Path] = max(levels[finding.Path], finding.Level)
	}
	ownFiles := map[string]diff.File{}
	for _, f := range own.Files {
		ownFiles[f.Path] = f
	}
	for i := range shown.Files {
		f := newFile(&shown.Files[i], hideSpace)
		f.level = levels[f.Path]
		_, f.isInOwn = ownFiles[f.Path]
		f.isOwnOld = ownFiles[f.Path].Old.ID == f.Old.ID
		f.isOwnNew = ownFiles[f.Path].New.ID == f.New.ID
		if ownFile := ownFiles[f.Path]; ownFile.Bulk() == "" { // the old side here may be the author's work
			f.bulk = ""
		}
		f.isFolded = (f.bulk != "" || f.kind == diff.Data) && f.level < hidden.Warning
		doc.all = append(doc.all, f)
		doc.byPath[f.Path] = f
	}
	slices.SortStableFunc(doc.all, func(a, b *file) int { return filetree.ComparePaths(a.Path, b.Path) })
	return doc
}

// listedFolds is how many of the overview's items have a row.
func (d *document) listedFolds() int {
	const atFirst = 5
	if d.listsAllFolds || len(d.overview) <= atFirst+1 {
		return len(d.overview)
	}
	return atFirst
}

// fileAt is nil if the path is not in the document. It also finds a file that is not listed.
func (d *document) fileAt(path string) *file { return d.byPath[path] }

// arrange lists the files that pass a filter, by path or else group by group. Those with nothing
// left to read come last. A relayout must follow.
func (d *document) arrange(isReadingOrder bool, keeps func(*file) bool) {
	d.isReadingOrder = isReadingOrder
	var groups [filetree.Folded + 1][]*file
	for _, f := range d.all {
		f.index = noFile
		if keeps(f) {
			group := d.groupOf(f)
			groups[group] = append(groups[group], f)
		}
	}
	d.files = slices.Concat(groups[:]...)
	paths := make([]string, len(d.files))
	for i, f := range d.files {
		f.index = i
		paths[i] = f.Path
	}
	if !isReadingOrder && len(groups[filetree.Folded]) == 0 {
		d.tree = filetree.New(paths, 0, len(paths))
		return
	}
	d.tree = &filetree.Node{}
	for group, files := range groups {
		if len(files) > 0 {
			d.tree.AddTree(filetree.Group(group).String(), paths, len(files))
		}
	}
}

func (d *document) groupOf(f *file) filetree.Group {
	// No fold may hide that a file is added, deleted or renamed, or that one which can run is touched.
	mayGoLast := condense.ChangesOnlyLines(f.File) && len(f.risks) == 0
	isWithItsKind := d.isReadingOrder && f.group == filetree.Generated
	switch {
	case f.quietTag != "" && mayGoLast && !isWithItsKind:
		return filetree.Folded
	case d.isReadingOrder:
		return f.group
	}
	return filetree.ToRead
}
