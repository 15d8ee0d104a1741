package tui

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func TestASuggestionIsAppliedWhereverItsThreadIsDrawn(t *testing.T) {
	for tab, toThread := range map[string]string{"Conversation": ")", "Threads": "T"} {
		t.Run(tab, func(t *testing.T) {
			s := testrig.NewScene(t, "fleet/b")
			s.Pull.Review("bob", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 2, Body: pr.Suggest("dos")})
			s.Detail()
			d := drive(t, s.Rig, &s.Ref).shows(t, "opened this")
			d.types("A").shows(t, "on a thread with a suggestion")
			d.types(toThread+"A").shows(t, "y send").types("y").shows(t, "Applied 1 suggestion")
			if got := s.Pull.File("a.py"); got != "one\ndos\nthree\n" {
				t.Errorf("a.py is %q", got)
			}
		})
	}
}
