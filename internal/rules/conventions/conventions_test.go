package conventions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

func TestPresetsAreValid(t *testing.T) {
	for _, convention := range presets() {
		if mistake := convention.Check(); mistake != nil {
			t.Errorf("%s: %+v", convention.Repo, mistake)
		}
	}
}

func TestCommands(t *testing.T) {
	var registry Registry
	rule := registry.For("Apache/MXNet").ActionRules(Rerun, &pr.Pull{})[0]
	name, _ := rule.JobName(ci.Job{Name: "ci/jenkins/mxnet-validation/unix-gpu"})
	if got := rule.Comments([]string{name, "edge"}, ""); !slices.Equal(got, []string{"@mxnet-bot run ci [edge, unix-gpu]"}) {
		t.Errorf("got %q", got)
	}
	if _, safe := rule.JobName(ci.Job{Name: "ci/jenkins/x/a] @other-bot merge"}); safe {
		t.Error("a check's name can carry a second command")
	}
	var pipelines []string
	for i := range 11 {
		pipelines = append(pipelines, fmt.Sprint("P", i))
	}
	if got := registry.For("microsoft/onnxruntime").ActionRules(Rerun, &pr.Pull{})[0].Comments(pipelines, ""); len(got) != 2 {
		t.Errorf("11 pipelines went in %d comments", len(got))
	}
	registry.Use([]Convention{{Repo: "apache/*", Actions: []Action{{Kind: Rerun, Comment: "/again"}}}})
	if got := registry.For("apache/mxnet").ActionRules(Rerun, &pr.Pull{})[0].Comment; got != "/again" {
		t.Errorf("the user's convention lost to %q", got)
	}
}

func TestVoices(t *testing.T) {
	var registry Registry
	for _, c := range []struct {
		repo, login, body string
		want              pr.CommentClass
	}{
		{"apache/mxnet", "dev", "@mxnet-bot run ci [unix-gpu, edge]\r\n", pr.Command},
		{"apache/mxnet", "dev", "Flaky again. @mxnet-bot run ci [unix-gpu]", pr.Person},
		{"apache/mxnet", "mxnet-bot", "Jenkins CI successfully triggered : [edge]", pr.Chatter},
		{"apache/mxnet", "mxnet-bot", "Unauthorized access detected.", pr.Person},
		{"microsoft/onnxruntime", "dev", "/azp run Linux CPU CI Pipeline,Windows GPU CI Pipeline", pr.Command},
		{"microsoft/onnxruntime", "dev", "/azp run seems to be broken for me", pr.Person},
		{"apache/mxnet", "dev", "@mxnet-bot run ci [why does this keep failing]", pr.Person},
		{"any/repo", "azure-pipelines[bot]", "successfully started running 1 pipeline(s), but failed to run 2", pr.Person},
		{"any/repo", "jenkins", "Build finished. Test FAILed.", pr.Report},
		{"any/repo", "jenkins", "Build started sha1 is merged.", pr.Chatter},
		{"any/repo", "dev", "Build finished, but it crashes on my machine", pr.Person},
	} {
		if got := registry.For(c.repo).Classify(pr.Event{Actor: c.login, Text: c.body}); got != c.want {
			t.Errorf("%q: got %v, want %v", c.body, got, c.want)
		}
	}
	landed := &pr.Pull{Brief: pr.Brief{State: pr.Closed}, Labels: []string{"merged"}}
	if registry.For("pytorch/pytorch").State(landed) != pr.Merged || registry.For("any/repo").State(landed) != pr.Closed {
		t.Error("a pull request closed with the label Merged is merged in pytorch alone")
	}
}

func TestGates(t *testing.T) {
	for name, c := range map[string]struct {
		repo   string
		labels []string
		job    ci.Job
		want   ci.State
	}{
		"a suite that never started":  {"vllm-project/vllm", nil, ci.Job{Name: "lint", State: ci.Passing}, ci.Waiting},
		"a suite that has":            {"vllm-project/vllm", nil, ci.Job{Name: "buildkite/ci/pr", State: ci.Passing}, ci.Passing},
		"a suite behind a label":      {"ray-project/ray", nil, ci.Job{Name: "lint", State: ci.Passing}, ci.Waiting},
		"the label, in another case":  {"ray-project/ray", []string{"Go"}, ci.Job{Name: "lint", State: ci.Passing}, ci.Passing},
		"a labelled suite that ran":   {"sgl-project/sglang", []string{"run-ci"}, ci.Job{Workflow: "PR Test", Name: "a", State: ci.Passing}, ci.Passing},
		"a labelled one that did not": {"sgl-project/sglang", []string{"run-ci"}, ci.Job{Workflow: "PR Test", Name: "a", State: ci.Skipped}, ci.Waiting},
	} {
		p := &pr.Pull{Brief: pr.Brief{State: pr.Open}, Labels: c.labels}
		jobs := new(Registry).For(c.repo).ApplyTo(p, []ci.Job{c.job}, true)
		if got := ci.Summarize(jobs, "").State; got != c.want {
			t.Errorf("%s: CI is %s, want %s", name, got, c.want)
		}
	}
}

func TestPresetsFollowTheirRepos(t *testing.T) {
	var registry Registry
	if registry.For("apache/tvm").MergeBot(&pr.Pull{}) != nil || registry.For("NVIDIA/cudf").MergeBot(&pr.Pull{}) == nil {
		t.Error("cudf merges by its bot, and TVM does not")
	}
	if !registry.For("openvinotoolkit/openvino").IsRelease("releases/2026/2") {
		t.Error("releases/2026/2 is a release branch")
	}
	if registry.For("kubeflow/pipelines").Trailer().Name == "" {
		t.Error("Kubeflow's commits need a sign-off")
	}
}

func TestAJobThatSomeoneAskedForIsAwaited(t *testing.T) {
	rules := new(Registry).For("apache/mxnet")
	for talk, want := range map[string]bool{
		"@mxnet-bot run ci [edge, unix-gpu]":                     true,
		"@mxnet-bot run ci [all]":                                true,
		"@mxnet-bot run ci [unix-gpu-cu110]":                     false,
		"@mxnet-bot run ci [unix-gpu]|Unauthorized access seen.": false,
	} {
		var events []pr.Event
		for text := range strings.SplitSeq(talk, "|") {
			events = append(events, pr.Event{Kind: pr.IssueCommented, Actor: "mxnet-bot", Text: text, At: time.Unix(1, 0)})
		}
		if got := rules.IsRequested(rules.ActionRules(Rerun, &pr.Pull{})[0], "unix-gpu", events, time.Unix(0, 0)); got != want {
			t.Errorf("%q: got %t", talk, got)
		}
	}
}
