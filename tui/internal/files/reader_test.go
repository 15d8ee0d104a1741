package files_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

// tabScreen is the Files tab as a screen by itself, at a size that the test chooses.
type tabScreen struct {
	*files.Tab
	width, height int
}

func (*tabScreen) Scopes() []keys.Scope { return []keys.Scope{keys.Files} }

func (s *tabScreen) Layout(int, int) { s.Tab.Layout(s.width, s.height) }

func (s *tabScreen) Draw(int, int) []ui.Line { return s.Tab.Draw(s.width, s.height) }

// reader has the Files tab of a scene's pull request open.
type reader struct {
	*Scene
	*uitest.Host
	tab *tabScreen
}

func openFiles(t *testing.T, arrangements ...func(*Scene)) reader {
	s := NewScene(t, "a/b")
	for _, arrange := range arrangements {
		arrange(s)
	}
	return openScene(t, s, s.Content)
}

func optionsOf(s *Scene) files.Options {
	return files.Options{
		Pulls: s.Pulls, Content: s.Content, Analysis: s.Analysis, Marks: s.Marks, Reviews: s.Reviews,
		Related:   s.Related,
		ViewPrefs: &files.ViewPrefs{}, Pushed: func() {},
	}
}

func openScene(t *testing.T, s *Scene, content files.Content) reader {
	host := uitest.New(t)
	options := optionsOf(s)
	options.Content = content
	// This is wide enough for side by side, and too narrow for the tree to open by itself.
	tab := &tabScreen{Tab: files.New(host, options), width: 130, height: 40}
	host.Push(tab)
	tab.Show(s.Detail())
	host.Settle()
	return reader{s, host, tab}
}

// goTo puts the cursor on a text.
func (r reader) goTo(text string) {
	r.Press(keys.Search)
	r.Answer(text)
}

// showCommit narrows the view to one of the pull request's commits, counted from 0.
func (r reader) showCommit(nth int) {
	r.tab.ShowCommit(r.Detail().Commits()[nth])
	r.Settle()
}

// writes opens the editor with a key, types a text and finishes.
func (r reader) writes(action keys.Action, text string) {
	r.Press(action)
	r.Type(text)
	r.Press(keys.Done)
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

// withEdit gives the base an m.py of "line 1;" to "line 99;", in which the pull request replaces
// texts, given as pairs of old and new.
func withEdit(pairs ...string) func(*Scene) {
	return func(s *Scene) {
		var text strings.Builder
		for number := 1; number < 100; number++ {
			fmt.Fprintf(&text, "line %d;\n", number)
		}
		s.Pull.Rebase(fakehub.Files{"m.py": text.String()}, nil)
		s.Pull.Push("Edit", fakehub.Files{"m.py": strings.NewReplacer(pairs...).Replace(text.String())})
	}
}

var withTwoHunks = withEdit("line 20;", "twenty", "line 70;", "seventy")
