package outbox_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/store"
	. "revq/internal/support/testrig"
)

func TestARequestForChangesTakesBackAnApproval(t *testing.T) {
	for name, fault := range map[string]Fault{"offline": Offline, "after a 502": onWrite(badGateway)} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				s.submitUnder(fault, withCommand(s.approval(""), "/lgtm"))
				s = s.restart(myToken)
				Must(t, s.submit(s.review(pr.ChangesRequested, "no")))
				s.sync()
				s.wantPublished("CHANGES_REQUESTED no")
				s.wantEmptyOutbox()
				if told := s.Outbox.TakeUnreported(); len(told) != 1 || !strings.Contains(told[0].String(), "was not sent") {
					t.Errorf("the user is told %v", told)
				}
			})
		})
	}
}

func TestARequestForChangesTakesBackACommandThatIsStillToGo(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Network.Break(On("comments", 1, badGateway))
		Must(t, s.submit(withCommand(s.approval(""), "/lgtm")))
		Must(t, s.submit(s.review(pr.ChangesRequested, "no")))
		s.wantPublished("APPROVED ", "CHANGES_REQUESTED no")
	})
}

func TestTheWordsOfAnOverruledApprovalAreHeld(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.approval("words", onLine))
		Must(t, s.submit(s.review(pr.ChangesRequested, "no")))
		Must(t, s.submit(s.approval("words"))) // which must not bring the held comment out unseen
		s.wantPublished("CHANGES_REQUESTED no", "APPROVED words")
		if held := s.unsent(); len(held) != 1 || held[0].State != store.Held || len(s.published()[1].Comments) > 0 {
			t.Fatalf("the outbox has %+v", held)
		}
	})
}

func TestAnApprovalThatArrivesLateComesFirstAndIsOwnedUpTo(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		var late sync.WaitGroup
		s.submitUnder(onWrite(applyLate(9*time.Second, &late)), withCommand(s.approval(""), "/lgtm"))
		Must(t, s.submit(s.review(pr.ChangesRequested, "no")))
		late.Wait()
		s.wantPublished("APPROVED ", "CHANGES_REQUESTED no")
		if told := s.Outbox.TakeUnreported(); len(told) != 1 || !strings.Contains(told[0].String(), "had arrived") {
			t.Errorf("the user is told %v", told)
		}
	})
}

func TestTheLastVerdictGivenOfflineIsTheLastOnGitHub(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		for _, verdict := range []pr.Verdict{pr.ChangesRequested, pr.Approved, pr.Commented, pr.ChangesRequested} {
			s.submitUnder(Offline, s.review(verdict, "words"))
		}
		s.sync()
		s.wantPublished("CHANGES_REQUESTED words", "COMMENTED words", "CHANGES_REQUESTED words")
	})
}

func TestCancellingAnApprovalCancelsItsCommand(t *testing.T) {
	for name, fault := range map[string]Fault{"offline": Offline, "after a 502": onWrite(badGateway)} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, s *scene) {
				s.submitUnder(fault, withCommand(s.approval("words"), "/lgtm"))
				approval := s.unsent()[0]
				s.cancel(approval)
				s.sync()
				s.wantPublished()
				s.wantEmptyOutbox()
				if got := s.drafts(); !slices.Equal(got, []string{"words"}) {
					t.Errorf("the drafts are %q", got)
				}
				Says(t, s.Outbox.Release(approval), "you cancelled it")
			})
		})
	}
}

func TestAChangeUpToTheLastMomentStopsTheRequest(t *testing.T) {
	for name, change := range map[string]func(*scene){
		"a cancel": func(s *scene) { s.cancel(s.unsent()[0]) },
		"an edit":  func(s *scene) { Must(s.t, s.Outbox.Rewrite(s.unsent()[0], "half a sent")) },
		"an edit that is finished": func(s *scene) {
			Must(s.t, s.Outbox.Rewrite(s.unsent()[0], "other words"))
			Must(s.t, s.Outbox.FinishEdit(s.unsent()[0]))
		},
	} {
		s := newScene(t)
		s.Network.Break(On("Posted", 1, before(func() { change(s.restart(myToken)) })))
		if err := s.submit(s.comment("words")); err == nil || len(s.published()) > 0 {
			t.Errorf("after %s, got %v, and GitHub has %+v", name, err, s.published())
		}
	}
}

func TestCancellingAHalfBuiltReviewLeavesNothingPending(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		limited := Answer(http.StatusForbidden, `{"message": "secondary rate limit"}`, "Retry-After", "1")
		s.submitUnder(On("SubmitReview", 1, limited), s.approval("", onFile))
		Must(t, s.Outbox.Rewrite(s.unsent()[0], "")) // an edit holds it, and leaves its pending review there
		s.cancel(s.unsent()[0])
		s.sync()
		s.read()
		if s.detail.Pending != nil || len(s.drafts()) != 1 {
			t.Fatalf("GitHub holds %+v, and the drafts are %q", s.detail.Pending, s.drafts())
		}
	})
}

