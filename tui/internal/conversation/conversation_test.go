package conversation_test

import (
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/comments"
	"revq/tui/internal/conversation"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

func openConversation(t *testing.T) *uitest.Host {
	s := NewScene(t, "a/b")
	s.Pull.Review("bob", "COMMENTED", "One question", fakehub.Place{Path: "a.py", Line: 2, Body: "why two"})
	host := uitest.New(t)
	board := comments.New(host, comments.Options{Pulls: s.Pulls, Reviews: s.Reviews, Marks: s.Marks})
	tab := conversation.New(host, conversation.Options{Login: s.Pulls.Login, Board: board})
	tab.Show(s.Detail())
	host.PushTab(tab)
	return host
}

func TestASearchGoesToTheLineThatMatches(t *testing.T) {
	host := openConversation(t)
	host.Press(keys.Search)
	host.Answer("question")
	host.IsOn("One question")
}

func TestASearchWithNoMatchSaysSo(t *testing.T) {
	host := openConversation(t)
	host.Press(keys.Search)
	host.Answer("zebra")
	host.Shows("No match for 'zebra'")
}

func TestEnterFoldsAndUnfoldsAThread(t *testing.T) {
	host := openConversation(t)
	host.Press(keys.Search)
	host.Answer("why two")
	host.Press(keys.Open)
	host.Shows("▸ 1 comment · bob: why two")
	host.Press(keys.Open)
	host.Hides("▸ 1 comment")
}

func TestEnterOnTheSummarySaysWhyItDoesNothing(t *testing.T) {
	host := openConversation(t)
	host.Press(keys.Open)
	host.Shows("nothing to open or fold")
}
