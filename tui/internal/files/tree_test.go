package files_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// withFolders adds to a.py a few folders, and deletes a file of the base.
func withFolders(s *Scene) {
	s.Pull.Rebase(fakehub.Files{"b_old.py": "obsolete\n", "CODEOWNERS": "/src/gpu/ @me\n"}, nil)
	s.Pull.Push("Add", fakehub.Files{
		"b_old.py": fakehub.Deleted, "docs/guide.md": "prose\n", "src/core_test.py": "assertion\n",
		"src/gpu/copy.cu": "memcpy\n", "src/gpu/sum.cu": "reduce\nagain\n",
	})
}

// treeRows gives what the tree shows, with its runs of spaces made one.
func (r reader) treeRows() []string {
	r.Settle()
	var rows []string
	for line := range strings.Lines(r.Text()) {
		if row, _, found := strings.Cut(line, "│"); found && strings.TrimSpace(row) != "" {
			rows = append(rows, strings.Join(strings.Fields(strings.TrimPrefix(row, "▌")), " "))
		}
	}
	return rows
}

func (r reader) hasTreeRow(t *testing.T, row string) {
	t.Helper()
	if rows := r.treeRows(); !slices.Contains(rows, row) {
		t.Errorf("%q is not among %q", row, rows)
	}
}

// pickInTree gives the tree the focus, with its cursor on a file.
func (r reader) pickInTree(name string) {
	r.Press(keys.FocusTree, keys.FindFile)
	r.Answer(name)
}

func (r reader) hasViewed(t *testing.T, want ...string) {
	t.Helper()
	viewed := maps.Clone(r.Detail().Viewed)
	maps.DeleteFunc(viewed, func(_ string, isViewed bool) bool { return !isViewed })
	if got := slices.Sorted(maps.Keys(viewed)); !slices.Equal(got, want) {
		t.Errorf("GitHub has marks on %q, want %q", got, want)
	}
}

func TestTheTreeTakesTheFocusAndTheDiffFollows(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.Tree, keys.Bottom)
	r.IsOn("sum.cu")
	r.Shows("file 6/6")
	r.Press(keys.Open, keys.Down, keys.Down, keys.Tree)
	r.IsOn("reduce")
}

func TestLeftGoesIntoTheTreeAndBackLeavesIt(t *testing.T) {
	r := openFiles(t, withFolders)
	r.tab.width = 160
	r.Press(keys.Left, keys.Down)
	r.Shows("file 2/6")
	r.Press(keys.Back, keys.Down)
	r.Shows("file 2/6")
}

func TestTheTreeShowsSizesThreadsDraftsAndMarks(t *testing.T) {
	r := openFiles(t, withFolders, withThread("amy", "why?"))
	r.writes(keys.Comment, "a draft")
	r.Press(keys.NextFile, keys.Viewed, keys.Tree)
	r.hasTreeRow(t, "A a.py ●1 ○1 +3")
	r.hasTreeRow(t, "✓ b_old.py −1")
	r.hasTreeRow(t, "A sum.cu ◆ +2")
}

func TestAFolderFoldsAndSumsUpItsFiles(t *testing.T) {
	r := openFiles(t, withFolders)
	r.pickInTree("sum.cu")
	r.Press(keys.Left, keys.Left)
	r.hasTreeRow(t, "▸ gpu/ ◆ 0/2 +3")
	r.Press(keys.Right, keys.Right)
	r.IsOn("copy.cu")
}

func TestAFolderIsMarkedViewedAndUnmarked(t *testing.T) {
	r := openFiles(t, withFolders)
	r.pickInTree("sum.cu")
	r.Press(keys.Left, keys.Viewed)
	r.Shows("2 of 6 files viewed")
	r.Hides("memcpy")
	r.hasViewed(t, "src/gpu/copy.cu", "src/gpu/sum.cu")
	r.Press(keys.Viewed)
	r.hasViewed(t)
}

func TestMarkingAFolderLeavesAloneWhatTheFilterHides(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.FilterFiles)
	r.Answer("sum")
	r.Press(keys.Tree, keys.Top, keys.Viewed)
	r.hasViewed(t, "src/gpu/sum.cu")
}

func TestAFolderOfTooManyFilesIsNotMarked(t *testing.T) {
	many := fakehub.Files{}
	for i := range 301 {
		many[fmt.Sprint("Data/", i)] = ""
	}
	r := openFiles(t, func(s *Scene) { s.Pull.Push("Add", many) })
	r.Press(keys.Tree, keys.Top)
	r.refuses(t, keys.Viewed, "at most 300")
}

func TestAFolderOfAnEarlierCommitIsNotMarked(t *testing.T) {
	r := openFiles(t, withFile("x/b.py", "first\n"), withFile("x/b.py", "second\n"))
	r.showCommit(1)
	r.Press(keys.Tree, keys.Top)
	r.refuses(t, keys.Viewed, "cannot be marked")
}

