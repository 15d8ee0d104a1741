package store

import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"revq/internal/rules/pr"
)

func actionsAfterUpgrade(t *testing.T, extraSQL string) []Action {
	script, err := os.ReadFile("testdata/state-v1.sql")
	must(t, err)
	dirs := newDirs(t)
	stateFrom(t, dirs, string(script)+extraSQL)
	s, err := signedIn(t, dirs)
	must(t, err)
	actions, err := Actions.List(s, Everywhere)
	must(t, err)
	return actions
}

func TestAnActionOfVersion1KeepsAllThatItSaid(t *testing.T) {
	want := Action{
		ID: "A1", Kind: ReviewAction, Ref: pr.Ref{Repo: "a/b", Number: 1}, Pull: "PR_1", Body: "fine",
		Verdict: pr.Approved, Of: pr.Revision{Head: "h2", Base: "b2", BaseRef: "main"}, Clear: true,
		Drafts:  []pr.Draft{{ID: "D2", Pull: "PR_1", Kind: pr.ReplyDraft, Body: "yes", Target: "T1"}},
		AskedAt: time.Date(2026, 9, 21, 14, 13, 20, 0, time.UTC), Login: "me", AcceptedPending: []pr.ID{"C1"},
		State: Held, Problem: "the head moved", Attempts: 1,
		PriorPosts: []pr.ID{"R1"}, Since: time.Date(2026, 9, 21, 13, 13, 21, 0, time.UTC), PendingReviewID: "R2",
	}
	if got := actionsAfterUpgrade(t, ""); !reflect.DeepEqual(got, []Action{want}) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTheStatesOfVersion1AreWorkedOut(t *testing.T) {
	const (
		approval = `"kind":"review","verdict":"approved","of":{"head":"h"}`
		command  = `"kind":"comment","of":{"head":"h"}`
		left     = `,"left":"2026-09-21T16:13:21.123456789+02:00"`
	)
	cases := []struct {
		pull, fields string
		want         Action
	}{
		{"plain", `"kind":"comment"`, Action{State: Waiting}},
		{"plain", `"kind":"viewed"`, Action{State: Waiting}},
		{"plain", `"kind":"comment","held":true`, Action{State: Held}},
		{"plain", `"kind":"comment"` + left, Action{State: Uncertain}},
		{"plain", `"kind":"direct"` + left, Action{State: Uncertain}},
		{"plain", `"kind":"direct","held":true` + left, Action{State: Held}},
		{"two approvals", approval + `,"held":true`, Action{State: Held}},
		{"two approvals", approval, Action{State: Waiting}},
		{"two approvals", command, Action{State: Waiting, Follows: "7"}},
		{"no approval", command, Action{State: Waiting, Follows: "unknown"}},
		{"second thought", approval + left, Action{State: Uncertain, Withdrawn: Superseded}},
		{"second thought", `"kind":"review","verdict":"changes_requested"`, Action{State: Waiting}},
		{"second thought", approval, Action{State: Waiting}},
	}
	script := "DELETE FROM records;"
	for i, c := range cases {
		script += fmt.Sprintf(`INSERT INTO records VALUES (%[1]d, 'action', '%s', '%[1]d', 0, '{"id":"%[1]d",%[3]s}');`, i, c.pull, c.fields)
	}
	actions := actionsAfterUpgrade(t, script)
	for i, c := range cases {
		got := actions[i]
		if got.State != c.want.State || got.Follows != c.want.Follows || got.Withdrawn != c.want.Withdrawn || got.Login != "me" {
			t.Errorf("{%s} became %+v", c.fields, got)
		}
		if since := time.Date(2026, 9, 21, 13, 13, 21, 0, time.UTC); got.State == Uncertain && !got.Since.Equal(since) {
			t.Errorf("{%s} is looked for back to %s", c.fields, got.Since)
		}
	}
}
