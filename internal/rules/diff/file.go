// Package diff holds changes to files: patches, line and word differences, three-way merges and notebooks.
package diff

import (
	"fmt"
	"slices"
)

// File is the change to one file.
type File struct {
	Path, OldPath    string // the same, unless renamed
	Old, New         Entry
	Patch            string // hunks, with no file header
	Added, Deleted   int
	Removed          bool // as a listing says it, before the trees have been read
	Copied           bool // OldPath is a file that it copies, and that stays
	Binary           bool
	OldSize, NewSize int64 // where the blobs were read, as a binary's are
	OldForm, NewForm Form
	Gap              string // why the content is missing
	Generated        bool   // by the repo's .gitattributes
	Conflict         bool   // the patch is how the author resolved a conflict
}

// Renamed reports whether the file has moved.
func (f *File) Renamed() bool { return f.Path != f.OldPath && !f.Copied }

// ModeChanged reports whether a file on both sides has another mode.
func (f *File) ModeChanged() bool {
	return f.Old.Exists() && f.New.Exists() && f.Old.Mode != f.New.Mode
}

// TypeChanged reports whether the path went from one of a file, a symlink and a submodule to another.
func (f *File) TypeChanged() bool {
	bothFiles := f.Old.Mode.IsFile() && f.New.Mode.IsFile()
	return f.ModeChanged() && !bothFiles
}

// SetContent computes the patch from the two sides.
func (f *File) SetContent(before, after Blob) {
	f.Patch = ""
	f.Gap = ""
	f.OldSize = before.Size
	f.OldForm = before.form()
	f.NewSize = after.Size
	f.NewForm = after.form()
	isDeletedBinary := before.Binary && !f.New.Exists()
	switch {
	case after.Binary || isDeletedBinary:
		f.Binary = true
	case before.TooLarge || after.TooLarge:
		f.Gap = "too large to read (" + FormatSize(max(before.Size, after.Size)) + ")"
	default:
		// Text that replaces a binary is all new, and must be read like any other.
		compare := Compare
		if f.TypeChanged() {
			compare = replaceAll
		}
		hunks := compare(before.Text, after.Text)
		f.Patch = Format(hunks)
		f.Added, f.Deleted = Count(hunks)
	}
}

// Set is the change from one commit to another.
type Set struct {
	From, To OID
	Commits  int // between them, where that is known
	Files    []File
	Repeats  int  // how many of the Files GitHub listed, and so counts, twice
	Cut      bool // there are more files than these
}

// File finds the change to a path.
func (s *Set) File(path string) *File {
	for i := range s.Files {
		if s.Files[i].Path == path {
			return &s.Files[i]
		}
	}
	return nil
}

// SplitTexts gives a copy of the set without its patches, and the patches, which the cache stores with no copy.
func (s *Set) SplitTexts() (rest *Set, patches []string) {
	rest = new(*s)
	rest.Files = slices.Clone(s.Files)
	for i := range rest.Files {
		patches = append(patches, rest.Files[i].Patch)
		rest.Files[i].Patch = ""
	}
	return rest, patches
}

// JoinTexts undoes SplitTexts, in place.
func (s *Set) JoinTexts(patches []string) *Set {
	for i := range s.Files {
		s.Files[i].Patch = patches[i]
	}
	return s
}

// FormatSize writes a number of bytes for people.
func FormatSize(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	value := float64(bytes) / 1000
	units := "kMGTPE"
	for value >= 1000 {
		value /= 1000
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %cB", value, units[0])
}
