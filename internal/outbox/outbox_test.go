package outbox_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/fakehub"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/internal/store"
	. "revq/internal/testrig"
)

func onePull(t *testing.T) (*Rig, *fakehub.Pull, *pr.Detail) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	p := hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1, Author: "dev"}, fakehub.Files{"a.py": "x\ny\n"})
	hub.Ago(0)
	rig := New(t, hub)
	return rig, p, rig.Read("a/b", 1)
}

func approval(d *pr.Detail, body string, anchors ...pr.Anchor) outbox.Action {
	a := outbox.Action{Kind: store.ReviewAction, Ref: d.Ref, Pull: d.ID, Verdict: pr.Approved, Of: pr.Point{Head: d.Head}, Body: body}
	for i, anchor := range anchors {
		a.Drafts = append(a.Drafts, pr.Draft{ID: fmt.Sprint(i), Pull: d.ID, Kind: pr.LineDraft, Anchor: anchor, Body: fmt.Sprint("note ", i)})
	}
	return a
}

func published(hub *fakehub.Hub) (writes []fakehub.Write) {
	for _, write := range hub.Writes() {
		if write.Action != "StartReview" && write.Action != "AddThread" {
			writes = append(writes, write)
		}
	}
	return writes
}

// mishaps fail a third of all requests, in every way that a request can fail.
func mishaps(random *rand.Rand, late *sync.WaitGroup) Fault {
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		switch random.IntN(24) {
		case 0:
			return nil, ErrReset
		case 1:
			return Reply(http.StatusBadGateway, "<html>")
		case 2:
			return LoseReply(request, forward)
		case 3:
			_, _ = LoseReply(request, forward)
			return Reply(http.StatusOK, `{"data": {"cut`)
		case 4: // GitHub gives up on the client, and applies the write all the same
			delay := time.Duration(random.IntN(10_000)) * time.Millisecond
			late.Go(func() { time.Sleep(delay); _, _ = LoseReply(request, forward) })
			return Reply(http.StatusGatewayTimeout, "")
		case 5:
			return Reply(http.StatusForbidden, `{"message": "secondary rate limit"}`, "Retry-After", "3")
		case 6: // killed just after the request left
			_, _ = LoseReply(request, forward)
			runtime.Goexit()
		case 7: // killed just before
			runtime.Goexit()
		}
		return forward()
	}
}

func TestExactlyOnceWhateverFails(t *testing.T) {
	runs := uint64(1000)
	if testing.Short() {
		runs = 50
	}
	for seed := range runs {
		synctest.Test(t, func(t *testing.T) {
			rig, _, d := onePull(t)
			random, late := rand.New(rand.NewPCG(seed, 0)), new(sync.WaitGroup)
			action := []outbox.Action{
				{Kind: store.CommentAction, Ref: d.Ref, Pull: d.ID, Body: "same words"},
				approval(d, ""),
				approval(d, "same words", pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1}),
				approval(d, "", pr.Anchor{Path: "a.py"}, pr.Anchor{Path: "a.py", Side: pr.Right, Line: 2}),
			}[seed%4]
			Must(t, rig.Outbox.Submit(t.Context(), action)) // an earlier twin must not be taken for the new one
			work := func() { _ = rig.Outbox.Submit(t.Context(), action) }
			for round := 0; work != nil; round++ {
				rig.Network.Break(mishaps(random, late))
				var process sync.WaitGroup
				process.Go(work)
				process.Wait()
				time.Sleep(time.Duration(random.IntN(8000)) * time.Millisecond)
				rig.Store.Close()
				rig, work = rig.Again(), func() { _, _ = rig.Outbox.Flush(t.Context(), random.IntN(2) == 0) }
				if waiting, _ := rig.Outbox.List(); len(waiting) == 0 {
					work = nil
				} else if round > 500 || waiting[0].Held {
					t.Fatalf("seed %d is stuck: %+v", seed, waiting)
				}
			}
			late.Wait()
			if got := published(rig.Hub); len(got) != 2 || len(got[1].Comments) != len(action.Drafts) {
				t.Fatalf("seed %d: after its twin, GitHub has %+v", seed, got[1:])
			}
		})
	}
}

func TestOfflineActionsWaitAndAreCheckedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*fakehub.Pull)
		held      string
	}{
		"nothing happens": {func(*fakehub.Pull) {}, ""},
		"the head moves":  {func(p *fakehub.Pull) { p.Push("more", nil) }, "moved"},
		"a day passes":    {func(*fakehub.Pull) { time.Sleep(25 * time.Hour) }, "over a day"},
		"a review is left ajar": {func(p *fakehub.Pull) {
			p.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "rude"})
		}, "publish unseen"},
		"the login is another's": {nil, "skip"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rig, p, d := onePull(t)
				rig.Network.Break(Offline)
				for range 2 {
					if err := rig.Outbox.Submit(t.Context(), approval(d, "fine")); !errors.As(err, new(*outbox.Waiting)) {
						t.Fatalf("offline: %v", err)
					}
				}
				if c.meanwhile == nil {
					rig.Hub.Viewer = "someone-else"
				} else {
					c.meanwhile(p)
				}
				outcomes, err := rig.Again().Outbox.Flush(t.Context(), true)
				Must(t, err)
				if sent := len(published(rig.Hub)); (sent == 1) != (c.held == "") || sent > 1 {
					t.Fatalf("%d were sent", sent)
				}
				if c.held != "" && c.meanwhile != nil {
					Says(t, outcomes[0].Err, c.held)
				}
			})
		})
	}
}

func TestTwoCopiesSendOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, d := onePull(t)
		rig.Network.Break(Offline)
		_ = rig.Outbox.Submit(t.Context(), approval(d, ""))
		var copies sync.WaitGroup
		for range 2 {
			other := rig.Again()
			other.Network.Break(func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
				time.Sleep(time.Second)
				return forward()
			})
			copies.Go(func() { _, _ = other.Outbox.Flush(t.Context(), true) })
		}
		if copies.Wait(); len(published(rig.Hub)) != 1 {
			t.Fatalf("GitHub has %+v", published(rig.Hub))
		}
	})
}

func TestARefusalIsInGitHubsWordsAndKeepsTheText(t *testing.T) {
	rig, _, d := onePull(t)
	rig.Network.Break(On("POST", 1, Answer(http.StatusUnprocessableEntity, `{"message": "Unprocessable", "errors": ["Line could not be resolved"]}`)))
	Says(t, rig.Outbox.Submit(t.Context(), approval(d, "my words", pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1})), "Line could not be resolved")
	drafts, err := store.Drafts.List(rig.Store, string(d.ID))
	if waiting, _ := rig.Outbox.List(); err != nil || len(waiting) != 0 || len(drafts) != 2 || drafts[0].Body != "my words" {
		t.Fatalf("the outbox has %+v and the drafts are %+v", waiting, drafts)
	}
}

func TestAPendingReviewOfAnOlderCommitDoesNotTakeTheVerdict(t *testing.T) {
	rig, p, _ := onePull(t)
	p.Review("me", "PENDING", "begun", fakehub.Place{Path: "a.py", Line: 1, Body: "old"}).Push("more", nil)
	d := rig.Read("a/b", 1)
	action := approval(d, "")
	action.Joins = []pr.ID{d.Pending.Comments[0].ID}
	Must(t, rig.Outbox.Submit(t.Context(), action))
	if got := published(rig.Hub); len(got) != 2 || got[0].Action != "COMMENTED" || got[0].Body != "begun" || got[1].Commit != d.Head {
		t.Fatalf("GitHub has %+v", got)
	}
}

func TestAnotherReviewOfMineIsNotTakenForALostOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, p, d := onePull(t)
		action := approval(d, "", pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1})
		action.Verdict = pr.Commented
		rig.Network.Break(On("POST", 1, Answer(http.StatusBadGateway, "")))
		_ = rig.Outbox.Submit(t.Context(), action)
		waiting, _ := rig.Outbox.List()
		Says(t, rig.Outbox.Cancel(t.Context(), waiting[0]), "may be on GitHub")
		p.Review("me", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 2, Body: "from the browser"})
		_, err := rig.Outbox.Flush(t.Context(), true)
		if Must(t, err); len(published(rig.Hub)) != 1 {
			t.Fatalf("GitHub has %+v", published(rig.Hub))
		}
	})
}

