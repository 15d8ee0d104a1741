package checks_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/checks"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

const twoFailures = `=== FAILURES ===
___ test_sum ___
E   assert 3 == 4
a.py:2: AssertionError
___ test_mean ___
E   assert 1.5 == 2
=== short test summary info ===
FAILED t.py::test_sum
FAILED t.py::test_mean
`

func failing(name, log string) fakehub.Job {
	return fakehub.Job{Workflow: "CI", Name: name, State: "FAILURE", Log: log}
}

// story is the tab on a scene, with what it has asked of the rest of the program.
type story struct {
	*uitest.Host
	tab   *checks.Tab
	asked []string
}

func tell(t *testing.T, s *Scene) *story {
	st := &story{Host: uitest.New(t)}
	note := func(text string) { st.asked = append(st.asked, text) }
	st.tab = checks.New(st.Host, checks.Options{
		Logs:   s.Logs,
		Browse: note,
		Copy:   func(text, _ string) { note(text) },
		GoTo:   func(_ *pr.Detail, place ci.Place, _ func()) { note(place.String()) },
	})
	st.tab.Show(s.Detail())
	st.PushTab(st.tab)
	return st
}

func (st *story) hasAsked(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(st.asked, "|"); got != want {
		t.Errorf("it asked for %q, want %q", got, want)
	}
}

func tellOfLog(t *testing.T, log string) *story {
	s := NewScene(t, "a/b")
	s.Pull.Run(failing("unit", log))
	return tell(t, s)
}

func TestThePaneSaysWhatFailed(t *testing.T) {
	st := tellOfLog(t, twoFailures)
	st.Shows("✗ t.py::test_sum  assert 3 == 4")
	st.Shows("✗ t.py::test_mean  assert 1.5 == 2")
	st.Shows("│ a.py:2: AssertionError")
	st.Shows("the base never ran this job")
}

func TestColumnsThatNoJobFillsLeaveTheirRoomToTheError(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Run(fakehub.Job{Name: "jenkins", State: "FAILURE", Build: fakehub.JenkinsBuild("a", 1, "KeyError: 1")})
	named := []conventions.LogSource{{Kind: ci.Jenkins, Origin: fakehub.CIOrigin}}
	s.Conventions.Use([]conventions.Convention{{Repo: "a/b", Logs: named}})
	tell(t, s).IsOn("jenkins" + strings.Repeat(" ", len("    59m59s  ")) + "KeyError: 1")
}

func TestThePanesTitleKeepsWhatDiffers(t *testing.T) {
	s := NewScene(t, "a/b")
	for _, last := range []string{"debug", "release"} {
		s.Pull.Pass("CI", strings.Repeat("linux ", 100)+last)
	}
	tell(t, s).Shows("debug ─")
}

func TestShardsThatFailAlikeReadAsOneCause(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Pass("CI", "lint")
	for shard := range 12 {
		s.Pull.Run(failing(fmt.Sprintf("shard %02d", shard), fmt.Sprintf("FAILED t.py::t%d - ImportError: no k", shard)))
	}
	st := tell(t, s)
	st.Shows("12 jobs fail alike  ImportError: no k")
	st.Shows("12 listed above")
	st.IsOn("shard 00")
	st.Hides("shard 07")
	st.Press(keys.Up, keys.Select)
	if jobs, _ := st.tab.Narrow(); len(jobs) != 12 {
		t.Errorf("%d jobs are selected", len(jobs))
	}
	st.Press(keys.Search)
	st.Answer("shard 07")
	st.IsOn("shard 07")
	st.Press(keys.Top, keys.Open)
	st.Shows("shard 11")
}

func TestOnlySoManyLogsAreReadAhead(t *testing.T) {
	s := NewScene(t, "a/b")
	for shard := range 40 {
		s.Pull.Run(failing(fmt.Sprintf("shard %02d", shard), "no error"))
	}
	st := tell(t, s)
	s.Network.Take()
	st.Settle()
	if requests := s.Network.Take(); len(requests) != 24 {
		t.Errorf("%d requests were made", len(requests))
	}
	st.Press(keys.Bottom)
	st.Shows("│ no error")
}

