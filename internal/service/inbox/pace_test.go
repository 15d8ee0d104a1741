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
	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// These tests run on a simulated clock, against a fake that charges time for each node.

const screenRows = 25

// sized picks a test's size: the second is for -short.
func sized[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

// plainFleet deals pull requests with no checks out to repositories. A higher number is newer.
func plainFleet(pulls int, names ...string) *fakehub.Hub {
	hub := fakehub.New("me")
	hub.Ago(time.Duration(pulls) * time.Hour)
	var repos []*fakehub.Repo
	for _, name := range names {
		repos = append(repos, hub.Repo("fleet/"+name, nil))
	}
	for n := range pulls {
		repos[n%len(repos)].Open(fakehub.Pull{Number: n + 1, Author: "dev"}, nil)
	}
	hub.Ago(0)
	return hub
}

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

// screen plays the inbox: it tells a Refresher which rows it shows.
type screen struct {
	rig       *Rig
	refresher *inbox.Refresher
	queries   []query.Query
}

func openScreen(t *testing.T, rig *Rig, searches ...string) *screen {
	var queries []query.Query
	for _, search := range searches {
		queries = append(queries, rig.Query(search, "fleet/*"))
	}
	return openTabs(t, rig, queries...)
}

func openTabs(t *testing.T, rig *Rig, queries ...query.Query) *screen {
	s := &screen{rig: rig, queries: queries}
	s.refresher = rig.Inbox.NewRefresher(s.queries, 2*time.Minute)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.refresher.Run(ctx) })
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
	s.refresher.SetFocus(focus)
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
	t.Parallel()
	for name, c := range map[string]struct {
		pace   fakehub.Pace
		bounds []time.Duration // for each screen
	}{
		"usual": {fakehub.Usual, []time.Duration{3 * time.Second, 3 * time.Second, 3 * time.Second, 3 * time.Second}},
		// A fourth screen in one minute reaches GitHub's limit on server time, and waits for some to come free.
		"busy": {fakehub.Busy, []time.Duration{5 * time.Second, 5 * time.Second, 5 * time.Second, 10 * time.Second}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := pacedFleet(c.pace, sized(400, 125))
				s := openScreen(t, New(t, hub), "", "ci:failing")
				for i, top := range sized([]int{0, 75, 150, 225}, []int{0, 75}) {
					if top > 0 {
						time.Sleep(15 * time.Second)
					}
					if took := s.timeToFill(top); took > c.bounds[i] {
						t.Errorf("the screen from row %d took %s", top, took)
					}
				}
				if load := hub.Load(); load.Timeouts+load.Refused > 0 {
					t.Errorf("got %+v", load)
				}
			})
		})
	}
}

func TestThePageBelowTheScreenIsListedEvenInACrowdedMinute(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Usual.Slower(11), 125))
		s := openScreen(t, rig, "")
		s.timeToFill(0)
		time.Sleep(15 * time.Second)
		if listed := rig.Inbox.View(s.queries[0]).Count; listed < 2*screenRows {
			t.Errorf("it has listed %d rows, after %+v", listed, rig.Hub.Load())
		}
	})
}

func TestAFilteredTabFillsWithoutReadingEveryRow(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		hub := pacedFleet(fakehub.Busy, sized(400, 200))
		rig := New(t, hub)
		s := openScreen(t, rig, "")
		s.timeToFill(0)
		time.Sleep(time.Minute)
		before := hub.Load().GraphTime
		minutes := sized[time.Duration](3, 2)
		time.Sleep(minutes * time.Minute)
		polls := minutes * 6 * time.Second // of the screen, which are not background work
		if spent := (hub.Load().GraphTime - before - polls) / minutes; spent < 10*time.Second || spent > 17*time.Second {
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
		rig := New(t, pacedFleet(fakehub.Usual, sized(200, 50)))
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
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, pacedFleet(fakehub.Usual, sized(400, 210)))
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
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		pulls := sized(600, 260)
		hub := pacedFleet(fakehub.Busy, pulls)
		rig := New(t, hub)
		view := rig.Inbox.Fetch(t.Context(), rig.Query("ci:failing", "fleet/*"), 0, inbox.Signals)
		Must(t, view.Err)
		if load := hub.Load(); view.Count != pulls/4 || load.Refused+load.Timeouts > 0 || load.GraphTime < time.Minute {
			t.Errorf("got %d rows, with %+v", view.Count, load)
		}
	})
}

func TestOnlyRowsThatCountsCannotSettleHaveTheirJobsRead(t *testing.T) {
	rig := New(t, pacedFleet(fakehub.Pace{}, 12))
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
	if read != 3 {
		t.Errorf("the jobs of %d rows were read, of 3 red ones", read)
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
		if failure := s.refresher.Progress().Failure; failure.Err == nil || !failure.RetryAt.After(time.Now()) {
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

// timeUntil waits for a condition, for ten minutes at most.
func timeUntil(condition func() bool) time.Duration {
	start := time.Now()
	for !condition() && time.Since(start) < 10*time.Minute {
		time.Sleep(time.Second)
	}
	return time.Since(start)
}

func TestAFirstListingGoesPastSearchsCapBeforeItsRowsAreRead(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		pulls := sized(2000, 1010)
		hub := plainFleet(pulls, "core")
		hub.Pace = fakehub.Usual
		rig := New(t, hub)
		q := openScreen(t, rig, "").queries[0]
		took := timeUntil(func() bool { return !rig.Inbox.View(q).SyncedAt.IsZero() })
		t.Logf("the listing took %s", took)
		view := rig.Inbox.View(q)
		if view.Count != pulls || view.Cut {
			t.Errorf("got %d rows, cut: %v", view.Count, view.Cut)
		}
		if unread := len(slices.DeleteFunc(view.Rows, (*pr.Pull).Loaded)); pulls-unread > 200 {
			t.Errorf("%d rows were read ahead of the last page", pulls-unread)
		}
	})
}

func TestALongSearchStarvesNeitherWatchesNorOtherTabs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := plainFleet(200, "core")
		watched := hub.Repo("other/lib", nil).Open(fakehub.Pull{Number: 1}, nil).Pass("CI", "test")
		hub.Repo("other/app", nil).Open(fakehub.Pull{Number: 1}, nil)
		hub.Pace = fakehub.Usual
		hub.Pace.Read = 600 * time.Millisecond // so that the search takes minutes
		rig := New(t, hub)
		row := rig.Read("other/lib", 1).Pull
		_, err := rig.Marks.Watch(&row)
		Must(t, err)
		hub.Do(func() { watched.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"}) })
		s := openTabs(t, rig, rig.Query("merge:conflict", "fleet/*"), rig.Query("", "other/app"))
		took := timeUntil(func() bool {
			otherTab := rig.Inbox.View(s.queries[1])
			return rig.Pulls.Row(row.Ref).CI.State == ci.Failing && otherTab.Count == 1 && !otherTab.Loading
		})
		t.Logf("both were up to date after %s", took)
		if left := rig.Inbox.View(s.queries[0]).Unjudged; took > 90*time.Second || left == 0 {
			t.Errorf("it took %s, and the search has %d rows left", took, left)
		}
	})
}
