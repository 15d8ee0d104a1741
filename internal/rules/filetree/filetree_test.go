package filetree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"revq/internal/rules/diff"
)

func TestGroups(t *testing.T) {
	for want, paths := range map[Group]string{
		Source:    "a.go contest.py latest/a.py docs/conf.py torch/testing/utils.py Attest.java",
		Docs:      "README.md docs/testing.rst api_spec.md",
		Tests:     "a_test.go test_a.py tests/a.py x/test/data/a.pb a.spec.ts a.test.tsx ParserTest.java __tests__/a.js",
		Generated: "uv.lock tests/uv.lock",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := GroupOf(&diff.File{Path: path, New: diff.Entry{ID: "1", Mode: diff.Regular}}); got != want {
				t.Errorf("%s is in %s, want %s", path, got, want)
			}
		}
	}
	if got := GroupOf(&diff.File{Path: "a_test.go"}); got != Deleted {
		t.Errorf("a deleted test is in %s", got)
	}
}

func treeOf(paths ...string) *Node {
	slices.SortFunc(paths, ComparePaths)
	return New(paths, 0, len(paths))
}

func outline(n *Node) string {
	var children []string
	for _, child := range n.Children {
		children = append(children, outline(child))
	}
	if n.IsFile() {
		return n.Name
	}
	return n.Name + "(" + strings.Join(children, " ") + ")"
}

func TestAFolderThatHoldsOnlyAnotherSharesItsRow(t *testing.T) {
	got := outline(treeOf("a/b/c/1", "a/b/c/2", "a/b/d/e/3", "a.b", "a", "z/y/4"))
	if want := "(a a/b/(c/(1 2) d/e/(3)) a.b z/y/(4))"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func within(width int) func(string) bool {
	return func(text string) bool { return utf8.RuneCountInString(text) <= width }
}

func TestShortNamesKeepWhatTellsThemApart(t *testing.T) {
	root := treeOf(
		"test_attention_3d_causal_expanded/test_data_set_0/a",
		"test_attention_3d_scaled_expanded/test_data_set_0/a",
		"test_attention_4d_causal_expanded/test_data_set_0/a",
		"test_attention_4d_scaled_expanded/test_data_set_0/a",
	)
	var got []string
	for _, folder := range root.Children {
		got = append(got, folder.ShortName(within(20)))
	}
	want := []string{"…3d_causal_…set_0/", "…3d_scaled_…set_0/", "…4d_causal_…set_0/", "…4d_scaled_…set_0/"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAShortNameUsesItsRoom(t *testing.T) {
	if got := treeOf("meanvariancenormalization.py").Find(0).ShortName(within(16)); got != "meanvariance….py" {
		t.Errorf("got %s", got)
	}
}

func TestAnEllipsisNeverStandsForWhatWouldFit(t *testing.T) {
	root := treeOf("test_mvn_epsilon_expanded_ver17/a", "test_mvn_epsilon_expanded_ver18/a", "test_mvn_x/a", "test_z/a")
	if got := root.Children[0].ShortName(within(24)); got != "test_mvn_epsilon_…ver17/" {
		t.Errorf("got %s", got)
	}
}

func randomPaths(random *rand.Rand) []string {
	parts := []string{"alpha_", "beta_", "gamma/", "delta/", "é-"}
	var paths []string
	for range 30 {
		var path string
		for range random.IntN(6) {
			path += parts[random.IntN(len(parts))]
		}
		paths = append(paths, fmt.Sprintf("%s%d", path, random.IntN(3)))
	}
	slices.SortFunc(paths, ComparePaths)
	return slices.Compact(paths)
}

func TestEveryFileIsInTheTreeUnderAShortPathOfItsOwn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5))
	for range 300 {
		paths := randomPaths(random)
		root := treeOf(paths...)
		fits := within(random.IntN(30))
		taken := map[string]string{}
		for i, path := range paths {
			var spelled string
			for node := root.Find(i); node != nil; node = node.Parent {
				spelled = node.Name + spelled
			}
			short := root.Find(i).ShortPath(fits)
			if spelled != path || taken[short] != "" {
				t.Fatalf("%s is spelled %s, and is %s like %q", path, spelled, short, taken[short])
			}
			taken[short] = path
		}
	}
}

func TestFilters(t *testing.T) {
	paths := []string{"README.md", "docs/a.md", "src/a.py", "src/gpu/b.cu", "src/tests/test_a.py"}
	for text, want := range map[string]string{
		"":              strings.Join(paths, " "),
		"readme":        "README.md",
		"*.md":          "README.md docs/a.md",
		"/*.md":         "README.md",
		"src/*.py":      "src/a.py",
		"src/**/*.py":   "src/a.py src/tests/test_a.py",
		"src/g*":        "src/gpu/b.cu",
		"*.cu docs/":    "docs/a.md src/gpu/b.cu",
		"*.{cu,py} !t*": "src/a.py src/gpu/b.cu",
		"!/src !":       "README.md docs/a.md",
	} {
		filter, err := ParseFilter(text)
		kept := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !filter.Keeps(path) })
		if got := strings.Join(kept, " "); err != nil || got != want {
			t.Errorf("%q keeps %s (%v)", text, got, err)
		}
	}
}

func TestAFilterThatIsBrokenOrCostlyIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"*.[ch":                    "close its bracket",
		strings.Repeat("a ", 17):   "16 patterns",
		strings.Repeat("*a", 101):  "200 bytes",
		strings.Repeat("{a,b}", 4): "3 pairs",
	} {
		if _, err := ParseFilter(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add("*.{cu,py} !tests/**", "src/a.py")
	f.Fuzz(func(t *testing.T, text, path string) {
		filter, err := ParseFilter(text)
		again, _ := ParseFilter(filter.String())
		if err == nil && filter.Keeps(path) != again.Keeps(path) {
			t.Errorf("%q and %q differ on %q", text, filter, path)
		}
	})
}
