package files

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
)

// document is a diff, made ready to show. It is built off the UI's goroutine.
// The zero value stands for one that is loading, or could not be read.
type document struct {
	files []*file
	tree  []treeRow
	scan  pr.Scan
	own   *diff.Set // the pull request's own diff, on which comments go
	isOwn bool      // that is the diff that is shown
	isCut bool      // GitHub did not list every file
}

func newDocument(shown, own *diff.Set, hideSpace bool) *document {
	doc := &document{own: own, scan: pr.ScanFiles(shown), isCut: shown.Cut}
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
		f.isOwnOld = ownFiles[f.Path].Old.ID == f.Old.ID
		f.isOwnNew = ownFiles[f.Path].New.ID == f.New.ID
		f.isFolded = f.bulk != "" && f.level < hidden.Warning
		doc.files = append(doc.files, f)
	}
	slices.SortStableFunc(doc.files, byPath)
	doc.tree = treeOf(doc.files)
	return doc
}

// byPath sorts a slash before any other character, which keeps a folder's files together.
func byPath(a, b *file) int {
	return cmp.Compare(strings.ReplaceAll(a.Path, "/", "\x00"), strings.ReplaceAll(b.Path, "/", "\x00"))
}

// fileAt is nil if the path is not in the document.
func (d *document) fileAt(path string) *file {
	for _, f := range d.files {
		if f.Path == path {
			return f
		}
	}
	return nil
}
