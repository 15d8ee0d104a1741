package tui

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// followLog presses enter on a compiler's error, in a pull request that changes one of two files called a.cc.
func followLog(t *testing.T, place string) driver {
	hub := fakehub.New("you")
	repo := hub.Repo("a/b", fakehub.Files{"lib/a.cc": "one\nleft alone\n"})
	pull := repo.Open(fakehub.Pull{Number: 1}, fakehub.Files{"a.cc": "one\nadded here\n"})
	pull.Run(fakehub.Job{Workflow: "CI", Name: "build", State: "FAILURE", Log: place + ": error: no\n"})
	d := drive(t, testrig.New(t, hub), &pr.Ref{Repo: "a/b", Number: 1})
	d.shows(t, "Checks 1").types("i").shows(t, "build error").types("\r")
	return d.shows(t, "at line").shows(t, "error: no").types("\r")
}

func TestALogLeadsToALineOfTheDiff(t *testing.T) {
	followLog(t, "/work/b/a.cc:2:1").shows(t, "added here")
}

func TestALogLeadsToALineOfTheRepo(t *testing.T) {
	followLog(t, "/work/b/lib/a.cc:2:1").shows(t, "left alone")
}

func TestALogsFileMayNotBeOfTheRepo(t *testing.T) {
	followLog(t, "/usr/include/b.h:2:1").shows(t, "not a file of this repository")
}

func TestAFileThatALogLedToOpensAtItsLineAndGoesBackThere(t *testing.T) {
	d := followLog(t, "/work/b/lib/a.cc:2:1").shows(t, `▌ +2 +left alone`)
	d.types("\x1b").shows(t, "at line")
}
