package main

import (
	"testing"

	"revq/internal/support/fakehub"
)

func TestCommandsListWhatCanRunAndStillSucceed(t *testing.T) {
	change := fakehub.Files{"setup.py": "os.system('x')\n", "a.py": "x\n"}
	u, _ := onePull(t, fakehub.Pull{Author: "dev"}, change, "")
	out, _ := u.run(exitDone, "view", "a/b#1", "--jq", `[.risks[] | .kind, .path], .owned`)
	holds(t, out, `["install","setup.py"]`+"\n[]")
	for _, command := range []string{"approve", "merge"} {
		_, notes := u.run(exitDone, command, "a/b#1")
		holds(t, notes, "install setup.py: calls os.system")
	}
}

func TestACondensedDiffNamesWhatCanRunAndIsFolded(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Author: "dev"}, fakehub.Files{"uv.lock": "pinned = 2\n"}, "")
	out, _ := u.run(exitDone, "diff", "a/b#1", "--condensed")
	holds(t, out, "# can run, and has folded lines: uv.lock")
}
