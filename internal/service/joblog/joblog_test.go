package joblog_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// server is a CI server on loopback, named for a/b as both Jenkins and Buildkite.
type server struct {
	*joblog.Service
	t     testing.TB
	scene *Scene
	url   string
	pages map[string]http.HandlerFunc // by escaped path

	mu       sync.Mutex
	requests []*http.Request
}

func newServer(t testing.TB) *server {
	s := &server{t: t, pages: map[string]http.HandlerFunc{}}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		if page := s.pages[r.URL.EscapedPath()]; page != nil {
			page(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	scene := NewScene(t, "a/b")
	s.scene = scene
	scene.Detail() // GitHub names the login, whose store is then used
	sources := []conventions.LogSource{{Kind: ci.Jenkins, Origin: s.url}, {Kind: ci.Buildkite, Origin: s.url}}
	scene.Conventions.Use([]conventions.Convention{{Repo: "a/b", Logs: sources}})
	s.Service = joblog.New(joblog.Deps{GitHub: scene.GitHub, Store: scene.Store, Conventions: scene.Conventions})
	return s
}

func reply(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func text(body string) http.HandlerFunc { return reply(http.StatusOK, "text/plain", body) }

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) }
}

func subject(number int, link string) joblog.Subject {
	job := ci.Job{Name: "gpu", Source: ci.Status, State: ci.Failing, URL: link}
	return joblog.Subject{Ref: pr.Ref{Repo: "a/b", Number: number}, Head: "head", Job: job}
}

func (s *server) open(path string) *joblog.Log {
	s.t.Helper()
	log, err := s.Log(s.t.Context(), subject(1, s.url+path))
	Must(s.t, err)
	s.t.Cleanup(log.Close)
	return log
}

func (s *server) fails(path, want string) {
	s.t.Helper()
	_, err := s.Log(s.t.Context(), subject(1, s.url+path))
	Says(s.t, err, want)
}

func holds(t *testing.T, log *joblog.Log, want ...string) {
	t.Helper()
	var got []string
	for _, line := range log.Read(ci.Fold{End: log.Lines}) {
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the log is %q, want %q", got, want)
	}
}

const console = "/job/a/1/consoleText"

func TestJenkinsLinks(t *testing.T) {
	const blue = "/blue/organizations/jenkins/"
	for link, want := range map[string]string{
		"/job/a/job/PR-1/2/display/redirect":          "/job/a/job/PR-1/2/consoleText",
		"/ci/view/v/job/a/job/x%252Fy/2/?page=tests":  "/ci/job/a/job/x%252Fy/2/consoleText",
		"/job/a/os=linux/2/console":                   "/job/a/os=linux/2/consoleText",
		"/ci" + blue + "a%2Fb/detail/x%2Fy/2":         "/ci/job/a/job/b/job/x%252Fy/2/consoleText",
		blue + "solo/detail/solo/2/pipeline":          "/job/solo/2/consoleText",
		blue + "main/detail/main/2/pipeline/17/extra": "/job/main/job/main/2/consoleText",
	} {
		s := newServer(t)
		s.pages[want] = text("found")
		holds(t, s.open(link), "found")
	}
}

const stages = "/blue/rest/organizations/jenkins/pipelines/a/runs/1/nodes/"

func TestAnErrorInAStageThatPassedIsNotTheCause(t *testing.T) {
	s := newServer(t)
	s.pages[stages] = text(`[{"displayName": "Probe", "result": "SUCCESS"}, {"displayName": "Test", "result": "FAILURE"}]`)
	s.pages[console] = text("[Pipeline] { (Probe)\na.c:1:1: error: expected\n[Pipeline] { (Test)\nKeyError: 'x'\n")
	if got := s.open("/job/a/1/").Diagnosis.Headline; got != "KeyError: 'x'" {
		t.Errorf("got %q", got)
	}
}

func TestParallelStagesAreReadApart(t *testing.T) {
	s := newServer(t)
	s.pages[stages] = text(`[{"id": "5", "displayName": "cpu", "type": "PARALLEL", "result": "SUCCESS"},
		{"id": "6", "displayName": "gpu", "type": "PARALLEL", "result": "FAILURE"}]`)
	s.pages[stages+"5/log/"] = text("of cpu")
	s.pages[stages+"6/log/"] = text("of gpu")
	holds(t, s.open("/job/a/1/"), "of gpu")
	holds(t, s.open("/blue/organizations/jenkins/a/detail/a/1/pipeline/5"), "of cpu")
}

func TestTheConsoleIsReadIfTheFailedStagesHaveNoLog(t *testing.T) {
	s := newServer(t)
	s.pages[stages] = text(`[{"id": "6", "displayName": "gpu", "type": "PARALLEL", "result": "FAILURE"}]`)
	s.pages[stages+"6/log/"] = text("")
	s.pages[console] = text("of all")
	holds(t, s.open("/job/a/1/"), "of all")
}

