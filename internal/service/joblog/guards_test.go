package joblog_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestAJobWithNoLogToReadIsGivenNoAdvice(t *testing.T) {
	s := newServer(t)
	for _, job := range []ci.Job{{}, {Source: ci.Held, URL: s.url + "/job/a/1/"}} {
		noLog, ok := errors.AsType[joblog.NoLogError](s.CanRead("a/b", job))
		if !ok || noLog.Advice != "" {
			t.Errorf("%+v gives %+v", job, noLog)
		}
	}
}

func TestALogThatGitHubLacksSaysWhy(t *testing.T) {
	s := NewScene(t, "a/b")
	job := ci.Job{Name: "unit", Source: ci.Actions, ID: 404}
	_, err := s.Logs.Log(t.Context(), joblog.Subject{Ref: s.Ref, Job: job})
	Says(t, err, "unit has no log")
}

func TestOnlyWellFormedIDsGoIntoAnAddress(t *testing.T) {
	s := newServer(t)
	s.addBuild(failed, failed+`, "id": "odd"`)
	s.pages[stages] = text(`[{"id": "odd", "type": "PARALLEL", "result": "FAILURE"}]`)
	s.pages[console] = text("of all")
	s.open(build + "#odd")
	s.open("/job/a/1/")
	s.fails("/org/ci/builds/odd", "not the address")
	for _, request := range s.requests {
		if strings.Contains(request.URL.Path, "odd") {
			t.Errorf("%s was asked for", request.URL)
		}
	}
}

func TestAListOfJobsThatIsNotOneSaysWhatItIs(t *testing.T) {
	s := newServer(t)
	s.addBuild()
	for want, page := range map[string]http.HandlerFunc{
		"asks to sign in": reply(http.StatusOK, "text/html", "<h1>Sign in</h1>"),
		"in another form": text(`[1]`),
		"try again later": reply(http.StatusTooManyRequests, "text/plain", ""),
		"first 1 jobs":    text(`{"has_next_page": true, "records": [{"id": "` + jobID(0) + `", ` + passed + `}]}`),
	} {
		s.pages[build+"/data/jobs"] = page
		s.fails(build, want)
	}
}

func TestARedirectIsNotToldWhereItCameFrom(t *testing.T) {
	s := newServer(t)
	s.pages[console] = redirect("/stored")
	s.pages["/stored"] = text("found")
	s.open("/job/a/1/")
	if referer := s.requests[len(s.requests)-1].Referer(); referer != "" {
		t.Errorf("it was told %s", referer)
	}
}

func TestALogThatWasGivenUpHalfwayIsNotShown(t *testing.T) {
	s := newServer(t)
	s.addBuild(failed, failed)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.pages[download(1)] = func(http.ResponseWriter, *http.Request) { cancel() }
	if _, err := s.Log(ctx, subject(1, s.url+build)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheDiagnosisOfARunningJobIsNotStored(t *testing.T) {
	s := newServer(t)
	running := subject(1, s.url+"/job/a/1/")
	running.Job.State = ci.Running
	for _, test := range []string{"a.py::first", "a.py::second"} {
		s.pages[console] = text("FAILED " + test)
		diagnosis, err := s.Diagnose(t.Context(), running)
		Must(t, err)
		if diagnosis.Tests()[0] != test {
			t.Errorf("got %v, want %s", diagnosis.Tests(), test)
		}
	}
}

func TestOnlyTheLatestPullsFailuresAreKeptAndNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const mostPulls = 50
		s := NewScene(t, "a/b")
		s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "unit", State: "FAILURE", Log: "FAILED a.py::test"})
		job := s.Detail().Jobs[0]
		for number := range mostPulls + 1 {
			time.Sleep(time.Minute)
			ref := pr.Ref{Repo: "a/b", Number: 2 + number}
			_, err := s.Logs.Diagnose(t.Context(), joblog.Subject{Ref: ref, Job: job})
			Must(t, err)
		}
		if pulls := s.Logs.FailedElsewhere(s.Ref)["a.py::test"]; len(pulls) != mostPulls || pulls[0] != 3 {
			t.Errorf("it fails on %v", pulls)
		}
		time.Sleep(15 * 24 * time.Hour)
		if got := fmt.Sprint(s.Logs.FailedElsewhere(s.Ref)); got != "map[]" {
			t.Errorf("after 15 days there is still %s", got)
		}
	})
}
