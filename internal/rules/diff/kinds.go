package diff

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func (f *File) name() string      { return strings.ToLower(path.Base(f.Path)) }
func (f *File) extension() string { return path.Ext(f.name()) }

// IsSubmodule reports whether either side points at another repository.
func (f *File) IsSubmodule() bool { return f.Old.Mode == Submodule || f.New.Mode == Submodule }

// IsWorkflow reports whether the file decides what GitHub Actions runs.
func (f *File) IsWorkflow() bool {
	return strings.HasPrefix(f.Path, ".github/workflows/") || strings.HasPrefix(f.Path, ".github/actions/")
}

var (
	pickleExtensions = strings.Fields(".pkl .pickle .pt .pth .ckpt .pdparams .pdopt .joblib .dill .sav")
	packing          = regexp.MustCompile(`(\.(tar|gz|bz2|xz|zst|lz4|zip|z))+$`)
)

// IsPickle reports whether the change brings a file of a kind that runs code when it is loaded.
func (f *File) IsPickle() bool {
	hasTorchName := strings.Contains(f.name(), "model") || strings.Contains(f.name(), "training_args")
	torchWeights := f.extension() == ".bin" && hasTorchName
	unpacked := packing.ReplaceAllString(f.name(), "")
	return f.New.Exists() && (torchWeights || slices.Contains(pickleExtensions, path.Ext(unpacked)))
}

var sourceExtensions = strings.Fields(`
	.py .pyi .pyx .pxd .ipynb .c .cc .cpp .cxx .h .hh .hpp .cu .cuh .cl .m .mm .metal .rs .go
	.java .kt .kts .scala .groovy .gradle .swift .cs .js .mjs .cjs .jsx .ts .tsx .vue
	.rb .php .pl .lua .r .jl .sh .bash .zsh .ps1 .psm1 .psd1 .vbs .bat .cmd .cmake .mk .bzl .bazel .proto .sql .tf
	.zig .dart .ex .exs .erl .hs .ml .f90 .nix
	.yml .yaml .toml .json .cfg .ini .xml .html .css .md .rst .txt .in`)

// IsSource reports whether the file is of a kind that holds text, whatever its bytes suggest.
func (f *File) IsSource() bool {
	script := f.extension() == "" && (f.New.Mode == Executable || strings.HasSuffix(f.name(), "file"))
	return script || slices.Contains(sourceExtensions, f.extension())
}

var (
	lockFile      = regexp.MustCompile(`(\.lock|-lock\.(json|ya?ml)|^go\.sum|^npm-shrinkwrap\.json)$`)
	vocabulary    = regexp.MustCompile(`^(tokenizer\.json|merges\.txt|.*vocab.*\.(txt|json)|.*\.vocab|vocab\.bpe)$`)
	generatedName = regexp.MustCompile(`(_pb2(_grpc)?\.pyi?|\.pb\.(go|cc|h)|\.min\.(js|css))$`)
	generatedNote = regexp.MustCompile(`(?i)\b(file|code) (is|was|has been) (automatically |auto-?)generated` +
		`|generated\b.*\bdo not (edit|modify)|@generated\b`)
)

// Bulk says why nobody reads this file line by line, or is empty if people do. Only the base can call
// code generated: a name or a header that the change itself brings does not count.
func (f *File) Bulk() string {
	oldName := strings.ToLower(path.Base(f.OldPath))
	keptGeneratedName := f.Old.Exists() && generatedName.MatchString(oldName) && generatedName.MatchString(f.name())
	_, _, isPointer := f.LFS()
	switch {
	case f.isLink(), isPointer: // the name is of what it leads to
		return ""
	case lockFile.MatchString(f.name()):
		return "lock file"
	case vocabulary.MatchString(f.name()):
		return "vocabulary"
	case f.Generated, keptGeneratedName:
		return "generated"
	case !f.Renamed() && SaysGenerated(f.oldOpening()):
		return GeneratedByHeader
	}
	return ""
}

// GeneratedByHeader is what Bulk says of a file that SaysGenerated.
const GeneratedByHeader = "generated, says its header"

// headerSize is how much of a file's start can say that it is generated.
const headerSize = 600

// SaysGenerated reports whether a text starts by saying that a program wrote it.
func SaysGenerated(text string) bool {
	return generatedNote.MatchString(text[:min(len(text), headerSize)])
}

// oldOpening is as much of the old file's start as the start of the patch shows.
func (f *File) oldOpening() string {
	if !strings.HasPrefix(f.Patch, "@@ -1,") {
		return ""
	}
	_, firstHunk, _ := strings.Cut(f.Patch[:min(len(f.Patch), 2*headerSize)], "\n")
	var opening strings.Builder
	for line := range strings.Lines(firstHunk) {
		if line[0] == '@' {
			break
		}
		if Op(line[0]) != Add {
			opening.WriteString(line[1:])
		}
	}
	return opening.String()
}

// MarkGenerated applies the linguist-generated lines of a repository's root .gitattributes.
func (s *Set) MarkGenerated(attributes string) {
	const attribute = "linguist-generated"
	for line := range strings.Lines(attributes) {
		fields := strings.Fields(line)
		at := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, attribute) })
		if at < 1 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		pattern := strings.TrimPrefix(fields[0], "/")
		if !strings.Contains(fields[0], "/") {
			pattern = "**/" + pattern
		}
		for i := range s.Files {
			if doublestar.MatchUnvalidated(pattern, s.Files[i].Path) {
				s.Files[i].Generated = fields[at] == attribute || fields[at] == attribute+"=true"
			}
		}
	}
}

var lfsLine = regexp.MustCompile(`^(version https://git-lfs\.github\.com/spec/v1|oid sha256:[0-9a-f]{64}|size (\d+))$`)

// LFS gives the sizes of the objects behind a change that is all Git LFS pointer.
func (f *File) LFS() (before, after int64, ok bool) {
	const longestPointerPatch = 1024
	if len(f.Patch) > longestPointerPatch || f.isLink() || !strings.Contains(f.Patch, "git-lfs.github.com") {
		return 0, 0, false
	}
	hunks, err := Parse(f.Patch)
	if err != nil || len(hunks) != 1 || hunks[0].NewStart != 1 {
		return 0, 0, false
	}
	if f.OldForm == Opaque { // the file has moved into LFS
		before = f.OldSize
	}
	for _, line := range hunks[0].Lines {
		match := lfsLine.FindStringSubmatch(line.Text)
		if match == nil {
			return 0, 0, false
		}
		if size, err := strconv.ParseInt(match[2], 10, 64); err == nil {
			ok = true
			if line.Op != Add {
				before = size
			}
			if line.Op != Delete {
				after = size
			}
		}
	}
	return before, after, ok
}

// PointerSize gives the size of the object that a text points to, if the text is a Git LFS pointer.
func PointerSize(text string) (size int64, ok bool) {
	if !strings.HasPrefix(text, "version https://git-lfs.github.com/") {
		return 0, false
	}
	for line := range strings.Lines(text) {
		match := lfsLine.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
		if match == nil {
			return 0, false
		}
		if number, err := strconv.ParseInt(match[2], 10, 64); err == nil {
			size, ok = number, true
		}
	}
	return size, ok
}
