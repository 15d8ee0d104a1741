package files_test

import (
	"slices"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

func TestAMoveWithNowhereToGoSaysWhy(t *testing.T) {
	r := openFiles(t)
	r.refuses(t, keys.NextFile, "the last file")
	r.refuses(t, keys.PrevFile, "the first file")
	r.refuses(t, keys.NextMatch, "nothing has been searched for")
	r.refuses(t, keys.NextThread, "No unresolved thread here")
	r.refuses(t, keys.Right, "lines are wrapped")
}

func TestAViewThatAFileLacksSaysSo(t *testing.T) {
	r := openFiles(t, withFile("b.bin", lfsPointer))
	r.refuses(t, keys.Raw, "no other view")
	r.refuses(t, keys.MoreContext, "no more of this file")
	r.Press(keys.NextFile)
	if handler, _ := r.tab.Handlers().Find(keys.WholeFile); handler.WhyOff() == nil {
		t.Error("the whole of an LFS file is on offer")
	}
}

func TestAnActionOnAFileSaysWhyNotOnAThreadWhoseFileIsGone(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"), func(s *Scene) {
		s.Pull.Push("Move", fakehub.Files{"a.py": fakehub.Deleted, "b.py": "b\n"})
	})
	r.IsOn("a.py")
	for _, action := range []keys.Action{keys.Viewed, keys.Raw, keys.MoreContext, keys.WholeFile} {
		r.refuses(t, action, "put the cursor on a file")
	}
}

func TestAnActionOnAnEmptyDiffSaysWhyNot(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Pull.Review("me", "APPROVED", "") })
	r.Press(keys.SinceReview)
	for _, action := range []keys.Action{keys.Down, keys.Viewed, keys.Suggest, keys.Apply} {
		r.refuses(t, action, "no file is shown")
	}
}

func TestNoFileIsMarkedWhileTheDiffIsLoading(t *testing.T) {
	r := openFiles(t)
	r.tab.ShowCommit(r.Detail().Commits()[0])
	r.PressAhead(keys.Viewed)
	r.Shows("still loading")
	r.Wrote()
}

func TestTheFooterDoesNotOfferTheDiffThatIsLoading(t *testing.T) {
	s := NewScene(t, "a/b")
	tab := files.New(uitest.New(t), optionsOf(s))
	tab.Show(s.Detail())
	if hints := tab.Hints(); len(hints) > 0 {
		t.Errorf("it offers %v", hints)
	}
}

func TestSideBySideTheFooterOffersTheUnifiedView(t *testing.T) {
	r := openFiles(t)
	r.Press(keys.SideBySide)
	if hints := r.tab.Hints(); !slices.Contains(hints, ui.Hint{Action: keys.SideBySide, Word: "unified"}) {
		t.Errorf("it offers %v", hints)
	}
}

func TestNoRangeIsChosenBeforeThePullRequestHasCome(t *testing.T) {
	tab := files.New(uitest.New(t), optionsOf(NewScene(t, "a/b")))
	for _, action := range []keys.Action{keys.SinceReview, keys.ChooseRange, keys.NextHidden} {
		handler, _ := tab.Handlers().Find(action)
		Says(t, handler.WhyOff(), "still loading")
	}
}

func TestBackIsLeftToTheScreenUnlessLinesAreSelected(t *testing.T) {
	r := openFiles(t)
	if _, found := r.tab.Handlers().Find(keys.Back); found {
		t.Error("the tab takes Back")
	}
}
