package content_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/outline"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// changedFile makes lib.py one text in the base, and another at the head.
func changedFile(t *testing.T, before, after string) (*Scene, *diff.File) {
	s := NewScene(t, "a/b")
	s.Pull.Rebase(fakehub.Files{"lib.py": before}, nil).Push("Mend", fakehub.Files{"lib.py": after})
	set, err := s.Content.Changes(t.Context(), s.Detail().Brief)
	Must(t, err)
	return s, set.File("lib.py")
}

func TestAnOutlineAndItsUsesComeFromWholeFiles(t *testing.T) {
	start := "def load():\n" + strings.Repeat("    pass\n", 9)
	s, file := changedFile(t, start+"    old()\n", start+"    load()\n")
	found := s.Content.Outlines(t.Context(), "a/b", []*diff.File{file})[0]
	if len(found.Changes) != 1 || found.Changes[0].Name != "load" || found.Changes[0].Status != outline.Changed {
		t.Errorf("the outline is %+v", found)
	}
	uses := s.Content.Uses(t.Context(), "a/b", "load", []*diff.File{file})[0].Uses
	if len(uses) != 2 || uses[0].Defines != outline.Function || !uses[1].IsInHunk {
		t.Errorf("the uses are %+v", uses)
	}
}

func TestAFileThatWasNotReadHasNoEmptyOutline(t *testing.T) {
	s, file := changedFile(t, "def a(): pass\n", "def b(): pass\n")
	withGap := *file
	withGap.Gap = "too large to read"
	Says(t, s.Content.Outlines(t.Context(), "a/b", []*diff.File{&withGap})[0].Err, withGap.Gap)

	file.New = entryOf("not stored")
	s.Network.Break(forbidden)
	Says(t, s.Content.Outlines(t.Context(), "a/b", []*diff.File{file})[0].Err, "not for you")
}

func TestAHugeNewFileIsNotOutlined(t *testing.T) {
	const lines = 1001
	line := "#" + strings.Repeat("x", 999) + "\n"
	text := strings.Repeat(line, lines)
	s := NewScene(t, "a/b")
	s.Pull.Push("More", fakehub.Files{"huge.py": text})
	patch := fmt.Sprintf("@@ -0,0 +1,%d @@\n", lines) + strings.Repeat("+"+line, lines)
	file := &diff.File{Path: "huge.py", New: entryOf(text), Patch: patch}
	Says(t, s.Content.Outlines(t.Context(), "a/b", []*diff.File{file})[0].Err, "is read here")
}
