package inbox_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// replace is a fault that changes the text of GitHub's reply.
func replace(oldAndNew ...string) Fault {
	return func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		reply, err := forward()
		if err != nil {
			return nil, err
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body)
		return Reply(reply.StatusCode, strings.NewReplacer(oldAndNew...).Replace(string(body)))
	}
}

func named(name string, requests []Request) []Request {
	return slices.DeleteFunc(requests, func(request Request) bool { return !strings.Contains(request.Name, name) })
}

func TestAPageThatIsAbandonedBeforeItsRetryIsReadAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := plainFleet(3, "core")
		hub.Pace = fakehub.Usual
		rig := New(t, hub)
		rig.Network.Break(On("Search", 1, replace(`"nodes":[`, `"nodes":[null,`)))
		s := openScreen(t, rig, "", "author:dev")
		synctest.Wait()
		s.refresher.SetFocus(inbox.Focus{Query: 1})
		time.Sleep(20 * time.Second) // a planner that spins never lets this end
		if view := rig.Inbox.View(s.queries[0]); view.Count != 3 || view.Loading || view.Err != nil {
			t.Errorf("got %d rows, loading: %v, error: %v", view.Count, view.Loading, view.Err)
		}
	})
}

func TestALimitKeepsTheFirstRowsInGitHubsOrder(t *testing.T) {
	t.Parallel()
	rig := New(t, plainFleet(210, "a", "b", "c"))
	for _, c := range []struct {
		search          string
		limit, searches int
		newest          int
	}{
		{search: "sort:updated-asc", limit: 100, searches: 1, newest: 100},
		{search: "sort:updated-asc", limit: 110, searches: 2, newest: 110},
		{search: "sort:comments-asc", limit: 110, searches: 2, newest: 110},
		{search: "sort:updated-asc ci:none", limit: 5, searches: 1, newest: 5},
	} {
		q := rig.Query(c.search, "fleet/a", "fleet/b", "fleet/c")
		view := rig.Inbox.Fetch(t.Context(), q, c.limit, inbox.Signals)
		Must(t, view.Err)
		searches := len(named("Search", rig.Network.Take()))
		if len(view.Rows) != c.limit || view.Rows[0].Ref.Number != c.newest || searches != c.searches || !view.Cut {
			t.Errorf("%+v: got %d rows from %s, in %d searches", c, len(view.Rows), view.Rows[0].Ref, searches)
		}
	}
}

func TestARowThatIsUpdatedBetweenTwoPagesStays(t *testing.T) {
	hub := fakehub.New("me")
	hub.Ago(1000 * time.Hour)
	repo := hub.Repo("a/b", nil)
	var pulls []*fakehub.Pull
	for n := range 110 {
		pulls = append(pulls, repo.Open(fakehub.Pull{Number: n + 1, Labels: []string{"gpu"}}, nil))
	}
	hub.Ago(0)
	rig := New(t, hub)
	q := rig.Query("label:gpu", "a/b")
	Must(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err)
	rig.Network.Break(On("Search", 1, func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		defer hub.Do(func() {
			pulls[0].Comment("bob", "ping")
			pulls[1].Comment("bob", "this is not about the GPU")
			pulls[1].Labels = nil
		})
		return forward()
	}))
	rows := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Rows
	if len(rows) != 109 || rows[0].Ref.Number != 1 {
		t.Errorf("got %d rows from %s", len(rows), rows[0].Ref)
	}
}

func TestARowThatChangedAndLeftGoesAtOnceThoughThisClockIsAhead(t *testing.T) {
	hub := fakehub.New("me")
	hub.Ago(5 * time.Hour)
	p := hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1, Labels: []string{"gpu"}}, nil)
	rig := New(t, hub)
	q := rig.Query("label:gpu", "a/b")
	Must(t, rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Err)
	p.Comment("bob", "this is not about the GPU")
	p.Labels = nil
	if view := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals); view.Count != 0 {
		t.Error("it is still listed")
	}
}

func TestReadingTheTopKeepsTheWholeListsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := New(t, plainFleet(3, "core"))
		s := openTabs(t, rig, rig.Query("", "fleet/core", "fleet/typo"))
		time.Sleep(5 * time.Second)
		oldestFirst := rig.Query("", "fleet/core", "fleet/typo")
		oldestFirst.Sort = query.ByOldest
		rig.Network.Take()
		s.refresher.Use([]query.Query{oldestFirst}, 2*time.Minute)
		time.Sleep(5 * time.Second)
		if searches := len(named("Search", rig.Network.Take())); searches != 1 {
			t.Fatalf("a new order took %d searches", searches)
		}
		Says(t, rig.Inbox.View(oldestFirst).Err, "fleet/typo")
	})
}

func TestNoSearchHasMoreOperatorsThanGitHubTakes(t *testing.T) {
	var names, repos []string
	for n := range 12 {
		names = append(names, fmt.Sprint("r", n))
		repos = append(repos, fmt.Sprint("fleet/r", n))
	}
	rig := New(t, plainFleet(12, names...))
	view := rig.Inbox.Fetch(t.Context(), rig.Query("author:dev OR author:bob", repos...), 0, inbox.Signals)
	if view.Count != 12 || view.Err != nil {
		t.Errorf("got %d rows and %v", view.Count, view.Err)
	}
	for _, request := range named("Search", rig.Network.Take()) {
		if operators := strings.Count(request.Body, " OR "); operators > 5 {
			t.Errorf("a search has %d operators", operators)
		}
	}
}

func TestARenamedRepoIsReadUnderItsOldNameUntilItIsListedAgain(t *testing.T) {
	rig := New(t, plainFleet(1, "old"))
	q := rig.Query("", "fleet/*")
	rename := replace("fleet/old", "fleet/new")
	rig.Network.Break(On("Signals", 99, rename))
	rows := rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Rows
	if reads := len(named("Signals", rig.Network.Take())); reads != 1 || !rows[0].Loaded() {
		t.Errorf("after %d reads, the row is loaded: %v", reads, rows[0].Loaded())
	}
	rig.Network.Break(rename)
	rows = rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals).Rows
	if len(rows) != 1 || rows[0].Ref != (pr.Ref{Repo: "fleet/new", Number: 1}) {
		t.Errorf("got %d rows from %s", len(rows), rows[0].Ref)
	}
}
