// Package filetree arranges the files of a change for reading: their order, their folders, and a filter on them.
package filetree

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Group is a part of the reading order. The groups are read in the order of their values.
type Group uint8

// The groups.
const (
	Source Group = iota
	Tests
	Docs
	ToRead // all the others, in the order of paths
	Generated
	Deleted
	Folded // nothing in them is left to read
)

func (g Group) String() string {
	return [...]string{
		Source: "Source", Tests: "Tests", Docs: "Docs", ToRead: "To read",
		Generated: "Generated", Deleted: "Deleted", Folded: "Folded",
	}[g]
}

// StartsFolded reports whether the group's files are seldom read line by line.
func (g Group) StartsFolded() bool { return g >= Generated }

// testPath matches a folder of tests, and the names that common languages give to a test's file.
var testPath = regexp.MustCompile(`(?i:(^|/)(__)?(unit_?)?(tests?|testdata|test_data|snapshots|fixtures|e2e)(__)?/)` +
	`|(?i:(^|/)(test[_-][^/]*|conftest\.py|tests?\.\w+)$)` +
	`|(?i:[_.-](unit)?tests?\.\w+$)` +
	`|[_.]spec\.(rb|[cm]?[jt]sx?)$` +
	`|[a-z0-9](Tests?|Spec)\.\w+$`)

var proseExtensions = []string{".md", ".markdown", ".mdx", ".rst", ".adoc"}

// GroupOf says where in the reading order a file goes.
func GroupOf(f *diff.File) Group {
	switch {
	case !f.New.Exists():
		return Deleted
	case f.Bulk() != "":
		return Generated
	case testPath.MatchString(f.Path):
		return Tests
	case slices.Contains(proseExtensions, strings.ToLower(path.Ext(f.Path))):
		return Docs
	}
	return Source
}

// ComparePaths sorts a slash before any other character, which keeps a folder's files together.
func ComparePaths(a, b string) int {
	at := sharedPrefix(a, b)
	switch {
	case at == len(a) || at == len(b):
		return cmp.Compare(len(a), len(b))
	case a[at] == '/':
		return -1
	case b[at] == '/':
		return 1
	}
	return cmp.Compare(a[at], b[at])
}

// sharedPrefix counts the bytes with which both texts begin.
func sharedPrefix(a, b string) int {
	count := 0
	for count < len(a) && count < len(b) && a[count] == b[count] {
		count++
	}
	return count
}
