package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func TestListAndView(t *testing.T) {
	u := demoUser(t)
	out, _ := u.run(exitDone, "list", "stale reviews")
	holds(t, out, "lumen-ml/trainer#397\tAdd a cosine schedule with restarts\travi-k\trebased\tpassing\tclean\t")
	out, _ = u.run(exitDone, "view", "lumen-ml/trainer#412", "--jq", "[.hidden.status, .hidden.findings[0], .reviews, .ci.jobs[0].attempts]")
	same(t, out, `["complete",{"codepoint":"U+202E","column":27,"level":"danger","line":7,"path":"trainer/access.py","where":"line"},[],1]`+"\n")
	out, _ = u.run(exitDone, "list", "--search", "no-such-title", "--json")
	same(t, out, "[]\n")
	out, _ = u.run(exitDone, "diff", "lumen-ml/trainer#405", "--since-review")
	holds(t, out, `+    batches = load(split="train")`)
	if strings.Contains(out, "README") {
		t.Errorf("the base's change is in:\n%s", out)
	}
	out, _ = u.run(exitDone, "logs", "lumen-ml/trainer#418", "test (3.11)")
	holds(t, out, "E       assert 0.0002 == 0.001")
}

func TestExitCodes(t *testing.T) {
	u := demoUser(t)
	u.run(exitFailed, "view", "lumen-ml/trainer#9")
	u.run(exitUsage, "view", "nonsense")
	u.run(exitUsage, "list", "--nonsense")
	u.run(exitUsage, "request-changes", "lumen-ml/trainer#418")
	u.run(exitRefused, "approve", "lumen-ml/trainer#412")
	u.run(exitRefused, "merge", "lumen-ml/trainer#418")
	u.unplug()
	u.run(exitWaiting, "comment", "lumen-ml/trainer#418", "-m", "from the plane")
	out, _ := u.run(exitDone, "outbox")
	holds(t, out, "from the plane")
	same(t, u.hub.Writes(), "[]")
	u.fault.Store(nil)
	u.run(exitDone, "sync")
	same(t, u.received("comment").Body, "from the plane")
	u.env = []string{"GH_TOKEN="}
	_, notes := u.run(exitSignedOut, "list")
	holds(t, notes, "gh auth login")
}

func TestTheDiffApplies(t *testing.T) {
	files := fakehub.Files{"a b.txt": "one\r\ntwo", "中文.py": "\tx = 1\n", "empty": ""}
	u, _ := onePull(t, fakehub.Pull{}, files, "")
	out, _ := u.run(exitDone, "diff", "a/b#1")
	apply := exec.Command("git", "apply")
	apply.Dir, apply.Stdin = u.home, strings.NewReader(out)
	if said, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%s\n%s", said, out)
	}
	for name, content := range files {
		same(t, u.read(name), content)
	}
}

const hostile = "a\x1b]0;owned\x07b\u202ec\u009b2Jd"

func hostilePull(t *testing.T) *user {
	u, p := onePull(t, fakehub.Pull{Title: hostile, Branch: hostile, Labels: []string{hostile}, Body: hostile + " &#27;]0;owned&#7; `&#x202e;` end-of-body"}, fakehub.Files{hostile: hostile + "\n"}, "")
	u.hub.Do(func() {
		p.Comment("dev", hostile).Run(fakehub.Job{Workflow: "CI", Name: hostile, State: "FAILURE", Log: hostile + " end-of-log\n"})
	})
	return u
}

func harmless(t *testing.T, output string) {
	t.Helper()
	if strings.Contains(output, "\x1b]0;") || strings.ContainsAny(output, "\u202e\u009b") {
		t.Errorf("a stranger's control sequence is in %q", output)
	}
}

func TestCommandsPrintAStrangersTextAsText(t *testing.T) {
	u := hostilePull(t)
	for _, args := range [][]string{{"list"}, {"view", "a/b#1"}, {"diff", "a/b#1"}, {"logs", "a/b#1", hostile}, {"view", "a/b#1", "--jq", ".title, .labels"}} {
		out, notes := u.run(exitDone, args...)
		harmless(t, out+notes)
	}
	out, _ := u.run(exitDone, "view", "a/b#1", "--json")
	var pull struct{ Title string }
	testrig.Must(t, json.Unmarshal([]byte(out), &pull))
	harmless(t, out)
	same(t, pull.Title, hostile)
}

func TestSetUp(t *testing.T) {
	u := newUser(t, demo.New(), "")
	u.run(exitDone, "config", "init")
	holds(t, u.read(".config/revq/config.yaml"), "- lumen-ml/trainer\n")
	u.run(exitUsage, "config", "init")
	out, _ := u.run(exitDone, "doctor")
	holds(t, out, "as you", "7 of 7 named")
	u.write(".config/revq/config.yaml", "keys:\n  approve: x\n")
	_, notes := u.run(exitUsage, "config", "check")
	holds(t, notes, "config.yaml:2:", "both approve and request-changes")
}

func TestTheDocsAreTrue(t *testing.T) {
	u := newUser(t, nil, "")
	reference, _ := u.run(exitDone, "keys")
	written, err := os.ReadFile("../../docs/keys.md")
	testrig.Must(t, err)
	if !strings.HasSuffix(string(written), reference) {
		t.Error("docs/keys.md is out of date; replace its tables with the output of `revq keys --demo`")
	}
	example, err := os.ReadFile("../../docs/example-config.yaml")
	testrig.Must(t, err)
	u.write(".config/revq/config.yaml", string(example))
	u.run(exitDone, "config", "check")
}

func TestTheDemoTouchesNothingOfTheUsers(t *testing.T) {
	u := newUser(t, nil, "not: [valid")
	u.run(exitDone, "approve", "tinyinfer/runtime#1146", "--demo")
	if entries, _ := os.ReadDir(u.home); len(entries) != 1 {
		t.Errorf("the home folder now has %v", entries)
	}
}