func TestASecondCancelGivesUpOnWhatCannotBeLookedUp(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(onWrite(badGateway), s.comment("words"))
		stale := s.unsent()[0]
		s.cancel(stale)
		withdrawn := s.cancel(stale) // another window, which has not seen the first cancel
		if withdrawn.State != store.Uncertain || len(s.drafts()) > 0 {
			t.Fatalf("it is %s, and the drafts are %q", withdrawn.State, s.drafts())
		}
		got := s.cancel(withdrawn)
		Says(t, s.Outbox.Send(t.Context(), got), "not known")
		if got.Outcome != store.Abandoned || len(s.drafts()) != 1 {
			t.Fatalf("it is %s, and the drafts are %q", got.Outcome, s.drafts())
		}
	})
}

func TestWhatWasSentCannotBeCancelled(t *testing.T) {
	s := newScene(t)
	queued, err := s.Outbox.Enqueue(s.comment("words"))
	Must(t, err)
	s.sync()
	_, err = s.Outbox.Cancel(queued.Action)
	Says(t, err, "has been sent")
}

func TestTheLastMarkWins(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		var late sync.WaitGroup
		s.Network.Break(onWrite(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			_, err := s.Outbox.Enqueue(s.mark(false))
			Must(t, err)
			return applyLate(9*time.Second, &late)(request, forward)
		}))
		_ = s.submit(s.mark(true))
		s.sync()
		late.Wait()
		s.wantPublished("MarkViewed a.py", "UnmarkViewed a.py")
	})
}

func TestARequestForChangesFromElsewhereHoldsAnApproval(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.approval(""))
		s.pull.Review("me", "CHANGES_REQUESTED", "from my phone")
		Says(t, s.sync()[0].Err, "from somewhere else")
		Must(t, s.Outbox.Release(s.unsent()[0]))
		s.sync()
		s.wantPublished("APPROVED ")
	})
}

func TestAnApprovalOverridesMyOwnEarlierRequestForChanges(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.pull.Review("me", "CHANGES_REQUESTED", "from my phone")
		_, err := s.Reviews.Post(t.Context(), review.Order{Ref: s.detail.Ref, Verdict: pr.Approved})
		Must(t, err)
		s.submitUnder(Offline, s.review(pr.ChangesRequested, "no"))
		Must(t, s.submit(s.approval("yes")))
		s.wantPublished("APPROVED ", "CHANGES_REQUESTED no", "APPROVED yes")
	})
}

func TestAReleasedActionGoesLast(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.approval("yes"))
		s.submitUnder(Offline, s.review(pr.ChangesRequested, "no"))
		Must(t, s.Outbox.Release(s.unsent()[0]))
		s.sync()
		s.wantPublished("CHANGES_REQUESTED no", "APPROVED yes")
	})
}

func TestFinishingAnEditRevivesNoOlderVerdict(t *testing.T) {
	for older, later := range map[pr.Verdict]pr.Verdict{pr.Approved: pr.ChangesRequested, pr.ChangesRequested: pr.Approved} {
		play(t, func(t *testing.T, s *scene) {
			s.submitUnder(Offline, s.review(older, "older"))
			edited := s.unsent()[0]
			Must(t, s.Outbox.Rewrite(edited, "edited"))
			Must(t, s.submit(s.review(later, "later")))
			Must(t, s.Outbox.FinishEdit(edited))
			s.sync()
			if got := s.published(); len(got) != 1 || got[0].Body != "later" {
				t.Fatalf("GitHub has %+v", got)
			}
		})
	}
}

func TestARepeatedCommentKeepsItsPlaceInTheOrder(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		for _, text := range []string{"/hold", "/unhold", "/hold", "/hold"} {
			s.submitUnder(Offline, s.comment(text))
		}
		s.sync()
		s.wantPublished("comment /hold", "comment /unhold", "comment /hold")
	})
}

func TestOneCancelNeverGivesUpOnAnApprovalThatMayArrive(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Network.Break(onWrite(badGateway))
		Says(t, s.submit(s.approval("")), "whether GitHub got it")
		_, err := s.Outbox.Enqueue(s.review(pr.ChangesRequested, "no"))
		Must(t, err)
		if got := s.cancel(s.unsent()[0]); got.State != store.Uncertain {
			t.Fatalf("it is %s", got.State)
		}
	})
}

func TestWordsAddedToACommandAreKept(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, withCommand(s.approval(""), "/lgtm"))
		Must(t, s.Outbox.Rewrite(s.unsent()[1], "/lgtm, and thanks"))
		s.cancel(s.unsent()[0])
		if got := s.drafts(); !slices.Equal(got, []string{"/lgtm, and thanks"}) {
			t.Errorf("the drafts are %q", got)
		}
	})
}
