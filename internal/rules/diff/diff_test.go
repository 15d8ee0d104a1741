package diff

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

func randomText(r *rand.Rand) string {
	var text strings.Builder
	for range r.IntN(30) {
		text.WriteString([]string{"a\n", "b\n", "c\r\n", "\n", "-- x\n", "\\ y\n", fmt.Sprint(r.IntN(50), "\n")}[r.IntN(7)])
	}
	return text.String() + []string{"", "", "end"}[r.IntN(3)]
}

func TestAPatchRebuildsTheNewText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		before, after := randomText(r), randomText(r)
		hunks := Compare(before, after)
		parsed, _ := Parse(Format(hunks))
		if got, err := Apply(before, Format(hunks)); got != after || err != nil || len(hunks) > 0 && !reflect.DeepEqual(parsed, hunks) {
			t.Fatalf("%q to %q gave %q (%v)", before, after, got, err)
		}
		if got, _ := Apply(before, Format(Widen(hunks, after, 1+r.IntN(20)))); got != after {
			t.Fatalf("with more context, %q to %q gave %q", before, after, got)
		}
	}
}

func TestReplayOntoAnUnchangedSideIsTheOtherSide(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		origin, changed := randomText(r), randomText(r)
		for _, sides := range [][2]string{{changed, origin}, {origin, changed}, {changed, changed}} {
			if got, conflict := Replay(origin, sides[0], sides[1]); got != changed || conflict {
				t.Fatalf("Replay(%q, %q) = %q, %v", origin, sides, got, conflict)
			}
		}
	}
}

func TestChangesThatTouchConflict(t *testing.T) {
	if got, conflict := Replay("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n"); got != "A\nb\nC\n" || conflict {
		t.Errorf("changes a line apart gave %q, %v", got, conflict)
	}
	if _, conflict := Replay("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n"); !conflict {
		t.Error("changes on adjacent lines merged")
	}
}

func TestFollow(t *testing.T) {
	for after, want := range map[string]string{"x\na\nb\nc\nd\n": "1 true", "b\nc\nd\n": "-1 true", "x\nb\nc\ny\n": "0 false", "a\nb\nx\nc\nd\n": "0 false", "a\nB\nc\nd\n": "0 false", "a\nb\nc\nx\nd\n": "0 true"} {
		if got := fmt.Sprint(Follow("a\nb\nc\nd\n", after, 2, 3)); got != want {
			t.Errorf("lines 2-3 in %q: got %s, want %s", after, got, want)
		}
	}
}

func TestWordsAndWhitespace(t *testing.T) {
	if deleted, added := Words("lr = 100 # x", "lr = 5000 # x"); !slices.Equal(deleted, []Span{{5, 8}}) || !slices.Equal(added, []Span{{5, 9}}) {
		t.Errorf("got %v and %v", deleted, added)
	}
	if added, deleted := Count(IgnoreSpace(Compare("a\nb\nc\n", "  a\nb \nd\n"))); added != 1 || deleted != 1 {
		t.Errorf("with whitespace hidden: +%d -%d, want +1 -1", added, deleted)
	}
}

func TestGitFormatIsReadByAnotherParser(t *testing.T) {
	file := File{OldPath: "old name.py", Path: "新\t\".py", Old: Entry{BlobID("a\n"), Regular}, New: Entry{BlobID("b\n"), Executable}}
	file.SetContent(BlobOf("a\n"), BlobOf("b\n"))
	parsed, _, err := gitdiff.Parse(strings.NewReader(file.Git()))
	if err != nil || parsed[0].OldName != file.OldPath || parsed[0].NewName != file.Path || parsed[0].NewMode != 0o100755 || len(parsed[0].TextFragments) != 1 {
		t.Fatalf("%s\ngave %+v, %v", file.Git(), parsed, err)
	}
	if BlobID("hello\n") != "ce013625030ba8dba906f756967f9e9ca394464a" {
		t.Error("the blob id is not git's")
	}
}

func TestKindsOfFile(t *testing.T) {
	pointer := func(size int) string {
		return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize %d\n", size, size)
	}
	weights := File{Patch: Format(Compare(pointer(1_200_000_000), pointer(1_300_000_000)))}
	if before, after, ok := weights.LFS(); !ok || FormatSize(before) != "1.2 GB" || FormatSize(after) != "1.3 GB" {
		t.Errorf("the pointer gave %d, %d, %v", before, after, ok)
	}
	if _, _, ok := (&File{Patch: Format(Compare("", pointer(1)+"import os\n"))}).LFS(); ok {
		t.Error("code after a pointer was hidden as LFS")
	}
	set := Set{Files: []File{{Path: "gen/a.py"}, {Path: "gen/keep.py"}, {Path: "x/uv.lock"}, {Path: "m/tokenizer.json"}, {Path: "vocab.py"}}}
	set.MarkGenerated("gen/** linguist-generated\nkeep.py -linguist-generated\n")
	for i, want := range []string{"generated", "", "lock file", "vocabulary", ""} {
		if got := set.Files[i].Bulk(); got != want {
			t.Errorf("%s: got %q, want %q", set.Files[i].Path, got, want)
		}
	}
}

