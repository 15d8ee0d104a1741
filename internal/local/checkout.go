package local

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// CheckOut puts the head that was shown in the clone, or in a worktree beside it if the clone has
// uncommitted work. It never moves a branch away from commits of the user's. It says where it put it.
func CheckOut(b pr.Brief, clone string) (string, error) {
	if clone == "" {
		return "", fmt.Errorf("revq knows no clone of %s; "+
			"start it inside one, or add the folder under repo_paths in the config", b.Ref.Repo)
	}
	clone, _ = filepath.Abs(clone) // if it fails, so does git
	if err := fetchHead(b, clone); err != nil {
		return "", err
	}
	branch := "pr-" + strconv.Itoa(b.Ref.Number)
	if isClean(clone) {
		return switchTo(clone, branch, string(b.Head))
	}
	worktree := clone + "-" + branch
	err := switchWorktree(clone, worktree, string(b.Head))
	return "the worktree " + worktree + ", since the clone has work that is on no branch", err
}

// fetchHead fetches the pull request, and refuses it if its head is no longer the one that was shown.
func fetchHead(b pr.Brief, clone string) error {
	source := cmp.Or(fetchSource(clone, b.Ref.Repo), "origin")
	ref := fmt.Sprintf("refs/pull/%d/head", b.Ref.Number)
	if _, err := git(clone, "fetch", "--no-recurse-submodules", "--", source, ref); err != nil {
		return err
	}
	fetched, err := git(clone, "rev-parse", "FETCH_HEAD")
	if err != nil {
		return err
	}
	current := pr.Brief{Ref: b.Ref, Head: diff.OID(fetched)}
	if err := current.CheckHead(b.Head); err != nil {
		return err
	}
	// With a ref of its own, the commit is not taken for unsaved work at the next checkout.
	head := string(b.Head)
	_, err = git(clone, "update-ref", "refs/revq/"+head, head)
	return err
}

// switchWorktree puts a commit in a worktree of the clone, which it creates if need be.
func switchWorktree(clone, worktree, head string) error {
	if _, err := os.Stat(worktree); err != nil {
		_, err := git(clone, "worktree", "add", "--detach", "--", worktree, head)
		return err
	}
	if repositoryOf(worktree) != repositoryOf(clone) {
		return fmt.Errorf("%s has work that is on no branch, and %s is not a worktree of it; "+
			"stash the work, or move that folder", clone, worktree)
	}
	if !isClean(worktree) {
		return fmt.Errorf("both %s and %s have work that is on no branch; put it on one, or stash it, first",
			clone, worktree)
	}
	_, err := git(worktree, "switch", "--no-overwrite-ignore", "--detach", head)
	return err
}

func repositoryOf(dir string) string {
	path, _ := git(dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return path
}

// isClean is false too where a detached HEAD holds commits that no ref does.
func isClean(dir string) bool {
	status, err := git(dir, "status", "--porcelain")
	holder, _ := git(dir, "for-each-ref", "--count=1", "--contains", "HEAD")
	return err == nil && status == "" && holder != ""
}

// canMoveBranch reports whether a branch is new, or can be fast-forwarded and is open in no other worktree.
func canMoveBranch(clone, branch, head string) bool {
	ref := "refs/heads/" + branch
	if _, err := git(clone, "rev-parse", "--verify", ref); err != nil {
		return true
	}
	if _, err := git(clone, "merge-base", "--is-ancestor", ref, head); err != nil {
		return false
	}
	otherWorktree, _ := git(clone, "for-each-ref", "--format=%(if)%(HEAD)%(then)%(else)%(worktreepath)%(end)", ref)
	return otherWorktree == ""
}

func switchTo(clone, branch, head string) (string, error) {
	if !canMoveBranch(clone, branch, head) {
		_, err := git(clone, "switch", "--no-overwrite-ignore", "--detach", head)
		return clone + ", detached, since " + branch + " has other commits or is open in another worktree", err
	}
	_, err := git(clone, "switch", "--no-overwrite-ignore", "--force-create", branch, head)
	return clone + ", as " + branch, err
}
