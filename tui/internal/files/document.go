package files

import (
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/filetree"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/service/marks"
	"revq/tui/internal/ui"
)

// document is a diff, made ready to show. It is built off the UI's goroutine.
// The zero value stands for one that is loading, or could not be read.
type document struct {
	all    []*file // by path
	byPath map[string]*file

	// These are set by arrange.
	files []*file // those that are listed, in their order
	tree  *filetree.Node

	from, to  diff.OID    // the commits of its two sides
	messages  []ui.Line   // of the commits that it shows
	lastPlace marks.Place // where the user left off before it was read
	scan      pr.Scan
	own       *diff.Set // the pull request's own diff, on which comments go
	isOwn     bool      // that is the diff that is shown
	isCut     bool      // GitHub did not list every file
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
		f.isFolded = f.bulk != "" && f.level < hidden.Warning
		doc.all = append(doc.all, f)
		doc.byPath[f.Path] = f
	}
	slices.SortStableFunc(doc.all, func(a, b *file) int { return filetree.ComparePaths(a.Path, b.Path) })
	return doc
}

// fileAt is nil if the path is not in the document. It also finds a file that is not listed.
func (d *document) fileAt(path string) *file { return d.byPath[path] }

// arrange lists the files that pass a filter, by path or else group by group. A relayout must follow.
func (d *document) arrange(isReadingOrder bool, keeps func(*file) bool) {
	groupOf := func(f *file) filetree.Group {
		if isReadingOrder {
			return f.group
		}
		return filetree.Source
	}
	var groups [filetree.Deleted + 1][]*file
	for _, f := range d.all {
		f.index = noFile
		if keeps(f) {
			groups[groupOf(f)] = append(groups[groupOf(f)], f)
		}
	}
	d.files = slices.Concat(groups[:]...)
	paths := make([]string, len(d.files))
	for i, f := range d.files {
		f.index = i
		paths[i] = f.Path
	}
	if !isReadingOrder {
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
