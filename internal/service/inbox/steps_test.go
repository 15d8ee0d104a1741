package inbox_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func greenPull(t *testing.T) (*Rig, *fakehub.Pull) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	p := hub.Repo("fleet/core", nil).Open(fakehub.Pull{Number: 1, Author: "dev"}, fakehub.Files{"f": "x"})
	return New(t, hub), p.Pass("CI", "lint")
}

func fetchOne(t *testing.T, rig *Rig) *pr.Pull {
	t.Helper()
	view := rig.Inbox.Fetch(t.Context(), rig.Query("", "fleet/core"), 0, inbox.Signals)
	Must(t, view.Err)
	return view.Rows[0]
}

func TestCIIsNotGreenWhileTheRequiredChecksAreHidden(t *testing.T) {
	for _, field := range []string{`"baseRef"`, `"baseRef", "refUpdateRule"`, `"baseRef", "rules"`} {
		rig, p := greenPull(t)
		fetchOne(t, rig)
		p.Comment("bob", "so that the row is read again")
		rig.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			at := map[string]string{"Signals": `"nodes", 0`, "Jobs": `"nodes", 0`, "Pull": `"repository", "pullRequest"`}
			if at[request.Name] == "" {
				return forward()
			}
			problem := `{"type": "FORBIDDEN", "message": "Hidden", "path": [` + at[request.Name] + ", " + field + "]}"
			return replace(`{"data":`, `{"errors": [`+problem+`], "data":`)(request, forward)
		})
		for _, row := range []*pr.Pull{fetchOne(t, rig), &rig.Read("fleet/core", 1).Pull} {
			isNamed := len(row.Omissions) == 1 && strings.Contains(row.CI.Problem, "the base branch's rules")
			if row.CI.State != ci.Unknown || !isNamed {
				t.Errorf("with no %s, CI is %+v and it omits %q", field, row.CI, row.Omissions)
			}
		}
		p.Run(fakehub.Job{Workflow: "CI", Name: "lint", State: "FAILURE"})
		if state := fetchOne(t, rig).CI.State; state != ci.Failing {
			t.Errorf("with no %s, a red row is %s", field, state)
		}
	}
}

func TestCIFollowsAChangeOfConventions(t *testing.T) {
	rig, _ := greenPull(t)
	gate := conventions.Action{Kind: conventions.Start, Name: "GPU", Label: "run-ci", Gate: true}
	for _, c := range []struct {
		convention conventions.Convention
		want       ci.State
	}{
		{conventions.Convention{}, ci.Passing},
		{conventions.Convention{Actions: []conventions.Action{gate}}, ci.Waiting},
		{conventions.Convention{NotCI: []string{"lint"}}, ci.None},
		{conventions.Convention{}, ci.Passing},
	} {
		c.convention.Repo = "fleet/core"
		rig.Conventions.Use([]conventions.Convention{c.convention})
		if got := fetchOne(t, rig).CI.State; got != c.want {
			t.Errorf("under %+v, CI is %s", c.convention, got)
		}
		rig.Network.Take()
		fetchOne(t, rig)
		if reads := len(named("Signals", rig.Network.Take())); reads > 0 {
			t.Errorf("under %+v, an unchanged row was read again", c.convention)
		}
	}
}

func TestAStepThatLeavesItsNeedUnmetBacksOff(t *testing.T) {
	otherHead := replace(`"headRefOid":"`, `"headRefOid":"0`, `"oid":"`, `"oid":"0`)
	for name, c := range map[string]struct {
		request string
		fault   Fault
	}{
		"a review that cannot be recorded": {"/compare/", Answer(404, `{"message": "Not Found"}`)},
		"signals that never come":          {"Signals", Answer(200, `{"data": {"nodes": []}}`)},
		"jobs of another head":             {"Jobs", otherHead},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rig, p := greenPull(t)
				p.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
				p.Review("me", "APPROVED", "")
				rig.Network.Break(On(c.request, 9999, c.fault))
				openScreen(t, rig, "")
				time.Sleep(2 * time.Minute)
				if tries := len(named(c.request, rig.Network.Take())); tries < 3 || tries > 15 {
					t.Errorf("it tried %d times in two minutes", tries)
				}
			})
		})
	}
}

func TestARefusalOfEnterpriseTeamsKeepsOtherTeamsNames(t *testing.T) {
	rig, _ := greenPull(t)
	rig.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		if strings.Contains(request.Body, "on EnterpriseTeam") {
			const message = "The 'combinedSlug' field requires one of: ['read:enterprise']"
			return Reply(200, `{"errors": [{"type": "INSUFFICIENT_SCOPES", "message": "`+message+`"}]}`)
		}
		return forward()
	})
	fetchOne(t, rig)
	reads := named("Signals", rig.Network.Take())
	if !strings.Contains(reads[len(reads)-1].Body, "on Team { combinedSlug }") {
		t.Error("no team's name is asked for")
	}
}
