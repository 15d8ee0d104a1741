package ci

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func run(origin, name string, state State, id int64) Job {
	return Job{Source: Actions, Origin: origin, Name: name, State: state, ID: id, Suite: id, Started: time.Unix(id, 0)}
}

func TestOverallState(t *testing.T) {
	for _, c := range []struct {
		name     string
		jobs     []Job
		required []string
		problem  string
		want     State
	}{
		{name: "no checks is not a pass", want: None},
		{name: "nor is all skipped", jobs: []Job{run("a", "x", Skipped, 1)}, want: None},
		{name: "a superseded failure", jobs: []Job{run("a", "x", Failing, 1), run("a", "x", Passing, 2)}, want: Passing},
		{name: "a later run that skips a failed job", jobs: []Job{run("a", "x", Failing, 1), run("a", "x", Skipped, 2)}, want: Failing},
		{name: "a cancelled run's unexpanded matrix", jobs: []Job{run("a", "t (${{ v }})", Cancelled, 1), run("a", "t (1)", Passing, 2)}, want: Passing},
		{name: "one name in two workflows", jobs: []Job{run("a", "x", Failing, 1), run("b", "x", Passing, 2)}, want: Failing},
		{name: "a required job that never reported", jobs: []Job{run("a", "x", Passing, 1)}, required: []string{"y"}, want: Waiting},
		{name: "some could not be read", jobs: []Job{run("a", "x", Passing, 1)}, problem: "forbidden", want: Unknown},
	} {
		for seed := range uint64(5) {
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(c.jobs), func(i, j int) { c.jobs[i], c.jobs[j] = c.jobs[j], c.jobs[i] })
			if got := Summarize(LatestJobs(c.jobs, c.required), c.problem).State; got != c.want {
				t.Errorf("%s: got %s, want %s", c.name, got, c.want)
			}
		}
	}
}

func TestAttempts(t *testing.T) {
	var past []Job
	for i, state := range []State{Running, Running, Failing, Failing, Running, Passing} {
		past = append(past, Job{Source: Status, Name: "gpu", State: state, ID: int64(i), URL: fmt.Sprint("build/", i/4)})
	}
	copied := run("", "lint", Passing, 10)
	past = append(past, copied, Job{Source: Actions, Name: "lint", State: Passing, ID: 11, Suite: copied.Suite, Started: copied.Started})
	jobs := WithHistory([]Job{{Source: Status, Name: "gpu"}, {Source: Actions, Origin: "ci", Name: "lint"}}, past, map[int64]string{10: "ci"})
	if !slices.Equal(jobs[0].Attempts, []State{Failing, Passing}) || !jobs[0].Flaky() || jobs[1].Tries() != 1 {
		t.Errorf("got %v and %v", jobs[0].Attempts, jobs[1].Attempts)
	}
}

func TestTheFirstRealError(t *testing.T) {
	const noise = "##[group]Run make\necho 'error: only the script'\nshell: bash\n##[endgroup]\n"
	for want, log := range map[string]string{
		"E   assert 1 == 2":                            "ValueError: tolerated\n=== FAILURES ===\n___ test_a ___\nE   assert 1 == 2\nFAILED t.py::test_a\n",
		"[rank3]: RuntimeError: CUDA out of memory.":   "FAILED t.py::test_a\n[rank3]: RuntimeError: CUDA out of memory.\n",
		"\x1b[1ma.cc:3:1: \x1b[31merror: \x1b[0mno":    "FAILED: a.o\n\x1b[1ma.cc:3:1: \x1b[31merror: \x1b[0mno\n",
		"a_test.cc:9: Failure":                         "a_test.cc:9: Failure\n[  FAILED  ] A.B\n",
		"The runner has received a shutdown signal.":   "CUDA error: x\n2026-07-30T13:29:28.1941597Z The runner has received a shutdown signal.\r\n",
		"E   assert late":                              "=== RERUNS ===\nE   CUDA error: once\n=== FAILURES ===\nE   assert late\n",
		"___ test_b ___":                               "t.py::test_a[CUDA out of memory] PASSED\n=== FAILURES ===\n___ test_b ___\nTraceback\nFAILED t.py::test_b\n",
		"7: b_test.cc:9: Failure":                      "a request has timed out after 1s\n7: b_test.cc:9: Failure\n",
		"a.cpp(12,5): error C2065":                     "##[group]Run the build\na.cpp(12,5): error C2065\n##[endgroup]\n",
		"#12 3.45 ld.lld: error: undefined symbol":     "#12 3.45 ld.lld: error: undefined symbol\n",
		"Fatal Python error: Segmentation fault":       "Fatal Python error: Segmentation fault\nFAILED t.py::test_a\n",
		"##[error]Process completed with exit code 1.": "",
		"accuracy regressed":                           "x.cc:1: error: y\naccuracy regressed\n",
	} {
		log = noise + log + "##[error]Process completed with exit code 1.\n"
		index, err := IndexLog(strings.NewReader(log), LogOptions{System: GitHubActions, Patterns: []*regexp.Regexp{regexp.MustCompile("regressed$")}})
		var lines []string
		for line, readErr := range LogLines(strings.NewReader(log)) {
			lines, err = append(lines, line.Text), errors.Join(err, readErr)
		}
		if err != nil || lines[index.Error] != want || index.Folds[0] != (Fold{0, 4}) {
			t.Errorf("got %q with folds %v, want %q", lines[index.Error], index.Folds, want)
		}
	}
}
