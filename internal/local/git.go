package local

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"revq/internal/diff"
	"revq/internal/pr"
)

// git runs no hooks: a repository may keep them among the files that a pull request can change.
func git(dir string, args ...string) (string, error) {
	command := exec.Command("git", slices.Concat([]string{"-C", dir, "-c", "core.hooksPath=" + os.DevNull}, args)...)
	out, err := command.Output()
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		err = fmt.Errorf("git %s: %s", args[0], cmp.Or(pr.FirstLine(string(failure.Stderr)), failure.Error()))
	}
	return strings.TrimSpace(string(out)), err
}

// Clones maps owner/repo, owner/* or */* to a folder. In the folder, {owner} and {repo} are filled in.
type Clones map[string]string

// Of finds a repository's clone: the configured one, else the current folder's. It is "" if there is none.
func (c Clones) Of(repo string) string {
	owner, name, _ := strings.Cut(repo, "/")
	for _, pattern := range []string{repo, owner + "/*", "*/*"} {
		for key, dir := range c {
			if !strings.EqualFold(key, pattern) {
				continue
			}
			if home, err := os.UserHomeDir(); err == nil && (dir == "~" || strings.HasPrefix(dir, "~/")) {
				dir = home + dir[1:]
			}
			return strings.NewReplacer("{owner}", owner, "{repo}", name).Replace(dir)
		}
	}
	if fetchSource(".", repo) == "" {
		return ""
	}
	root, _ := git(".", "rev-parse", "--show-toplevel")
	return root
}

// CheckOut puts the head that was shown in the clone, or in a worktree beside it if the clone has
// uncommitted work. It never moves a branch away from commits of the user's. It says where it put it.
func CheckOut(b pr.Brief, clone string) (string, error) {
	if clone == "" {
		return "", fmt.Errorf("revq knows no clone of %s; start it inside one, or add the folder under repo_paths in the config", b.Ref.Repo)
	}
	clone, _ = filepath.Abs(clone) // if it fails, so does git
	number, head := strconv.Itoa(b.Ref.Number), string(b.Head)
	source := cmp.Or(fetchSource(clone, b.Ref.Repo), "origin")
	if _, err := git(clone, "fetch", "--no-recurse-submodules", "--", source, "refs/pull/"+number+"/head"); err != nil {
		return "", err
	}
	fetched, err := git(clone, "rev-parse", "FETCH_HEAD")
	if err = cmp.Or(err, pr.Brief{Ref: b.Ref, Head: diff.OID(fetched)}.At(b.Head)); err != nil {
		return "", err
	}
	if _, err := git(clone, "update-ref", "refs/revq/"+head, head); err != nil { // so that leaving it later loses nothing
		return "", err
	}
	if isClean(clone) {
		return switchTo(clone, "pr-"+number, head)
	}
	worktree := clone + "-pr-" + number
	if _, absent := os.Stat(worktree); absent != nil {
		_, err = git(clone, "worktree", "add", "--detach", "--", worktree, head)
	} else if repositoryOf(worktree) != repositoryOf(clone) {
		err = fmt.Errorf("%s has work that is on no branch, and %s is not a worktree of it; stash the work, or move that folder", clone, worktree)
	} else if isClean(worktree) {
		_, err = git(worktree, "switch", "--no-overwrite-ignore", "--detach", head)
	} else {
		err = fmt.Errorf("both %s and %s have work that is on no branch; put it on one, or stash it, first", clone, worktree)
	}
	return "the worktree " + worktree + ", since the clone has work that is on no branch", err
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

func switchTo(clone, branch, head string) (string, error) {
	_, absent := git(clone, "rev-parse", "--verify", "refs/heads/"+branch)
	_, diverged := git(clone, "merge-base", "--is-ancestor", "refs/heads/"+branch, head)
	elsewhere, _ := git(clone, "for-each-ref", "--format=%(if)%(HEAD)%(then)%(else)%(worktreepath)%(end)", "refs/heads/"+branch)
	if absent == nil && (diverged != nil || elsewhere != "") {
		_, err := git(clone, "switch", "--no-overwrite-ignore", "--detach", head)
		return clone + ", detached, since " + branch + " has other commits or is open in another worktree", err
	}
	_, err := git(clone, "switch", "--no-overwrite-ignore", "--force-create", branch, head)
	return clone + ", as " + branch, err
}
