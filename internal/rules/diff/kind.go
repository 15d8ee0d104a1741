package diff

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Kind is how a changed file is to be read.
type Kind uint8

// The kinds, from the outside in. A file that is of two is of the first: a symlink named a.ipynb
// is a link, and a pointer named a.png is no image.
const (
	Link    Kind = iota // a symlink or a submodule, on either side
	Pointer             // to an object in Git LFS
	Image
	Binary
	Data // binary, though with no NUL to tell git so
	Cells
	Markdown
	Text
)

var (
	imageExtensions    = strings.Fields(".png .jpg .jpeg .gif .webp .bmp")
	markdownExtensions = strings.Fields(".md .markdown .mdx")
	proseExtensions    = slices.Concat(markdownExtensions, strings.Fields(".rst .txt .adoc .tex .org"))
	proseNames         = strings.Fields("readme license licence copying notice authors changelog")
	// These hold text and are not source: a NUL in one is no reason to distrust the scan.
	textExtensions = slices.Concat(proseExtensions, strings.Fields(`
		.csv .tsv .jsonl .log .po .srt .vtt .svg .env .properties .rc .reg .inf .resx .strings`))
	binaryExtensions = slices.Concat(imageExtensions, pickleExtensions, strings.Fields(`
		.pb .onnx .tflite .safetensors .gguf .npy .npz .h5 .hdf5 .mat .bin .params .pdmodel .pdiparams .nb
		.parquet .arrow .feather .tfrecord .db .sqlite .zip .gz .tgz .bz2 .xz .zst .tar .7z .pdf
		.so .dylib .dll .exe .pyd .pyc .o .a .lib .wasm .class .jar .aar .apk .whl .egg
		.ico .icns .tif .tiff .avif .ttf .otf .woff .woff2 .eot .wav .mp3 .flac .ogg .mp4 .webm`))
)

// Kind gives the outermost kind that the file is of.
func (f *File) Kind() Kind {
	_, _, isPointer := f.LFS()
	hasLines := f.Patch != ""
	switch {
	case f.isLink():
		return Link
	case isPointer:
		return Pointer
	case f.hasExtension(imageExtensions) && (f.Binary || f.Old.ID == f.New.ID):
		return Image
	case f.Binary:
		return Binary
	case f.isData():
		return Data
	case hasLines && f.extension() == ".ipynb":
		return Cells
	case hasLines && f.hasExtension(markdownExtensions):
		return Markdown
	}
	return Text
}

// ChangedLines counts the added and removed lines that there are to read. Git counts lines in data too,
// by the bytes that happen to be newlines.
func (f *File) ChangedLines() int {
	if f.Kind() == Data {
		return 0
	}
	return f.Added + f.Deleted
}

func (f *File) hasExtension(extensions []string) bool {
	return slices.Contains(extensions, f.extension())
}

func (f *File) isLink() bool {
	return f.IsSubmodule() || f.Old.Mode == Symlink || f.New.Mode == Symlink
}

// IsProse reports whether the file's name says that it holds sentences.
func (f *File) IsProse() bool {
	isCode := f.name() == "cmakelists.txt" || strings.HasPrefix(f.name(), "requirements")
	return !isCode && (f.hasExtension(proseExtensions) || slices.Contains(proseNames, f.name()))
}

// HasTextName reports whether the file's name says that it holds text, be that source or not.
func (f *File) HasTextName() bool { return f.IsSource() || f.hasExtension(textExtensions) }

// HasBinaryName reports whether the file's name is that of a binary format.
func (f *File) HasBinaryName() bool {
	return f.hasExtension(binaryExtensions) || strings.Contains(path.Base(f.Path), ".so.")
}

// isData goes by control characters. Text in an old encoding is not UTF-8 either, but has none.
func (f *File) isData() bool {
	const fewestControls, bytesForEach = 2, 32 // random bytes have one in ten
	if f.Patch == "" || f.HasTextName() {
		return false
	}
	sample := f.sample()
	controls := 0
	for i := range len(sample) {
		if isControl := sample[i] < ' ' && !strings.ContainsRune("\t\n\r\f\x1b", rune(sample[i])); isControl {
			controls++
		}
	}
	switch {
	case strings.HasPrefix(sample, "#!"):
		return false
	case f.HasBinaryName():
		return controls > 0 || !utf8.ValidString(sample)
	}
	return controls >= fewestControls && controls*bytesForEach >= len(sample)
}

// sample is the start of what the patch shows of the new side, or of a deleted file's old one.
func (f *File) sample() string {
	absent := Delete
	if !f.New.Exists() {
		absent = Add
	}
	var sample strings.Builder
	for line := range strings.Lines(f.Patch) {
		if line[0] == '@' || line[0] == '\\' || Op(line[0]) == absent {
			continue
		}
		room := sniffed - sample.Len()
		if len(line) <= room {
			sample.WriteString(line[1:])
			continue
		}
		// The cut must not leave half of a character.
		end := room
		for end > max(room-utf8.UTFMax, 1) && !utf8.RuneStart(line[end]) {
			end--
		}
		sample.WriteString(line[1:end])
		break
	}
	return sample.String()
}
