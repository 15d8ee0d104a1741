package inbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestEveryResultIsReachedPastSearchsCap(t *testing.T) {
	t.Parallel()
	rig := New(t, plainFleet(sized(1150, 1010), "core"))
	view := rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 0, inbox.Signals)
	Must(t, view.Err)
	if view.Count != sized(1150, 1010) || view.Cut {
		t.Fatalf("got %d rows, cut: %v", view.Count, view.Cut)
	}
	if view := rig.Inbox.Fetch(t.Context(), rig.Query(""), 0, inbox.Signals); view.Count != inbox.UnboundedCap || !view.Cut {
		t.Errorf("a query of all GitHub gave %d rows, cut: %v", view.Count, view.Cut)
	}
}

func TestALimitCountsTheRowsThatMatch(t *testing.T) {
	rig := New(t, demo.Fleet(1, 60))
	view := rig.Inbox.Fetch(t.Context(), rig.Query("ci:failing", "fleet/*"), 3, inbox.Signals)
	if len(view.Rows) != 3 || !view.Cut {
		t.Errorf("a limit on a filtered query gave %d rows, cut: %v", len(view.Rows), view.Cut)
	}
}

func TestARefreshAsksLittleAndStillSeesCI(t *testing.T) {
	hub := fakehub.New("me")
	repo := hub.Repo("a/b", nil)
	var last *fakehub.Pull
	pulls := sized(100, 40)
	for n := range pulls {
		last = repo.Open(fakehub.Pull{Number: n + 1}, fakehub.Files{"f": fmt.Sprint(n)}).Pass("CI", "test")
	}
	rig := New(t, hub)
	q := rig.Query("", "a/b")
	Must(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Finished).Err)
	rig = rig.Again()
	Must(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Finished).Err)
	if requests := rig.Network.Take(); len(requests) > pulls/20+2 {
		t.Errorf("an idle refresh took %d requests", len(requests))
	}
	last.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
	if view := rig.Inbox.Fetch(t.Context(), rig.Query("ci:failing", "a/b"), 0, inbox.Signals); view.Count != 1 {
		t.Errorf("a change of CI alone gave %d failing rows", view.Count)
	}
}

func hang(_ Request, _ func() (*http.Response, error)) (*http.Response, error) {
	time.Sleep(time.Minute)
	return nil, context.Canceled
}

func TestFaultsNeverRemoveARow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault Fault
		says  string
		lasts bool // retrying does not help
	}{
		"a server error":     {fault: Answer(500, ""), says: "500"},
		"a gateway's page":   {fault: Answer(502, "<html>"), says: "502"},
		"a hang":             {fault: hang, says: "did not answer"},
		"a cut body":         {fault: Answer(200, `{"data": {"sea`), says: "cut"},
		"no network":         {fault: Offline, says: "cannot reach"},
		"a timeout in a 200": {fault: Answer(200, `{"data": null, "errors": [{"message": "Something went wrong"}]}`), says: "Something went wrong"},
		"null nodes":         {fault: Answer(200, `{"data": {"search": {"issueCount": 2, "nodes": [null, null]}}}`), says: "left some results out"},
		"a secondary limit":  {fault: Answer(403, "{}", "Retry-After", "20"), says: "resumes at"},
		"a limit in a 200":   {fault: Answer(200, `{"errors": [{"type": "RATE_LIMIT"}]}`), says: "resumes at"},
		"an expired token":   {fault: Answer(401, `{"message": "Bad credentials"}`), says: "gh auth login", lasts: true},
		"single sign-on":     {fault: Answer(403, "{}", "X-GitHub-SSO", "required; url=https://github.example/sso"), says: "https://github.example/sso", lasts: true},
		"a missing scope":    {fault: Answer(404, "{}", "X-OAuth-Scopes", "gist"), says: "gh auth refresh -s repo", lasts: true},
		"a forbidden org": {fault: Answer(200, `{"data": {"search": {"nodes": [null]}}, "errors": [{"type": "FORBIDDEN", "extensions": {"saml_failure": true}}]}`),
			says: "single sign-on", lasts: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rig := New(t, demo.Fleet(2, 10))
				q := rig.Query("", "fleet/*")
				if !c.lasts {
					rig.Network.Break(On("Search", 2, c.fault))
				}
				Must(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err)
				synced := rig.Inbox.View(q).SyncedAt
				time.Sleep(time.Hour)
				rig.Network.Break(c.fault)
				Says(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err, c.says)
				if view := rig.Again().Inbox.View(q); view.Count != 10 || !view.SyncedAt.Equal(synced) {
					t.Errorf("%d rows are left, dated %v", view.Count, view.SyncedAt)
				}
			})
		})
	}
}

