package files_test

import (
	"strings"
	"testing"

	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

func TestMovingByLineHunkAndFile(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.Press(keys.Down, keys.Down)
	r.IsOn("one")
	r.Press(keys.NextFile)
	r.IsOn("m.py")
	r.Press(keys.NextHunk, keys.NextHunk)
	r.IsOn("@@ -67")
	r.Press(keys.PrevHunk)
	r.IsOn("@@ -17")
	r.Press(keys.PrevFile, keys.PrevFile)
	r.IsOn("a.py")
}

func TestAFileIsFoundByName(t *testing.T) {
	r := openFiles(t, withFile("z.py", "last\n"))
	r.Press(keys.FindFile)
	r.Type("z.py")
	r.Press(keys.Accept)
	r.IsOn("z.py")
}

func TestAClickInTheTreeGoesToTheFile(t *testing.T) {
	r := openFiles(t, withFile("z.py", "last\n"))
	r.Press(keys.Tree)
	r.tab.HandleMouse(ui.Mouse{X: 2, Y: 2})
	r.Press(keys.Tree)
	r.IsOn("z.py")
}

func TestAFileFoldsAndUnfolds(t *testing.T) {
	r := openFiles(t)
	r.Press(keys.Open)
	r.Hides("three")
	r.Press(keys.Open)
	r.Shows("three")
}

func TestAResolvedThreadIsFoldedUntilItIsOpened(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"), func(s *Scene) { s.Pull.Reply("dev", "because", true) })
	r.Hides("because")
	r.Press(keys.NextThread)
	r.Shows("No unresolved thread")
	r.goTo("two")
	r.Press(keys.Down, keys.Open)
	r.Shows("because")
}

func TestTheNextThreadIsFoundInAFoldedFile(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"))
	r.Press(keys.Open)
	r.Shows("1 thread")
	r.Press(keys.NextThread)
	r.IsOn("amy")
}

func TestASearchStepsThroughItsMatchesAndGoesRound(t *testing.T) {
	r := openFiles(t, withFile("b.py", "pin a\npin b\n"))
	r.goTo("pin")
	r.IsOn("pin a")
	r.Press(keys.NextMatch)
	r.IsOn("pin b")
	r.Press(keys.NextMatch)
	r.IsOn("pin a")
	r.Press(keys.PrevMatch)
	r.IsOn("pin b")
}

func TestASearchOpensTheFoldThatHidesItsMatch(t *testing.T) {
	r := openFiles(t)
	r.Press(keys.Open)
	r.goTo("three")
	r.IsOn("three")
}

func TestASearchWithNoMatchSaysSo(t *testing.T) {
	r := openFiles(t)
	r.goTo("four")
	r.Shows("No match for 'four'")
}

func TestSideBySidePairsTheLinesAndKeepsTheCursor(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.goTo("twenty")
	r.Press(keys.SideBySide)
	r.IsOn("line 20;")
	r.IsOn("twenty")
}

func TestSideBySideWaitsForAWideEnoughTerminal(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.tab.width = 80
	r.Press(keys.SideBySide)
	r.Shows("needs 100 columns")
	r.Hides("│")
	r.tab.width = 100
	r.Shows("│")
}

func TestALongLineWrapsOrScrollsSideways(t *testing.T) {
	r := openFiles(t, withFile("b.txt", strings.Repeat("x", 125)+"tail\n"))
	r.Shows("↪")
	r.Press(keys.Wrap)
	r.Hides("tail")
	r.Press(keys.Right)
	r.Shows("tail")
}

func TestMoreContextAddsTenLines(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.goTo("twenty")
	r.Press(keys.MoreContext)
	r.Shows("line 33;")
	r.Hides("line 34;")
	r.IsOn("twenty")
}

func TestTheWholeFileIsShownAndPutAway(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.Press(keys.NextFile, keys.WholeFile)
	r.Shows("line 1;")
	r.Press(keys.WholeFile)
	r.Hides("line 1;")
}

func TestAChangeOfWhitespaceAloneCanBeHidden(t *testing.T) {
	r := openFiles(t, withEdit("line 20;", "line  20;"))
	r.Press(keys.Whitespace)
	r.Shows("Only whitespace has changed.")
}

func TestAViewedFileFoldsAndTheCursorMovesOn(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.Press(keys.Viewed)
	r.Shows("✓ viewed")
	r.Hides("three")
	r.IsOn("b.py")
	if !r.Detail().Viewed["a.py"] {
		t.Error("GitHub has no mark")
	}
}

func TestOneCommitIsShownAndThenAllChanges(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.Press(keys.ChooseRange)
	r.Type(r.Detail().Head.Short())
	r.Press(keys.Accept)
	r.Shows("four")
	r.Hides("three")
	r.Press(keys.ShowFiles)
	r.Shows("three")
}

func TestSinceMyReviewShowsWhatIsNewUntilItIsPressedAgain(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Pull.Review("me", "APPROVED", "") }, withFile("b.py", "four\n"))
	r.Press(keys.SinceReview)
	r.Shows("Since your review")
	r.Hides("three")
	r.Press(keys.SinceReview)
	r.Shows("three")
}

func TestAMovePressedWhileLoadingWaitsForTheDiff(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.showCommit(1)
	r.PressAhead(keys.ShowFiles, keys.Bottom)
	r.Press(keys.Up)
	r.IsOn("four")
}

func TestTheNextHiddenCharacterIsGoneTo(t *testing.T) {
	r := openFiles(t, (*Scene).PushHidden)
	r.Press(keys.NextHidden)
	r.IsOn("202E")
	r.Shows("(1 of 1)")
}

const notebook = `{"cells": [{"cell_type": "code", "source": ["needle = 1"]}], "nbformat": 4}` + "\n"

func TestANotebookIsShownAsCellsOrAsJSON(t *testing.T) {
	r := openFiles(t, withFile("b.ipynb", notebook))
	r.Shows("cell 1 added")
	r.Hides("nbformat")
	r.Press(keys.NextFile, keys.Raw)
	r.Shows("nbformat")
}

func TestAMalformedNotebookFallsBackToJSON(t *testing.T) {
	r := openFiles(t, withFile("b.ipynb", "{broken\n"))
	r.Shows("Shown as raw JSON: malformed notebook")
	r.Shows("{broken")
}

var lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 12\n"

func TestAnLFSFileIsShownAsItsSizeOrAsItsPointer(t *testing.T) {
	r := openFiles(t, withFile("b.bin", lfsPointer))
	r.Shows("12 B, Git LFS")
	r.Hides("sha256")
	r.Press(keys.NextFile, keys.Raw)
	r.Shows("sha256")
}
