package compose_test

import (
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	. "revq/internal/support/testrig"
	"revq/tui/internal/compose"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

// twoWindows opens the editor twice on one draft.
func twoWindows(t *testing.T) (first, second *uitest.Host, stored func() string) {
	s := NewScene(t, "a/b")
	draft := review.NewDraft(s.Detail().ID, pr.CommentDraft, "")
	open := func() *uitest.Host {
		host := uitest.New(t)
		compose.Resume(host, s.Again().Reviews, draft, "Comment", "post", func(pr.Draft, bool) {})
		host.Settle()
		return host
	}
	return open(), open(), func() string {
		saved, err := s.Reviews.Resume(draft)
		Must(t, err)
		return saved.Body
	}
}

func TestAnUntouchedEditorLeavesAnotherWindowsText(t *testing.T) {
	first, second, stored := twoWindows(t)
	first.Type("careful words")
	first.Press(keys.Leave)
	second.Press(keys.Leave)
	if got := stored(); got != "careful words" || second.Depth() > 0 {
		t.Errorf("the draft is %q, and the second window shows:\n%s", got, second.Text())
	}
}

func TestTwoWindowsThatTypeKeepBothTexts(t *testing.T) {
	first, second, stored := twoWindows(t)
	first.Type("careful words")
	first.Settle()
	second.Type("mine")
	second.Shows("Another window")
	if got := stored(); got != "careful words\n\nmine" {
		t.Errorf("the draft is %q", got)
	}
}

func TestAnEditorThatCannotBeginCloses(t *testing.T) {
	host := uitest.New(t)
	compose.Open(host, compose.Task{Begin: func() error { return pr.Refuse("too late") }})
	host.Shows("too late")
	if host.Depth() > 0 {
		t.Error("the editor is still open")
	}
}

func TestTheEditorGrowsWithItsText(t *testing.T) {
	host := uitest.New(t)
	compose.Open(host, compose.Task{Text: "first" + strings.Repeat("\nmore", 18)})
	host.Shows("first")
}
