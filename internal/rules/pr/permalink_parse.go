package pr

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"revq/internal/rules/diff"
)

var (
	// blobPath takes only a whole commit id, since a shorter one could be the name of a branch.
	blobPath = regexp.MustCompile(`^/([^/]+/[^/]+)/blob/([0-9a-fA-F]{40})/(.+)$`)
	// lineRange may have columns, as in L10C3-L20C8.
	lineRange = regexp.MustCompile(`^L([1-9]\d{0,8})(?:C\d+)?(?:-L([1-9]\d{0,8})(?:C\d+)?)?$`)
)

// ParsePermalink reads a link to some lines of a commit. It reports false unless they are in the
// repository of the given page, on its host.
func ParsePermalink(address, page string) (Permalink, bool) {
	link, err := url.Parse(address)
	if err != nil {
		return Permalink{}, false
	}
	home, err := url.Parse(page)
	if err != nil {
		return Permalink{}, false
	}
	place := blobPath.FindStringSubmatch(link.Path)
	lines := lineRange.FindStringSubmatch(link.Fragment)
	isOnHost := link.Scheme == home.Scheme && link.User == nil && strings.EqualFold(link.Host, home.Host)
	if place == nil || lines == nil || !isOnHost {
		return Permalink{}, false
	}
	repo := place[1]
	if !strings.HasPrefix(strings.ToLower(home.Path+"/"), strings.ToLower("/"+repo+"/")) {
		return Permalink{}, false
	}
	// A browser would resolve these, and so show another file than the one that is looked up.
	if strings.Contains(link.Path+"/", "/../") || strings.Contains(link.Path+"/", "/./") {
		return Permalink{}, false
	}
	first, _ := strconv.Atoi(lines[1])
	last := first
	if lines[2] != "" {
		last, _ = strconv.Atoi(lines[2])
	}
	return Permalink{
		RepoURL: home.Scheme + "://" + home.Host + "/" + repo,
		Commit:  diff.OID(strings.ToLower(place[2])),
		Path:    place[3],
		First:   min(first, last),
		Last:    max(first, last),
	}, true
}

// RepoName is the link's repository, as owner/name.
func (p Permalink) RepoName() string {
	parts := strings.Split(p.RepoURL, "/")
	return strings.Join(parts[max(len(parts)-2, 0):], "/")
}

// Place is the link's path and lines, as in a.py:10-20.
func (p Permalink) Place() string {
	switch {
	case p.First == 0:
		return p.Path
	case p.Last > p.First:
		return p.Path + ":" + strconv.Itoa(p.First) + "-" + strconv.Itoa(p.Last)
	}
	return p.Path + ":" + strconv.Itoa(p.First)
}