const build = "/org/ci/builds/7"

func jobID(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

func download(n int) string {
	return "/organizations/org/pipelines/ci/builds/7/jobs/" + jobID(n) + "/download"
}

// addBuild makes a job for each set of fields, whose log needs the cookie of the build's page.
func (s *server) addBuild(jobs ...string) {
	s.pages[build] = func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "visit=1; Path=/") }
	var records []string
	for n, fields := range jobs {
		records = append(records, fmt.Sprintf(`{"id": %q, "name": "job %d", "type": "script", %s}`, jobID(n), n, fields))
		s.pages[download(n)] = func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("visit"); err != nil {
				w.WriteHeader(http.StatusForbidden)
			}
			_, _ = fmt.Fprintf(w, "\x1b_bk;t=1\aFAILED a.py::test_%d", n)
		}
	}
	s.pages[build+"/data/jobs"] = text(`{"records": [` + strings.Join(records, ",") + `]}`)
}

const (
	passed = `"state": "finished", "passed": true`
	failed = `"state": "finished", "passed": false`
)

func TestABuildLeadsToItsFailedJobs(t *testing.T) {
	s := newServer(t)
	s.addBuild(passed, failed, failed+`, "soft_failed": true`, failed+`, "retried_in_job_uuid": "x"`,
		`"state": "running", "passed": false`, `"state": "timed_out", "passed": false`)
	log := s.open(build + "?sid=" + jobID(0))
	holds(t, log, "FAILED a.py::test_1", "FAILED a.py::test_5")
	if part := log.PartAt(1); part.Name != "job 5" || part.URL != s.url+build+"#"+jobID(5) {
		t.Errorf("the second line is of %q, at %s", part.Name, part.URL)
	}
	holds(t, s.open(build+"#"+jobID(3)), "FAILED a.py::test_3")
}

func TestWhatIsLeftOutOfABuildIsSaid(t *testing.T) {
	s := newServer(t)
	s.addBuild(slices.Repeat([]string{failed}, 21)...)
	delete(s.pages, download(0))
	gaps := strings.Join(s.open(build).Diagnosis.Gaps, "; ")
	if !strings.Contains(gaps, "only 20 of the 21") || !strings.Contains(gaps, "job 0 is missing") {
		t.Errorf("the gaps are %q", gaps)
	}
}

func TestABuildThatIsStillRunningSaysSoAndIsNotStored(t *testing.T) {
	s := newServer(t)
	s.addBuild(failed, `"state": "running"`)
	if gaps := s.open(build).Diagnosis.Gaps; !strings.Contains(fmt.Sprint(gaps), "still running") {
		t.Errorf("the gaps are %q", gaps)
	}
	s.addBuild(failed, failed)
	diagnosis, err := s.Diagnose(t.Context(), subject(1, s.url+build))
	Must(t, err)
	if len(diagnosis.Failures) != 2 {
		t.Errorf("got %v", diagnosis.Failures)
	}
}

func TestAJobThatTimedOutSaysSoThoughItsLogDoesNot(t *testing.T) {
	s := newServer(t)
	s.addBuild(`"state": "timed_out", "passed": false`)
	s.pages[download(0)] = text("OSError: tolerated\nworking")
	if got := s.open(build).Diagnosis.Headline; got != string(ci.TimedOut) {
		t.Errorf("got %q", got)
	}
}

func TestABuildWithNoLogToShow(t *testing.T) {
	s := newServer(t)
	s.addBuild(passed)
	s.fails(build, "no job of this build has failed")
	for _, list := range []string{`{"jobs": []}`, `[1]`, `{"records": [{"uuid": "x"}]}`} {
		s.pages[build+"/data/jobs"] = text(list)
		s.fails(build, "may have changed")
	}
}

func TestWhatIsNoLogIsNotShownAsOne(t *testing.T) {
	s := newServer(t)
	s.pages["/login"] = reply(http.StatusOK, "text/html", "<p>Welcome")
	breakOff := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "100")
		text("the start")(w, r)
	}
	for _, c := range []struct {
		page http.HandlerFunc
		want string
	}{
		{reply(http.StatusOK, "text/html", "<h1>Sign in</h1>"), "asks to sign in"},
		{text("\n<!DOCTYPE html><title>Log in</title>"), "asks to sign in"},
		{redirect("/login"), "asks to sign in"},
		{reply(http.StatusOK, "text/html", "<h1>New look</h1>"), "a web page"},
		{reply(http.StatusOK, "application/json", `{"output": "x"}`), "may have changed"},
		{reply(http.StatusAccepted, "text/plain", "later"), "may have changed"},
		{reply(http.StatusForbidden, "text/plain", "no"), "refused (403)"},
		{http.NotFound, "pruned"},
		{reply(http.StatusBadGateway, "text/plain", "down"), "try again"},
		{text(""), "empty"},
		{text("\x1b_bk;t=1\a\r\n\n"), "empty"},
		{breakOff, "broke off"},
		{redirect(console), "without end"},
	} {
		s.pages[console] = c.page
		s.fails("/job/a/1/", c.want)
	}
}

