package diff

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	tensor  = "\x08\x03\x08\x03\x10\x01B\x01XJlN\x0eX?\x16\x07\x11?\x9a\x12o=\xa6\xe8\xee<"
	gbk     = "// \xd4\xd9\xbc\xfb\nint rank;\n"
	picture = "\x89PNG\r\n\x1a\n\x00\x00"
)

var pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 5000\n"

func changed(path string, mode Mode, before, after string) *File {
	f := &File{Path: path, OldPath: path}
	if before != "" {
		f.Old = Entry{ID: BlobID(before), Mode: mode}
	}
	if after != "" {
		f.New = Entry{ID: BlobID(after), Mode: mode}
	}
	f.SetContent(BlobOf(before), BlobOf(after))
	return f
}

func TestTheOuterKindDecides(t *testing.T) {
	for name, c := range map[string]struct {
		file *File
		want Kind
	}{
		"a notebook":                   {changed("a.ipynb", Regular, "", "{}"), Cells},
		"a pointer to a notebook":      {changed("a.ipynb", Regular, "", pointer), Pointer},
		"a pointer to an image":        {changed("a.png", Regular, "", pointer), Pointer},
		"a link to a notebook":         {changed("a.ipynb", Symlink, "", "b.ipynb"), Link},
		"a link that reads as LFS":     {changed("a.md", Symlink, "", pointer), Link},
		"a submodule":                  {changed("a.md", Submodule, "", "Subproject commit 1\n"), Link},
		"an image":                     {changed("a.PNG", Regular, "", picture), Image},
		"text with an image's name":    {changed("a.png", Regular, "", "#!/bin/sh\n"), Text},
		"a binary with a text's name":  {changed("a.md", Regular, "", picture), Binary},
		"Markdown":                     {changed("a.md", Regular, "a\n", "b\n"), Markdown},
		"a tensor":                     {changed("input_0.pb", Regular, "", tensor), Data},
		"a deleted tensor":             {changed("input_0.pb", Regular, tensor, ""), Data},
		"a tensor of any name":         {changed("input_0.dat", Regular, "", tensor), Data},
		"a tensor named as source":     {changed("a.py", Regular, "", tensor), Text},
		"a tensor named as a table":    {changed("a.tsv", Regular, "", tensor), Text},
		"a padded script":              {changed("run.fish", Regular, "", "#!/bin/fish\n#"+tensor), Text},
		"text that replaces a tensor":  {changed("a.pb", Regular, tensor, "dims: 3\n"), Text},
		"a long text in a .pb":         {changed("a.pb", Regular, "", strings.Repeat("名", 9000)), Text},
		"text in an old encoding":      {changed("op.inc", Regular, "", gbk), Text},
		"colours in an expected value": {changed("a.golden", Regular, "", "\x1b[1ma\x1b[0m\n"), Text},
	} {
		if got := c.file.Kind(); got != c.want {
			t.Errorf("%s: kind %d, want %d", name, got, c.want)
		}
	}
}

func TestALinkOrAPointerIsNotFoldedForItsName(t *testing.T) {
	for _, f := range []*File{changed("uv.lock", Symlink, "", "../x"), changed("tokenizer.json", Regular, "", pointer)} {
		if bulk := f.Bulk(); bulk != "" {
			t.Errorf("%s is a %s", f.Path, bulk)
		}
	}
}

func TestABinaryThatMovesIntoLFSKeepsItsOldSize(t *testing.T) {
	before, after, _ := changed("a.png", Regular, picture, pointer).LFS()
	if before != int64(len(picture)) || after != 5000 {
		t.Errorf("from %d to %d", before, after)
	}
}

func TestAnyTextComesBackFromUTF16(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("a =\r\n\té名\u202e😀")
	for range 200 {
		text := "x"
		for range random.IntN(50) {
			text += string(letters[random.IntN(len(letters))])
		}
		order := unicode.Endianness(random.IntN(2) == 0)
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if blob := Decode(encoded); !BlobOf(encoded).MayBeUTF16() || !blob.Decoded || blob.Text != text {
			t.Fatalf("%q came back as %+v", text, blob)
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	for name, content := range map[string]string{
		"no mark":          "a\x00b\x00",
		"UTF-32":           "\xff\xfe\x00\x00a\x00\x00\x00",
		"half a character": "\xff\xfea\x00b",
		"a lone surrogate": "\xff\xfea\x00\x00\xd8",
		"UTF-8 with a NUL": "\xef\xbb\xbfa\x00",
	} {
		if blob := Decode(content); !blob.Binary || blob.Text != "" {
			t.Errorf("%s: %+v", name, blob)
		}
	}
}
