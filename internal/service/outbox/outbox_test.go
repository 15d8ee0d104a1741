package outbox_test

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestAnApprovalThatWaitedIsCheckedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*scene)
		held      string
	}{
		"nothing happens":                         {func(*scene) {}, ""},
		"the title is edited":                     {func(s *scene) { s.pull.Title = "plain" }, ""},
		"the head moves":                          {func(s *scene) { s.pull.Push("more", nil) }, "moved"},
		"it is merged":                            {func(s *scene) { s.pull.Merge() }, "merged"},
		"it is closed":                            {func(s *scene) { s.pull.Close() }, "closed"},
		"the title hides text":                    {func(s *scene) { s.pull.Title += "\u202e" }, "hidden Unicode"},
		"a day passes":                            {func(*scene) { time.Sleep(25 * time.Hour) }, "over a day"},
		"a day passes, and the clock is set back": {func(s *scene) { s.Hub.Skew = 25 * time.Hour }, "over a day"},
		"it was dated by a fast clock":            {func(s *scene) { s.Hub.Skew = -time.Hour }, "age is unknown"},
		"a review is left ajar": {func(s *scene) {
			s.pull.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "rude"})
		}, "publish unseen"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				for range 2 { // asking again adds nothing
					s.submitUnder(Offline, withCommand(s.approval("fine"), "/lgtm"))
				}
				c.meanwhile(s)
				results := s.restart(myToken).sync()
				if c.held == "" {
					s.wantPublished("APPROVED fine", "comment /lgtm")
					return
				}
				s.wantPublished()
				Says(t, results[0].Err, c.held)
				Says(t, results[1].Err, "the approval that it follows is held")
			})
		})
	}
}

func TestAReleasedApprovalTakesItsCommandAlong(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, withCommand(s.approval("fine"), "/lgtm"))
		time.Sleep(25 * time.Hour)
		s.sync()
		Says(t, s.Outbox.Release(s.unsent()[1]), "goes after its approval")
		Must(t, s.Outbox.Release(s.unsent()[0]))
		s.sync()
		s.wantPublished("APPROVED fine", "comment /lgtm")
	})
}

func TestACommandWaitsBehindItsApproval(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		s.submitUnder(On("reviews", 1, badGateway), withCommand(s.approval(""), "/lgtm"))
		s.wantPublished()
		s.sync()
		s.wantPublished("APPROVED ", "comment /lgtm")
	})
}

func TestACommandIsHeldOnceItsPullRequestHasMerged(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Network.Break(On("comments", 1, badGateway))
		Must(t, s.submit(withCommand(s.approval(""), "/lgtm")))
		s.pull.Merge()
		Says(t, s.sync()[0].Err, "merged")
		s.wantPublished("APPROVED ")
	})
}

func TestAnOldHeldReviewDoesNotBlockANewCommand(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.approval("old"))
		s.pull.Push("more", nil)
		s.sync()
		s.read()
		Must(t, s.submit(withCommand(s.approval("new"), "/lgtm")))
		s.wantPublished("APPROVED new", "comment /lgtm")
	})
}

func TestACommandWhoseApprovalIsUnknownIsHeld(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		command := s.comment("/lgtm")
		command.Follows = "unknown"
		_, err := s.Outbox.Enqueue(command)
		Must(t, err)
		Says(t, s.sync()[0].Err, "not known to be on GitHub")
		Must(t, s.Outbox.Release(s.unsent()[0]))
		s.sync()
		s.wantPublished("comment /lgtm")
	})
}

func TestTwoCopiesSendOnceAndBothSaySo(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		queued, err := s.Outbox.Enqueue(s.approval(""))
		Must(t, err)
		var copies sync.WaitGroup
		for range 2 {
			other := s.restart(myToken)
			other.Network.Break(before(func() { time.Sleep(time.Second) }))
			copies.Go(func() {
				if err := other.Outbox.Send(t.Context(), queued.Action); err != nil {
					t.Error(err)
				}
			})
		}
		copies.Wait()
		s.wantPublished("APPROVED ")
	})
}

func TestGoneIsNotSent(t *testing.T) {
	s := newScene(t)
	queued, err := s.Outbox.Enqueue(s.approval(""))
	Must(t, err)
	s.restart(myToken).cancel(queued.Action)
	Says(t, s.Outbox.Send(t.Context(), queued.Action), "you cancelled it")
	queued.Action.ID = "one with no receipt"
	Says(t, s.Outbox.Send(t.Context(), queued.Action), "not known")
}

