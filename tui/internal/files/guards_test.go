package files_test

import (
	"context"
	"testing"

	"revq/internal/diff"
	"revq/internal/fakehub"
	"revq/internal/pr"
	. "revq/internal/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

// tabScreen is the Files tab as a screen by itself.
type tabScreen struct {
	*files.Tab
	lines *[]ui.Line
}

func (tabScreen) Scopes() []keys.Scope { return []keys.Scope{keys.Files} }

func (s tabScreen) Layout(width, height int) { *s.lines = s.Tab.Draw(width, height) }

func (s tabScreen) Draw(int, int) []ui.Line { return *s.lines }

func (s tabScreen) Handlers() (handlers ui.Handlers) {
	table, _ := keys.New(nil, nil)
	for _, binding := range table {
		handlers = append(handlers, ui.Handler{Action: binding.Action, Run: func(press keys.Press) { s.Act(press) }})
	}
	return handlers
}

// reader has the Files tab of a scene's pull request open.
type reader struct {
	*Scene
	*uitest.Host
	tab *files.Tab
}

func openFiles(t *testing.T, arrange func(*Scene)) reader {
	s := NewScene(t, "a/b")
	arrange(s)
	host := uitest.New(t)
	options := files.Options{Pulls: s.Pulls, Reviews: s.Reviews, ViewPrefs: &files.ViewPrefs{}, Pushed: func() {}}
	tab := files.New(host, options)
	host.Push(tabScreen{tab, new([]ui.Line)})
	tab.Show(s.Detail())
	host.Settle()
	return reader{s, host, tab}
}

// goTo puts the cursor on a text.
func (r reader) goTo(text string) {
	r.Press(keys.Search)
	r.Type(text)
	r.Press(keys.Accept)
}

// showCommit narrows the view to one of the pull request's commits, counted from 0.
func (r reader) showCommit(nth int) {
	r.tab.ShowCommit(r.Detail().Commits()[nth])
	r.Settle()
}

// refuses presses a key, and fails unless all that comes of it is the text.
func (r reader) refuses(t *testing.T, action keys.Action, text string) {
	t.Helper()
	r.Flash("")
	r.Press(action)
	r.Shows(text)
	r.Wrote()
	if r.Depth() > 1 {
		t.Fatalf("%s opened:\n%s", action, r.Text())
	}
}

func withFile(path, content string) func(*Scene) {
	return func(s *Scene) { s.Pull.Push("Add", fakehub.Files{path: content}) }
}

func withThread(by, body string) func(*Scene) {
	return func(s *Scene) { s.Pull.Review(by, "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 2, Body: body}) }
}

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
	const notebook = `{"cells": [{"cell_type": "code", "source": ["needle = 1"]}], "nbformat": 4}` + "\n"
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
type cutShort struct{ files.Pulls }

func (c cutShort) Changes(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	whole, err := c.Pulls.Changes(ctx, b)
	if err != nil {
		return nil, err
	}
	return &diff.Set{Files: whole.Files, Cut: true}, nil
}

func TestNoSuggestionIsAppliedFromACutList(t *testing.T) {
	r := openFiles(t, withThread("amy", pr.Suggest("dos")))
	r.tab.Pulls = cutShort{r.Pulls}
	r.showCommit(0)
	r.Press(keys.ShowFiles)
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
