package diff

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// LargestDecoded is the size of the largest binary that is looked at for a byte order mark.
const LargestDecoded = 10_000_000

// MayBeUTF16 reports whether a blob that git takes for binary is worth fetching to be decoded.
func (b Blob) MayBeUTF16() bool { return b.Binary && b.Size%2 == 0 && b.Size <= LargestDecoded }

// Decode reads the bytes of a binary as the text that their byte order mark announces. It stays a
// binary if there is no mark, or if the text would not tell every byte.
func Decode(content string) Blob {
	size := int64(len(content))
	// With no mark the bytes come back as they are, and so with the NUL that made them binary.
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), content)
	if err != nil || text == content || strings.ContainsAny(text, "\x00\uFFFD") {
		return Blob{Size: size, Binary: true}
	}
	return Blob{Text: text, Size: size, Decoded: true}
}

// IsDecoded reports whether the patch is of text that was decoded, and so not of the file's bytes.
func (f *File) IsDecoded() bool { return f.OldForm == UTF16 || f.NewForm == UTF16 }

// HasLinesOnGitHub is false if git takes a side for binary, whatever revq can show of it.
func (f *File) HasLinesOnGitHub() bool { return f.OldForm == AsWritten && f.NewForm == AsWritten }

// Form is how one side of a file stands to the lines of the patch.
type Form uint8

// The forms.
const (
	AsWritten Form = iota
	UTF16          // the lines were decoded
	Opaque         // it has no lines
)

func (b Blob) form() Form {
	switch {
	case b.Decoded:
		return UTF16
	case b.Binary:
		return Opaque
	}
	return AsWritten
}
