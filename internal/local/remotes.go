package local

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/ssh"

	"revq/internal/rules/pr"
)

// remote is one reading of a git remote's address.
type remote struct {
	pr.Remote
	name, address string
	chosen        string // the repository that `gh repo set-default` recorded on this remote
	overridden    bool   // git rewrites this address to another repository's, by insteadOf
}

// remotes puts first those that are most likely to be where pull requests go. A remote that git
// rewrites is listed as rewritten and then as written, since the first may be only a mirror.
func remotes(dir string) []remote {
	var found []remote
	names, _ := git(dir, "remote")
	for _, name := range strings.Fields(names) {
		found = append(found, readRemote(dir, name)...)
	}
	slices.SortStableFunc(found, func(a, b remote) int { return b.rank() - a.rank() })
	return found
}

func (r remote) rank() int {
	return slices.Index([]string{"origin", "github", "upstream"}, r.name)
}

func readRemote(dir, name string) []remote {
	rewritten, _ := git(dir, "remote", "get-url", "--", name)
	written, _ := git(dir, "config", "--get-all", "remote."+name+".url")
	written, _, _ = strings.Cut(written, "\n") // git fetches from the first
	choice, _ := git(dir, "config", "--get", "remote."+name+".gh-resolved")

	var readings []remote
	for _, address := range slices.Compact([]string{rewritten, written}) {
		parsed, ok := pr.ParseRemote(address)
		if !ok {
			continue
		}
		r := remote{Remote: parsed, name: name, address: address, overridden: len(readings) > 0}
		if choice == "base" {
			r.chosen = r.Repo
		} else {
			r.chosen, _, _ = pr.ParseRepo(choice)
		}
		readings = append(readings, r)
	}
	return readings
}

// hosts lists the web hosts that the remote may stand for. An empty one means that it could be any.
func (r remote) hosts(aliases *ssh.Translator) []string {
	written := strings.TrimPrefix(strings.ToLower(r.Host), "www.")
	if !r.SSH {
		return []string{written}
	}
	resolved := strings.ToLower(aliases.Translate(&url.URL{Scheme: "ssh", Host: r.Host}).Host)
	if isSSHOnly(resolved) && !r.overridden {
		return []string{""}
	}
	// An ssh config may also send a real host name to an address or a gateway.
	return []string{resolved, written}
}

// isSSHOnly reports whether a name says nothing of the web host, as with an alias that ssh could not resolve.
func isSSHOnly(host string) bool {
	return !strings.Contains(host, ".") || strings.HasPrefix(host, "ssh.") || strings.HasPrefix(host, "github.com-")
}

// RepoHere names the repository that the current folder is a clone of: the one chosen with
// `gh repo set-default`, else that of the likeliest remote on a host that is accepted.
func RepoHere(accepts func(host string) error) (string, error) {
	candidates := remotes(".")
	if len(candidates) == 0 {
		return "", errors.New("this folder is not a clone of a GitHub repository; write owner/repo#123 instead")
	}
	if slices.ContainsFunc(candidates, func(r remote) bool { return r.chosen != "" }) {
		candidates = slices.DeleteFunc(candidates, func(r remote) bool { return r.chosen == "" })
	}
	aliases := ssh.NewTranslator()
	var refusal error
	for _, r := range candidates {
		for _, host := range r.hosts(aliases) {
			err := accepts(host)
			if err == nil {
				return cmp.Or(r.chosen, r.Repo), nil
			}
			refusal = cmp.Or(refusal, fmt.Errorf("this clone's remote %s: %w", r.name, err))
		}
	}
	return "", refusal
}

// fetchSource gives the remote, or the address, from which a clone can fetch a repository. It is "" if there is none.
func fetchSource(dir, repo string) string {
	found := remotes(dir)
	for _, r := range found {
		if strings.EqualFold(r.Repo, repo) {
			return r.name
		}
	}
	// A fork's clone may have chosen its parent, and have no remote for it. It is reached as the fork is.
	for _, r := range found {
		if at := strings.LastIndex(r.address, r.Repo); at >= 0 && strings.EqualFold(r.chosen, repo) {
			return r.address[:at] + r.chosen + r.address[at+len(r.Repo):]
		}
	}
	return ""
}
