package landing_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func open(t *testing.T, name string) (*Rig, *fakehub.Repo, *fakehub.Pull) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	repo := hub.Repo(name, nil)
	return New(t, hub), repo, repo.Open(fakehub.Pull{Number: 1, Author: "dev", Branch: "topic"}, fakehub.Files{"a.py": "x\n"})
}

func wrote(rig *Rig) string {
	var all []string
	for _, write := range rig.Hub.Writes() {
		all = append(all, strings.TrimSpace(write.Action+" "+write.Body))
	}
	return strings.Join(all, "; ")
}

func TestReruns(t *testing.T) {
	failed := func(workflow, name string) fakehub.Job {
		return fakehub.Job{Workflow: workflow, Name: name, State: "FAILURE"}
	}
	for _, c := range []struct {
		repo        string
		job         fakehub.Job
		want, again string
	}{
		{"apache/mxnet", failed("", "ci/jenkins/mxnet-validation/unix-gpu"), "comment @mxnet-bot run ci [unix-gpu]", "asked for already"},
		{"any/repo", failed("CI", "test"), "rerun-failed-jobs test", "no job has failed"},
		{"tensorflow/tensorflow", failed("", "Kokoro CPU"), "POST labels kokoro:force-run", "asked for already"},
		{"PaddlePaddle/Paddle", failed("", "PR-CI-Py3"), "", "only to the author"},
		{"any/repo", failed("", "buildbot"), "", "`conventions`"},
	} {
		rig, _, p := open(t, c.repo)
		p.Run(c.job)
		rig.Hub.Ago(0)
		_, _, _ = rig.Landing.RerunUnattended(t.Context(), rig.Read(c.repo, 1), nil, showNothing)
		_, _, err := rig.Landing.RerunUnattended(t.Context(), rig.Read(c.repo, 1), nil, showNothing)
		Says(t, err, c.again)
		if wrote(rig) != c.want {
			t.Errorf("%s: got %q, want %q", c.repo, wrote(rig), c.want)
		}
	}
}

func TestStartingAForksRunNamesWhatItWouldRun(t *testing.T) {
	rig, _, p := open(t, "any/repo")
	p.Fork = true
	p.Push("ci", fakehub.Files{".github/workflows/ci.yml": "run: a\u200bb\n"}).Run(fakehub.Job{Workflow: "CI", Name: "test", State: "ACTION_REQUIRED"})
	plan, err := rig.Landing.Start(t.Context(), rig.Read("any/repo", 1), nil)
	Must(t, err)
	if !plan.NeedsForce || plan.Scan.Safe() || !strings.Contains(fmt.Sprint(plan.Warnings), "ci.yml") {
		t.Errorf("the plan is %+v", plan)
	}
	p.Push("swap the code", nil)
	_, err = rig.Landing.Run(t.Context(), plan)
	Says(t, err, "moved from")
}

func TestMerges(t *testing.T) {
	for name, c := range map[string]struct {
		repo       string
		arrange    func(*fakehub.Repo, *fakehub.Pull)
		options    landing.MergeOptions
		want, says string
	}{
		"and the branch goes": {options: landing.MergeOptions{DeleteBranch: true}, want: "merge; delete-branch topic"},
		"a branch in use stays": {options: landing.MergeOptions{DeleteBranch: true}, want: "merge",
			arrange: func(r *fakehub.Repo, _ *fakehub.Pull) { r.Open(fakehub.Pull{Number: 2, Base: "topic"}, nil) }},
		"blocked":              {arrange: func(r *fakehub.Repo, _ *fakehub.Pull) { r.NeedsApproval = true }, says: "needs a review"},
		"blocked, with --auto": {arrange: func(r *fakehub.Repo, _ *fakehub.Pull) { r.NeedsApproval = true }, options: landing.MergeOptions{Auto: true}, want: "AutoMerge"},
		"a queue":              {arrange: func(r *fakehub.Repo, _ *fakehub.Pull) { r.Queue = true }, options: landing.MergeOptions{DeleteBranch: true}, want: "Enqueue"},
		"a ghstack":            {arrange: func(_ *fakehub.Repo, p *fakehub.Pull) { p.Branch = "gh/dev/3/head" }, says: "ghstack"},
		"by a bot":             {repo: "pytorch/pytorch", arrange: func(_ *fakehub.Repo, p *fakehub.Pull) { p.Branch = "gh/dev/3/head" }, want: "comment @pytorchbot merge"},
		"a forbidden method":   {arrange: func(r *fakehub.Repo, _ *fakehub.Pull) { r.RuleMethods = []string{"SQUASH"} }, options: landing.MergeOptions{Method: pr.MergeCommit}, says: "does not allow"},
		"hidden Unicode":       {arrange: func(_ *fakehub.Repo, p *fakehub.Pull) { p.Push("m", fakehub.Files{"b.py": "a\u202eb"}) }, says: "--allow-hidden"},
	} {
		if c.repo == "" {
			c.repo = "any/repo"
		}
		rig, repo, p := open(t, c.repo)
		if c.arrange != nil {
			c.arrange(repo, p)
		}
		_, _, err := rig.Landing.MergeUnattended(t.Context(), pr.Ref{Repo: c.repo, Number: 1}, "", false, c.options, showNothing)
		if wrote(rig) != c.want || (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %q and %v", name, wrote(rig), err)
		}
	}
}

func TestAMergeNeverWaitsAndIsNeverResent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _, _ := open(t, "any/repo")
		merge := func() error {
			_, _, err := rig.Landing.MergeUnattended(t.Context(), pr.Ref{Repo: "any/repo", Number: 1}, "", false, landing.MergeOptions{}, showNothing)
			return err
		}
		rig.Network.Break(On("PUT", 1, Answer(502, "")))
		Says(t, merge(), "not known whether")
		_, err := rig.Outbox.Flush(t.Context(), true)
		Must(t, err)
		if wrote(rig) != "" {
			t.Fatalf("the outbox sent %q", wrote(rig))
		}
		rig.Network.Break(On("PUT", 1, LoseReply))
		Must(t, merge())
	})
}

func TestAMergeStopsAtAWarningThatWasNotShown(t *testing.T) {
	rig, _, p := open(t, "any/repo")
	p.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "SUCCESS"})
	plan, err := rig.Landing.Merge(t.Context(), rig.Read("any/repo", 1), landing.MergeOptions{})
	Must(t, err)
	p.Run(fakehub.Job{Workflow: "CI", Name: "gpu", State: "FAILURE"})
	_, err = rig.Landing.Run(t.Context(), plan)
	Says(t, err, "CI is failing")
}

func TestABotIsAskedToMergeOnce(t *testing.T) {
	rig, _, _ := open(t, "pytorch/pytorch")
	rig.Hub.Ago(0)
	merge := func() error {
		_, _, err := rig.Landing.MergeUnattended(t.Context(), pr.Ref{Repo: "pytorch/pytorch", Number: 1}, "", false, landing.MergeOptions{}, showNothing)
		return err
	}
	Must(t, merge())
	Says(t, merge(), "asked to merge")
}

func TestAMergeCarriesItsMessage(t *testing.T) {
	rig, _, _ := open(t, "any/repo")
	plan, err := rig.Landing.Merge(t.Context(), rig.Read("any/repo", 1), landing.MergeOptions{Message: "My title"})
	Must(t, err)
	_, err = rig.Landing.Run(t.Context(), plan)
	Must(t, err)
	if !strings.Contains(fmt.Sprint(rig.Network.Take()), `"commit_title":"My title"`) {
		t.Error("the merge went without its message")
	}
}
