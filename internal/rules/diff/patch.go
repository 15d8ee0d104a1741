package diff

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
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
	// An empty side is given by the line before it.
	if fragment.OldLines == 0 {
		at.old++
	}
	if fragment.NewLines == 0 {
		at.new++
	}
	hunk := Hunk{OldStart: at.old, NewStart: at.new, Section: fragment.Comment}
	hunk.Lines = make([]Line, len(fragment.Lines))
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
	oldRange := formatRange(h.OldStart, len(h.Lines)-added)
	newRange := formatRange(h.NewStart, len(h.Lines)-deleted)
	return strings.TrimSpace(fmt.Sprintf("@@ -%s +%s @@ %s", oldRange, newRange, h.Section))
}

func formatRange(start, length int) string {
	switch length {
	case 0:
		return fmt.Sprintf("%d,0", start-1)
	case 1:
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d,%d", start, length)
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
