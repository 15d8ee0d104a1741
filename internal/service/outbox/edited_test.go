package outbox_test

import (
	"net/http"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// lostAndThenOffline lets a write arrive, and answers nothing from then on.
func lostAndThenOffline() Fault {
	hasWritten := false
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		switch {
		case hasWritten:
			return Offline(request, forward)
		case request.IsWrite():
			hasWritten = true
			return LoseReply(request, forward)
		}
		return forward()
	}
}

func TestAPostThatWasEditedBeforeRevqLookedIsNotSentAgain(t *testing.T) {
	for name, request := range map[string]func(*scene) outbox.Request{
		"a comment":          func(s *scene) outbox.Request { return s.comment("a tpyo") },
		"a review":           func(s *scene) outbox.Request { return s.approval("a tpyo") },
		"a review's comment": func(s *scene) outbox.Request { return s.approval("", onLine) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				r := request(s)
				s.submitUnder(lostAndThenOffline(), r)
				if len(r.Drafts) > 0 {
					s.pull.Edit(r.Drafts[0].Body, "mended")
				} else {
					s.pull.Edit(r.Body, "mended")
				}
				s.sync()
				if len(s.published()) != 1 || len(s.unsent()) != 1 || !s.unsent()[0].NeedsUser() {
					t.Fatalf("GitHub has %+v, and the outbox %+v", s.published(), s.unsent())
				}
			})
		})
	}
}

func TestAnotherPostThatWasNotEditedHoldsNothingUp(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(OnWrites(badGateway), s.comment("mine"))
		s.pull.Comment("me", "from the browser")
		s.sync()
		if got := s.published(); len(got) != 1 || got[0].Body != "mine" {
			t.Fatalf("GitHub has %+v", got)
		}
	})
}

func TestARefusedVerdictSaysThatTheOlderReviewWasPublished(t *testing.T) {
	s := newScene(t)
	s.pull.Review("me", "PENDING", "begun", fakehub.Place{Path: "a.py", Line: 1, Body: "old"}).Push("more", nil)
	s.read()
	approval := s.approval("")
	approval.AcceptedPending = []pr.ID{s.detail.Pending.Comments[0].ID}
	s.Network.Break(On("/reviews", 1, Answer(http.StatusUnprocessableEntity, `{"message": "No"}`)))
	err := s.submit(approval)
	s.wantPublished("COMMENTED begun")
	Says(t, err, "pending review of an older commit was published")
	if outbox.PostedNothing(err) {
		t.Errorf("%q is taken to have posted nothing", err)
	}
}