func TestAReviewRefusedWhenHalfBuiltLeavesNothingPending(t *testing.T) {
	rig, p, d := onePull(t)
	rig.Network.Break(On("AddThread", 1, func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		defer p.Push("meanwhile", nil)
		return forward()
	}))
	Says(t, rig.Outbox.Submit(t.Context(), approval(d, "", pr.Anchor{Path: "a.py"})), "moved")
	if pending := rig.Read("a/b", 1).Pending; pending != nil {
		t.Fatalf("GitHub still holds %+v", pending)
	}
}

func TestTheLastVerdictGivenOfflineIsTheLastOnGitHub(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, d := onePull(t)
		rig.Network.Break(Offline)
		for _, verdict := range []pr.Verdict{pr.ChangesRequested, pr.Approved, pr.ChangesRequested} {
			action := approval(d, "words")
			action.Verdict = verdict
			_ = rig.Outbox.Submit(t.Context(), action)
		}
		_, err := rig.Again().Outbox.Flush(t.Context(), true)
		if got := published(rig.Hub); err != nil || got[len(got)-1].Action != "CHANGES_REQUESTED" {
			t.Fatalf("GitHub has %+v", got)
		}
	})
}

func TestAnApprovalOverruledOfflineIsNeverSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, d := onePull(t)
		rig.Network.Break(Offline)
		action := approval(d, "words")
		_ = rig.Outbox.Submit(t.Context(), action)
		action.Verdict = pr.ChangesRequested
		_ = rig.Outbox.Submit(t.Context(), action)
		outcomes, err := rig.Again().Outbox.Flush(t.Context(), true)
		if got := published(rig.Hub); err != nil || len(got) != 1 || got[0].Action != "CHANGES_REQUESTED" {
			t.Fatalf("GitHub has %+v (%v)", got, outcomes)
		}
	})
}

func TestCommentsFromTheBrowserAreNotTakenForDrafts(t *testing.T) {
	for name, anchor := range map[string]pr.Anchor{"on another line": {Path: "a.py", Side: pr.Right, Line: 2}, "on the file": {Path: "a.py"}} {
		for _, pushed := range []bool{false, true} {
			rig, p, _ := onePull(t)
			if p.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "note 0"}); pushed {
				p.Push("more", nil)
			}
			d := rig.Read("a/b", 1)
			action := approval(d, "", anchor)
			action.Joins = []pr.ID{d.Pending.Comments[0].ID}
			Must(t, rig.Outbox.Submit(t.Context(), action))
			if threads := rig.Read("a/b", 1).Threads; len(threads) != 2 {
				t.Errorf("the same words %s, pushed %t: GitHub has %+v", name, pushed, threads)
			}
		}
	}
}

func TestAPostThatCannotBeLookedUpIsNotGivenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, d := onePull(t)
		forbidden := Answer(http.StatusForbidden, `{"message": "SAML enforcement"}`)
		rig.Network.Break(On("POST", 1, func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			rig.Network.Break(forbidden)
			return LoseReply(request, forward)
		}))
		_ = rig.Outbox.Submit(t.Context(), approval(d, "words"))
		outcomes, _ := rig.Outbox.Flush(t.Context(), true)
		Says(t, outcomes[0].Err, "SAML")
		Says(t, rig.Outbox.Cancel(t.Context(), outcomes[0].Action), "may be on GitHub")
		outcomes, _ = rig.Again().Outbox.Flush(t.Context(), true)
		if Must(t, outcomes[0].Err); len(published(rig.Hub)) != 1 {
			t.Fatalf("GitHub has %+v", published(rig.Hub))
		}
	})
}

func TestALoginPageIsNotASuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, d := onePull(t)
		label := func() error {
			return rig.Outbox.Once(t.Context(), d.Ref, "add a label", func() error { return rig.GitHub.SetLabel(t.Context(), d.Ref, "bug", true) }, func() bool { return false })
		}
		rig.Network.Break(On("POST", 1, Answer(http.StatusOK, "<html>", "Content-Type", "text/html")))
		Says(t, label(), "add a label: it is not known")
		Must(t, label())
		if waiting, _ := rig.Outbox.List(); len(waiting) != 0 {
			t.Fatalf("once it is done, the outbox still has %+v", waiting)
		}
	})
}
