package local

import (
	"os"
	"path/filepath"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/testrig"
)

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	testrig.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700))
}

// clonedPull gives a clone, and a pull request that adds the file "added" to its origin.
func clonedPull(t *testing.T) (clone string, pull pr.Brief) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := t.TempDir()
	t.Chdir(root)
	origin := filepath.Join(root, "origin")
	clone = filepath.Join(root, "clone")
	mustGit(t, root, "init", origin)
	mustGit(t, origin, "commit", "--allow-empty", "-m", "base")
	mustGit(t, root, "clone", origin, clone)
	write(t, origin, "added", "theirs")
	mustGit(t, origin, "add", "added")
	mustGit(t, origin, "commit", "-m", "pull")
	mustGit(t, origin, "update-ref", "refs/pull/7/head", "HEAD")
	head := diff.OID(mustGit(t, origin, "rev-parse", "HEAD"))
	return clone, pr.Brief{Ref: pr.Ref{Repo: "a/b", Number: 7}, Head: head}
}

func TestACheckoutNeedsAClone(t *testing.T) {
	_, pull := clonedPull(t)
	_, err := CheckOut(pull, "")
	testrig.Says(t, err, "knows no clone of a/b")
}

func TestACheckoutStopsIfTheFetchFails(t *testing.T) {
	clone, pull := clonedPull(t)
	pull.Ref.Number = 8
	_, err := CheckOut(pull, clone)
	testrig.Says(t, err, "git fetch")
}

func TestACheckoutRunsNoHook(t *testing.T) {
	clone, pull := clonedPull(t)
	hooks := t.TempDir()
	write(t, hooks, "post-checkout", "#!/bin/sh\ntouch ran\n")
	mustGit(t, clone, "config", "core.hooksPath", hooks)
	_, err := CheckOut(pull, clone)
	testrig.Must(t, err)
	if _, err := os.Stat(filepath.Join(clone, "ran")); err == nil {
		t.Error("the hook ran")
	}
}

func TestACheckoutKeepsAnIgnoredFile(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, clone string) (target string){
		"on the branch": func(_ *testing.T, clone string) string { return clone },
		"detached": func(t *testing.T, clone string) string {
			mustGit(t, clone, "worktree", "add", "-b", "pr-7", clone+"-other")
			return clone
		},
		"in the worktree": func(t *testing.T, clone string) string {
			write(t, clone, "notes", "")
			mustGit(t, clone, "worktree", "add", "--detach", clone+"-pr-7")
			return clone + "-pr-7"
		},
	} {
		t.Run(name, func(t *testing.T) {
			clone, pull := clonedPull(t)
			write(t, clone, ".git/ignored", "added\n")
			mustGit(t, clone, "config", "core.excludesFile", filepath.Join(clone, ".git", "ignored"))
			write(t, prepare(t, clone), "added", "mine")
			_, err := CheckOut(pull, clone)
			testrig.Says(t, err, "would be overwritten")
		})
	}
}
