package related

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

func newRow(number int) *pr.Pull {
	return &pr.Pull{DefaultBranch: "main", Brief: pr.Brief{
		ID: pr.ID(fmt.Sprint(number)), Ref: pr.Ref{Repo: "acme/lib", Number: number}, State: pr.Open,
		Author: fmt.Sprint("dev", number), Base: "main", Branch: fmt.Sprint("branch", number),
	}}
}

func removing(path string, lines ...int) diff.File {
	var patch strings.Builder
	patch.WriteString("@@ -1,9 +1,1 @@\n-short = 1\n")
	for _, line := range lines {
		fmt.Fprintf(&patch, "-    value_%d = compute()\n", line)
	}
	return diff.File{Path: path, OldPath: path, Patch: patch.String()}
}

func adding(path string) diff.File {
	return diff.File{Path: path, OldPath: path, Patch: "@@ -0,0 +1 @@\n+new = 1"}
}

func contender(number int, files ...diff.File) Contender {
	return Contender{Row: newRow(number), Footprint: FootprintOf(&diff.Set{Files: files})}
}

func numbersOf(rivals []Rival) (numbers []int) {
	for _, rival := range JoinRivals(rivals, Stack{}) {
		numbers = append(numbers, rival.Ref.Number)
	}
	return numbers
}

func TestWhoIsARivalByLines(t *testing.T) {
	type files = []diff.File
	fix := removing("a.py", 1, 2, 3, 4)
	ending := removing("a.py", 1)
	ending.Patch += "\\ No newline at end of file\n+    value_1 = compute()"
	for name, test := range map[string]struct {
		a, b  files
		alter func(b *pr.Pull)
		want  bool
	}{
		"half of the smaller":  {a: files{fix}, b: files{removing("a.py", 1, 2, 5, 6, 7)}, want: true},
		"less than half":       {a: files{fix}, b: files{removing("a.py", 1, 5, 6)}},
		"only a short line":    {a: files{removing("a.py")}, b: files{removing("a.py")}},
		"a mended ending":      {a: files{ending}, b: files{ending}},
		"another file":         {a: files{fix}, b: files{removing("b.py", 1, 2, 3, 4)}},
		"tests":                {a: files{removing("tests/a.py", 1)}, b: files{removing("tests/a.py", 1)}},
		"Markdown":             {a: files{removing("README.md", 1)}, b: files{removing("README.md", 1)}},
		"different new files":  {a: files{fix, adding("x.py")}, b: files{fix, adding("y.py")}},
		"the same new file":    {a: files{fix, adding("x.py")}, b: files{fix, adding("x.py")}, want: true},
		"a new file on a side": {a: files{fix, adding("x.py")}, b: files{fix}, want: true},
		"different new tests":  {a: files{fix, adding("test_x.py")}, b: files{fix, adding("y_test.go")}, want: true},
		"one author":           {a: files{fix}, b: files{fix}, alter: func(b *pr.Pull) { b.Author = "dev1" }},
		"a backport":           {a: files{fix}, b: files{fix}, alter: func(b *pr.Pull) { b.Base = "v1" }},
		"another repository":   {a: files{fix}, b: files{fix}, alter: func(b *pr.Pull) { b.Ref.Repo = "a/b" }},
		"closed":               {a: files{fix}, b: files{fix}, alter: func(b *pr.Pull) { b.State = pr.Closed }},
	} {
		both := []Contender{contender(1, test.a...), contender(2, test.b...)}
		if test.alter != nil {
			test.alter(both[1].Row)
		}
		index := NewIndex(both)
		for _, c := range both {
			if got := len(index.ByLines(c)) > 0; got != test.want {
				t.Errorf("%s: #%d has a rival: %v", name, c.Row.Ref.Number, got)
			}
		}
	}
}

// crowd makes pull requests that each remove a few lines, so that each has about as many rivals in any crowd.
func crowd(size int, random *rand.Rand) []Contender {
	contenders := make([]Contender, size)
	for i := range contenders {
		start := random.IntN(size * 10)
		lines := make([]int, 1+random.IntN(20))
		for j := range lines {
			lines[j] = start + j
		}
		contenders[i] = contender(i+1, removing("a.py", lines...))
	}
	return contenders
}

func TestTheIndexFindsWhatComparingEveryPairWould(t *testing.T) {
	contenders := crowd(200, rand.New(rand.NewPCG(1, 2)))
	index := NewIndex(contenders)
	pairs := 0
	for _, a := range contenders {
		var want []int
		for _, b := range contenders {
			isAbsent := func(line uint64) bool { return !slices.Contains(b.Footprint.Lines, line) }
			common := len(slices.DeleteFunc(slices.Clone(a.Footprint.Lines), isAbsent))
			if a.Row != b.Row && 2*common >= min(len(a.Footprint.Lines), len(b.Footprint.Lines)) {
				want = append(want, b.Row.Ref.Number)
			}
		}
		pairs += len(want)
		if got := numbersOf(index.ByLines(a)); !slices.Equal(got, want) {
			t.Errorf("#%d has the rivals %v, want %v", a.Row.Ref.Number, got, want)
		}
	}
	if pairs == 0 {
		t.Error("the crowd has no rivals")
	}
}

func TestWhatEveryoneRemovesSaysNothing(t *testing.T) {
	var contenders []Contender
	for n := range MostHolders + 1 {
		contenders = append(contenders, contender(n+1, removing("a.py", 1)))
	}
	if got := NewIndex(contenders[1:]).ByLines(contenders[1]); len(got) != MostHolders-1 {
		t.Errorf("at the limit there are %d rivals", len(got))
	}
	if got := NewIndex(contenders).ByLines(contenders[1]); len(got) != 0 {
		t.Errorf("past the limit there are %d rivals", len(got))
	}
}

// BenchmarkRivals builds the index and finds every row's rivals.
func BenchmarkRivals(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		contenders := crowd(size, rand.New(rand.NewPCG(1, 2)))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				index := NewIndex(contenders)
				for _, c := range contenders {
					index.ByLines(c)
				}
			}
		})
	}
}
