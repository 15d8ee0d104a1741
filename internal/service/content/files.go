package content

import (
	"context"

	"revq/internal/rules/diff"
	"revq/internal/service/flight"
	"revq/internal/store"
)

var (
	treeTable      = store.Table[diff.FileList]{Name: "tree", Exact: true}
	blobStartTable = store.Table[diff.Blob]{Name: "blob-start", Exact: true}
)

// Files lists every file of a commit.
func (s *Service) Files(ctx context.Context, repo string, commit diff.OID) (diff.FileList, error) {
	return flight.Do(ctx, &s.flights, "tree "+string(commit), func() (diff.FileList, error) {
		if list, ok := treeTable.Get(s.store, string(commit)); ok {
			return list, nil
		}
		list, err := s.source.Files(ctx, repo, commit)
		if err == nil {
			treeTable.Put(s.store, string(commit), list)
		}
		return list, err
	})
}

// SmallBlobs reads files in batches, and never one by itself. Of a large one it may give only the start,
// marked TooLarge. It returns what it has beside an error.
func (s *Service) SmallBlobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	whole := blobTable.GetAll(s.store, keys)
	starts := blobStartTable.GetAll(s.store, keys)
	blobs := map[diff.OID]diff.Blob{}
	isAsked := map[diff.OID]bool{}
	var missing []diff.OID
	for _, id := range ids {
		if blob, ok := whole[string(id)]; ok {
			blobs[id] = blob
		} else if start, ok := starts[string(id)]; ok {
			blobs[id] = start
		} else if !isAsked[id] {
			isAsked[id] = true
			missing = append(missing, id)
		}
	}
	fetched, err := s.source.SmallBlobs(ctx, repo, missing)
	clear(whole)
	clear(starts)
	for id, blob := range fetched {
		blobs[id] = blob
		if blob.TooLarge {
			starts[string(id)] = blob
		} else {
			whole[string(id)] = blob
		}
	}
	blobTable.PutAll(s.store, whole)
	blobStartTable.PutAll(s.store, starts)
	return blobs, err
}