func TestAClickOnAFolderFoldsIt(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.Tree)
	r.tab.HandleMouse(ui.Mouse{X: 2, Y: 1 + slices.Index(r.treeRows(), "▾ src/ +4")})
	r.hasTreeRow(t, "▸ src/ ◆ 0/3 +4")
}

func TestAFilterAppliesAsItIsTypedAndSaysSo(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.FilterFiles)
	r.Answer("*.cu !copy")
	r.Shows("Filtered: 1 of 6 files, by '*.cu !copy'")
	r.Shows("0 of 6 files viewed")
	r.Hides("memcpy")
	r.Press(keys.Back)
	r.Shows("memcpy")
	r.IsOn("sum.cu")
}

func TestAFilterThatIsCancelledLeavesTheCursorWhereItWas(t *testing.T) {
	r := openFiles(t, withFolders)
	r.goTo("prose")
	r.Press(keys.FilterFiles)
	r.Type("gpu")
	r.Press(keys.Dismiss)
	r.IsOn("prose")
}

func TestABrokenGlobIsKeptInItsPrompt(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.FilterFiles)
	r.Answer("*.[c")
	r.Shows("close its bracket")
	r.Answer("]u")
	r.Shows("Filtered: 2 of 6")
}

func TestAFilterThatLeavesNothingSaysHowToClearIt(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.Tree, keys.Search)
	r.Answer("*.rs")
	r.Shows("No match for '*.rs' in 6 files")
	r.Press(keys.Down, keys.Back)
	r.Shows("three")
}

func TestAFilterGivesWayToAFileThatIsAskedFor(t *testing.T) {
	for name, ask := range map[string]func(reader){
		"by line":    func(r reader) { r.tab.ShowLine("hidden.py", pr.Right, 1) },
		"by finding": func(r reader) { r.Press(keys.NextHidden) },
		"by name": func(r reader) {
			r.Press(keys.FindFile)
			r.Answer("hidden")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := openFiles(t, (*Scene).PushHidden)
			r.Press(keys.FilterFiles)
			r.Answer("a.py")
			ask(r)
			r.Shows("202E")
			r.Hides("Filtered")
		})
	}
}

func TestMyFilesAreListedAlone(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Shows("◆ 2 yours")
	r.Press(keys.MyFiles)
	r.Shows("Filtered: 2 of 6 files, by your files")
	r.Hides("prose")
}

func TestMyFilesSaysSoIfThereAreNone(t *testing.T) {
	openFiles(t).refuses(t, keys.MyFiles, "no CODEOWNERS file gives")
}

func TestTheReadingOrderPutsSourceFirstAndFoldsTheRest(t *testing.T) {
	r := openFiles(t, withFolders, withFile("Cargo.lock", "pinned\n"))
	r.Press(keys.FileOrder)
	text := r.Text()
	last := -1
	for _, path := range []string{"a.py", "sum.cu", "core_test.py", "guide.md", "Cargo.lock", "b_old.py"} {
		if strings.LastIndex(text, path) <= last {
			t.Errorf("%s is out of order in:\n%s", path, text)
		}
		last = strings.LastIndex(text, path)
	}
	r.Hides("obsolete")
	r.Press(keys.Tree)
	r.hasTreeRow(t, "▸ Deleted 0/1 −1")
	r.Press(keys.FileOrder)
	r.Shows("obsolete")
}

func TestTheCountsAndTheFileStayInView(t *testing.T) {
	r := openFiles(t, withFile("b.py", strings.Repeat("pass\n", 100)))
	r.Press(keys.Bottom)
	r.Shows("0 of 2 files viewed")
	r.Shows("file 2/2 · 100%")
	r.Shows("▾ b.py")
}

func (r reader) reopen(t *testing.T) reader {
	r.Rig = r.Again()
	return openScene(t, r.Scene, r.Content)
}

func TestMyPlaceAndMyOrderAreKeptAfterARestart(t *testing.T) {
	r := openFiles(t, withFolders)
	r.Press(keys.FileOrder)
	r.goTo("obsolete")
	r.showCommit(0)
	r = r.reopen(t)
	r.IsOn("obsolete")
	r.Shows("reading order")
}

func TestMyPlaceInAFileThatIsGoneIsTheTop(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.goTo("four")
	r.Pull.Push("Drop", fakehub.Files{"b.py": fakehub.Deleted})
	r.reopen(t).IsOn("a.py")
}

func TestKeysMoveOnWhileTheNotebookThatWasAskedForIsRead(t *testing.T) {
	r := openFiles(t, withFile("b.py", strings.Repeat("pass\n", 100)), withFile("c.ipynb", notebook))
	r.tab.ShowLine("c.ipynb", pr.Right, 1)
	r.PressAhead(keys.Top)
	r.IsOn("a.py")
	r.Press(keys.NextFile, keys.NextFile)
	r.IsOn("c.ipynb")
}

func TestAHiddenTreeStaysHiddenSideBySide(t *testing.T) {
	r := openFiles(t, withFolders)
	r.tab.width = 160
	r.Shows("▾ docs/ ")
	r.Press(keys.Tree, keys.SideBySide)
	r.Hides("▾ docs/ ")
}
