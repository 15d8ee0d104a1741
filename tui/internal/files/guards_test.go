package files_test

import (
	"context"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
)

func TestAKeyWithNothingToActOnSaysSo(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.refuses(t, keys.Suggest, "replaces lines of the new side")
	r.goTo("two")
	r.refuses(t, keys.Resolve, "put the cursor on a thread")
	r.refuses(t, keys.EditOwn, "a comment of yours")
	r.refuses(t, keys.PlaceDraft, "no draft needs a new place")
	r.refuses(t, keys.Select, "put the cursor on a suggestion")
	r.refuses(t, keys.Apply, "nobody has suggested")
	r.Press(keys.SelectLines, keys.Bottom)
	r.refuses(t, keys.Comment, "within one file")
}

func TestNoCommentIsBegunInAnArchivedRepo(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Repo.Archived = true })
	r.refuses(t, keys.Comment, "read-only")
}

func TestNoCommentIsBegunOnADiffThatIsLoading(t *testing.T) {
	r := openFiles(t, func(*Scene) {})
	r.tab.ShowCommit(r.Detail().Commits()[0])
	r.PressAhead(keys.Comment)
	r.Shows("still loading")
}

func TestAViewWithOtherLineNumbersTakesNoCommentAndNoMark(t *testing.T) {
	r := openFiles(t, withFile("a.py", "zero\none\nthree\n"))
	r.showCommit(0) // its new side is not the head's
	r.goTo("one")
	r.refuses(t, keys.Comment, "numbers the line otherwise")
	r.refuses(t, keys.Viewed, "cannot be marked")
	r.refuses(t, keys.Apply, "only part of the changes")

	r.showCommit(1) // its old side is not the base's
	r.goTo("two")
	r.refuses(t, keys.Comment, "numbers the line otherwise")
	r.refuses(t, keys.Suggest, "replaces lines of the new side")
}

func TestAFileThatThePullRequestNoLongerChangesTakesNoCommentAndNoMark(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Pull.Push("Move", fakehub.Files{"a.py": fakehub.Deleted, "b.py": "b\n"}) })
	r.showCommit(1)
	r.refuses(t, keys.Viewed, "cannot be marked")
	r.refuses(t, keys.Comment, "not part of this pull request")
}

func TestNoSuggestionIsBegunThatWouldSpoilItsLines(t *testing.T) {
	for name, c := range map[string]struct{ path, content, says string }{
		"a control character": {"b.py", "needle\x1b\n", "would drop"},
		"a carriage return":   {"b.py", "needle\rx\n", "would drop"},
		"a notebook's cell":   {"b.ipynb", notebook, "notebook's JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			r := openFiles(t, withFile(c.path, c.content))
			r.Press(keys.NextFile)
			r.goTo("needle")
			r.refuses(t, keys.Suggest, c.says)
		})
	}
}

func TestASuggestionOfTheSameLinesIsNotKept(t *testing.T) {
	r := openFiles(t, func(*Scene) {})
	r.goTo("two")
	r.Press(keys.Suggest, keys.Done)
	r.Shows("nothing is suggested")
}

// cutShort lists the files as GitHub does when there are too many.
type cutShort struct{ files.Content }

func (c cutShort) Changes(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	whole, err := c.Content.Changes(ctx, b)
	if err != nil {
		return nil, err
	}
	return &diff.Set{Files: whole.Files, Cut: true}, nil
}

func TestNoSuggestionIsAppliedFromACutList(t *testing.T) {
	s := NewScene(t, "a/b")
	withThread("amy", pr.Suggest("dos"))(s)
	r := openScene(t, s, cutShort{s.Content})
	r.Shows("This list is cut")
	r.refuses(t, keys.Apply, "only part of the changes")
}

func TestAResolvedSuggestionDoesNotJoinTheBatch(t *testing.T) {
	r := openFiles(t, func(s *Scene) {
		withThread("amy", pr.Suggest("dos"))(s)
		s.Pull.Reply("dev", "no", true)
	})
	r.goTo("two")
	r.refuses(t, keys.Select, "resolved thread")
}

func TestCommittingHiddenUnicodeNeedsACapitalYOnceItIsShown(t *testing.T) {
	r := openFiles(t, withThread("amy", pr.Suggest("d\u202eos")))
	r.Press(keys.Apply, keys.Accept) // asks which, and none is marked
	if r.Depth() > 1 {
		t.Fatalf("an empty batch opened:\n%s", r.Text())
	}
	r.goTo("two")
	r.PressAhead(keys.Apply, keys.ForceYes)
	r.Shows("something to read first")
	r.Press(keys.Yes)
	r.Shows("needs a capital")
	r.Wrote()
	r.Press(keys.ForceYes)
	r.Shows("Applied 1 suggestion")
}

func TestAnothersCommentIsNeitherEditedNorDeleted(t *testing.T) {
	r := openFiles(t, withThread("amy", "why?"))
	r.goTo("two")
	r.refuses(t, keys.EditOwn, "a comment of yours")
	r.refuses(t, keys.DeleteOwn, "a comment of yours")
}

func TestAnEditIsPostedOnlyOnceItIsFinished(t *testing.T) {
	r := openFiles(t, withThread("me", "why"))
	r.goTo("two")
	r.Press(keys.EditOwn)
	r.Type(" not?")
	r.Press(keys.Leave)
	r.Wrote()
	r.Press(keys.EditOwn, keys.Done)
	r.Wrote("EditComment why not?")
}

func TestABlankEditIsNotPosted(t *testing.T) {
	r := openFiles(t, withThread("me", " "))
	r.goTo("two")
	r.Press(keys.EditOwn)
	r.Shows("Edit your comment")
	r.Press(keys.Done)
	r.Wrote()
}

func TestDeletingACommentAsksFirst(t *testing.T) {
	r := openFiles(t, withThread("me", "why?"))
	r.goTo("two")
	r.Press(keys.DeleteOwn, keys.Cancel)
	r.Wrote()
	r.Press(keys.DeleteOwn, keys.Yes)
	r.Wrote("DeleteComment")
}
