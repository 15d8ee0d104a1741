package waiting_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
	"revq/tui/internal/waiting"
)

// openOutbox shows a comment that was written offline, now that the network is back.
func openOutbox(t *testing.T) (*uitest.Host, *Scene) {
	s := NewScene(t, "a/b")
	brief := s.Detail().Brief
	draft := review.NewDraft(brief.ID, pr.CommentDraft, "")
	draft.Body = "later"
	Must(t, s.Reviews.Save(draft))
	s.Network.Break(Offline)
	if err := s.Reviews.Comment(t.Context(), brief, "later"); !outbox.IsWaiting(err) {
		t.Fatalf("the comment is not waiting: %v", err)
	}
	s.Network.Break(nil)
	host := uitest.New(t)
	waiting.Open(host, s.Outbox, nil, func() {
		_, err := s.Outbox.Flush(t.Context(), false)
		Must(t, err)
	})
	host.Shows("│ later")
	return host, s
}

func TestEnterSendsWhatWaits(t *testing.T) {
	host, s := openOutbox(t)
	host.Press(keys.Open)
	s.Wrote("comment later")
}

func TestAnEditedTextIsWhatIsSent(t *testing.T) {
	host, s := openOutbox(t)
	host.Press(keys.EditWaiting)
	host.Type(" on")
	host.Press(keys.Done)
	s.Wrote("comment later on")
}

func TestWhatIsCancelledIsNeverSent(t *testing.T) {
	host, s := openOutbox(t)
	host.Press(keys.CancelWait)
	host.Shows("Cancelled")
	host.Press(keys.Refresh)
	s.Wrote()
}

func TestAnEmptyOutboxSaysWhyNothingIsSent(t *testing.T) {
	host := uitest.New(t)
	waiting.Open(host, NewScene(t, "a/b").Outbox, nil, nil)
	host.Press(keys.Open)
	host.Shows("the outbox is empty")
}
