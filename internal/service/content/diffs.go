package content

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/flight"
	"revq/internal/store"
)

var (
	changeTable   = store.SharedTable[diff.Set]{Name: "change", Exact: true}
	fileListTable = store.Table[*diff.Set]{Name: "file-list", Exact: true}
)

// Key names a pull request's diff by its commits.
func Key(b pr.Brief) string { return rangeKey(string(b.BaseCommit), b.Head) }

func rangeKey(base string, head diff.OID) string { return base + "..." + string(head) }

// Stored returns the diff from a base to a head, if it has been read.
func (s *Service) Stored(base string, head diff.OID) (*diff.Set, bool) {
	return changeTable.Get(s.store, rangeKey(base, head))
}

// listFiles is GitHub's own listing of the change, with no modes and perhaps not every patch. It is
// Cut if it has fewer files than the pull request says that it changes. The caller may change it.
func (s *Service) listFiles(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	shared, err := flight.Do(ctx, &s.flights, "list "+Key(b), func() (*diff.Set, error) {
		if listing, ok := fileListTable.Get(s.store, Key(b)); ok {
			return listing, nil
		}
		listing, err := s.source.Compare(ctx, b.Ref.Repo, string(b.BaseCommit), b.Head)
		if err == nil && (listing.Cut || len(listing.Files) >= b.FileCount) {
			fileListTable.Put(s.store, Key(b), listing)
		}
		return listing, err
	})
	if err != nil {
		return nil, err
	}
	listing := *shared
	listing.Files = slices.Clone(shared.Files)
	listing.Cut = listing.Cut || len(listing.Files) < b.FileCount
	return &listing, nil
}

// Changes is the pull request's diff. If only some files or their content could not be read, it
// returns the rest beside the error.
func (s *Service) Changes(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	return s.Derive(ctx, Key(b), func() (*diff.Set, error) {
		set, err := s.listFiles(ctx, b)
		if err != nil {
			return nil, err
		}
		isAtLimit := false
		if set.Cut {
			isAtLimit, err = s.listMoreFiles(ctx, b, set)
		}
		if err != nil {
			return nil, err
		}
		set, err = complete(ctx, s.Repo(b.Ref.Repo), set)
		if set == nil || len(set.Files)+set.Repeats >= b.FileCount {
			return set, err
		}
		set.Cut = true
		if !isAtLimit { // the next listing may be whole, so this one must not be stored
			err = cmp.Or(err, fmt.Errorf("GitHub listed %d of the %d files; try again", len(set.Files), b.FileCount))
		}
		return set, err
	})
}

// listMoreFiles tries the pull request's own list of files, which goes further than a comparison.
// The set stays Cut, for the trees to complete, if that list is short too or takes too long.
func (s *Service) listMoreFiles(ctx context.Context, b pr.Brief, set *diff.Set) (isAtLimit bool, err error) {
	files, isAtLimit, err := s.source.PullFiles(ctx, b)
	if ghclient.Is(err, ghclient.Overloaded) && !ghclient.StopsAll(err) {
		return false, nil
	}
	if err == nil && len(files) >= len(set.Files) {
		set.Files = files
		set.Cut = isAtLimit || len(files) < b.FileCount
	}
	return isAtLimit, err
}

// Commit is the diff of one commit against its first parent.
func (s *Service) Commit(ctx context.Context, repo string, commit pr.Event) (*diff.Set, error) {
	return s.Derive(ctx, rangeKey(string(commit.Before), commit.Commit), func() (*diff.Set, error) {
		reader := s.Repo(repo)
		set, err := reader.Compare(ctx, string(commit.Before), commit.Commit)
		if err != nil {
			return nil, err
		}
		return complete(ctx, reader, set)
	})
}

func complete(ctx context.Context, repo *changes.Reader, set *diff.Set) (*diff.Set, error) {
	if err := repo.Complete(ctx, set); err != nil {
		return nil, err
	}
	if err := repo.MarkGenerated(ctx, set); err != nil {
		return nil, err
	}
	return set, repo.Fill(ctx, set)
}

// Derive returns the diff that is stored under a key, or else computes and stores it.
func (s *Service) Derive(ctx context.Context, key string, compute func() (*diff.Set, error)) (*diff.Set, error) {
	return flight.Do(ctx, &s.flights, key, func() (*diff.Set, error) {
		if set, ok := changeTable.Get(s.store, key); ok {
			return set, nil
		}
		set, err := compute()
		if err == nil {
			changeTable.Put(s.store, key, set)
		}
		return set, err
	})
}

// AddedLines is the least that a scan needs: GitHub's listing if its patches are whole, else the diff.
func (s *Service) AddedLines(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	if set, ok := changeTable.Get(s.store, Key(b)); ok {
		return set, nil
	}
	listing, err := s.listFiles(ctx, b)
	if err != nil || changes.HasAllAddedLines(listing) {
		return listing, err
	}
	return s.Changes(ctx, b)
}
