package inbox_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// desk is a repository whose pull requests are opened by "dev".
type desk struct {
	*Rig
	t    *testing.T
	repo *fakehub.Repo
}

func newDesk(t *testing.T) *desk {
	hub := fakehub.New("me")
	hub.Ago(48 * time.Hour)
	return &desk{Rig: New(t, hub), t: t, repo: hub.Repo("a/b", nil)}
}

func (d *desk) open(number int) *fakehub.Pull {
	pull := fakehub.Pull{Number: number, Title: "Count", Author: "dev"}
	return d.repo.Open(pull, fakehub.Files{"a.py": "one\n"})
}

func (d *desk) reviewed(number int, verdict string) *fakehub.Pull {
	return d.open(number).Review("me", verdict, "Hm.")
}

// finds checks the numbers that a search gives, and returns the names of the requests that it took.
func (d *desk) finds(search string, want ...int) (requests []string) {
	d.t.Helper()
	d.Network.Take()
	view := d.Inbox.Fetch(d.t.Context(), d.Query(search), 0, inbox.WithTurn)
	var got []int
	for _, row := range view.Rows {
		got = append(got, row.Ref.Number)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) || view.Unjudged > 0 || view.Err != nil {
		d.t.Errorf("%s finds %v with %d unjudged (%v), want %v", search, got, view.Unjudged, view.Err, want)
	}
	for _, request := range d.Network.Take() {
		requests = append(requests, request.Name)
	}
	return requests
}

func TestItIsMyTurnForPeopleAndRealChanges(t *testing.T) {
	d := newDesk(t)
	d.Conventions.Use([]conventions.Convention{{Repo: "a/*", Bots: []conventions.BotRule{{Login: "formatter"}}}})
	more := fakehub.Files{"b.py": "two\n"}
	d.open(1).Request("dev", "me")
	d.open(2).Comment("dev", "@me, a word?")
	d.reviewed(3, "APPROVED").Push("More", more)
	d.reviewed(4, "COMMENTED").Push("More", more)
	d.reviewed(5, "APPROVED").Rebase(fakehub.Files{"c.py": "base\n"}, nil)
	d.reviewed(6, "COMMENTED").Rebase(fakehub.Files{"d.py": "base\n"}, nil)
	d.reviewed(7, "APPROVED").PushAs("formatter", "Format", more)
	d.reviewed(8, "APPROVED").Comment("dev", "Write `@me` there.")
	d.open(9)
	d.finds("turn:me", 1, 2, 3, 4)
	if d.Pulls.Row(pr.Ref{Repo: "a/b", Number: 9}) != nil {
		t.Error("a pull request that does not involve the user was listed")
	}
	d.finds("repo:a/b -turn:me", 5, 6, 7, 8, 9)
}

func TestALoginThatTheConfigCallsABotStopsCallingAtOnce(t *testing.T) {
	d := newDesk(t)
	d.open(1).Comment("robbie", "@me, coverage fell.")
	d.finds("turn:me", 1)
	d.Conventions.Use([]conventions.Convention{{Repo: "a/*", Bots: []conventions.BotRule{{Login: "robbie"}}}})
	d.finds("turn:me")
}

func TestOnlyTheConversationsThatChangedAreReadAgain(t *testing.T) {
	d := newDesk(t)
	var last *fakehub.Pull
	for number := 1; number <= 30; number++ {
		last = d.reviewed(number, "APPROVED")
	}
	d.finds("turn:me")
	if requests := d.finds("turn:me"); slices.Contains(requests, "Talk") || len(requests) > 5 {
		t.Errorf("with nothing changed, it sent %v", requests)
	}
	last.Comment("dev", "@me, merge?")
	d.Network.Break(On("Talk", 9, func(r Request, forward func() (*http.Response, error)) (*http.Response, error) {
		if count := strings.Count(r.Body, `"PR`); count != 1 {
			t.Errorf("it asked for %d conversations", count)
		}
		return forward()
	}))
	d.finds("turn:me", 30)
}