func TestOnlyNamedOriginsAreAsked(t *testing.T) {
	s := newServer(t)
	other := newServer(t)
	other.pages[console] = text("private")
	_, err := s.Log(t.Context(), subject(1, other.url+"/job/a/1/"))
	Says(t, err, "logs: [{kind: jenkins, origin: '"+other.url+"'}]")

	s.pages[console] = redirect(other.url + console)
	s.fails("/job/a/1/", "a private address")
	if len(other.requests) > 0 {
		t.Errorf("%s was asked for", other.requests[0].URL)
	}
}

func TestALinkCannotSteerTheRequest(t *testing.T) {
	s := newServer(t)
	for _, path := range []string{"/job/../job/a/1/", "/job/%2e%2e%2Fadmin/1/", "/job/..;/1/", "/admin/delete"} {
		s.fails(path, "not the address of a jenkins build")
	}
	if len(s.requests) > 0 {
		t.Errorf("%s was asked for", s.requests[0].URL)
	}
}

func TestNoLoginIsSent(t *testing.T) {
	s := newServer(t)
	withLogin := strings.Replace(s.url, "//", "//me:secret@", 1)
	s.pages[console] = redirect(withLogin + "/stored")
	s.pages["/stored"] = text("found")
	_, err := s.Diagnose(t.Context(), subject(1, withLogin+"/job/a/1/"))
	Must(t, err)
	for _, request := range s.requests {
		if login := request.Header.Get("Authorization"); login != "" {
			t.Errorf("%s came with %s", request.URL, login)
		}
	}
}

func TestPresetsNameTheirOrigins(t *testing.T) {
	logs := NewScene(t, "a/b").Logs
	const tvm = "https://ci.tlcpack.ai/job/gpu/job/PR-1/1/display/redirect"
	Must(t, logs.CanRead("apache/tvm", ci.Job{URL: tvm}))
	Must(t, logs.CanRead("apache/mxnet", ci.Job{URL: "http://jenkins.mxnet-ci.amazon-ml.com/job/a/1/"}))
	Must(t, logs.CanRead("a/b", ci.Job{URL: "https://buildkite.com/vllm/ci/builds/1"}))
	for _, link := range []string{tvm, "https://buildkite.com.example/a/b/builds/1", "file:///a/b/builds/1"} {
		if err := logs.CanRead("a/b", ci.Job{URL: link}); !errors.As(err, new(joblog.NoLogError)) {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestADiagnosisIsStoredUntilTheJobRunsAgain(t *testing.T) {
	s := NewScene(t, "a/b")
	for _, test := range []string{"a.py::first", "a.py::second"} {
		s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "unit", State: "FAILURE", Log: "FAILED " + test})
		d := s.Detail()
		for _, wantedRequests := range []int{1, 0} {
			s.Network.Take()
			diagnosis, err := s.Logs.Diagnose(t.Context(), joblog.Subject{Ref: d.Ref, Head: d.Head, Job: d.Jobs[0]})
			Must(t, err)
			if requests := s.Network.Take(); len(requests) != wantedRequests || diagnosis.Tests()[0] != test {
				t.Errorf("got %v by %v", diagnosis.Tests(), requests)
			}
		}
	}
}

func TestATestIsKnownToFailOnOtherPullsUntilTheyMoveOn(t *testing.T) {
	s := newServer(t)
	s.pages[console] = text("FAILED a.py::old")
	s.pages["/job/a/2/consoleText"] = text("FAILED a.py::new")
	pushed := subject(2, s.url+"/job/a/2/")
	pushed.Head = "next"
	for _, job := range []joblog.Subject{subject(1, s.url+"/job/a/1/"), subject(2, s.url+"/job/a/1/"), pushed} {
		_, err := s.Prefetch(t.Context(), job)
		Must(t, err)
	}
	if got := fmt.Sprint(s.FailedElsewhere(pr.Ref{Repo: "a/b", Number: 1})); got != "map[a.py::new:[2]]" {
		t.Errorf("got %s", got)
	}
}

func repeated(line string, size int) http.HandlerFunc {
	chunk := []byte(strings.Repeat(line, 64<<10/len(line)+1))
	return func(w http.ResponseWriter, _ *http.Request) {
		for sent := 0; sent < size; sent += len(chunk) {
			_, _ = w.Write(chunk)
		}
	}
}

func TestAHugeLogIsNotReadAhead(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes 128 MiB")
	}
	s := newServer(t)
	s.pages[console] = repeated(strings.Repeat("x", 60_000)+"\n", 129<<20)
	_, err := s.Prefetch(t.Context(), subject(1, s.url+"/job/a/1/"))
	Says(t, err, "over 128 MiB")
}
