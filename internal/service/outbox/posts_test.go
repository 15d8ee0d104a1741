package outbox_test

import (
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	. "revq/internal/support/testrig"
)

// editOf posts a comment, and gives a draft that changes it to "mended".
func (s *scene) editOf(author, text string) pr.Draft {
	s.pull.Comment(author, text)
	s.read()
	post, _ := s.detail.Events[len(s.detail.Events)-1].Post()
	draft := review.NewEdit(s.detail.ID, post)
	draft.Body = "mended"
	return draft
}

func (s *scene) edit(draft pr.Draft) error {
	return s.Outbox.Edit(s.t.Context(), s.detail.Brief, draft.Target, draft)
}

func (s *scene) editUnder(fault Fault, draft pr.Draft) {
	s.t.Helper()
	s.Network.Break(fault)
	defer s.Network.Break(nil)
	if err := s.edit(draft); !outbox.IsWaiting(err) {
		s.t.Fatalf("got %v, want it to wait", err)
	}
}

func TestAnEditThatMayNotBeMadeIsNotSent(t *testing.T) {
	s := newScene(t)
	IsRefusal(t, s.edit(s.editOf("dev", "theirs")), "not yours")

	overtaken := s.editOf("me", "a tpyo")
	s.pull.Edit("a tpyo", "newer")
	if err := s.edit(overtaken); !errors.As(err, new(*outbox.EditedError)) {
		t.Errorf("got %v", err)
	}
	overtaken.Target = "IC_gone"
	IsRefusal(t, s.edit(overtaken), "has been deleted")
	s.wantPublished()
}

func TestAnEditThatChangesNothingMakesNoRequest(t *testing.T) {
	s := newScene(t)
	draft := s.editOf("me", "mended")
	s.Network.Break(Offline)
	Must(t, s.edit(draft))
}

func TestAnEditThatArrivedIsNotSentAgain(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		s.editUnder(lostAndThenOffline(), s.editOf("me", "a tpyo"))
		s.sync()
		s.wantPublished("EditIssueComment mended")
		s.wantEmptyOutbox()
	})
}

func TestAnEditThatIsAppliedLateIsWaitedFor(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		var late sync.WaitGroup
		s.editUnder(onWrite(applyLate(5*time.Second, &late)), s.editOf("me", "a tpyo"))
		s.sync()
		late.Wait()
		s.wantPublished("EditIssueComment mended")
	})
}

func TestAnEditThatWasTakenBackInDoubtIsNotSentAgain(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		s.editUnder(OnWrites(Answer(http.StatusBadGateway, "")), s.editOf("me", "a tpyo"))
		s.cancel(s.unsent()[0])
		s.sync()
		s.wantPublished()
		s.wantEmptyOutbox()
	})
}

func TestAnEditReplacesNoneOfAnotherPost(t *testing.T) {
	s := newScene(t)
	first := s.editOf("me", "first")
	second := s.editOf("me", "second")
	s.editUnder(Offline, first)
	s.editUnder(Offline, second)
	s.sync()
	s.wantPublished("EditIssueComment mended", "EditIssueComment mended")
}

func TestAPostThatMayHaveBeenEditedIsNotCalledCancelled(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(lostAndThenOffline(), s.comment("a tpyo"))
		s.cancel(s.unsent()[0])
		s.pull.Edit("a tpyo", "mended")
		s.sync()
		if left := s.unsent(); len(left) != 1 || !left[0].NeedsUser() {
			t.Errorf("the outbox has %+v", left)
		}
	})
}
