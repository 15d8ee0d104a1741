package review_test

import (
	"errors"
	"net/http"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// asked is a pull request with two threads of bob's, and a stored reply to the first.
type asked struct {
	*Scene
	t      *testing.T
	detail *pr.Detail
	draft  pr.Draft
}

func newAsked(t *testing.T) *asked {
	a := &asked{Scene: NewScene(t, "a/b"), t: t}
	a.Pull.Review("bob", "COMMENTED", "",
		fakehub.Place{Path: "a.py", Line: 2, Body: "why two"}, fakehub.Place{Path: "a.py", Line: 3, Body: "why three"})
	a.detail = a.Detail()
	a.draft = a.typeReply(0, "Done.")
	return a
}

func (a *asked) typeReply(thread int, body string) pr.Draft {
	draft := review.NewDraft(a.detail.ID, pr.ReplyDraft, a.detail.Threads[thread].ID)
	draft.Anchor = a.detail.Threads[thread].Anchor
	draft.Body = body
	Must(a.t, a.Reviews.Save(draft))
	return draft
}

func (a *asked) reply() error {
	return a.Reviews.Reply(a.t.Context(), a.detail.Brief, a.detail.Threads[0], a.draft)
}

func (a *asked) replyAndResolve() error {
	return a.Reviews.ReplyAndResolve(a.t.Context(), a.detail.Brief, a.detail.Threads[0], a.draft)
}

func (a *asked) waits(err error) {
	a.t.Helper()
	if !outbox.IsWaiting(err) {
		a.t.Fatalf("it does not wait in the outbox: %v", err)
	}
}

func (a *asked) reconnect() {
	a.t.Helper()
	a.Network.Break(nil)
	_, err := a.Outbox.Flush(a.t.Context(), false)
	Must(a.t, err)
}

// keeps fails unless the outbox is empty, and just these drafts are stored.
func (a *asked) keeps(drafts ...pr.Draft) {
	a.t.Helper()
	actions, err := a.Outbox.List()
	Must(a.t, err)
	stored, err := a.Reviews.Drafts(a.t.Context(), a.detail.Brief)
	Must(a.t, err)
	if len(actions) > 0 || len(stored) != len(drafts) || (len(drafts) > 0 && stored[0] != drafts[0]) {
		a.t.Errorf("%d actions and the drafts %v are kept, want none and %v", len(actions), stored, drafts)
	}
}

func TestAReplyGoesByItselfAndLeavesOtherDrafts(t *testing.T) {
	a := newAsked(t)
	other := a.typeReply(1, "Done.")
	Must(t, a.reply())
	a.Wrote("reply Done.")
	a.keeps(other)
}

func TestTheSameWordsInTwoThreadsAreTwoReplies(t *testing.T) {
	a := newAsked(t)
	a.Network.Break(Offline)
	a.waits(a.reply())
	a.waits(a.Reviews.Reply(t.Context(), a.detail.Brief, a.detail.Threads[1], a.typeReply(1, "Done.")))
	a.reconnect()
	a.Wrote("reply Done.", "reply Done.")
}

func TestAReplyWhoseAnswerIsLostIsPostedOnceAndThenResolved(t *testing.T) {
	a := newAsked(t)
	a.Network.Break(OnWrites(LoseReply))
	Must(t, a.replyAndResolve())
	a.Wrote("reply Done.", "Resolve")
	a.keeps()
}

func TestAnEarlierReplyOfTheSameWordsIsNoProofOfArrival(t *testing.T) {
	a := newAsked(t)
	a.Pull.Answer("why two", "me", "Done.")
	a.Network.Break(OnWrites(Offline))
	a.waits(a.reply())
}

func TestAResolveWaitsBehindItsReply(t *testing.T) {
	for name, ask := range map[string]func(*asked) error{
		"asked together": (*asked).replyAndResolve,
		"asked afterwards": func(a *asked) error {
			a.waits(a.reply())
			return a.Reviews.SetResolved(t.Context(), a.detail.Brief, a.detail.Threads[0], true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAsked(t)
			a.Network.Break(Offline)
			a.waits(ask(a))
			a.reconnect()
			a.Wrote("reply Done.", "Resolve")
		})
	}
}

func TestARefusedReplyIsADraftAgainAndResolvesNothing(t *testing.T) {
	a := newAsked(t)
	a.Network.Break(On("/pulls/1/comments", 1, Answer(http.StatusUnprocessableEntity, `{"message": "locked"}`)))
	Says(t, a.replyAndResolve(), "locked")
	a.Wrote()
	a.keeps(a.draft)
}

func TestCancellingAReplyTakesBackItsResolve(t *testing.T) {
	a := newAsked(t)
	a.Network.Break(Offline)
	a.waits(a.replyAndResolve())
	actions, _ := a.Outbox.List()
	_, err := a.Outbox.Cancel(actions[0])
	Must(t, err)
	a.reconnect()
	a.Wrote()
	a.keeps(a.draft)
}

func TestAThreadWithAnUnreadAnswerIsNotResolved(t *testing.T) {
	a := newAsked(t)
	a.Pull.Answer("why two", "bob", "And another thing")
	if err := a.replyAndResolve(); !errors.Is(err, review.ErrNotResolved) {
		t.Errorf("got %v", err)
	}
	a.Wrote("reply Done.")
	a.keeps()
}

func TestNoReplyIsSentIntoAPendingReview(t *testing.T) {
	a := newAsked(t)
	a.Pull.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "unfinished"})
	a.Refused(a.reply(), "you have a pending review")
	a.keeps(a.draft)
}

func TestAReplyToADeletedThreadIsRefused(t *testing.T) {
	a := newAsked(t)
	a.detail.Threads[0].ID = "RT_gone"
	a.Refused(a.reply(), "has been deleted")
}

func TestAReplyThatAnotherWindowSentIsNotSentAgain(t *testing.T) {
	a := newAsked(t)
	Must(t, a.reply())
	IsRefusal(t, a.reply(), "another window")
	a.Wrote("reply Done.")
}

func TestNoReplyGoesIfItsThreadCouldNotThenBeResolved(t *testing.T) {
	a := newAsked(t)
	a.detail.Threads[0].CanResolve = false
	a.Refused(a.replyAndResolve(), "may resolve")
}