func TestTwoWindowsPostADraftOnce(t *testing.T) {
	s := newScene(t)
	withLine := s.approval("", onLine)
	Must(t, s.Reviews.Save(pr.Draft{ID: "comment", Pull: s.detail.ID, Kind: pr.CommentDraft, Body: "typed"}))
	typed := s.comment("typed")
	typed.FromDraft = true
	for _, request := range []outbox.Request{withLine, typed} {
		Must(t, s.submit(request))
		Says(t, s.restart(myToken).submit(request), "another window")
	}
	edited := s.approval("", onLine)
	edited.Drafts[0].Body = "what it said before the other window edited it"
	Says(t, s.submit(edited), "another window")
	s.wantPublished("APPROVED ", "comment typed")
}

func TestARefusalIsInGitHubsWordsAndKeepsTheText(t *testing.T) {
	s := newScene(t)
	refusal := `{"message": "Unprocessable", "errors": ["Line could not be resolved"]}`
	s.Network.Break(onWrite(Answer(http.StatusUnprocessableEntity, refusal)))
	Says(t, s.submit(withCommand(s.approval("my words", onLine), "/lgtm")), "Line could not be resolved")
	s.wantEmptyOutbox()
	if got := s.drafts(); !slices.Equal(got, []string{"my words", "my words note 0"}) {
		t.Fatalf("the drafts are %q", got)
	}
}

func TestADeadlineIsNoProofThatNothingWasSent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		s.Network.Break(onWrite(before(func() { time.Sleep(2 * time.Second) })))
		if err := s.Outbox.Submit(ctx, s.comment("once")); !outbox.IsWaiting(err) {
			t.Fatalf("got %v", err)
		}
		Must(t, s.sync()[0].Err)
		s.wantPublished("comment once")
	})
}

func TestALostReplyIsSettledWhateverTheClockSays(t *testing.T) {
	for _, skew := range []time.Duration{-3 * time.Hour, 3 * time.Hour} {
		play(t, func(t *testing.T, s *scene) {
			s.Hub.Skew = skew
			s.pull.Comment("dev", "first")
			s.Network.Break(onWrite(killAfter))
			asProcess(func() { _ = s.submit(s.comment("arrives")) })
			for range 150 { // it is no longer on the last page
				s.pull.Comment("bot", "noise")
			}
			s.restart(myToken).sync()
			s.Network.Break(onWrite(killBefore))
			asProcess(func() { _ = s.submit(s.comment("is lost")) })
			started := time.Now()
			s.restart(myToken).sync()
			s.wantPublished("comment arrives", "comment is lost")
			if waited := time.Since(started); waited < 10*time.Second || waited > 20*time.Second {
				t.Errorf("it was sent again after %s", waited)
			}
		})
	}
}

func TestAnotherReviewOfMineIsNotTakenForALostOne(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		s.submitUnder(onWrite(badGateway), s.review(pr.Commented, "", onLine))
		s.pull.Review("me", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 2, Body: "from the browser"})
		s.sync()
		s.wantPublished("COMMENTED ")
	})
}

func TestAPostThatCannotBeLookedUpIsNotGivenBack(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Network.Break(onWrite(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			s.Network.Break(Answer(http.StatusForbidden, `{"message": "SAML enforcement"}`))
			return LoseReply(request, forward)
		}))
		_ = s.submit(s.approval("words"))
		result := s.sync()[0]
		Says(t, result.Err, "SAML")
		Says(t, s.Outbox.Rewrite(result.Action, "other words"), "may be on GitHub")
		Must(t, s.restart(myToken).sync()[0].Err)
		s.wantPublished("APPROVED words")
	})
}

func TestAKilledMergeIsNeverSent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		merge := func() error { return s.GitHub.SetLabel(t.Context(), s.detail.Ref, "merge-me", true) }
		s.Network.Break(onWrite(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			_, err := s.Outbox.Cancel(s.unsent()[0])
			Says(t, err, "under way")
			return killBefore(request, forward)
		}))
		asProcess(func() { _ = s.Outbox.Once(t.Context(), s.detail.Ref, "merge", merge, nil) })
		again := s.restart(myToken)
		Says(t, again.sync()[0].Err, "will not be sent again")
		Says(t, again.Outbox.Release(again.unsent()[0]), "never sent again")
		again.sync()
		s.wantPublished()
	})
}

func TestALoginPageIsNotASuccess(t *testing.T) {
	s := newScene(t)
	label := func() error {
		send := func() error { return s.GitHub.SetLabel(t.Context(), s.detail.Ref, "bug", true) }
		return s.Outbox.Once(t.Context(), s.detail.Ref, "add a label", send, func() bool { return false })
	}
	s.Network.Break(onWrite(Answer(http.StatusOK, "<html>", "Content-Type", "text/html")))
	Says(t, label(), "add a label: it is not known")
	Must(t, label())
	s.wantEmptyOutbox()
}

func TestAMarkIsDroppedOnceTheHeadHasMoved(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.mark(true))
		s.pull.Push("more", nil)
		if result := s.sync()[0]; result.Err == nil || result.Action.Outcome != store.Superseded {
			t.Fatalf("got %+v", result)
		}
		s.wantPublished()
	})
}
