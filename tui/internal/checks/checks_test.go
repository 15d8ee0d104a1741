package checks_test

import (
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/checks"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

const failedLog = "##[group]Set up\ninstalling numpy\n##[endgroup]\nrunning\n##[error]assert 1 == 2\n"

func openTab(t *testing.T, s *Scene) (*uitest.Host, *checks.Tab) {
	host := uitest.New(t)
	tab := checks.New(host, checks.Options{Logs: s.Logs})
	tab.Show(s.Detail())
	host.PushTab(tab)
	return host, tab
}

// openChecks shows a workflow in which lint has passed and unit has failed.
func openChecks(t *testing.T) (*uitest.Host, *checks.Tab) {
	s := NewScene(t, "a/b")
	s.Pull.Pass("CI", "lint")
	s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "unit", State: "FAILURE", Log: failedLog})
	return openTab(t, s)
}

func openLog(t *testing.T) *uitest.Host {
	t.Setenv("TMPDIR", t.TempDir())
	host, _ := openChecks(t)
	host.Press(keys.Open)
	return host
}

func TestTheCursorStartsOnTheFailure(t *testing.T) {
	host, _ := openChecks(t)
	host.IsOn("unit")
}

func TestTheCursorStartsOnAFailureWhoseLogCanBeRead(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Run(fakehub.Job{Name: "a-status-with-no-log", State: "FAILURE"})
	s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "unit", State: "FAILURE", Log: failedLog})
	host, _ := openTab(t, s)
	host.IsOn("unit")
}

func TestEnterFoldsAWorkflow(t *testing.T) {
	host, _ := openChecks(t)
	host.Shows("lint")
	host.Press(keys.Top, keys.Open)
	host.Hides("lint")
}

func TestJobsStaySelectedUntilCleared(t *testing.T) {
	host, tab := openChecks(t)
	host.Press(keys.Select)
	if jobs, _ := tab.Narrow(); len(jobs) != 1 {
		t.Errorf("%v are selected", jobs)
	}
	host.Press(keys.Back)
	if jobs, _ := tab.Narrow(); len(jobs) != 0 {
		t.Errorf("%v are still selected", jobs)
	}
}

func TestNoChecksIsNotAPass(t *testing.T) {
	host, _ := openTab(t, NewScene(t, "a/b"))
	host.Shows("That is not a pass")
	host.Press(keys.Open)
	host.Shows("there are no jobs here")
}

func TestALogOpensAtItsError(t *testing.T) {
	openLog(t).IsOn("assert 1 == 2")
}

func TestEnterUnfoldsAGroupOfTheLog(t *testing.T) {
	host := openLog(t)
	host.Hides("installing numpy")
	host.Press(keys.Up, keys.Up, keys.Open)
	host.Shows("installing numpy")
}

func TestASearchOfTheLogLooksInsideFolds(t *testing.T) {
	host := openLog(t)
	host.Press(keys.Search)
	host.Answer("numpy")
	host.IsOn("installing numpy")
}

func TestEnterOutsideAGroupSaysWhyItDoesNothing(t *testing.T) {
	host := openLog(t)
	host.Press(keys.Open)
	host.Shows("in no group")
}
