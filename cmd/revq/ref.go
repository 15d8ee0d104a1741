package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"revq/internal/local"
	"revq/internal/rules/pr"
)

// ref reads a REF.
func (s *session) ref(text string) (pr.Ref, error) {
	if number, err := strconv.Atoi(strings.TrimPrefix(text, "#")); err == nil {
		repo, err := s.repoHere()
		if err != nil {
			return pr.Ref{}, err
		}
		text = fmt.Sprint(repo, "#", number)
	}
	ref, host, err := pr.ParseRef(text)
	if err := cmp.Or(err, s.endpoint.Accepts(host)); err != nil {
		return ref, usageError{err}
	}
	return ref, nil
}

// repoHere names the current folder's repository, which must be on the GitHub in use.
func (s *session) repoHere() (string, error) {
	repo, err := local.RepoHere(s.endpoint.Accepts)
	if err != nil {
		return "", usageError{err}
	}
	return repo, nil
}
