package local

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"revq/internal/support/testrig"
)

// install puts a script first on the PATH.
func install(t *testing.T, name, script string) {
	t.Helper()
	dir := t.TempDir()
	testrig.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func mustGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := git(dir, append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	testrig.Must(t, err)
	return out
}

// enterClone makes a repository with these words of git config, each key=value, and goes into it.
func enterClone(t *testing.T, config string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	mustGit(t, ".", "init")
	for _, setting := range strings.Fields(config) {
		key, value, _ := strings.Cut(setting, "=")
		mustGit(t, ".", "config", "--add", key, value)
	}
}

func acceptsHub(host string) error {
	if host != "" && host != "hub.example" {
		return fmt.Errorf("it is on %s", host)
	}
	return nil
}

func TestTheRepoHereHoweverItsRemoteIsWritten(t *testing.T) {
	install(t, "ssh", `case $2 in
		work|work.alias) echo hostname hub.example;;
		other) echo hostname other.example;;
		hub.example) echo hostname gateway.example;;
		*) echo hostname $2;;
	esac`)
	const origin, upstream = " remote.origin.url=", " remote.upstream.url="
	const fork = origin + "work:me/b"
	for _, c := range []struct{ name, config, repo, refusal string }{
		{name: "an alias", config: origin + "work:a/b.git", repo: "a/b"},
		{name: "an alias with a dot and a port", config: origin + "ssh://git@work.alias:22/a/b", repo: "a/b"},
		{name: "an alias that ssh does not know", config: origin + "git@unknown:a/b", repo: "a/b"},
		{name: "a host behind a gateway", config: origin + "git@hub.example:a/b", repo: "a/b"},
		{name: "a shorthand", config: origin + "mine:b url.https://hub.example/a/.insteadOf=mine:", repo: "a/b"},
		{name: "a moved owner", config: origin + "work:old/b url.work:a/.insteadOf=work:old/", repo: "a/b"},
		{
			name:   "a mirror",
			config: origin + "https://hub.example/a/b url.https://mirror.example/.insteadOf=https://hub.example/",
			repo:   "a/b",
		},
		{name: "a second address to push to", config: origin + "work:a/b" + origin + "work:c/d", repo: "a/b"},
		{name: "upstream", config: fork + upstream + "work:a/b", repo: "a/b"},
		{name: "upstream elsewhere", config: fork + upstream + "other:a/b", repo: "me/b"},
		{name: "a default remote", config: fork + upstream + "work:a/b remote.origin.gh-resolved=base", repo: "me/b"},
		{name: "a default with no remote", config: fork + " remote.origin.gh-resolved=a/b", repo: "a/b"},
		{name: "no remote", refusal: "not a clone"},
		{name: "a folder", config: origin + "a/b", refusal: "not a clone"},
		{name: "an alias of another host", config: origin + "other:a/b", refusal: "on other.example"},
		{
			name:    "a shorthand for another host",
			config:  origin + "x:a/b url.https://other.example/.insteadOf=x:",
			refusal: "on other.example",
		},
		{
			name:    "a default on another host",
			config:  fork + upstream + "other:a/b remote.upstream.gh-resolved=base",
			refusal: "on other.example",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			enterClone(t, c.config)
			repo, err := RepoHere(acceptsHub)
			if c.refusal != "" {
				testrig.Says(t, err, c.refusal)
			} else if repo != c.repo {
				t.Errorf("got %q and %v, want %q", repo, err, c.repo)
			}
		})
	}
}

func TestACheckoutFetchesFromTheRepoOfThePull(t *testing.T) {
	enterClone(t, "remote.origin.url=work:me/b.git remote.origin.gh-resolved=a/b "+
		"remote.other.url=c:d url.work:c/.insteadOf=c:")
	for repo, want := range map[string]string{"Me/B": "origin", "c/d": "other", "a/b": "work:a/b.git", "x/y": ""} {
		if got := fetchSource(".", repo); got != want {
			t.Errorf("%s is fetched from %q, want %q", repo, got, want)
		}
		if clone := (Clones{}).Of(repo); (clone == "") != (want == "") {
			t.Errorf("the clone of %s is %q", repo, clone)
		}
	}
}
