package main

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func TestACloneIsKnownByItsDefaultRepo(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Found"}, nil, "")
	testrig.Must(t, exec.Command("git", "init", u.home).Run())
	u.write(".git/config", "[remote \"origin\"]\nurl = https://hub.example/me/b\ngh-resolved = a/b\n")
	out, _ := u.run(exitDone, "view", "1", "--jq", ".title")
	same(t, out, "Found\n")
	u.open(".").sees("Found").press("7").sees("All open 1")
}

func TestTheCLocaleGetsASCII(t *testing.T) {
	u := demoUser(t)
	u.env = []string{"LC_ALL=C"}
	inUI := u.open("lumen-ml/trainer#418").sees("Loss spikes")
	inTable := u.open("list").sees("~")
	same(t, regexp.MustCompile(`[^\x00-\x7f]`).FindString(inUI.output()), "")
	same(t, regexp.MustCompile(`…`).FindString(inTable.output()), "")
}

func TestTheEditorHasTheTerminalAndIsQuoted(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Tune"}, nil, "")
	u.write("editor", "#!/bin/sh\nread answer; test -t 0 -a -t 1 && echo \"no $answer\" >&2; exit 4\n")
	u.env = []string{"EDITOR=./editor"}
	s := u.open().sees("Tune").press(",").sees("Waiting for your editor")
	s.press("display" + enter).sees(`editor said "no display"`)
}

func TestCopyingInTmux(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Tune"}, nil, "")
	u.write("bin/tmux", "#!/bin/sh\ncat > buffer\n")
	u.env = []string{"TMUX=" + u.home + "/socket,1,0", "PATH=" + u.home + "/bin:" + os.Getenv("PATH")}
	s := u.open().sees("Tune").press("y").sees("Copied to tmux's buffer")
	holds(t, u.read("buffer"), "/a/b/pull/1")
	u.write("bin/tmux", "#!/bin/sh\necho unknown option >&2; exit 1\n")
	s.press("y").sees("tmux did not take the copy .unknown option.*set-clipboard on")
}

func TestDoctorTriesToWrite(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{}, nil, "")
	u.write("file", "")
	for what, variable := range map[string]string{"state": "XDG_STATE_HOME", "cache": "XDG_CACHE_HOME"} {
		u.env = []string{variable + "=" + u.home + "/file"}
		out, _ := u.run(exitFailed, "doctor")
		holds(t, out, "FAIL  "+what+": cannot write", variable)
	}

	// A limit on file size stands in for a full disk: a file can be made, but not filled.
	u.env = nil
	doctor := u.command("doctor")
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1; exec "$@"`, "sh"}, doctor.Args...)...)
	limited.Env = doctor.Env
	out, _ := limited.Output()
	holds(t, string(out), "FAIL  state: cannot write", "FAIL  cache: cannot write")
}
