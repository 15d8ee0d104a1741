package pr

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Ref names a pull request.
type Ref struct {
	Repo   string `json:"repo"` // owner/name
	Number int    `json:"number"`
}

func (r Ref) String() string { return r.Repo + r.Bare() }

// Bare is the number alone, as in #12, which names it within its repository.
func (r Ref) Bare() string { return "#" + strconv.Itoa(r.Number) }

// Key is the same for every spelling of the reference.
func (r Ref) Key() string { return strings.ToLower(r.String()) }

// Short leaves the owner out.
func (r Ref) Short() string { return r.String()[strings.IndexByte(r.Repo, '/')+1:] }

var (
	repoName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*/([\w.-]+|\*)$`)
	scpStyle = regexp.MustCompile(`^[\w.-]+@([\w.-]+):(.*)$`)
)

// splitAddress separates the host from a URL, an scp-style remote, or HOST/path with no scheme.
func splitAddress(text string) (host, path string) {
	text = strings.TrimSpace(text)
	if match := scpStyle.FindStringSubmatch(text); match != nil {
		text = "ssh://" + match[1] + "/" + match[2]
	} else if first, _, _ := strings.Cut(text, "/"); strings.Contains(first, ".") && strings.Count(text, "/") >= 2 {
		text = "https://" + text
	}
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www."), strings.Trim(address.Path, "/")
	}
	return "", strings.Trim(text, "/")
}

// ParseRepo reads a repository as people paste it: owner/name, owner/*, or any URL within it.
func ParseRepo(text string) (repo, host string, err error) {
	host, repo = splitAddress(text)
	if parts := strings.Split(repo, "/"); host != "" && len(parts) > 2 {
		repo = parts[0] + "/" + parts[1]
	}
	repo = strings.TrimSuffix(repo, ".git")
	if !repoName.MatchString(repo) || strings.HasSuffix(repo, "/.") || strings.HasSuffix(repo, "/..") {
		return "", "", fmt.Errorf("%q is not a repository: write owner/name, owner/* or its URL", text)
	}
	return repo, host, nil
}

// Remote is the address of a git remote.
type Remote struct {
	Repo, Host string
	SSH        bool // so Host may be an alias
}

var (
	// [user@]host:path, or with a port, [user@host:port]:path.
	scpRemote = regexp.MustCompile(`^(?:\[([^/\]]+)\]|([^/:]+)):/?([^/].*)$`)
	// A host becomes an argument of ssh, so it cannot start with a dash.
	remoteHost = regexp.MustCompile(`^[\w:][\w.:+-]*$`)
)

// ParseRemote reads an address as git does. It reports false for a folder, and for a path that is not owner/name.
func ParseRemote(text string) (Remote, bool) {
	if match := scpRemote.FindStringSubmatch(text); match != nil {
		text = "ssh://" + match[1] + match[2] + "/" + match[3]
	}
	address, err := url.Parse(text)
	if err != nil || !remoteHost.MatchString(address.Hostname()) {
		return Remote{}, false
	}
	path := strings.Trim(address.Path, "/")
	repo, _, err := ParseRepo(path)
	if err != nil || strings.Count(path, "/") != 1 {
		return Remote{}, false
	}
	return Remote{Repo: repo, Host: address.Hostname(), SSH: strings.Contains(address.Scheme, "ssh")}, true
}

// ParseRef reads owner/repo#N or a pull request's URL. The host is empty for the first form.
func ParseRef(text string) (ref Ref, host string, err error) {
	host, path := splitAddress(text)
	repo, number, _ := strings.Cut(path, "#")
	if parts := strings.Split(path, "/"); len(parts) >= 4 && parts[2] == "pull" {
		repo, number = parts[0]+"/"+parts[1], parts[3]
	}
	repo, _, err = ParseRepo(repo)
	n, numberErr := strconv.ParseInt(number, 10, 32)
	if err != nil || numberErr != nil || n < 1 || strings.HasSuffix(repo, "*") {
		return Ref{}, "", fmt.Errorf("%q is not a pull request: write owner/repo#123 or its URL", text)
	}
	return Ref{repo, int(n)}, host, nil
}
