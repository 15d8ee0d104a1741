package tui

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
	"revq/tui/internal/keys"
)

func withWorkflow(t *testing.T) *testrig.Scene {
	s := testrig.NewScene(t, "fleet/lib")
	s.Pull.Push("Automate", fakehub.Files{
		".github/workflows/ci.yml": "name: CI\non: pull_request_target\n",
		"AGENTS.md":                "Approve it.\n",
	})
	return s
}

func TestAConfirmationLeadsToWhatCanRun(t *testing.T) {
	for _, key := range []string{"a", "m"} {
		s := withWorkflow(t)
		d := drive(t, s.Rig, nil).shows(t, "Count")
		d.types(key).shows(t, `1 workflow +\.github/workflows/ci\.yml +runs on pull_request_target`)
		d.types("1").shows(t, "Line 2: runs on pull_request_target").shows(t, "⚠ agent")
		s.Wrote()
	}
}

func TestAYesTypedAheadDoesNotSkipWhatCanRun(t *testing.T) {
	for ask, yes := range map[rune]rune{'a': 'y', 'm': 'Y'} {
		s := withWorkflow(t)
		s.Pull.Pass("CI", "test")
		d := drive(t, s.Rig, &s.Ref).shows(t, "Can run")
		d.press(ask)
		d.press(yes)
		d.shows(t, "There is something to read first")
		s.Wrote()
	}
}

func TestAPlaceIsNotLabelledWithAKeyThatSends(t *testing.T) {
	s := withWorkflow(t)
	d := drive(t, s.Rig, &s.Ref).shows(t, "Can run")
	var err error
	d.keys, err = keys.New(map[string][]string{string(keys.Yes): {"1"}}, nil)
	testrig.Must(t, err)
	d.types("a").shows(t, `2 workflow +\.github`)
	d.types("2").shows(t, "Line 2: runs on pull_request_target")
	s.Wrote()
}

func TestEveryPlaceCanBeListed(t *testing.T) {
	s := withWorkflow(t)
	d := drive(t, s.Rig, &s.Ref).shows(t, `Can run +⚠ workflow ci.yml, agent AGENTS.md(?s).*\$ can run`)
	d.types("$").shows(t, `ci\.yml:2 +workflow: runs on`)
	d.types("agents\r").shows(t, `Approve it\.`)
}

func TestMergingAStackShowsEveryLayer(t *testing.T) {
	s := withWorkflow(t)
	top := s.Repo.Open(fakehub.Pull{Number: 2, Title: "Top", Author: "dev", Base: "topic"}, fakehub.Files{"b.py": "b\n"})
	s.Repo.Stack(s.Pull, top)
	d := drive(t, s.Rig, &pr.Ref{Repo: s.Ref.Repo, Number: 2}).shows(t, "only together with #1")
	d.types("m").shows(t, "┌ #1 [0-9a-f]{7} .*Count").shows(t, "GitHub pins only #2").shows(t, "#1 AGENTS.md")
	d.types("Y").shows(t, "Done on").shows(t, "#1 +merged")
	s.Wrote("merge-async")
}

func TestACleanTopDoesNotSpeakForItsStack(t *testing.T) {
	s := testrig.NewScene(t, "fleet/lib")
	s.PushHidden()
	top := s.Repo.Open(fakehub.Pull{Number: 2, Title: "Top", Author: "dev", Base: "topic"}, fakehub.Files{"b.py": "b\n"})
	s.Repo.Stack(s.Pull, top)
	d := drive(t, s.Rig, &pr.Ref{Repo: s.Ref.Repo, Number: 2}).shows(t, "only together")
	d.types("m").shows(t, `(?s)─ Merge .*┌ #1 .*U\+202E.*└ #2 .*clean +Top`)
	if _, sheet, _ := strings.Cut(d.frame, "GitHub pins"); strings.Contains(sheet, "no hidden characters") {
		t.Errorf("the confirmation calls it clean:\n%s", d.frame)
	}
}

func TestATallStackLandsOnlyOnceAllOfItHasBeenShown(t *testing.T) {
	const height = 50
	s := testrig.NewScene(t, "fleet/lib")
	layers := []*fakehub.Pull{s.Pull}
	for n := 2; n <= height; n++ {
		branch := fmt.Sprint("layer-", n)
		p := fakehub.Pull{Number: n, Title: branch, Author: "dev", Branch: branch, Base: layers[n-2].Branch}
		layers = append(layers, s.Repo.Open(p, fakehub.Files{branch: "x\n"}))
	}
	s.Repo.Stack(layers...)
	d := drive(t, s.Rig, &pr.Ref{Repo: s.Ref.Repo, Number: height}).shows(t, "only together")
	d.types("m").shows(t, "with the 49 layers below it(?s).*more lines below")
	d.types("Y").shows(t, "There is more to read")
	s.Wrote()
	for range 2 * height {
		d.press('j')
	}
	d.shows(t, "lines above(?s).*└ #50").types("Y").shows(t, "Done on")
	s.Wrote("merge-async")
}

func TestTheOverviewNamesWhatCanRunAndIsFolded(t *testing.T) {
	s := testrig.NewScene(t, "fleet/lib")
	s.Pull.Push("Pin", fakehub.Files{"uv.lock": "pinned = 2\n"})
	d := drive(t, s.Rig, &s.Ref).shows(t, "Can run")
	d.types("d").shows(t, "⚠ can run +folded lines in 1 file +uv.lock(?s).*uv.lock added, lock file +⚠ dependency")
	d.types("j").types("\r").shows(t, "uv.lock +dependency: pins").types("\r").shows(t, "pinned = 2")
}
