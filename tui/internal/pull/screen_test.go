package pull_test

import (
	"net/http"
	"testing"

	"revq/internal/rules/pr"
	. "revq/internal/support/testrig"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/pull"
	"revq/tui/internal/related"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

// namedTab draws its name, and the actions that it has been passed.
type namedTab struct{ text string }

func (*namedTab) Layout(int, int)      {}
func (*namedTab) Hints() []ui.Hint     { return nil }
func (*namedTab) HandleMouse(ui.Mouse) {}
func (*namedTab) Show(*pr.Detail)      {}

func (t *namedTab) Draw(int, int) []ui.Line { return []ui.Line{ui.Text(ui.Plain, t.text)} }

func (t *namedTab) Handlers() ui.Handlers {
	return ui.Handlers{ui.On(keys.NextHidden, func() { t.text += ", at a hidden character" })}
}

func openScreen(t *testing.T, s *Scene) (*uitest.Host, *pull.Screen) {
	host := uitest.New(t)
	options := pull.Options{
		Pulls: s.Pulls,
		Marks: s.Marks,
		Tabs: [...]pull.Tab{
			&namedTab{"the talk"}, &namedTab{"the diff"}, &namedTab{"the jobs"}, &namedTab{"the threads"},
		},
		BotFilter: comments.New(host, comments.Options{}),
		Related:   related.New(host, related.Options{Related: s.Related, Redraw: func() {}, Unreadable: func() {}}),
		SetFocus:  func(pr.Ref) { host.NotInDraw("Look") },
	}
	screen := pull.New(host, options, s.Ref, nil)
	host.Push(screen)
	return host, screen
}

func TestTheTabsGoRound(t *testing.T) {
	host, _ := openScreen(t, NewScene(t, "a/b"))
	host.Shows("the talk")
	host.Press(keys.NextTab)
	host.Shows("the diff")
	host.Press(keys.PreviousTab, keys.PreviousTab)
	host.Shows("the threads")
}

func TestBackReturnsFromTheCodeToTheThreadsOnce(t *testing.T) {
	host, screen := openScreen(t, NewScene(t, "a/b"))
	host.Press(keys.ShowThreads)
	screen.DetourToFiles()
	host.Shows("the diff")
	host.Press(keys.Back)
	host.Shows("the threads")
	host.Press(keys.ShowFiles, keys.Back)
	host.Shows("the diff")
}

func TestAKeyForTheDiffWaitsForThePullRequest(t *testing.T) {
	host, _ := openScreen(t, NewScene(t, "a/b"))
	host.PressAhead(keys.NextHidden)
	host.Shows("the diff, at a hidden character")
}

func TestACommentInFilesNeedsALine(t *testing.T) {
	host, _ := openScreen(t, NewScene(t, "a/b"))
	host.PressAhead(keys.ShowFiles, keys.Comment)
	host.Shows("no line to comment on")
}

func TestAPushIsAnnouncedUntilARefresh(t *testing.T) {
	s := NewScene(t, "a/b")
	host, screen := openScreen(t, s)
	host.Settle()
	s.Push()
	s.Detail()
	change, err := s.Inbox.NextChange(t.Context())
	Must(t, err)
	screen.Changed(change)
	host.Shows("Pushed to: the head is now")
	host.Press(keys.Refresh)
	host.Hides("Pushed to")
}

func TestAFailedReadCanBeTriedAgain(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Network.Break(Answer(http.StatusNotFound, `{"message":"Not Found"}`))
	host, _ := openScreen(t, s)
	host.Shows("This could not be read")
	s.Network.Break(nil)
	host.Press(keys.Refresh)
	host.Shows("the talk")
}

func TestThereIsNoNextPullRequestWithoutAList(t *testing.T) {
	host, _ := openScreen(t, NewScene(t, "a/b"))
	host.Press(keys.NextPull)
	host.Shows("not opened from a list")
}
