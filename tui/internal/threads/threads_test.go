package threads_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/threads"
	"revq/tui/internal/uitest"
)

// reader has the Threads tab of a scene's pull request open.
type reader struct {
	*Scene
	*uitest.Host
	t     *testing.T
	tab   *threads.Tab
	board *comments.Board
	went  string // where the tab last led
}

func open(t *testing.T, s *Scene) *reader {
	r := &reader{Scene: s, Host: uitest.New(t), t: t}
	r.board = comments.New(r.Host, comments.Options{Pulls: s.Pulls, Reviews: s.Reviews, Marks: s.Marks})
	r.tab = threads.New(r.Host, threads.Options{
		Login: s.Pulls.Login, Board: r.board, Content: s.Content,
		OpenThread: func(thread *pr.Thread) { r.went = "the thread at " + thread.Anchor.String() },
		OpenLine:   func(path string, line int) { r.went = fmt.Sprint(path, ":", line) },
	})
	r.refresh()
	r.tab.Enter()
	r.PushTab(r.tab)
	r.Settle()
	return r
}

func (r *reader) refresh() { r.tab.Show(r.Detail()) }

func (r *reader) lists(texts ...string) {
	r.t.Helper()
	r.Settle()
	var list strings.Builder
	for line := range strings.Lines(r.Text()) {
		row, _, _ := strings.Cut(line, "│")
		list.WriteString(row + "\n")
	}
	rest := list.String()
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			r.t.Fatalf("%q is not in its place in:\n%s", text, list.String())
		}
		rest = after
	}
}

func begin(s *Scene, by string, line int, body string) {
	s.Pull.Review(by, "COMMENTED", "", fakehub.Place{Path: "a.py", Line: line, Body: body})
}

func asked(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	begin(s, "bob", 2, "why two")
	return s
}

func busy(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	begin(s, "bob", 1, "settled nit")
	s.Pull.Reply("dev", "mended", true)
	begin(s, "owl[bot]", 1, "_Minor_\n\n**A bot's headline.**")
	begin(s, "bob", 2, "between others")
	begin(s, "me", 3, "my question")
	s.Pull.Answer("my question", "dev", "an answer")
	return s
}

func TestThreadsThatWaitForMeComeFirstAndResolvedOnesLast(t *testing.T) {
	r := open(t, busy(t))
	r.lists("1 for you", "my question", "between others", "bot: A bot's headline.", "settled nit")
	r.Shows("an answer")
}

func TestPeopleOnlyLeavesOutBots(t *testing.T) {
	r := open(t, busy(t))
	r.board.TogglePeopleOnly()
	r.Hides("headline")
}

func TestAResolvedRowKeepsItsPlaceUntilTheTabIsEnteredAgain(t *testing.T) {
	r := open(t, busy(t))
	r.Press(keys.Resolve)
	r.refresh()
	r.lists("resolved", "my question", "between others")
	r.IsOn("my question")
	r.tab.Enter()
	r.lists("between others", "my question")
	r.IsOn("my question")
}

func TestTheNextThreadIsNeverAResolvedOne(t *testing.T) {
	r := open(t, busy(t))
	r.Press(keys.NextThread, keys.NextThread, keys.NextThread)
	r.IsOn("my question")
}

func TestASearchSelectsTheThreadWithTheWords(t *testing.T) {
	r := open(t, busy(t))
	r.Press(keys.Search)
	r.Answer("mended")
	r.IsOn("settled nit")
}

func TestAThreadShowsWhatBecameOfItsLines(t *testing.T) {
	for name, c := range map[string]struct {
		push       fakehub.Files
		shows, led string
	}{
		"changed": {fakehub.Files{"a.py": "zero\none\n2\nthree\n"}, "3 + 2", "a.py:3"},
		"removed": {fakehub.Files{"a.py": "one\nthree\n"}, "Removed since the comment", "a.py:2"},
		"kept":    {fakehub.Files{"b.py": "b\n"}, "Not changed since the comment", "the thread at a.py:2"},
		"deleted": {fakehub.Files{"a.py": fakehub.Deleted}, "The file is gone", "the thread at a.py:2"},
		"renamed": {fakehub.Files{"a.py": fakehub.Deleted, "c.py": "one\ntwo\nthree\n"}, "now in c.py", "c.py:2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := asked(t)
			s.Pull.Push("Mend", c.push)
			r := open(t, s)
			r.Shows(c.shows)
			r.Press(keys.Open)
			if r.went != c.led {
				t.Errorf("it led to %s, want %s", r.went, c.led)
			}
		})
	}
}

