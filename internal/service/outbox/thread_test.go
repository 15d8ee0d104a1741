package outbox_test

import (
	"slices"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// replies begins two threads, and gives a request to answer each with the same words.
func (s *scene) replies() (requests []outbox.Request) {
	s.pull.Review("bob", "COMMENTED", "",
		fakehub.Place{Path: "a.py", Line: 1, Body: "why x"}, fakehub.Place{Path: "a.py", Line: 2, Body: "why y"})
	s.read()
	for _, thread := range s.detail.Threads {
		r := s.comment("Done.")
		r.Kind = store.ReplyAction
		r.Thread = store.ThreadTarget{ID: thread.ID, Seen: []pr.ID{thread.Comments[0].ID}, Draft: string(thread.ID)}
		requests = append(requests, r)
	}
	return requests
}

// resolvesAfter reports whether a resolve could be put behind a reply in the request's thread.
func (s *scene) resolvesAfter(reply outbox.Request) bool {
	_, found, err := s.Outbox.ResolveAfterReply(reply.Ref, reply.Thread)
	Must(s.t, err)
	return found
}

func TestAReplyThatCannotBePublishedIsRefused(t *testing.T) {
	s := newScene(t)
	replies := s.replies()
	replies[0].Thread.ID = "RT_gone"
	IsRefusal(t, s.submit(replies[0]), "has been deleted")
	s.pull.Review("me", "PENDING", "unfinished")
	IsRefusal(t, s.submit(replies[1]), "you have a pending review")
	s.wantPublished()
}

func TestRepliesInTwoThreadsAreNotTakenForOne(t *testing.T) {
	s := newScene(t)
	for _, reply := range s.replies() {
		s.submitUnder(Offline, reply)
	}
	s.sync()
	s.wantPublished("reply Done.", "reply Done.")
}

func TestAResolveFollowsOnlyALiveReplyInItsOwnThread(t *testing.T) {
	s := newScene(t)
	replies := s.replies()
	s.submitUnder(OnWrites(badGateway), replies[0])
	if s.resolvesAfter(replies[1]) {
		t.Error("it follows a reply in another thread")
	}
	s.cancel(s.unsent()[0])
	if s.resolvesAfter(replies[0]) {
		t.Error("it follows a reply that was taken back")
	}
}

func TestAResolveIsNotSentIfTheThreadHasMovedOn(t *testing.T) {
	for name, isResolved := range map[string]bool{"answered": false, "resolved": true} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			reply := s.replies()[1]
			reply.Resolves = true
			s.submitUnder(Offline, reply)
			s.pull.Reply("bob", "One more thing", isResolved)
			s.sync()
			s.wantPublished("reply Done.")
			if isHeld := slices.ContainsFunc(s.unsent(), outbox.Action.NeedsUser); isHeld == isResolved {
				t.Errorf("the outbox has %+v", s.unsent())
			}
		})
	}
}

func TestAResolveWhoseReplyIsLostIsSeenToHaveArrived(t *testing.T) {
	s := newScene(t)
	reply := s.replies()[0]
	reply.Resolves = true
	s.submitUnder(Offline, reply)
	s.Network.Break(OnWrites(LoseReply))
	_, err := s.Outbox.Flush(t.Context(), false)
	Must(t, err)
	s.wantPublished("reply Done.", "Resolve ")
	s.wantEmptyOutbox()
}