func registry(rate, image string, count int) string {
	return fmt.Sprintf(`{"cells": [
{"cell_type": "markdown", "source": "# Title"},
{"cell_type": "code", "execution_count": %d, "source": [
  "import x\n",
  "rate = %s"],
 "outputs": [{"output_type": "display_data", "data": {"image/png": %q, "text/plain": ["<F at 0x7f00%d00aa>"]}}]}
], "nbformat": 4}`, count, rate, image, count)
}

func TestNotebookLinesPointIntoTheFile(t *testing.T) {
	change, err := Notebook(registry("1", "AA", 1), "\n"+registry("2", "BB", 2))
	want := NotebookChange{Folded: "execution counts (1)", Cells: []Cell{{
		Title: "cell 2, code", Language: "python", Outputs: []Output{{Title: "image changed"}},
		Lines: []Line{{Op: Keep, Old: 4, New: 5, Text: "import x"}, {Op: Delete, Old: 5, Text: "rate = 1"}, {Op: Add, New: 6, Text: "rate = 2"}},
	}}}
	if err != nil || !reflect.DeepEqual(change, want) {
		t.Errorf("got %+v, %v", change, err)
	}
	if change, _ := Notebook(registry("1", "AA", 1), registry("1", "AA", 2)); len(change.Cells) != 0 {
		t.Errorf("a re-run with new addresses shows %+v", change.Cells)
	}
	if _, err := Notebook("", `{"cells": [`); err == nil {
		t.Error("a cut notebook was read")
	}
}

func FuzzNotebook(f *testing.F) {
	f.Add(registry("1", "A", 1), registry("2", "B", 2))
	f.Add(`{"cells":[{"outputs":[{"text":["a\n",1]}]}]}`, `{"cells":[{"outputs":[{"text":["a","\nb"]},{"output_type":"error"}]}]}`)
	f.Add(`{"cells":[{"source":["a","b\nc"]}]}`, `{"cells":[{"source":null}]}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		change, _ := Notebook(before, after)
		for _, cell := range change.Cells {
			lines := cell.Lines
			for _, output := range cell.Outputs {
				lines = append(lines, slices.Concat(output.Hunks...)...)
			}
			for _, line := range lines {
				if line.New > strings.Count(after, "\n")+1 || line.Old+line.New == 0 {
					t.Fatalf("%+v is not a line of the file", line)
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("@@ -1,2 +1,2 @@ f\n a\n-b\n+c\n\\ No newline at end of file", "a\nb\n")
	f.Fuzz(func(t *testing.T, patch, text string) {
		hunks, err := Parse(patch)
		if err != nil {
			return
		}
		_, _ = Apply(text, patch)
		added, _ := Count(hunks)
		if widened, _ := Count(Widen(hunks, text, 5)); widened != added {
			t.Fatalf("more context turned %d added lines into %d", added, widened)
		}
	})
}

func BenchmarkReplay20000Lines(b *testing.B) {
	file := func(every int, mark string) string {
		var text strings.Builder
		for i := range 20_000 {
			fmt.Fprintf(&text, "value_%d = compute(%d)%s\n", i, i%7, map[bool]string{true: mark}[i%200 == every])
		}
		return text.String()
	}
	origin, reviewed, base := file(-1, ""), file(10, " # ours"), file(90, " # theirs")
	b.ReportAllocs()
	for b.Loop() {
		if _, conflict := Replay(origin, reviewed, base); conflict {
			b.Fatal("conflict")
		}
	}
}

func TestPicklesAreKnownWhenPacked(t *testing.T) {
	for name, want := range map[string]bool{"best.pth.tar": true, "data.PKL.gz": true, "src.tar.gz": false, "model.safetensors": false} {
		if file := (File{Path: name, New: Entry{ID: "1", Mode: Executable}}); file.IsPickle() != want {
			t.Errorf("%s: got %t", name, !want)
		}
	}
}

func TestAPatchForAnotherTextIsRefused(t *testing.T) {
	patch := Format(Compare("one\ntwo\n", "one\n2\n"))
	for _, other := range []string{"", "one\n", "one\nthree\n", "zero\none\ntwo\n"} {
		if after, err := Apply(other, patch); err == nil {
			t.Errorf("%q became %q", other, after)
		}
	}
}