func TestLinesThatCannotBeFollowedAreShownAsTheyWere(t *testing.T) {
	s := asked(t)
	s.Pull.Push("Mend", fakehub.Files{"a.py": "one\n2\nthree\n"})
	s.Network.Break(On("Trees", 99, Answer(404, "{}")))
	r := open(t, s)
	r.Shows("What became of it is not known")
	r.Shows("+ two")
	s.Network.Break(nil)
	r.Press(keys.Refresh)
	r.Shows("Changed since the comment")
}

func TestAReplyEndsAsItsKeySays(t *testing.T) {
	for key, want := range map[keys.Action][]string{
		keys.Done:           nil,
		keys.SendNow:        {"reply because"},
		keys.SendAndResolve: {"reply because", "Resolve"},
	} {
		r := open(t, asked(t))
		r.Press(keys.Comment)
		r.Type("because")
		r.Press(key)
		r.Wrote(want...)
		if isDraft := strings.Contains(r.Text(), "your draft reply"); isDraft != (want == nil) {
			t.Errorf("after %s:\n%s", key, r.Text())
		}
	}
}

func TestAnEmptyReplyIsNotSent(t *testing.T) {
	r := open(t, asked(t))
	r.Press(keys.Comment, keys.SendNow)
	r.Shows("needs a message")
	r.Shows("Reply to bob")
}

func TestResolvingSendsADraftReplyFirst(t *testing.T) {
	r := open(t, asked(t))
	r.Press(keys.Comment)
	r.Type("be")
	r.Press(keys.Leave, keys.Comment)
	r.Type("cause")
	r.Press(keys.Done, keys.Resolve)
	r.Wrote()
	r.Press(keys.Yes)
	r.Wrote("reply because", "Resolve")
}

func TestAQuotationBeginsTheReply(t *testing.T) {
	r := open(t, asked(t))
	r.Press(keys.Quote)
	r.Type("because")
	r.Press(keys.SendNow)
	r.Wrote("reply > why two\n\nbecause")
}

func TestAReactionIsForTheCommentUnderTheCursorAndCanBeTakenBack(t *testing.T) {
	s := asked(t)
	s.Pull.Answer("why two", "dev", "because").React("because", "HEART", "bob")
	r := open(t, s)
	r.Press(keys.Right, keys.Bottom, keys.React)
	r.Answer("heart")
	r.refresh()
	r.Shows("heart (you and 1)")
	r.Press(keys.React)
	r.Shows("React to dev's comment")
	r.Answer("heart")
	r.Wrote("AddReaction HEART", "RemoveReaction HEART")
}

func TestWithNoThreadTheTabSaysHowToBeginOne(t *testing.T) {
	open(t, NewScene(t, "a/b")).Shows("No threads yet.")
}

func TestEverySizeCanBeDrawn(t *testing.T) {
	r := open(t, busy(t))
	for _, width := range []int{30, 80, 119, 120, 200} {
		for height := range 30 {
			r.tab.Layout(width, height)
			if lines := r.tab.Draw(width, height); height > 2 && len(lines) > height {
				t.Errorf("%d lines at %dx%d", len(lines), width, height)
			}
		}
	}
}

func TestOnASmallScreenTheCodeLeavesRoomForTheAnswer(t *testing.T) {
	s := NewScene(t, "a/b")
	begin(s, "me", 2, "why two")
	s.Pull.Answer("why two", "dev", "the answer")
	s.Pull.Push("Mend", fakehub.Files{"a.py": "one\n" + strings.Repeat(strings.Repeat("long ", 20)+"\n", 30)})
	r := open(t, s)
	r.tab.Layout(80, 16)
	if text := fmt.Sprint(r.tab.Draw(80, 16)); !strings.Contains(text, "+ long") || !strings.Contains(text, "the answer") {
		t.Errorf("it shows %s", text)
	}
}

func TestAReplyBringsTheLastCommentIntoView(t *testing.T) {
	s := asked(t)
	s.Pull.Answer("why two", "ann", strings.Repeat("Because.\n\n", 10))
	s.Pull.Answer("why two", "dev", "the last word")
	r := open(t, s)
	r.tab.Layout(80, 12)
	r.tab.Handlers().Dispatch(r.Host, keys.Press{Action: keys.Comment})
	r.tab.Layout(80, 12)
	if text := fmt.Sprint(r.tab.Draw(80, 12)); !strings.Contains(text, "the last word") {
		t.Errorf("it shows %s", text)
	}
}
