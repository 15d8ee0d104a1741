package conventions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/ci"
	"revq/internal/pr"
)

func TestPresetsAreValid(t *testing.T) {
	for _, convention := range presets() {
		if mistake := convention.Check(); mistake != nil {
			t.Errorf("%s: %+v", convention.Repo, mistake)
		}
	}
}

func TestCommands(t *testing.T) {
	var book Book
	way := book.For("Apache/MXNet").Ways(Rerun)[0]
	name, _ := way.JobName(ci.Job{Name: "ci/jenkins/mxnet-validation/unix-gpu"})
	if got := way.Comments([]string{name, "edge"}, ""); !slices.Equal(got, []string{"@mxnet-bot run ci [edge, unix-gpu]"}) {
		t.Errorf("got %q", got)
	}
	if _, safe := way.JobName(ci.Job{Name: "ci/jenkins/x/a] @other-bot merge"}); safe {
		t.Error("a check's name can carry a second command")
	}
	var pipelines []string
	for i := range 11 {
		pipelines = append(pipelines, fmt.Sprint("P", i))
	}
	if got := book.For("microsoft/onnxruntime").Ways(Rerun)[0].Comments(pipelines, ""); len(got) != 2 {
		t.Errorf("11 pipelines went in %d comments", len(got))
	}
	book.Use([]Convention{{Repo: "apache/*", Actions: []Action{{Kind: Rerun, Comment: "/again"}}}})
	if got := book.For("apache/mxnet").Ways(Rerun)[0].Comment; got != "/again" {
		t.Errorf("the user's convention lost to %q", got)
	}
}

func TestVoices(t *testing.T) {
	var book Book
	for _, c := range []struct {
		repo, login, body string
		want              pr.Voice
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
		if got := book.For(c.repo).Voice(pr.Event{Actor: c.login, Text: c.body}); got != c.want {
			t.Errorf("%q: got %v, want %v", c.body, got, c.want)
		}
	}
	landed := &pr.Pull{Brief: pr.Brief{State: pr.Closed}, Labels: []string{"merged"}}
	if book.For("pytorch/pytorch").State(landed) != pr.Merged || book.For("any/repo").State(landed) != pr.Closed {
		t.Error("a pull request closed with the label Merged is merged in pytorch alone")
	}
	if gated := book.For("vllm-project/vllm").Gates(&pr.Detail{Jobs: []ci.Job{{Name: "lint"}}}); len(gated) != 1 {
		t.Errorf("a suite that never started gave %v", gated)
	}
	if ray := book.For("ray-project/ray"); len(ray.Gates(&pr.Detail{})) != 1 || len(ray.Gates(&pr.Detail{Pull: pr.Pull{Labels: []string{"Go"}}})) != 0 {
		t.Error("a suite behind a label waits until the label is there")
	}
}

func TestAJobThatSomeoneAskedForIsAwaited(t *testing.T) {
	rules := new(Book).For("apache/mxnet")
	for talk, want := range map[string]bool{
		"@mxnet-bot run ci [edge, unix-gpu]":                     true,
		"@mxnet-bot run ci [all]":                                true,
		"@mxnet-bot run ci [unix-gpu-cu110]":                     false,
		"@mxnet-bot run ci [unix-gpu]|Unauthorized access seen.": false,
	} {
		var events []pr.Event
		for text := range strings.SplitSeq(talk, "|") {
			events = append(events, pr.Event{Kind: pr.Spoke, Actor: "mxnet-bot", Text: text, At: time.Unix(1, 0)})
		}
		if got := rules.Awaited(rules.Ways(Rerun)[0], "unix-gpu", events, time.Unix(0, 0)); got != want {
			t.Errorf("%q: got %t", talk, got)
		}
	}
}
