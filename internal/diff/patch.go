package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"revq/internal/hidden"
)

// Op is what happened to a line. Its value is the line's prefix in a patch.
type Op byte

// The operations.
const (
	Keep   Op = ' '
	Add    Op = '+'
	Delete Op = '-'
)

// Line is one line of a hunk.
type Line struct {
	Op       Op
	NoEOL    bool
	Old, New int    // 0 on the side where it is absent
	Text     string // with its CR, without its LF
}

// Hunk is a run of changes with their context.
type Hunk struct {
	OldStart, NewStart int // the numbers of the first line on each side, or of the one that would come next
	Section            string
	Lines              []Line
}

// Parse reads hunks that have no file header, as GitHub sends them.
func Parse(patch string) ([]Hunk, error) {
	if patch == "" {
		return nil, nil
	}
	file, err := parseFile(patch)
	if err != nil {
		return nil, err
	}
	hunks := make([]Hunk, len(file.TextFragments))
	for i, fragment := range file.TextFragments {
		hunks[i] = hunkOf(fragment)
	}
	return hunks, nil
}

// parseFile adds the file header and the last newline, which gitdiff needs and GitHub leaves out.
func parseFile(patch string) (*gitdiff.File, error) {
	files, _, err := gitdiff.Parse(io.MultiReader(
		strings.NewReader("--- a/f\n+++ b/f\n"),
		strings.NewReader(strings.TrimSuffix(patch, "\n")),
		strings.NewReader("\n"),
	))
	if err != nil {
		return nil, fmt.Errorf("unreadable patch: %w", err)
	}
	if len(files) != 1 || len(files[0].TextFragments) == 0 {
		return nil, errors.New("unreadable patch: it is not the hunks of one file")
	}
	return files[0], nil
}

func hunkOf(fragment *gitdiff.TextFragment) Hunk {
	at := numbering{int(fragment.OldPosition), int(fragment.NewPosition)}
	if fragment.OldLines == 0 {
		at.old++
	}
	if fragment.NewLines == 0 {
		at.new++
	}
	hunk := Hunk{OldStart: at.old, NewStart: at.new, Section: fragment.Comment, Lines: make([]Line, len(fragment.Lines))}
	for i, line := range fragment.Lines {
		hunk.Lines[i] = at.next(Op(line.Op.String()[0]), line.Line)
	}
	return hunk
}

// numbering gives each line its numbers.
type numbering struct{ old, new int }

func (n *numbering) next(op Op, raw string) Line {
	text, ended := strings.CutSuffix(raw, "\n")
	line := Line{Op: op, Text: text, NoEOL: !ended}
	if op != Add {
		line.Old = n.old
		n.old++
	}
	if op != Delete {
		line.New = n.new
		n.new++
	}
	return line
}

func (l Line) raw() string {
	if l.NoEOL {
		return l.Text
	}
	return l.Text + "\n"
}

// Count gives the numbers of added and deleted lines.
func Count(hunks []Hunk) (added, deleted int) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			switch line.Op {
			case Add:
				added++
			case Delete:
				deleted++
			}
		}
	}
	return added, deleted
}

// Header is the hunk's @@ line.
func (h Hunk) Header() string {
	added, deleted := Count([]Hunk{h})
	span := func(start, length int) string {
		switch length {
		case 0:
			return fmt.Sprintf("%d,0", start-1)
		case 1:
			return fmt.Sprint(start)
		}
		return fmt.Sprintf("%d,%d", start, length)
	}
	return strings.TrimSpace(fmt.Sprintf("@@ -%s +%s @@ %s", span(h.OldStart, len(h.Lines)-added), span(h.NewStart, len(h.Lines)-deleted), h.Section))
}

const noNewlineNote = "\\ No newline at end of file\n"

// Format writes hunks as a patch.
func Format(hunks []Hunk) string {
	var out strings.Builder
	out.Grow(formattedSize(hunks)) // growing by steps would copy a long patch many times
	for _, hunk := range hunks {
		out.WriteString(hunk.Header() + "\n")
		for _, line := range hunk.Lines {
			out.WriteByte(byte(line.Op))
			out.WriteString(line.Text)
			out.WriteByte('\n')
			if line.NoEOL {
				out.WriteString(noNewlineNote)
			}
		}
	}
	return out.String()
}

func formattedSize(hunks []Hunk) (size int) {
	for _, hunk := range hunks {
		size += len(hunk.Header()) + len("\n")
		for _, line := range hunk.Lines {
			size += len("+") + len(line.Text) + len("\n")
			if line.NoEOL {
				size += len(noNewlineNote)
			}
		}
	}
	return size
}

