package tui

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/testrig"
)

func mergeRequest(t *testing.T, d driver, rig *testrig.Rig) string {
	t.Helper()
	d.shows(t, "Y send").types("Y").shows(t, "Done on").shows(t, "Tune +merged")
	for _, request := range rig.Network.Take() {
		if strings.HasSuffix(request.Name, "/merge") {
			return regexp.MustCompile(`,?"sha":"\w+"|[{}]|\n`).ReplaceAllString(request.Body, "")
		}
	}
	return ""
}

func TestTheMergeMessageStartsFromGitHubs(t *testing.T) {
	const escape, deleteLine = "\x1b", "\x15\x08"
	const filled = "commit's message(?s).*Signed-off-by: Amy"
	const squash = `"merge_method":"squash"`
	for name, story := range map[string]struct {
		stored string
		play   func(*testing.T, driver, *testrig.Rig)
		sent   string
	}{
		"left alone": {
			play: func(t *testing.T, d driver, _ *testrig.Rig) {
				d.types("e").shows(t, filled).types(escape)
			},
			sent: squash,
		},
		"left before it came": {
			play: func(_ *testing.T, d driver, _ *testrig.Rig) { d.types("e" + escape) },
			sent: squash,
		},
		"added to": {
			play: func(t *testing.T, d driver, _ *testrig.Rig) { d.types("e").shows(t, filled).types(" A.\x13") },
			sent: `"commit_message":"Faster\n\nSigned-off-by: Amy A.","commit_title":"Tune (#1)",` + squash,
		},
		"its body deleted": {
			play: func(t *testing.T, d driver, _ *testrig.Rig) {
				d.types("e").shows(t, filled).types(deleteLine + "\x08" + deleteLine + "\x13")
			},
			sent: `"commit_message":"","commit_title":"Tune (#1)",` + squash,
		},
		"another method afterwards": {
			play: func(t *testing.T, d driver, _ *testrig.Rig) {
				d.types("e").shows(t, filled).types(escape).shows(t, "Y send").types("\t").shows(t, `\(merge\)`)
				d.types("e").shows(t, "Merge pull request #1").types(escape)
			},
			sent: `"merge_method":"merge"`,
		},
		"a rebase has none": {
			stored: "Mine\n\nAll mine",
			play:   func(t *testing.T, d driver, _ *testrig.Rig) { d.types("\t\t").shows(t, `\(rebase\)`).types("e") },
			sent:   `"merge_method":"rebase"`,
		},
		"unread": {
			play: func(t *testing.T, d driver, rig *testrig.Rig) {
				refuse := testrig.Answer(http.StatusOK, `{"errors":[{"type":"FORBIDDEN"}]}`)
				rig.Network.Break(testrig.On("MergeMessage", 1, refuse))
				d.types("e").shows(t, "could not be read").types("Mine\r\r\x13").shows(t, "over GitHub's body")
			},
			sent: `"commit_title":"Mine",` + squash,
		},
		"an old template": {stored: "Tune (#1)\n\n", sent: squash},
		"an old title":    {stored: "Mine\n\n", sent: `"commit_title":"Mine",` + squash},
		"an old title, opened": {
			stored: "Mine\n\n",
			play: func(t *testing.T, d driver, _ *testrig.Rig) {
				d.types("e").shows(t, "Mine(?s).*by: Amy").types(escape)
			},
			sent: `"commit_title":"Mine",` + squash,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, rig := openTune(t)
			id := rig.Read("fleet/b", 1).ID
			testrig.Must(t, rig.Reviews.Save(pr.Draft{ID: "merge", Pull: id, Kind: pr.MergeDraft, Body: story.stored}))
			d.types("m").shows(t, "Y send")
			if story.play != nil {
				story.play(t, d, rig)
			}
			if got := mergeRequest(t, d, rig); got != story.sent {
				t.Errorf("sent %s, want %s", got, story.sent)
			}
		})
	}
}

func TestAutoMergeSendsOnlyWhatWasWritten(t *testing.T) {
	_, rig := openTune(t)
	brief := rig.Read("fleet/b", 1).Brief
	for message, want := range map[string]string{
		"":          ``,
		"Title\n":   `"commitHeadline":"Title",`,
		"Title\n\n": `"commitBody":"","commitHeadline":"Title",`,
		"Title\nB":  `"commitBody":"B","commitHeadline":"Title",`,
	} {
		testrig.Must(t, rig.GitHub.AutoMerge(t.Context(), brief, pr.Squash, message))
		sentSo := func(r testrig.Request) bool { return strings.Contains(r.Body, `"input":{`+want+`"expectedHeadOid"`) }
		if !slices.ContainsFunc(rig.Network.Take(), sentSo) {
			t.Errorf("%q was not sent as %s", message, want)
		}
	}
}