func TestATestThatFailsElsewhereSaysSo(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Repo.RunOnMain(failing("unit", "FAILED t.py::test_sum"))
	s.Pull.Run(failing("unit", twoFailures))
	s.Repo.Open(fakehub.Pull{Number: 2, Author: "dev"}, nil).Run(failing("other", "FAILED t.py::test_mean"))
	other := s.Read("a/b", 2)
	_, err := s.Logs.Diagnose(t.Context(), joblog.Subject{Ref: other.Ref, Head: other.Head, Job: other.Jobs[0]})
	Must(t, err)
	st := tell(t, s)
	st.Shows("assert 3 == 4  also fails on the base\n")
	st.Shows("assert 1.5 == 2  also fails on #2\n")
}

func TestALogThatCouldNotBeReadIsTriedAgainOnARefresh(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Run(failing("unit", twoFailures))
	s.Network.Break(On("/logs", 1, Answer(404, "{}")))
	st := tell(t, s)
	st.Shows("? log not read")
	st.Shows("The log could not be read")
	st.tab.Show(s.Detail())
	st.Shows("test_sum")
}

func TestBracesStepThroughErrors(t *testing.T) {
	st := tellOfLog(t, twoFailures)
	st.Press(keys.Open, keys.NextError)
	st.IsOn("assert 1.5 == 2")
	st.Shows("Error 2 of 2: t.py::test_mean")
	st.Press(keys.Up, keys.PrevError)
	st.IsOn("assert 3 == 4")
	st.Press(keys.PrevError)
	st.IsOn("assert 1.5 == 2")
}

func TestEnterOnAFailureGoesToItsLine(t *testing.T) {
	st := tellOfLog(t, twoFailures)
	st.Press(keys.Open, keys.Open)
	st.hasAsked(t, "a.py:2")
}

func TestLinesAreCopiedAsPlainText(t *testing.T) {
	st := tellOfLog(t, "\x1b[31mKeyError: 1\x1b[0m\n\x1b]0;title\a\bnext\n")
	st.Press(keys.Open, keys.CopyLog, keys.SelectLog, keys.Down, keys.CopyLog)
	if len(st.asked) != 2 || st.asked[0] != "KeyError: 1" || !strings.HasSuffix(st.asked[1], "next") ||
		!strings.HasPrefix(st.asked[1], "KeyError: 1\n") || strings.ContainsAny(st.asked[1], "\x1b\b") {
		t.Errorf("it copied %q", st.asked)
	}
}

func TestTooMuchIsNotCopied(t *testing.T) {
	st := tellOfLog(t, strings.Repeat(strings.Repeat("x", 100)+"\n", 6000))
	st.Press(keys.Open, keys.SelectLog, keys.Top, keys.CopyLog)
	st.Shows("over 512 KiB")
	st.hasAsked(t, "")
}

func buildkiteScene(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	s.Pull.Run(fakehub.Job{Name: "buildkite/ci", State: "FAILURE", Build: fakehub.BuildkiteBuild("o", "p", 1,
		fakehub.Job{Name: "cpu", Log: "~~~ Set up\ninstalling\n--- Test\nKeyError: 1\n"},
		fakehub.Job{Name: "gpu", Log: "--- Build\nk.cu(1): error: no\n"},
	)})
	return s
}

func TestABuildOpensAtItsFailedJobs(t *testing.T) {
	s := buildkiteScene(t)
	named := []conventions.LogSource{{Kind: ci.Buildkite, Origin: fakehub.CIOrigin}}
	s.Conventions.Use([]conventions.Convention{{Repo: "a/b", Logs: named}})
	st := tell(t, s)
	st.Shows("in gpu")
	st.Press(keys.Open)
	st.IsOn("KeyError: 1")
	st.Shows("▸ Set up")
	st.Shows("k.cu(1)")
	st.Press(keys.NextError, keys.BrowseLog)
	st.IsOn("k.cu(1)")
	st.hasAsked(t, fakehub.CIOrigin+"/o/p/builds/1#00000000-0000-4000-8000-000000000001")
}

func TestAnOriginThatIsNotNamedLeadsToTheBrowser(t *testing.T) {
	st := tell(t, buildkiteScene(t))
	st.Shows("logs: [{kind: buildkite, origin: 'https://ci.example'}]")
	st.Press(keys.Open)
	st.hasAsked(t, fakehub.CIOrigin+"/o/p/builds/1")
}

func TestALogThatEndsWithAGroupShowsWhereItEnded(t *testing.T) {
	tellOfLog(t, "").Shows("this is where it ended")
}