// Git writes the file's change as git diff does.
func (f *File) Git() string {
	if f.TypeChanged() {
		return f.gitTypeChange()
	}
	return f.gitSection(f.indexLine())
}

// gitTypeChange writes a deletion and then a creation, since git cannot patch one type into another.
func (f *File) gitTypeChange() string {
	hunks, _ := Parse(f.Patch) // with none, both sides are named by their ids
	var before, after strings.Builder
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Op != Add {
				before.WriteString(line.raw())
			}
			if line.Op != Delete {
				after.WriteString(line.raw())
			}
		}
	}
	deletion := File{Path: f.OldPath, OldPath: f.OldPath, Old: f.Old}
	deletion.Patch = Format(replaceAll(cmp.Or(submoduleText(f.Old), before.String()), ""))
	creation := File{Path: f.Path, OldPath: f.Path, New: f.New}
	creation.Patch = Format(replaceAll("", cmp.Or(submoduleText(f.New), after.String())))
	return deletion.gitHalf(f.Old.ID) + creation.gitHalf(f.New.ID)
}

// submoduleText is the line by which a patch shows a submodule. It is empty for any other entry.
func submoduleText(entry Entry) string {
	if entry.Mode != Submodule {
		return ""
	}
	return "Subproject commit " + string(entry.ID) + "\n"
}

// gitHalf writes the deletion or the creation of an object. If its text is not at hand, as with a
// binary, it is named by its whole id, by which git apply can find it in a clone.
func (f *File) gitHalf(id OID) string {
	if f.Patch != "" || id == BlobID("") {
		return f.gitSection(f.indexLine())
	}
	f.Binary = true
	none := OID(strings.Repeat("0", len(id)))
	return f.gitSection(fmt.Sprintf("index %s..%s", cmp.Or(f.Old.ID, none), cmp.Or(f.New.ID, none)))
}

// replaceAll deletes every line of one text and adds every line of the other.
func replaceAll(before, after string) []Hunk {
	if before == "" && after == "" {
		return nil
	}
	hunk := Hunk{OldStart: 1, NewStart: 1}
	at := numbering{old: 1, new: 1}
	for line := range strings.Lines(before) {
		hunk.Lines = append(hunk.Lines, at.next(Delete, line))
	}
	for line := range strings.Lines(after) {
		hunk.Lines = append(hunk.Lines, at.next(Add, line))
	}
	return []Hunk{hunk}
}

func (f *File) gitSection(index string) string {
	before, after := quotePath("a/"+f.OldPath), quotePath("b/"+f.Path)
	lines := []string{"diff --git " + before + " " + after}
	switch {
	case !f.Old.Exists():
		lines, before = append(lines, "new file mode "+f.New.Mode.String()), "/dev/null"
	case !f.New.Exists():
		lines, after = append(lines, "deleted file mode "+f.Old.Mode.String()), "/dev/null"
	case f.ModeChanged():
		lines = append(lines, "old mode "+f.Old.Mode.String(), "new mode "+f.New.Mode.String())
	}
	if f.Renamed() {
		if f.Old.ID == f.New.ID {
			lines = append(lines, "similarity index 100%")
		}
		lines = append(lines, "rename from "+quotePath(f.OldPath), "rename to "+quotePath(f.Path))
	}
	if f.Old.ID != f.New.ID {
		lines = append(lines, index)
	}
	switch {
	case f.Binary:
		lines = append(lines, "Binary files "+before+" and "+after+" differ")
	case f.Patch != "":
		lines = append(lines, "--- "+endName(before), "+++ "+endName(after), strings.TrimSuffix(f.Patch, "\n"))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (f *File) indexLine() string {
	short := func(id OID) string { return (id + "0000000").Short() }
	line := "index " + short(f.Old.ID) + ".." + short(f.New.ID)
	if f.Old.Mode == f.New.Mode {
		line += " " + f.New.Mode.String()
	}
	return line
}

// endName adds the tab by which patch tools find the end of a name with spaces.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func quotePath(path string) string {
	if hidden.Plain(path) && !strings.ContainsAny(path, "\t\"\\") {
		return path
	}
	var out strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

// Apply rebuilds a file's new text from its old text and its patch. It fails if the patch is for another text.
// The hunks must have context, as GitHub's and Compare's do: gitdiff misplaces an insertion that has none.
func Apply(before, patch string) (string, error) {
	if patch == "" {
		return before, nil
	}
	file, err := parseFile(patch)
	if err != nil {
		return "", err
	}
	var after strings.Builder
	if err := gitdiff.Apply(&after, strings.NewReader(before), file); err != nil {
		return "", fmt.Errorf("the patch is for another text: %w", err)
	}
	return after.String(), nil
}
