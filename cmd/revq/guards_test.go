package main

import (
	"database/sql"
	"path/filepath"
	"testing"

	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func TestTheHeadFlagHoldsEachCommandToItsCommit(t *testing.T) {
	u, p := onePull(t, fakehub.Pull{Author: "dev"}, fakehub.Files{"a.py": "x\n"}, "")
	first := string(p.Head.ID)
	u.hub.Do(func() { p.Push("more", nil) })
	commands := []string{"comment", "request-changes", "approve", "merge"}
	for _, command := range commands {
		_, notes := u.run(exitRefused, command, "a/b#1", "-m", "text", "--head", first)
		holds(t, notes, "moved from")
	}
	same(t, u.hub.Writes(), "[]")
	for _, command := range commands {
		u.run(exitDone, command, "a/b#1", "-m", "text", "--head", string(p.Head.ID[:7]))
	}
	same(t, len(u.hub.Writes()), "4")
}

func TestOnlyItsFlagLiftsAGuard(t *testing.T) {
	u, p := onePull(t, fakehub.Pull{Author: "dev"}, fakehub.Files{"a.py": "a\u202eb\n"}, "")
	u.hub.Do(func() { p.Review("you", "PENDING", "unfinished") })
	u.run(exitRefused, "approve", "a/b#1", "--with-drafts")
	u.run(exitRefused, "approve", "a/b#1", "--allow-hidden")
	u.run(exitRefused, "merge", "a/b#1")
	same(t, u.hub.Writes(), "[]")
	u.run(exitDone, "approve", "a/b#1", "--allow-hidden", "--with-drafts")
	u.run(exitDone, "merge", "a/b#1", "--allow-hidden")
	same(t, len(u.hub.Writes()), "2")
}

func TestBadUsageWritesNothing(t *testing.T) {
	u, p := onePull(t, fakehub.Pull{Author: "dev"}, fakehub.Files{"a.py": "x\n"}, "")
	u.hub.Do(func() { p.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"}) })
	for _, c := range []struct {
		code int
		says string
		args []string
	}{
		{exitUsage, "first 7 or more", []string{"merge", "a/b#1", "--head", ""}},
		{exitUsage, "first 7 or more", []string{"approve", "a/b#1", "--head", string(p.Head.ID[:6])}},
		{exitUsage, "--method must be", []string{"merge", "a/b#1", "--method", "octopus"}},
		{exitUsage, "not UTF-8", []string{"approve", "a/b#1", "-m", "caf\xe9"}},
		{exitUsage, "not UTF-8", []string{"comment", "a/b#1", "-m", "caf\xe9"}},
		{exitUsage, "pass it with -m", []string{"comment", "a/b#1", "-m", " "}},
		{exitUsage, "pass it with -m", []string{"request-changes", "a/b#1"}},
		{exitFailed, "no job is called", []string{"rerun", "a/b#1", "tset"}},
	} {
		_, notes := u.run(c.code, c.args...)
		holds(t, notes, c.says)
	}
	same(t, u.hub.Writes(), "[]")
}

func TestApprovePrintsTheBotCommandThatItPosts(t *testing.T) {
	config := "conventions: [{repo: a/b, actions: [{kind: approve, comment: /lgtm}]}]"
	u, _ := onePull(t, fakehub.Pull{Author: "amy"}, fakehub.Files{"a.py": "x\n"}, config)
	_, notes := u.run(exitDone, "approve", "a/b#1")
	holds(t, notes, "/lgtm")
	same(t, u.received("comment").Body, "/lgtm")
	u.unplug()
	_, notes = u.run(exitWaiting, "approve", "a/b#1")
	holds(t, notes, "will comment: /lgtm")
}

func TestTextThatCannotBeSavedIsPrintedOnExit(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Author: "amy"}, fakehub.Files{"a.py": "x\n"}, "")
	u.run(exitDone, "view", "a/b#1")
	states, _ := filepath.Glob(filepath.Join(u.home, "*/*/revq/*/you.db")) // the state is one folder deeper than the cache
	if len(states) != 1 {
		t.Skip("this system keeps its state elsewhere")
	}
	testrig.Must(t, breakState(states[0]))
	s := u.open("a/b#1").sees("Files 1")
	s.press("c").press("precious").sees("not saved").press("\x03").sees(`copy it from here:\s+precious`)
}

// breakState makes every write to a state file fail, as a full disk does.
func breakState(path string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec("CREATE TRIGGER full BEFORE INSERT ON records BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
	return err
}
