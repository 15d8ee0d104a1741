package condense

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

// tree is the files of a commit, by path.
type tree map[string]string

// change is a diff, with all that could be fetched for it.
type change struct {
	set     *diff.Set
	sources Sources
}

func entryOf(t tree, path string) diff.Entry {
	text, ok := t[path]
	if !ok {
		return diff.Entry{}
	}
	return diff.Entry{ID: diff.BlobID(text), Mode: diff.Regular}
}

func changeOf(base, head tree) change {
	set := &diff.Set{}
	all := maps.Clone(base)
	maps.Copy(all, head)
	var listing []diff.TreeFile
	repo := map[diff.OID]diff.Blob{}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		f := diff.File{Path: path, OldPath: path, Old: entryOf(base, path), New: entryOf(head, path)}
		if f.Old.Exists() {
			listing = append(listing, diff.TreeFile{Path: path, Entry: f.Old, Size: int64(len(base[path]))})
		}
		repo[f.Old.ID] = diff.BlobOf(base[path])
		repo[f.New.ID] = diff.BlobOf(head[path])
		if f.Old != f.New {
			f.SetContent(repo[f.Old.ID], repo[f.New.ID])
			set.Files = append(set.Files, f)
		}
	}
	sources := Sources{Candidates: Candidates(set, listing), Blobs: map[diff.OID]diff.Blob{}, Read: map[string]Viewed{}}
	for _, id := range WantedBlobs(set, sources) {
		sources.Blobs[id] = repo[id]
	}
	sources.Generated = GeneratedFiles(set, sources.Blobs)
	return change{set, sources}
}

// view records that a file was viewed when it went from one text to another.
func (c change) view(path string, base, head tree, oldThen, newThen string) {
	idOf := func(text string) diff.OID {
		if text == "" {
			return ""
		}
		c.sources.Blobs[diff.BlobID(text)] = diff.BlobOf(text)
		return diff.BlobID(text)
	}
	idOf(head[path])
	c.sources.Read[path] = Viewed{Where: "before", Old: idOf(oldThen), New: idOf(newThen), Base: idOf(base[path])}
}

// condense also checks what must hold of every result.
func (c change) condense(t testing.TB) *Diff {
	t.Helper()
	d := Condense(c.set, c.sources)
	shown := 0
	for _, f := range d.Remaining(c.set).Files {
		if _, err := diff.Parse(f.Patch); err != nil {
			t.Fatalf("what is left of %s is no patch: %v\n%s", f.Path, err, f.Patch)
		}
		shown += f.Added + f.Deleted
	}
	if shown != d.Shown {
		t.Fatalf("%d lines are left, but it says %s", shown, d)
	}
	for _, f := range c.set.Files {
		if condensed := d.Files[f.Path]; condensed != nil {
			checkHasEveryLine(t, d, condensed, f)
		}
	}
	return d
}

// checkHasEveryLine fails unless each of the patch's changed lines is drawn or behind a row, once and in order.
func checkHasEveryLine(t testing.TB, d *Diff, f *File, source diff.File) {
	t.Helper()
	want := map[diff.Op][]diff.Line{}
	hunks, _ := diff.Parse(source.Patch)
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			want[line.Op] = append(want[line.Op], line)
		}
	}
	kept := map[diff.Op][]diff.Line{}
	for line := range f.Lines() {
		if line.IsOwn() {
			kept[line.Op] = append(kept[line.Op], line.Line)
		}
	}
	inBlocks := map[diff.Line]int{}
	for _, block := range d.Blocks(f, View{Context: diff.Context}) {
		for _, line := range slices.Concat(block.Lines, block.Hidden) {
			if line.IsShown() && block.Kind == Collapsed {
				t.Fatalf("%s: a row hides %+v", source.Path, line)
			}
			if block.Kind != Title {
				inBlocks[line.Line]++
			}
		}
	}
	for _, op := range []diff.Op{diff.Add, diff.Delete} {
		if !slices.Equal(kept[op], want[op]) {
			t.Fatalf("%s: the %c lines are\n%v, want\n%v", source.Path, op, kept[op], want[op])
		}
		for _, line := range want[op] {
			if inBlocks[line] != 1 {
				t.Fatalf("%s: %+v is in %d blocks", source.Path, line, inBlocks[line])
			}
		}
	}
}

// remaining lists the added and removed lines that are left to read, as "path +text".
func (c change) remaining(d *Diff) (lines []string) {
	for _, f := range d.Remaining(c.set).Files {
		for line := range strings.SplitSeq(f.Patch, "\n") {
			if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
				lines = append(lines, f.Path+" "+line)
			}
		}
	}
	return lines
}

func (c change) wantLeft(t *testing.T, want ...string) *Diff {
	t.Helper()
	d := c.condense(t)
	if got := c.remaining(d); !slices.Equal(got, want) {
		t.Errorf("left to read:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return d
}

func (c change) wantNothingFolded(t *testing.T) {
	t.Helper()
	if d := c.condense(t); d.Shown != d.Changed {
		t.Errorf("%s: %+v", d, d.Overview())
	}
}

func lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

// function is some Python that no other call's is like.
func function(name string, steps int) string {
	text := "def " + name + "(batch):\n"
	for i := range steps {
		text += fmt.Sprintf("    %s_%d = transform(batch, %d)\n", name, i, 7*i)
	}
	return text + "    return " + name + "_0\n\n\n"
}

// many makes files whose texts follow from their numbers.
func many(count int, pattern string, text func(int) string) tree {
	files := tree{}
	for i := range count {
		files[fmt.Sprintf(pattern, i)] = text(i)
	}
	return files
}

func indent(text, by string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if !isBlank(line) {
			out.WriteString(by)
		}
		out.WriteString(line)
	}
	return out.String()
}