func TestAMentionIsFoundInAConversationTooLongForItsBatch(t *testing.T) {
	d := newDesk(t)
	buried := d.open(1).Comment("dev", "@me, a word?")
	for i := range 120 {
		buried.Comment("noisy[bot]", fmt.Sprint("Report ", i))
	}
	threaded := d.reviewed(2, "APPROVED")
	for range 30 {
		threaded.Review("ann", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "A nit."})
	}
	threaded.Review("ann", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "@me?"})
	d.finds("turn:me", 1, 2)
	if got := d.Pulls.Row(pr.Ref{Repo: "a/b", Number: 2}).Talk.Unresolved; got != 31 {
		t.Errorf("it counts %d open threads", got)
	}
}

func TestARowWhoseConversationCannotBeReadIsNeitherInNorOut(t *testing.T) {
	d := newDesk(t)
	d.reviewed(1, "APPROVED")
	d.Network.Break(On("Talk", 99, Answer(200, `{"errors": [{"type": "FORBIDDEN", "message": "No."}]}`)))
	for _, search := range []string{"turn:me", "repo:a/b -turn:me"} {
		view := d.Inbox.Fetch(t.Context(), d.Query(search), 0, inbox.Finished)
		if view.Count != 0 || view.Unjudged != 1 || view.Err == nil {
			t.Errorf("%s: %d rows, %d unjudged, %v", search, view.Count, view.Unjudged, view.Err)
		}
	}
}

func TestMyTeamsAreReadOnceAndOnlyIfATeamIsAsked(t *testing.T) {
	const readTeams = "GET /user/teams"
	d := newDesk(t)
	teams := `[{"slug": "core", "organization": {"login": "a"}}]`
	d.Network.Break(On(readTeams, 9, Answer(200, teams, "X-OAuth-Scopes", "repo")))
	d.open(1).Request("dev", "me")
	requests := d.finds("repo:a/b author:dev turn:me", 1)
	if slices.Contains(requests, readTeams) {
		t.Errorf("with no team asked, it sent %v", requests)
	}
	d.open(2).Request("dev", "a/core")
	d.open(3).Request("dev", "a/docs")
	d.finds("repo:a/b author:dev turn:me", 1, 2)
	d.Rig = d.Again()
	if requests := d.finds("repo:a/b author:dev turn:me", 1, 2); slices.Contains(requests, readTeams) {
		t.Errorf("the next run sent %v", requests)
	}
}

func TestDoneLastsAcrossRunsUntilSomeoneActsOrItIsTakenBack(t *testing.T) {
	d := newDesk(t)
	pull := d.open(1).Comment("dev", "@me, a word?")
	row := &d.Read("a/b", 1).Pull
	Must(t, d.Marks.MarkDone(row.Brief, d.Pulls.Viewer().MarkOf(row)))
	d.Rig = d.Again()
	d.finds("turn:me")
	d.finds("turn:done", 1)
	Must(t, d.Marks.MarkDone(row.Brief, turn.Mark{}))
	d.finds("turn:me", 1)
	Must(t, d.Marks.MarkDone(row.Brief, d.Pulls.Viewer().MarkOf(row)))
	pull.Comment("dev", "@me, ping")
	d.finds("turn:me", 1)
}

func TestMyOwnActionsAreNotNews(t *testing.T) {
	d := newDesk(t)
	pull := d.open(1)
	for i, step := range []struct {
		act    func()
		isNews bool
	}{
		{func() { pull.Comment("me", "Hm.") }, false},
		{func() { pull.Comment("dev", "Hm?") }, true},
		{func() { pull.Review("me", "COMMENTED", "Hm.") }, false},
		{func() { pull.PushAs("me", "Mend", fakehub.Files{"b.py": "1\n"}) }, false},
		{func() { pull.Push("More", fakehub.Files{"b.py": "2\n"}) }, true},
		{func() { pull.Comment("dev", "Look.").Comment("me", "Soon.") }, true},
	} {
		Must(t, d.Marks.MarkSeen(d.Read("a/b", 1).Brief))
		step.act()
		view := d.Inbox.Fetch(t.Context(), d.Query("repo:a/b"), 0, inbox.WithTurn)
		marks, err := d.Marks.All()
		Must(t, err)
		if got := marks.HasNews(view.Rows[0]); got != step.isNews {
			t.Errorf("step %d: news is %v", i, got)
		}
	}
}
