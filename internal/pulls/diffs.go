package pulls

import (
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
	changeTable = store.Table[*diff.Set]{Name: "change", Exact: true}
	blobTable   = store.Table[diff.Blob]{Name: "blob", Exact: true}
	scanTable   = store.Table[pr.Scan]{Name: "scan"}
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

// Changes is the pull request's diff. If only some files' content could not be read, it returns the
// rest beside the error. The result is shared: do not change it.
func (s *Service) Changes(ctx context.Context, b pr.Brief) (*diff.Set, error) {
	return s.storedSet(ctx, commitsKey(b), func() (*diff.Set, error) {
		repo := s.Repo(b.Ref.Repo)
		set, err := repo.Compare(ctx, string(b.BaseCommit), b.Head)
		if err == nil && set.Cut {
			set.Files, set.Cut, err = s.github.PullFiles(ctx, b)
		}
		if err != nil {
			return nil, err
		}
		return complete(ctx, repo, set)
	})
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
	repo.MarkGenerated(ctx, set)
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
	set, err := s.Changes(ctx, b)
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
