package compose_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/compose"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

// writer is a host with an editor open on a pull request by "dev". Others in its repository are by "dana".
type writer struct {
	*uitest.Host
	scene *Scene
	text  string // as it was last saved
}

func (w *writer) Phrases() (compose.Phrases, pr.Ref) { return w.scene.Reviews, w.scene.Ref }

func newWriter(t *testing.T, task compose.Task) *writer {
	w := &writer{Host: uitest.New(t), scene: NewScene(t, "a/b")}
	w.scene.Hub.SavedReplies = map[string]string{"Thanks": "Thank you!\r\nMerging."}
	w.scene.Repo.Open(fakehub.Pull{Number: 12, Title: "Twelve", Author: "dana", Requested: []string{"a/docs"}}, nil)
	w.scene.Detail()
	task.Keep = func(text string) error {
		w.text = text
		return nil
	}
	task.Done = func(string, bool) {}
	compose.Open(w, task)
	return w
}

func (w *writer) has(t *testing.T, want string) {
	t.Helper()
	w.Settle()
	if w.text != want {
		t.Errorf("the text is %q, want %q", w.text, want)
	}
}

func TestTabGoesThroughThoseInThePullRequestThenTheRepoThenTeams(t *testing.T) {
	w := newWriter(t, compose.Task{})
	w.Type("cc @d")
	for _, want := range []string{"cc @dev", "cc @dana", "cc @a/docs", "cc @d"} {
		w.Press(keys.Complete)
		w.has(t, want)
	}
}

func TestTabCompletesOnlyAMentionOrANumberInProse(t *testing.T) {
	for typed, want := range map[string]string{
		"(@DE":                    "(@dev",
		"see #12":                 "see #12",
		"word":                    "word\t",
		"@":                       "@\t",
		"me@de":                   "me@de\t",
		"#de":                     "#de\t",
		"@nobody":                 "@nobody",
		"```suggestion\n@de":      "```suggestion\n@de\t",
		"- ~~~\n  @de":            "- ~~~\n  @de\t",
		"```\ncode\n```\nask @de": "```\ncode\n```\nask @dev",
	} {
		w := newWriter(t, compose.Task{})
		w.Type(typed)
		w.Press(keys.Complete)
		w.has(t, want)
	}
}

func TestANumberIsShownWithItsTitle(t *testing.T) {
	w := newWriter(t, compose.Task{})
	w.Type("#1")
	w.Shows("#1 Count  #12")
	w.Press(keys.Complete, keys.Complete)
	w.has(t, "#12")
	w.Shows("#12 Twelve")
}

func TestALateMatchIsPutInOnlyIfNothingHappenedSince(t *testing.T) {
	w := newWriter(t, compose.Task{})
	w.Type("@dan")
	w.PressAhead(keys.Complete)
	w.has(t, "@dana")

	w = newWriter(t, compose.Task{})
	w.Type("@dan")
	w.PressAhead(keys.Complete, keys.Done)
	w.has(t, "@dan")
}

func TestASavedReplyGoesInAtTheCursor(t *testing.T) {
	w := newWriter(t, compose.Task{Text: "Done. "})
	w.Press(keys.SavedReply)
	w.Answer("tha")
	w.has(t, "Done. Thank you!\nMerging.")
}

func TestASuggestionOpensOnItsCodeAndMayHaveAReason(t *testing.T) {
	w := newWriter(t, compose.Task{Text: "@d", IsSuggestion: true})
	w.Press(keys.Complete)
	w.has(t, "```suggestion\n@d\t\n```")
	w.Press(keys.SavedReply)
	w.Shows("not in the code")

	w.Press(keys.SwitchField)
	w.Type("Ask @de")
	w.Press(keys.Complete)
	w.has(t, "```suggestion\n@d\t\n```\n\nAsk @dev")
}

func TestAReasonIsKeptThoughTheCodeIsUnchanged(t *testing.T) {
	w := newWriter(t, compose.Task{Text: "x = 1", IsSuggestion: true})
	w.Press(keys.SwitchField)
	w.Type("Why one?")
	w.has(t, "Why one?")
}
