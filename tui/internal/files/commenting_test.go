package files_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
)

func TestACommentBecomesADraftUnderItsLine(t *testing.T) {
	r := openFiles(t)
	r.goTo("two")
	r.writes(keys.Comment, "why?")
	r.Press(keys.Down)
	r.IsOn("your draft · a.py:2")
	r.Shows("why?")
	r.Wrote()
}

func TestACommentCoversTheSelectedLines(t *testing.T) {
	r := openFiles(t)
	r.goTo("one")
	r.Press(keys.SelectLines, keys.Down, keys.Down, keys.Comment)
	r.Shows("Comment on a.py:1-3")
}

func TestBackDropsTheSelection(t *testing.T) {
	r := openFiles(t)
	r.goTo("one")
	r.Press(keys.SelectLines, keys.Down, keys.Back, keys.Comment)
	r.Shows("Comment on a.py:2")
}

func TestSideBySideACommentGoesOnTheChosenSide(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.goTo("twenty")
	r.Press(keys.SideBySide, keys.Left, keys.Comment)
	r.Shows("Comment on m.py:20 (old side)")
}

func TestACommentOnACellGoesOnTheNotebooksOwnLine(t *testing.T) {
	r := openFiles(t, withFile("b.ipynb", "\n\n"+notebook))
	r.goTo("needle")
	r.Press(keys.Comment)
	r.Shows("Comment on b.ipynb:3")
}

func TestACommentOnAThreadIsAReply(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"))
	r.Press(keys.NextThread)
	r.writes(keys.Comment, "because")
	r.Shows("your draft reply")
}

func TestADraftIsEditedAndDeleted(t *testing.T) {
	r := openFiles(t)
	r.goTo("two")
	r.writes(keys.Comment, "why")
	r.writes(keys.EditOwn, " not?")
	r.Shows("why not?")
	r.Press(keys.DeleteOwn, keys.Yes)
	r.Hides("why not?")
}

func TestAThreadIsResolvedFromItsLine(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"))
	r.goTo("two")
	r.Press(keys.Resolve)
	r.Shows("Resolved.")
	if !r.Detail().Threads[0].Resolved {
		t.Error("it is open on GitHub")
	}
}

func TestASuggestionStartsFromItsLineAndShowsBothSides(t *testing.T) {
	r := openFiles(t)
	r.goTo("two")
	r.writes(keys.Suggest, "fold")
	r.Shows("- two")
	r.Shows("+ twofold")
}

func TestABatchOfSuggestionsIsCommitted(t *testing.T) {
	r := openFiles(t, withThread("amy", pr.Suggest("dos")))
	r.Press(keys.NextThread, keys.Select)
	r.Shows("1 suggestion in the batch")
	r.Press(keys.Top, keys.Apply, keys.Yes)
	r.Hides("in the batch")
	if got := r.Pull.File("a.py"); got != "one\ndos\nthree\n" {
		t.Errorf("a.py is %q", got)
	}
}
