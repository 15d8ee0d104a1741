package inbox_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"revq/ghclient"
	"revq/internal/ci"
	"revq/internal/fakehub"
	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/internal/query"
	. "revq/internal/testrig"
)

// These tests run on a simulated clock, against a fake that charges time for each node.

const screenRows = 25

// pacedFleet has up to 150 checks on a pull request, and one in four of them red.
func pacedFleet(pace fakehub.Pace, pulls int) *fakehub.Hub {
	hub := fakehub.New("me")
	hub.Ago(time.Duration(pulls) * 4 * time.Hour)
	repo := hub.Repo("fleet/core", nil)
	for n := range pulls {
		p := repo.Open(fakehub.Pull{Number: n + 1, Title: "Change", Author: "dev"}, fakehub.Files{"f": fmt.Sprintln(n)})
		for job := range []int{5, 8, 20, 12, 150, 30, 60}[n%7] {
			p.Pass("CI", fmt.Sprint("test ", job))
		}
		if n%4 == 0 {
			p.Run(fakehub.Job{Workflow: "GPU", Name: "train", State: "FAILURE"})
		}
	}
	hub.Pace = pace
	return hub
}

// screen plays the inbox: it tells a Keeper which rows it shows.
type screen struct {
	rig     *Rig
	keeper  *inbox.Keeper
	queries []query.Query
}

func openScreen(t *testing.T, rig *Rig, searches ...string) *screen {
	s := &screen{rig: rig}
	for _, search := range searches {
		s.queries = append(s.queries, rig.Query(search, "fleet/*"))
	}
	s.keeper = rig.Inbox.Keep(s.queries, 2*time.Minute)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.keeper.Run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	return s
}

// draw shows the first tab from a row on, and reports whether a whole screenful has its three signals.
func (s *screen) draw(top int) (complete bool) {
	rows := s.rig.Inbox.View(s.queries[0]).Rows
	rows = rows[min(top, len(rows)):min(top+screenRows, len(rows))]
	focus := inbox.Focus{Cursor: top, Reach: top + screenRows}
	for _, row := range rows {
		focus.Rows = append(focus.Rows, row.Ref)
	}
	s.keeper.Look(focus)
	lacks := func(row *pr.Pull) bool { return row.CI.State == ci.Unknown || row.Hidden.Status != pr.Complete }
	return len(rows) == screenRows && !slices.ContainsFunc(rows, lacks)
}

func (s *screen) timeToFill(top int) time.Duration {
	start := time.Now()
	for !s.draw(top) && time.Since(start) < 2*time.Minute {
		time.Sleep(50 * time.Millisecond)
	}
	return time.Since(start)
}

func TestTheScreenFillsAtGitHubsPace(t *testing.T) {
	for name, c := range map[string]struct {
		pace  fakehub.Pace
		bound time.Duration
	}{"usual": {fakehub.Usual, 3 * time.Second}, "busy": {fakehub.Busy, 5 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := pacedFleet(c.pace, 400)
				s := openScreen(t, New(t, hub), "", "ci:failing")
				for _, top := range []int{0, 75, 150, 225} {
					if took := s.timeToFill(top); took > c.bound {
						t.Errorf("the screen from row %d took %s", top, took)
					}
					time.Sleep(15 * time.Second)
				}
				if load := hub.Load(); load.Timeouts+load.Refused > 0 {
					t.Errorf("got %+v", load)
				}
			})
		})
	}
}

func TestAFilteredTabFillsWithoutReadingEveryRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := pacedFleet(fakehub.Usual, 400)
		s := openScreen(t, New(t, hub), "ci:failing")
		took := s.timeToFill(0)
		if load := hub.Load(); took > 8*time.Second || load.GraphTime > 25*time.Second {
			t.Errorf("it took %s, and %s of server time", took, load.GraphTime)
		}
	})
}

func TestBackgroundWorkGetsAQuarterOfTheServersTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := pacedFleet(fakehub.Busy, 400)
		rig := New(t, hub)
		s := openScreen(t, rig, "")
		s.timeToFill(0)
		time.Sleep(time.Minute)
		before := hub.Load().GraphTime
		time.Sleep(3 * time.Minute)
		polls := 6 * 3 * time.Second // of the screen, which are not background work
		if spent := (hub.Load().GraphTime - before - polls) / 3; spent < 10*time.Second || spent > 17*time.Second {
			t.Errorf("it spent %s a minute", spent)
		}
	})
}

func namesOf(requests []Request) (names []string) {
	for _, request := range requests {
		names = append(names, request.Name)
	}
	return names
}

func TestNothingGoesInTheBackgroundWhileTheScreenIsIncomplete(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Usual, 200))
		openScreen(t, rig, "", "author:dev").timeToFill(0)
		searches := 0
		for _, request := range rig.Network.Take() {
			if request.Name == "Search" {
				searches++
			}
			if idsIn(request) > 6 || request.Name == "Neighbours" {
				t.Errorf("%s asked for %d rows", request.Name, idsIn(request))
			}
		}
		if searches != 1 {
			t.Errorf("it searched %d times", searches)
		}
	})
}

func TestRowsThatAreScrolledPastAreNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Usual, 400))
		s := openScreen(t, rig, "")
		s.timeToFill(0)
		time.Sleep(20 * time.Second)
		rig.Network.Take()
		for top := 25; top <= 100; top += 25 {
			s.draw(top)
			time.Sleep(300 * time.Millisecond)
		}
		s.timeToFill(100)
		if compares := strings.Count(strings.Join(namesOf(rig.Network.Take()), " "), "/compare/"); compares > screenRows {
			t.Errorf("%d rows were scanned", compares)
		}
	})
}

func TestATimeoutIsRememberedForTheHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace := fakehub.Usual
		pace.Read = 450 * time.Millisecond
		hub := pacedFleet(pace, 60)
		rig := New(t, hub)
		Must(t, rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 25, inbox.Signals).Err)
		rig = rig.Again()
		Must(t, rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 0, inbox.Signals).Err)
		if load := hub.Load(); load.Timeouts != 1 {
			t.Errorf("got %+v", load)
		}
	})
}

func TestALongCommandStaysUnderTheSecondaryLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := pacedFleet(fakehub.Busy, 600)
		rig := New(t, hub)
		view := rig.Inbox.Fetch(t.Context(), rig.Query("ci:failing", "fleet/*"), 0, inbox.Signals)
		Must(t, view.Err)
		if load := hub.Load(); view.Count != 150 || load.Refused+load.Timeouts > 0 || load.GraphTime < time.Minute {
			t.Errorf("got %d rows, with %+v", view.Count, load)
		}
	})
}

func TestOnlyRowsThatCountsCannotSettleHaveTheirJobsRead(t *testing.T) {
	rig := New(t, pacedFleet(fakehub.Pace{}, 40))
	Must(t, rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 0, inbox.Finished).Err)
	read := 0
	for _, request := range rig.Network.Take() {
		if request.Name == "Jobs" {
			read += idsIn(request)
		}
		if request.Name == "Trees" {
			t.Error("a scan of whole patches read trees")
		}
	}
	if read != 10 {
		t.Errorf("the jobs of %d rows were read, of 10 red ones", read)
	}
}

func TestOneRowThatTimesOutHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Pace{}, 10))
		q := rig.Query("", "fleet/*")
		rig.Network.Break(On("Signals", 99, Answer(502, "")))
		bad := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Rows[1]
		rig = rig.Again()
		rig.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			if strings.Contains(request.Body, string(bad.ID)) {
				return Reply(502, "")
			}
			return forward()
		})
		view := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals)
		Says(t, view.Err, "502")
		if unread := slices.DeleteFunc(view.Rows, (*pr.Pull).Loaded); len(unread) != 1 {
			t.Errorf("%d rows were not read", len(unread))
		}
	})
}

func TestASilentServerIsToldOfWithinFiveSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Pace{}, 1))
		rig.Network.Break(hang)
		s := openScreen(t, rig, "")
		time.Sleep(4 * time.Second)
		if delay := rig.Inbox.Delay(); delay.Kind != ghclient.Slow || delay.Background {
			t.Errorf("after 4 s the delay is %+v", delay)
		}
		time.Sleep(3*time.Minute - 2*time.Second)
		if failure := s.keeper.Progress().Failure; failure.Err == nil || !failure.RetryAt.After(time.Now()) {
			t.Errorf("once it has given up, the failure is %+v", failure)
		}
	})
}

func TestALimitWithNoTypeIsObeyed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Pace{}, 1))
		rig.Network.Break(On("Search", 1, Answer(200, `{"errors": [{"message": "You have exceeded a secondary rate limit."}]}`)))
		start := time.Now()
		Must(t, rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 0, inbox.Signals).Err)
		if waited := time.Since(start); waited < time.Minute {
			t.Errorf("it waited %s", waited)
		}
	})
}

func TestOrIsSearchedForOrTheServerIsNamed(t *testing.T) {
	hub := fakehub.New("me")
	for i, author := range []string{"ann", "bob", "cy"} {
		hub.Repo("fleet/"+author, nil).Open(fakehub.Pull{Number: i + 1, Author: author}, fakehub.Files{"f": "x"})
	}
	rig := New(t, hub)
	q := rig.Query("author:ann OR author:cy", "fleet/ann", "fleet/bob", "fleet/cy")
	if view := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals); view.Count != 2 || view.Err != nil {
		t.Errorf("got %d rows and %v", view.Count, view.Err)
	}
	rig.Network.Break(Answer(200, `{"errors": [{"message": "Argument 'type' on Field 'search' has an invalid value (ISSUE_ADVANCED)."}]}`))
	Says(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err, "this server has no advanced search")
}

func TestAFirstListingInOrderGoesPastSearchsCap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := fakehub.New("me")
		hub.Ago(2000 * time.Hour)
		repo := hub.Repo("fleet/core", nil)
		for n := range 1100 {
			repo.Open(fakehub.Pull{Number: n + 1}, nil)
		}
		rig := New(t, hub)
		s := openScreen(t, rig, "")
		time.Sleep(time.Minute)
		if view := rig.Inbox.View(s.queries[0]); view.Count != 1100 || view.Cut || view.SyncedAt.IsZero() {
			t.Errorf("got %d rows, cut: %v", view.Count, view.Cut)
		}
	})
}
