package compose_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

// openEditor tells on the status line of each text that is saved, and of how the editor was closed.
func openEditor(t *testing.T) *uitest.Host {
	host := uitest.New(t)
	compose.Open(host, compose.Task{
		Keep: func(text string) error {
			host.Flash(fmt.Sprintf("Saved %q", text))
			return nil
		},
		Done: func(text string, finished bool) { host.Flash(fmt.Sprintf("%q, finished: %t", text, finished)) },
	})
	return host
}

func TestTypingIsSavedAtOnceWithItsTabs(t *testing.T) {
	host := openEditor(t)
	host.Type("a\tb")
	host.Shows(`Saved "a\tb"`)
}

func TestLeavingIsNotFinishing(t *testing.T) {
	for action, want := range map[keys.Action]string{keys.Done: "true", keys.Leave: "false"} {
		host := openEditor(t)
		host.Type("hello")
		host.Press(action)
		host.Shows(`"hello", finished: ` + want)
	}
}

func TestThePreviewLastsUntilTypingGoesOn(t *testing.T) {
	host := openEditor(t)
	host.Type("hello")
	host.Press(keys.Rendered)
	host.Shows("preview")
	host.Type("!")
	host.Hides("preview")
}

func TestAPasteTooLongForACommentIsRefused(t *testing.T) {
	host := openEditor(t)
	host.Type(strings.Repeat("x", 5*review.LongestBody))
	host.Shows("it was not pasted")
}
