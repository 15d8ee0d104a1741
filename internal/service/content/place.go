package content

import (
	"context"
	"fmt"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// PlacedFile is a file at a pull request's head that a log may mean.
type PlacedFile struct {
	Path      string
	ID        diff.OID // may be empty if it is changed
	IsChanged bool
}

// Locate finds the files that a place in a log may be in, changed ones first. It looks among all of
// the repository's, lest a changed file be taken for another of its name; offline, the changed ones do.
func (s *Service) Locate(ctx context.Context, b pr.Brief, place ci.Place) ([]PlacedFile, error) {
	set, err := s.Changes(ctx, b)
	if set == nil {
		return nil, err
	}
	byPath := map[string]PlacedFile{}
	var paths []string
	add := func(file PlacedFile) {
		if _, isKnown := byPath[file.Path]; !isKnown {
			byPath[file.Path] = file
			paths = append(paths, file.Path)
		}
	}
	for _, file := range set.Files {
		if !file.Removed {
			add(PlacedFile{Path: file.Path, IsChanged: true})
		}
	}
	list, listErr := s.Files(ctx, b.Ref.Repo, b.Head)
	for _, file := range list.Files {
		add(PlacedFile{Path: file.Path, ID: file.ID})
	}
	var found []PlacedFile
	for _, path := range place.MatchPaths(paths) {
		found = append(found, byPath[path])
	}
	switch {
	case len(found) > 0:
		return found, nil
	case listErr != nil:
		return nil, fmt.Errorf("%s is not among the changed files, and the others could not be listed: %w",
			place.Path, listErr)
	case list.Cut:
		return nil, fmt.Errorf("%s is not among the %d files that GitHub lists", place.Path, len(list.Files))
	}
	return nil, fmt.Errorf("%s is not a file of this repository", place.Path)
}
