package local

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/testrig"
)

func TestCheckingOutHarmsNoWork(t *testing.T) {
	root := t.TempDir()
	origin, clone := filepath.Join(root, "origin"), filepath.Join(root, "clone")
	run := func(dir string, args ...string) string {
		out, err := git(dir, append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		testrig.Must(t, err)
		return out
	}
	commit := func(dir string) diff.OID {
		run(dir, "commit", "--allow-empty", "-m", "in "+dir)
		return diff.OID(run(dir, "rev-parse", "HEAD"))
	}
	run(root, "init", origin)
	commit(origin)
	run(root, "clone", origin, clone)
	pull := pr.Brief{Ref: pr.Ref{Repo: "a/b", Number: 7}, Head: commit(origin)}
	run(origin, "update-ref", "refs/pull/7/head", "HEAD")
	checksOut := func(want string) {
		t.Helper()
		if where, err := CheckOut(pull, clone); err != nil || !strings.Contains(where, want) {
			t.Fatalf("got %q and %v, want %q", where, err, want)
		}
	}

	run(clone, "worktree", "add", "-b", "pr-7", filepath.Join(root, "other"))
	checksOut("detached")
	run(clone, "worktree", "remove", filepath.Join(root, "other"))
	checksOut("as pr-7")
	checksOut("as pr-7")
	mine := commit(clone)
	checksOut("detached")
	if run(clone, "rev-parse", "pr-7") != string(mine) {
		t.Error("the user's commit on pr-7 was left behind")
	}
	testrig.Must(t, os.WriteFile(filepath.Join(clone, "notes"), nil, 0o600))
	run(root, "clone", origin, clone+"-pr-7")
	_, err := CheckOut(pull, clone)
	testrig.Says(t, err, "not a worktree of it")
	testrig.Must(t, os.RemoveAll(clone+"-pr-7"))
	checksOut("the worktree")
	commit(clone + "-pr-7")
	_, err = CheckOut(pull, clone)
	testrig.Says(t, err, "on no branch")
	pull.Head = mine
	_, err = CheckOut(pull, clone)
	testrig.Says(t, err, "moved from")
}
