package local

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// git runs no hooks: a repository may keep them among the files that a pull request can change.
func git(dir string, args ...string) (string, error) {
	command := exec.Command("git", slices.Concat([]string{"-C", dir, "-c", "core.hooksPath=" + os.DevNull}, args)...)
	out, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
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
