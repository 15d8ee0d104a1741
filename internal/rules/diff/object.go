package diff

import (
	"bufio"
	"crypto/sha1" //nolint:gosec // git names its objects with it
	"encoding/hex"
	"fmt"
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

// TreeFile is one of all the files of a commit.
type TreeFile struct {
	Path string
	Entry
	Size int64
}

// FileList is the files of a commit.
type FileList struct {
	Files []TreeFile
	Cut   bool // there are more than these
}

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
	Decoded  bool // Text is what the bytes spell, and not the bytes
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

// sniffed is how many bytes of a file git looks at, to tell binary from text.
const sniffed = 8000

// BlobOf wraps bytes, and tells binary from text as git does.
func BlobOf(content string) Blob {
	if strings.Contains(content[:min(len(content), sniffed)], "\x00") {
		return Blob{Size: int64(len(content)), Binary: true}
	}
	return Blob{Text: content, Size: int64(len(content))}
}