func TestOneBadRepoBlanksNothing(t *testing.T) {
	rig := New(t, demo.Fleet(1, 3))
	q := rig.Query("", "fleet/repo-0", "fleet/old")
	rig.Network.Break(On("Repos", 1, Answer(200, `{"data": {"at_0": {"nameWithOwner": "fleet/new"}}}`)))
	view := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals)
	Says(t, view.Err, "fleet/old is now called fleet/new")
	if view.Count != 3 {
		t.Errorf("got %d rows", view.Count)
	}
	rig.Network.Break(On("Repos", 1, Answer(200, `{"data": {"at_0": null}, "errors": [{"type": "NOT_FOUND", "path": ["at_0"]}]}`)))
	Says(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err, "fleet/old does not exist")
}

func TestARowThatTheIndexDropsIsDoubtedOnce(t *testing.T) {
	rig := New(t, demo.Fleet(1, 3))
	q := rig.Query("", "fleet/*")
	rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals)
	rig.Network.Break(On("Search", 2, Answer(200, `{"data": {"search": {"nodes": []}}}`)))
	for _, want := range []int{3, 0} {
		if got := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Count; got != want {
			t.Errorf("got %d rows, want %d", got, want)
		}
	}
}

func idsIn(request Request) int {
	var body struct{ Variables struct{ IDs []string } }
	_ = json.Unmarshal([]byte(request.Body), &body)
	return len(body.Variables.IDs)
}

func TestAnOlderServerAndASlowOneAreMetHalfway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, demo.Fleet(1, 30))
		rig.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			switch {
			case strings.Contains(request.Body, "isInMergeQueue"):
				return Reply(200, `{"errors": [{"message": "Field 'isInMergeQueue' doesn't exist on type 'PullRequest'"}]}`)
			case strings.Contains(request.Body, "combinedSlug"):
				return Reply(200, `{"errors": [{"type": "INSUFFICIENT_SCOPES", "message": "No. The 'combinedSlug' field requires one of: ['read:org']"}]}`)
			case idsIn(request) > 10:
				return Reply(502, "")
			}
			return forward()
		})
		view := rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/*"), 0, inbox.Signals)
		Must(t, view.Err)
		if view.Count != 30 || slices.ContainsFunc(view.Rows, func(p *pr.Pull) bool { return p.CI.State == ci.Unknown }) {
			t.Error("some rows have no signals")
		}
	})
}

func TestAnHourOpenKeepsToHalfTheLimits(t *testing.T) {
	t.Parallel()
	minutes := sized(60, 4)
	synctest.Test(t, func(t *testing.T) {
		hub := demo.Fleet(sized(100, 5), sized(3000, 60))
		hub.Pace = fakehub.Usual
		rig := New(t, hub)
		var queries []query.Query
		for _, saved := range query.Defaults(nil) {
			queries = append(queries, rig.Query(saved.Search, "fleet/*"))
		}
		all := rig.Query("", "fleet/*")
		refresher := rig.Inbox.NewRefresher(append([]query.Query{all}, queries...), 2*time.Minute)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { refresher.Run(ctx) })
		var slowest time.Duration
		for minute := range minutes {
			time.Sleep(time.Minute - time.Second)
			focus := inbox.Focus{Cursor: minute, Reach: minute + 40}
			for _, row := range rig.Inbox.View(all).Rows[minute:][:40] {
				focus.Rows = append(focus.Rows, row.Ref)
			}
			refresher.SetFocus(focus)
			start := time.Now()
			_, err := rig.Pulls.Refresh(ctx, focus.Rows[0])
			Must(t, err)
			slowest = max(slowest, time.Since(start))
		}
		stop()
		running.Wait()
		points, rest := 0, 0
		for _, request := range rig.Network.Take() {
			if strings.Contains(request.Name, " ") {
				rest++
			} else {
				points += 1 + idsIn(request)/12 // as the fake charges
			}
		}
		unread := len(slices.DeleteFunc(rig.Inbox.View(all).Rows, (*pr.Pull).Loaded))
		load := hub.Load()
		t.Logf("%d points, %d REST requests, %+v; %d rows never read; the user waited %v at most", points, rest, load, unread, slowest)
		half := 2500 * minutes / 60
		isOver := points > half || rest > half || load.GraphTime > time.Duration(minutes)*time.Minute/2
		if isOver || load.Refused > 0 || slowest > time.Second || unread > 0 {
			t.Error("over budget")
		}
	})
}
