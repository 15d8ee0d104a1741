package pr

import (
	"strings"
	"testing"
)

func TestARemoteIsReadAsGitReadsIt(t *testing.T) {
	overSSH := Remote{Repo: "a/b", Host: "work", SSH: true}
	for address, want := range map[string]Remote{
		"work:a/b.git":                       overSSH,
		"git@work:/a/b/":                     overSSH,
		"[git@work:2222]:a/b":                overSSH,
		"ssh://git@work:2222/a/b.git":        overSSH,
		"git+ssh://work/a/b":                 overSSH,
		"https://me:pw@ghe.example:8443/a/b": {Repo: "a/b", Host: "ghe.example"},
		"git://ghe.example/a/b.git":          {Repo: "a/b", Host: "ghe.example"},
		"a/b":                                {},
		"./x:a/b":                            {},
		"file:///a/b":                        {},
		`C:\a\b`:                             {},
		"https://mirror.example/github/a/b":  {},
		"work:x.example/a/b":                 {},
		"work:a/..":                          {},
		"-v:a/b":                             {},
	} {
		if got, ok := ParseRemote(address); got != want || ok != (want != Remote{}) {
			t.Errorf("ParseRemote(%q) = %+v, %v", address, got, ok)
		}
	}
}

func FuzzParseRemote(f *testing.F) {
	f.Add("[git@work:22]:a/b.git")
	f.Add("https://ghe.example/a/b")
	f.Fuzz(func(t *testing.T, address string) {
		remote, ok := ParseRemote(address)
		if ok && (strings.HasPrefix(remote.Host, "-") || !repoName.MatchString(remote.Repo)) {
			t.Errorf("ParseRemote(%q) = %+v", address, remote)
		}
	})
}
