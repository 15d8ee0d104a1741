package pulls_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"revq/internal/rules/ci"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// rewrite is a fault that changes the text of GitHub's reply.
func rewrite(change func(reply string) string) Fault {
	return func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		reply, err := forward()
		if err != nil {
			return nil, err
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body)
		return Reply(reply.StatusCode, change(string(body)), "Content-Type", "application/json")
	}
}

func forbid(path string) Fault {
	return rewrite(func(reply string) string {
		const problem = `{"errors": [{"type": "FORBIDDEN", "message": "Hidden", "path": ["repository", "pullRequest", `
		return problem + path + `]}], ` + reply[1:]
	})
}

func TestAHiddenTimelineItemHidesNothingElse(t *testing.T) {
	rig, p := open(t, fakehub.Files{"a.py": "x\n"})
	p.Comment("amy", "still here")
	rig.Network.Break(On("Pull", 99, forbid(`"timeline", "nodes", 0`)))
	d := rig.Read("a/b", 1)
	if len(d.Omissions) != 1 || !strings.HasPrefix(d.Omissions[0], "part of the timeline") || len(d.Events) != 2 {
		t.Errorf("it has %d events, and omits %q", len(d.Events), d.Omissions)
	}
	_, err := rig.Reviews.Post(t.Context(), review.Order{Ref: d.Ref, Verdict: pr.Approved})
	Must(t, err)
}

func TestOnlyAnAppsNameMayBeMissingFromKnownCI(t *testing.T) {
	for field, want := range map[string]ci.State{"app": ci.Passing, "workflowRun": ci.Unknown} {
		rig, p := open(t, fakehub.Files{"a.py": "x\n"})
		p.Pass("CI", "test")
		rig.Network.Break(On("Pull", 99, forbid(`"tip", "nodes", 0, "commit", "checkSuites", "nodes", 0, "`+field+`"`)))
		if d := rig.Read("a/b", 1); d.CI.State != want || len(d.Omissions) != 1 {
			t.Errorf("with no %s, CI is %s and it omits %q", field, d.CI.State, d.Omissions)
		}
	}
}

func TestAReadThatTimesOutIsSplit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, p := open(t, fakehub.Files{"a.py": "x\n"})
		p.Pass("CI", "test").Review("amy", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "why?"})
		timelineTimesOut := true
		rig.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
			if strings.Contains(request.Body, `"withLists":true`) || (request.Name == "Timeline" && timelineTimesOut) {
				return Reply(502, "")
			}
			return forward()
		})
		d := rig.Read("a/b", 1)
		if d.CI.State != ci.Passing || len(d.Threads) != 1 || len(d.Omissions) != 1 || !d.Incomplete {
			t.Errorf("CI is %s, with %d threads; it omits %q", d.CI.State, len(d.Threads), d.Omissions)
		}
		timelineTimesOut = false
		if d := rig.Read("a/b", 1); len(d.Events) != 2 || len(d.Omissions) > 0 || d.Incomplete {
			t.Errorf("it has %d events, and omits %q", len(d.Events), d.Omissions)
		}
	})
}

func TestACompareThatTakesTooLongFallsBackToTheTrees(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, p := open(t, fakehub.Files{"src/x.py": text + "y = 1 \u202e+ 2\n"})
		p.Review("amy", "APPROVED", "").Rebase(fakehub.Files{"other.py": "z\n"}, nil)
		rig.Network.Break(On("GET /repos/a/b/", 99, Answer(422, `{"message": "Sorry, this diff is taking too long to generate."}`)))
		d := rig.Read("a/b", 1)
		if d.Hidden.Status != pr.Complete || d.Hidden.Level() != hidden.Danger || d.Reviews[0].Freshness != pr.Rebased {
			t.Errorf("the scan is %+v, and the review %+v", d.Hidden, d.Reviews[0])
		}
	})
}

func TestAShortListingIsCompletedFromTheTrees(t *testing.T) {
	rig, _ := open(t, fakehub.Files{"a.py": "x\n", "z.py": "y = 1 \u202e+ 2\n"})
	lastFile := regexp.MustCompile(`,\{[^{}]*"z\.py"[^{}]*\}`)
	rig.Network.Break(On("GET /repos/a/b/", 99, rewrite(func(reply string) string { return lastFile.ReplaceAllString(reply, "") })))
	if scan := rig.Read("a/b", 1).Hidden; scan.Level() != hidden.Danger {
		t.Errorf("the scan is %+v", scan)
	}
}

func TestAListingThatStaysShortIsPartialAndIsNotStored(t *testing.T) {
	rig, _ := open(t, fakehub.Files{"a.py": "x\n"})
	rig.Network.Break(rewrite(func(reply string) string { return strings.ReplaceAll(reply, `"changedFiles":1`, `"changedFiles":2`) }))
	if scan := rig.Read("a/b", 1).Hidden; scan.Status != pr.Partial {
		t.Errorf("the scan is %+v", scan)
	}
	rig.Network.Break(nil)
	if scan := rig.Read("a/b", 1).Hidden; scan.Status != pr.Complete {
		t.Errorf("once GitHub agrees with itself, the scan is %+v", scan)
	}
}

func TestAStatusThatIsNotCIKeepsNoRowRunning(t *testing.T) {
	hub := fakehub.New("me")
	p := hub.Repo("kubeflow/pipelines", nil).Open(fakehub.Pull{Number: 1}, nil)
	p.Pass("CI", "test").Run(fakehub.Job{Name: "tide", State: "PENDING"})
	rig := New(t, hub)
	view := rig.Inbox.Fetch(t.Context(), rig.Query("", "kubeflow/*"), 0, inbox.Signals)
	if got := view.Rows[0].CI; got.State != ci.Passing || got.Total != 1 {
		t.Errorf("CI is %+v", got)
	}
}

func TestFetchingAheadLeavesOutWhoseFaultAFailureIs(t *testing.T) {
	rig, p := open(t, fakehub.Files{"a.py": "x\n"})
	p.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
	row := rig.Inbox.Fetch(t.Context(), rig.Query("", "a/b"), 0, inbox.Signals).Rows[0]
	ahead, err := rig.Pulls.Prefetch(t.Context(), row, false)
	Must(t, err)
	if ahead.CI.HasBlame || !rig.Read("a/b", 1).CI.HasBlame {
		t.Error("it should be read on opening, and only then")
	}
}
