package content

import (
	"context"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

var (
	blobTable = store.Table[diff.Blob]{Name: "blob", Exact: true}
	// bytesTable has a binary's bytes as its Text.
	bytesTable = store.Table[diff.Blob]{Name: "bytes", Exact: true}
)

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

func (c cachedBlobs) Bytes(ctx context.Context, repo string, sizes map[diff.OID]int64) (map[diff.OID]string, error) {
	contents := map[diff.OID]string{}
	missing := map[diff.OID]int64{}
	for id, size := range sizes {
		if stored, ok := bytesTable.Get(c.store, string(id)); ok {
			contents[id] = stored.Text
		} else {
			missing[id] = size
		}
	}
	fetched, err := c.Source.Bytes(ctx, repo, missing)
	for id, content := range fetched {
		contents[id] = content
		bytesTable.Put(c.store, string(id), diff.Blob{Text: content})
	}
	return contents, err
}

// Repo reads a repository's trees and blobs.
func (s *Service) Repo(name string) *changes.Reader {
	return changes.NewReader(cachedBlobs{s.source, s.store}, name)
}

// Bytes reads whole files of any kind, up to a size, by their blob ids. An empty id gives no bytes.
func (s *Service) Bytes(ctx context.Context, repo string, largest int64, ids ...diff.OID) ([]string, error) {
	return s.Repo(repo).Contents(ctx, largest, ids...)
}

// Texts reads whole text files by their blob ids, and decodes those in UTF-16. An empty id gives an empty text.
func (s *Service) Texts(ctx context.Context, repo string, ids ...diff.OID) ([]string, error) {
	blobs, err := s.Repo(repo).Blobs(ctx, slices.Clone(ids)...)
	texts := make([]string, len(ids))
	for i, id := range ids {
		blob, found := blobs[id]
		if blob.MayBeUTF16() {
			decoded, err := s.decode(ctx, repo, id)
			if err != nil {
				return nil, err
			}
			blob = decoded
		}
		switch {
		case err != nil && !found:
			return nil, err
		case !found:
			return nil, changes.ErrGone
		case !blob.IsText():
			limit := diff.FormatSize(ghclient.LargestBlob)
			return nil, changes.UnknowableError("the file is binary, or larger than " + limit)
		}
		texts[i] = blob.Text
	}
	return texts, nil
}

// decode fetches a binary, and gives it as text if it has a byte order mark.
func (s *Service) decode(ctx context.Context, repo string, id diff.OID) (diff.Blob, error) {
	contents, err := s.Bytes(ctx, repo, diff.LargestDecoded, id)
	if err != nil {
		return diff.Blob{}, err
	}
	return diff.Decode(contents[0]), nil
}

// FetchNotebooks stores both sides of each notebook, which its cell view is made from.
func (s *Service) FetchNotebooks(ctx context.Context, b pr.Brief) error {
	set, err := s.Changes(ctx, b)
	if err != nil {
		return err
	}
	var ids []diff.OID
	for _, file := range set.Files {
		if file.Kind() == diff.Cells {
			ids = append(ids, file.Old.ID, file.New.ID)
		}
	}
	_, err = s.Repo(b.Ref.Repo).Blobs(ctx, ids...)
	return err
}
