package files_test

import (
	"testing"

	. "revq/internal/support/testrig"
)

func TestASearchOpensWhatIsShutInAThread(t *testing.T) {
	const details = "Look.\n\n<details><summary>More</summary>\n\nburied words\n\n</details>"
	resolvedWith := func(reply string) func(*Scene) { return func(s *Scene) { s.Pull.Reply("dev", reply, true) } }
	for name, arrangements := range map[string][]func(*Scene){
		"details":          {withThread("amy", details)},
		"resolved":         {withThread("amy", "why"), resolvedWith("buried words")},
		"details, in that": {withThread("amy", "why"), resolvedWith(details)},
	} {
		t.Run(name, func(t *testing.T) {
			r := openFiles(t, arrangements...)
			r.Hides("buried")
			r.goTo("buried words")
			r.Shows("buried words")
			r.Hides("No match")
		})
	}
}
