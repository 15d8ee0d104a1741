package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/ghclient"
	"revq/internal/changes"
	"revq/internal/diff"
	"revq/internal/pr"
	"revq/internal/store"
)

// What follows from commit ids is stored by them, and never worked out twice.
var (
	changeTable   = store.SharedTable[diff.Set]{Name: "change", Exact: true}
	fileListTable = store.Table[*diff.Set]{Name: "file-list", Exact: true}
	blobTable     = store.Table[diff.Blob]{Name: "blob", Exact: true}
	scanTable     = store.Table[pr.Scan]{Name: "scan"}
)

func commitsKey(b pr.Brief) string { return string(b.BaseCommit + "..." + b.Head) }

// cachedBlobs is GitHub with the blob cache in front.
type cachedBlobs struct {
	*ghclient.Client
	store *store.Store
}

func (c cachedBlobs) Blobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	stored := blobTable.GetAll(c.store, keys)
	blobs, err := c.Client.Blobs(ctx, repo, slices.DeleteFunc(slices.Clone(ids), func(id diff.OID) bool { _, ok := stored[string(id)]; return ok }))
	fetched := map[string]diff.Blob{}
	for id, blob := range blobs {
		if !blob.TooLarge { // it may have been only the request's allowance that ran out
			fetched[string(id)] = blob
		}
	}
	blobTable.PutAll(c.store, fetched)
	if blobs == nil {
		blobs = map[diff.OID]diff.Blob{}
	}
	for id, blob := range stored {
		blobs[diff.OID(id)] = blob
	}
	return blobs, err
}

// Repo reads a repository's trees and blobs.
func (s *Service) Repo(name string) *changes.Reader {
	return changes.NewReader(cachedBlobs{s.github, s.store}, name)
}

// Texts reads whole text files by their blob ids. An empty id gives an empty text.
func (s *Service) Texts(ctx context.Context, repo string, ids ...diff.OID) ([]string, error) {
	blobs, err := s.Repo(repo).Blobs(ctx, ids...)
	texts := make([]string, len(ids))
	for i, id := range ids {
		switch blob, found := blobs[id]; {
		case err != nil && !found:
			return nil, err
		case !found:
			return nil, changes.Unknowable("GitHub no longer has that version of the file")
		case !blob.IsText():
			return nil, changes.Unknowable("the file is binary, or larger than " + diff.Size(ghclient.LargestBlob))
		default:
			texts[i] = blob.Text
		}
	}
	return texts, nil
}

// listFiles is GitHub's own listing of the change, with no modes and perhaps not every patch. It is
// Cut if it has fewer files than the pull request says that it changes. The caller may change it.
func (s *Service) listFiles(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	shared, err := share(ctx, s, "list "+commitsKey(b), func() (*diff.Set, error) {
		if listing, ok := fileListTable.Get(s.store, commitsKey(b)); ok {
			return listing, nil
		}
		listing, err := s.github.Compare(ctx, b.Ref.Repo, string(b.BaseCommit), b.Head)
		if err == nil && (listing.Cut || len(listing.Files) >= b.FileCount) {
			fileListTable.Put(s.store, commitsKey(b), listing)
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
// returns the rest beside the error. The result is shared: do not change it.
func (s *Service) Changes(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	return s.storedSet(ctx, commitsKey(b), func() (*diff.Set, error) {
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
	files, isAtLimit, err := s.github.PullFiles(ctx, b)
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
	return s.storedSet(ctx, string(commit.Before+"..."+commit.Commit), func() (*diff.Set, error) {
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

func (s *Service) storedSet(ctx context.Context, key string, compute func() (*diff.Set, error)) (*diff.Set, error) {
	return share(ctx, s, key, func() (*diff.Set, error) {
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

// Scan looks for hidden Unicode. What could not be read makes it partial.
func (s *Service) Scan(ctx context.Context, b pr.Brief) pr.Scan {
	scan, ok := scanTable.Get(s.store, commitsKey(b))
	if ok {
		return scan.WithNames(b)
	}
	set, err := s.addedLines(ctx, b)
	if errors.Is(err, context.Canceled) {
		return pr.Scan{}.WithNames(b)
	}
	if set == nil {
		scan = pr.Scan{Status: pr.Partial, Gaps: []string{fmt.Sprint("the diff could not be read: ", err)}}
	} else {
		scan = pr.ScanFiles(set)
	}
	if scan.Retry = err != nil && !errors.As(err, new(changes.Unknowable)); !scan.Retry {
		scanTable.Put(s.store, commitsKey(b), scan)
	}
	return scan.WithNames(b)
}

// addedLines is the least that a scan needs: GitHub's listing if its patches are whole, else the diff.
func (s *Service) addedLines(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	if set, ok := changeTable.Get(s.store, commitsKey(b)); ok {
		return set, nil
	}
	listing, err := s.listFiles(ctx, b)
	if err != nil || changes.HasAllAddedLines(listing) {
		return listing, err
	}
	return s.Changes(ctx, b)
}

// FetchNotebooks stores both sides of each notebook, which its cell view is made from.
func (s *Service) FetchNotebooks(ctx context.Context, b pr.Brief) error {
	set, err := s.Changes(ctx, b)
	if err != nil {
		return err
	}
	var ids []diff.OID
	for _, file := range set.Files {
		if file.IsNotebook() {
			ids = append(ids, file.Old.ID, file.New.ID)
		}
	}
	_, err = s.Repo(b.Ref.Repo).Blobs(ctx, ids...)
	return err
}
