package landing_test

import (
	"cmp"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func actionsJob(name, state string) fakehub.Job {
	return fakehub.Job{Workflow: "CI", Name: name, State: state}
}

// rerunNamed does what `revq rerun` does.
func rerunNamed(t *testing.T, s *Scene, names ...string) (landing.Plan, error) {
	t.Helper()
	d := s.Detail()
	var chosen []ci.Key
	for _, name := range names {
		jobs, err := landing.Find(d.Jobs, name)
		Must(t, err)
		chosen = append(chosen, jobs[0].Key())
	}
	plan, _, err := s.Landing.RerunUnattended(t.Context(), d, chosen, showNothing)
	return plan, err
}

func TestARerunIsRefusedWithTheReason(t *testing.T) {
	failed := actionsJob("test", "FAILURE")
	held := actionsJob("test", "ACTION_REQUIRED")
	for name, c := range map[string]struct {
		repo, permission string
		jobs             []fakehub.Job
		named            []string
		says             string
	}{
		"nothing failed": {jobs: []fakehub.Job{actionsJob("test", "SUCCESS")}, says: "no job has failed"},
		"held, unnamed":  {jobs: []fakehub.Job{held}, says: "no job has failed"},
		"a reader":       {permission: "READ", jobs: []fakehub.Job{failed}, says: "needs write access"},
		"running": {
			jobs:  []fakehub.Job{actionsJob("test", "PENDING")},
			named: []string{"test"},
			says:  "test is already running",
		},
		"its workflow is running": {
			jobs: []fakehub.Job{failed, actionsJob("lint", "PENDING")},
			says: "CI is still running",
		},
		"not CI": {
			repo: "kubeflow/pipelines",
			jobs: []fakehub.Job{{Name: "tide", State: "FAILURE"}},
			says: "no job has failed",
		},
		"a name that holds a command": {
			repo: "apache/mxnet",
			jobs: []fakehub.Job{{Name: "ci/jenkins/x/a] @other-bot merge", State: "FAILURE"}},
			says: "not safe",
		},
		"a bot that would not listen": {
			repo:       "apache/mxnet",
			permission: "READ",
			jobs:       []fakehub.Job{{Name: "ci/jenkins/x/edge", State: "FAILURE"}},
			says:       "would ignore you",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, cmp.Or(c.repo, plainRepo))
			s.Repo.Permission = c.permission
			for _, job := range c.jobs {
				s.Pull.Run(job)
			}
			_, err := rerunNamed(t, s, c.named...)
			s.Refused(err, c.says)
		})
	}
}

func TestNoCIIsRunOnAClosedPullRequest(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Pull.Run(actionsJob("test", "FAILURE")).Close()
	_, err := s.Landing.Rerun(t.Context(), s.Detail(), nil)
	s.Refused(err, "is closed")
	_, err = s.Landing.Start(t.Context(), s.Detail(), nil)
	s.Refused(err, "is closed")
	s.Pull.Run(fakehub.Job{Workflow: "GPU", Name: "train", State: "ACTION_REQUIRED"})
	_, err = s.Landing.Start(t.Context(), s.Detail(), nil)
	s.Refused(err, "is closed")
}

func TestAStartIsRefusedWithTheReason(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Pull.Pass("Lint", "lint")
	_, err := s.Landing.Start(t.Context(), s.Detail(), nil)
	s.Refused(err, "nothing here can be started")

	s.Repo.Permission = "READ"
	s.Pull.Run(actionsJob("test", "ACTION_REQUIRED"))
	_, err = s.Landing.Start(t.Context(), s.Detail(), nil)
	s.Refused(err, "needs write access")
}

func TestARiskyForkIsNotStartedUnattended(t *testing.T) {
	changeWorkflow := func(s *Scene) { s.Pull.Push("CI", fakehub.Files{".github/workflows/ci.yml": "on: push\n"}) }
	for name, push := range map[string]func(*Scene){
		"a changed workflow": changeWorkflow,
		"hidden Unicode":     (*Scene).PushHidden,
		"a partial scan":     (*Scene).PushUnscannable,
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, plainRepo)
			s.Pull.Fork = true
			push(s)
			s.Pull.Run(actionsJob("test", "ACTION_REQUIRED"))
			_, err := rerunNamed(t, s, "CI")
			s.Refused(err, "start it from there")
		})
	}
}

func TestOnlyTheNamedRunOfAForkIsStarted(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Pull.Fork = true
	s.Pull.Run(actionsJob("test", "ACTION_REQUIRED"))
	s.Pull.Run(fakehub.Job{Workflow: "GPU", Name: "train", State: "ACTION_REQUIRED"})
	_, err := rerunNamed(t, s, "CI")
	Must(t, err)
	s.Wrote("approve test")
}

func TestAHeldRunIsNotStartedAlongWithARerun(t *testing.T) {
	s := NewScene(t, "sgl-project/sglang") // its bot is asked for any job
	s.Pull.Fork = true
	s.Pull.Run(actionsJob("test", "FAILURE"))
	s.Pull.Run(fakehub.Job{Workflow: "GPU", Name: "train", State: "ACTION_REQUIRED"})
	plan, err := rerunNamed(t, s, "test", "GPU")
	Must(t, err)
	s.Wrote("comment /rerun-failed-ci")
	if !strings.Contains(strings.Join(plan.Notes, "; "), "GPU has not been started") {
		t.Errorf("the notes are %q", plan.Notes)
	}
}

func TestOfSomeFailedJobsOnlyOneIsRunAgain(t *testing.T) {
	s := NewScene(t, plainRepo)
	for _, name := range []string{"docs", "lint", "test"} {
		s.Pull.Run(actionsJob(name, "FAILURE"))
	}
	plan, err := rerunNamed(t, s, "docs", "lint")
	Must(t, err)
	s.Wrote("rerun docs")
	if plan.Steps[0].What != "re-run in CI: docs" || len(plan.Notes) != 1 {
		t.Errorf("the step is %q, with the notes %q", plan.Steps[0].What, plan.Notes)
	}
}

func TestOnlyTheStepsThatWereShownAreRun(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Pull.Run(actionsJob("test", "FAILURE"))
	plan, err := s.Landing.Rerun(t.Context(), s.Detail(), nil)
	Must(t, err)
	s.Pull.Run(actionsJob("deploy", "FAILURE"))
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "has changed since this was shown")
}

func TestAnUnknownJobIsNotTakenForAllJobs(t *testing.T) {
	_, err := landing.Find([]ci.Job{{Name: "test"}}, "tset")
	Says(t, err, `no job is called "tset"`)
}

func TestAConventionThatUsesTheAPIGivesAReaderNoRight(t *testing.T) {
	s := NewScene(t, plainRepo)
	s.Repo.Permission = "READ"
	s.Conventions.Use([]conventions.Convention{{Repo: plainRepo, Actions: []conventions.Action{{Kind: conventions.Rerun}}}})
	s.Refused(s.Landing.MayRunCI(&s.Detail().Pull), "needs write access")
}
