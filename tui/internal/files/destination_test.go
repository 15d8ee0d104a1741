package files_test

import (
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
)

func TestALineIsShownOnEitherSideThroughAFold(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.Press(keys.NextFile, keys.Open)
	r.tab.ShowLine("m.py", pr.Right, 70)
	r.IsOn("seventy")
	r.tab.ShowLine("m.py", pr.Left, 20)
	r.IsOn("line 20;")
	r.tab.ShowLine("a.py", pr.Right, 0)
	r.IsOn("a.py")
}

func TestALineIsShownOnceAllChangesHaveLoaded(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.showCommit(1)
	r.tab.ShowLine("a.py", pr.Right, 3)
	r.IsOn("three")
}

func TestALineOutsideTheHunksIsShownWithContext(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.tab.ShowLine("m.py", pr.Right, 45)
	r.IsOn("line 45;")
}

func TestALineOfANotebookIsShownOnceThatIsRead(t *testing.T) {
	r := openFiles(t, withFile("b.py", strings.Repeat("pass\n", 100)), withFile("c.ipynb", notebook))
	r.tab.ShowLine("c.ipynb", pr.Right, 1)
	r.IsOn("needle = 1")
	r.Hides("nbformat")
}

func TestALineOfAnUnchangedFileIsRefused(t *testing.T) {
	r := openFiles(t)
	r.tab.ShowLine("other.py", pr.Right, 1)
	r.Shows("other.py is not among the changed files")
}

func TestAThreadIsShownUnfoldedThoughItsFileIsGone(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"), func(s *Scene) {
		s.Pull.Reply("dev", "because", true)
		s.Pull.Push("Move", fakehub.Files{"a.py": fakehub.Deleted, "b.py": "b\n"})
	})
	r.Press(keys.Bottom)
	r.tab.ShowThread(&r.Detail().Threads[0])
	r.IsOn("┃")
	r.Shows("because")
}

func TestSideBySideAnAddedFileTakesTheFullWidth(t *testing.T) {
	long := strings.Repeat("x", 100)
	r := openFiles(t, withFile("b.txt", long+"\n"))
	r.Press(keys.SideBySide)
	r.Shows(long)
}
