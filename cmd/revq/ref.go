package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"revq/internal/local"
	"revq/internal/pr"
)

// ref reads a REF.
func (s *session) ref(text string) (pr.Ref, error) {
	var cloneHost string
	if number, err := strconv.Atoi(strings.TrimPrefix(text, "#")); err == nil {
		repo, host, err := local.RepoHere()
		if err != nil {
			return pr.Ref{}, usageError{err}
		}
		text, cloneHost = fmt.Sprint(repo, "#", number), host
	}
	ref, host, err := pr.ParseRef(text)
	if err = cmp.Or(err, s.endpoint.Accepts(cmp.Or(host, webHost(cloneHost)))); err != nil {
		return ref, usageError{err}
	}
	return ref, nil
}

// webHost drops an ssh alias, such as github-work or ssh.github.com, which says nothing of the real host.
func webHost(remote string) string {
	if !strings.Contains(remote, ".") || strings.HasPrefix(remote, "ssh.") || strings.HasPrefix(remote, "github.com-") {
		return ""
	}
	return remote
}

// repoHere names the current folder's repository, with its host if that is known.
func (s *session) repoHere() (string, error) {
	repo, host, err := local.RepoHere()
	if err != nil {
		return "", usageError{err}
	}
	if host = webHost(host); host != "" {
		return "https://" + host + "/" + repo, nil
	}
	return repo, nil
}
