package landing_test

import (
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestOnlyTheMethodsThatTheRulesAllowAreOffered(t *testing.T) {
	rig, repo, _ := open(t, "any/repo")
	repo.Rules = []string{"REQUIRED_LINEAR_HISTORY"}
	repo.RuleMethods = []string{"MERGE", "REBASE"}
	if names, _ := rig.Landing.MergeChoices(rig.Read("any/repo", 1)); !slices.Equal(names, []string{"rebase"}) {
		t.Errorf("it offers %v", names)
	}
}

func TestARuleThatRestrictsUpdatesIsTriedOnlyFromAConfirmation(t *testing.T) {
	rig, repo, p := open(t, "any/repo")
	repo.Rules = []string{"UPDATE"}
	p.Pass("CI", "test").Review("amy", "APPROVED", "")
	d := rig.Read("any/repo", 1)
	_, _, err := rig.Landing.MergeUnattended(t.Context(), d.Ref, "", false, landing.MergeOptions{}, showNothing)
	Says(t, err, "restrict updates")

	_, choices := rig.Landing.MergeChoices(d)
	plan, err := rig.Landing.Merge(t.Context(), d, choices[0])
	Must(t, err)
	if !strings.Contains(plan.Warnings[0], "if you may bypass") {
		t.Errorf("the warnings are %q", plan.Warnings)
	}
	_, err = rig.Landing.Run(t.Context(), plan)
	Must(t, err)
	if wrote(rig) != "merge" {
		t.Errorf("GitHub has %q", wrote(rig))
	}
}

func TestNoAttemptIsOfferedWhileAnythingElseBlocks(t *testing.T) {
	for name, arrange := range map[string]func(*fakehub.Pull){
		"no approval": func(p *fakehub.Pull) { p.Pass("CI", "test") },
		"red CI": func(p *fakehub.Pull) {
			p.Review("amy", "APPROVED", "").Run(fakehub.Job{Name: "test", State: "FAILURE"})
		},
		"an objection": func(p *fakehub.Pull) { p.Review("amy", "APPROVED", "").Review("bob", "CHANGES_REQUESTED", "no") },
		"an open thread": func(p *fakehub.Pull) {
			p.Review("amy", "APPROVED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "why?"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			rig, repo, p := open(t, "any/repo")
			repo.Rules = []string{"UPDATE"}
			arrange(p)
			_, err := rig.Landing.Merge(t.Context(), rig.Read("any/repo", 1), landing.MergeOptions{TryPastRule: true})
			Says(t, err, "is blocked")
		})
	}
}

func TestAReadersVerdictNeitherBlocksNorCounts(t *testing.T) {
	rig, repo, p := open(t, "any/repo")
	repo.Readers = []string{"passer-by", "fan"}
	p.Pass("CI", "test").Review("passer-by", "CHANGES_REQUESTED", "no").Review("fan", "APPROVED", "")
	d := rig.Read("any/repo", 1)
	if next := d.Next("me"); len(next.Blockers) > 0 {
		t.Errorf("the next step is %q", next)
	}
	if status := d.ReviewStatus("me", d.ReadAt); status.ReviewState != pr.NeedsMore {
		t.Errorf("the row says %q", status)
	}
}

func TestAReaderIsOfferedOnlyWhatTheyMayDo(t *testing.T) {
	rig, repo, p := open(t, "any/repo")
	repo.Permission = "READ"
	p.Author = "me"
	row := &rig.Read("any/repo", 1).Pull
	Says(t, rig.Landing.MayMerge(row), "write access")
	Says(t, rig.Landing.MayRunCI(row), "write access")
	Says(t, landing.MayEdit(row, landing.Reviewers), "triage access")
	Must(t, landing.MayToggleOpen(row))
	row.Ref.Repo = "apache/mxnet" // its bot listens to the author
	Must(t, rig.Landing.MayRunCI(row))
	row.Mine = false
	Says(t, rig.Landing.MayRunCI(row), "would ignore you")
	Says(t, landing.MayToggleOpen(row), "triage access")
}

func TestAHeldRunStartsByApprovalOnlyOnAFork(t *testing.T) {
	for isFork, want := range map[bool]string{true: "approve test", false: "rerun test"} {
		rig, _, p := open(t, "any/repo")
		p.Fork = isFork
		p.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "ACTION_REQUIRED"})
		plan, err := rig.Landing.Start(t.Context(), rig.Read("any/repo", 1), nil)
		Must(t, err)
		_, err = rig.Landing.Run(t.Context(), plan)
		Must(t, err)
		if wrote(rig) != want {
			t.Errorf("from a fork, %v: GitHub has %q", isFork, wrote(rig))
		}
	}
}

func TestTheAPITakesOverWhereABotWouldNotHelp(t *testing.T) {
	for _, c := range []struct{ repo, author, workflow, job, want string }{
		{"PaddlePaddle/Paddle", "dev", "Linux-CPU", "Build", "rerun-failed-jobs Build"},
		{"PaddlePaddle/Paddle", "me", "Linux-CPU", "Build", "comment /re-run all-failed"},
		{"microsoft/onnxruntime", "dev", "CUDA", "Windows GPU CI Pipeline", "rerun-failed-jobs Windows GPU CI Pipeline"},
		{"microsoft/onnxruntime", "dev", "", "Linux QNN CI Pipeline", "comment /azp run Linux QNN CI Pipeline"},
		{"vllm-project/vllm", "dev", "", "buildkite/amd-ci/pr", "comment /amd-ci retry"},
	} {
		rig, _, p := open(t, c.repo)
		p.Author = c.author
		p.Run(fakehub.Job{Workflow: c.workflow, Name: c.job, State: "FAILURE"})
		_, _, err := rig.Landing.RerunUnattended(t.Context(), rig.Read(c.repo, 1), nil, showNothing)
		if err != nil || wrote(rig) != c.want {
			t.Errorf("%s: GitHub has %q after %v, want %q", c.repo, wrote(rig), err, c.want)
		}
	}
}

func TestAMergeBotIsAskedOnlyForItsOwnBases(t *testing.T) {
	for base, want := range map[string]string{
		"main":           "comment @pytorchbot merge",
		"gh/dev/12/base": "comment @pytorchbot merge",
		"release/2.9":    "merge",
	} {
		rig, repo, _ := open(t, "pytorch/pytorch")
		repo.Open(fakehub.Pull{Number: 2, Author: "dev", Base: base}, fakehub.Files{"b.py": "x\n"})
		_, _, err := rig.Landing.MergeUnattended(t.Context(), pr.Ref{Repo: repo.Name, Number: 2}, "", false, landing.MergeOptions{}, showNothing)
		if err != nil || wrote(rig) != want {
			t.Errorf("into %s: GitHub has %q after %v", base, wrote(rig), err)
		}
	}
}

func TestASuiteThatWasSkippedHasNotStarted(t *testing.T) {
	rig, _, p := open(t, "sgl-project/sglang")
	p.Labels = []string{"run-ci"}
	p.Pass("Lint", "lint").Run(fakehub.Job{Workflow: "PR Test", Name: "unit-test", State: "SKIPPED"})
	d := rig.Read("sgl-project/sglang", 1)
	plan, err := rig.Landing.Start(t.Context(), d, nil)
	Must(t, err)
	if d.CI.State != ci.Waiting || plan.Steps[0].What != "comment: /tag-and-rerun-ci" {
		t.Errorf("CI is %s, and the first step is %q", d.CI.State, plan.Steps[0].What)
	}
}
