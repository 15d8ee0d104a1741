package content

import (
	"context"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

var blobTable = store.Table[diff.Blob]{Name: "blob", Exact: true}

// cachedBlobs is a source with the blob cache in front.
type cachedBlobs struct {
	changes.Source
	store *store.Store
}

func (c cachedBlobs) Blobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	stored := blobTable.GetAll(c.store, keys)
	blobs := map[diff.OID]diff.Blob{}
	var missing []diff.OID
	for _, id := range ids {
		if blob, ok := stored[string(id)]; ok {
			blobs[id] = blob
		} else {
			missing = append(missing, id)
		}
	}
	fetched, err := c.Source.Blobs(ctx, repo, missing)
	toStore := map[string]diff.Blob{}
	for id, blob := range fetched {
		blobs[id] = blob
		if !blob.TooLarge { // it may have been only the request's allowance that ran out
			toStore[string(id)] = blob
		}
	}
	blobTable.PutAll(c.store, toStore)
	return blobs, err
}

// Repo reads a repository's trees and blobs.
func (s *Service) Repo(name string) *changes.Reader {
	return changes.NewReader(cachedBlobs{s.source, s.store}, name)
}

// Texts reads whole text files by their blob ids. An empty id gives an empty text.
func (s *Service) Texts(ctx context.Context, repo string, ids ...diff.OID) ([]string, error) {
	blobs, err := s.Repo(repo).Blobs(ctx, ids...)
	texts := make([]string, len(ids))
	for i, id := range ids {
		blob, found := blobs[id]
		switch {
		case err != nil && !found:
			return nil, err
		case !found:
			return nil, changes.UnknowableError("GitHub no longer has that version of the file")
		case !blob.IsText():
			limit := diff.FormatSize(ghclient.LargestBlob)
			return nil, changes.UnknowableError("the file is binary, or larger than " + limit)
		}
		texts[i] = blob.Text
	}
	return texts, nil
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
