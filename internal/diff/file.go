// Package diff holds changes to files: patches, line and word differences, three-way merges and notebooks.
package diff

import (
	"bufio"
	"crypto/sha1" //nolint:gosec // git names its objects with it
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// OID names a git object: a commit, a tree or a blob.
type OID string

// Short is the form that people read.
func (id OID) Short() string { return string(id[:min(7, len(id))]) }

// BlobID is the name that git gives to these bytes.
func BlobID(content string) OID {
	hash := sha1.New() //nolint:gosec // see the import
	// Written straight to the hash, the string would first be copied whole.
	buffer := bufio.NewWriter(hash)
	_, _ = fmt.Fprintf(buffer, "blob %d\x00", len(content))
	_, _ = buffer.WriteString(content)
	_ = buffer.Flush()
	return OID(hex.EncodeToString(hash.Sum(nil)))
}

// Mode is a git file mode.
type Mode uint32

// The modes that git knows.
const (
	Directory  Mode = 0o040000
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

func (m Mode) String() string { return fmt.Sprintf("%06o", uint32(m)) }

// IsFile reports whether the mode is that of an ordinary file.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is what a tree holds at a path. The zero value is nothing.
type Entry struct {
	ID   OID  `json:"id"`
	Mode Mode `json:"mode"`
}

// Exists reports whether there is anything at the path.
func (e Entry) Exists() bool { return e.ID != "" }

// Tree is one directory's entries, by name.
type Tree map[string]Entry

// Folder names a directory of a commit; "" is the root.
type Folder struct {
	Commit OID
	Path   string
}

// Blob is a file's content, as far as it was read.
type Blob struct {
	Text     string
	Size     int64
	Binary   bool
	TooLarge bool
}

// IsText reports whether Text is the whole file.
func (b Blob) IsText() bool { return !b.Binary && !b.TooLarge }

// SplitTexts gives the blob without its text, and the text, which the cache stores with no copy.
func (b Blob) SplitTexts() (rest Blob, texts []string) {
	texts = []string{b.Text}
	b.Text = ""
	return b, texts
}

// JoinTexts undoes SplitTexts.
func (b Blob) JoinTexts(texts []string) Blob {
	b.Text = texts[0]
	return b
}

// BlobOf wraps bytes, and tells binary from text as git does.
func BlobOf(content string) Blob {
	if strings.Contains(content[:min(len(content), 8000)], "\x00") {
		return Blob{Size: int64(len(content)), Binary: true}
	}
	return Blob{Text: content, Size: int64(len(content))}
}

// File is the change to one file.
type File struct {
	Path, OldPath    string // the same, unless renamed
	Old, New         Entry
	Patch            string // hunks, with no file header
	Added, Deleted   int
	Removed          bool // as a listing says it, before the trees have been read
	Binary           bool
	OldSize, NewSize int64  // of a binary
	Gap              string // why the content is missing
	Generated        bool   // by the repo's .gitattributes
	Conflict         bool   // the patch is how the author resolved a conflict
}

// Renamed reports whether the file has moved.
func (f *File) Renamed() bool { return f.Path != f.OldPath }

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
	f.Patch, f.Gap = "", ""
	switch {
	case after.Binary || before.Binary && !f.New.Exists():
		f.Binary, f.OldSize, f.NewSize = true, before.Size, after.Size
	case before.TooLarge || after.TooLarge:
		f.Gap = "too large to read (" + Size(max(before.Size, after.Size)) + ")"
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

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, units := float64(bytes)/1000, "kMGTPE"
	for ; value >= 1000; units = units[1:] {
		value /= 1000
	}
	return fmt.Sprintf("%.1f %cB", value, units[0])
}
