package changes

import (
	"cmp"
	"context"

	"revq/internal/rules/diff"
)

// Fill rebuilds, from the blobs, each patch that GitHub left out or cut. Files that it could not read get a Gap.
func (r *Reader) Fill(ctx context.Context, set *diff.Set) error {
	var lacking []*diff.File
	var ids []diff.OID
	for i := range set.Files {
		file := &set.Files[i]
		// A change of type needs both sides whole, even where their content is the same.
		// Data needs them for its size.
		if file.TypeChanged() || (file.Old.ID != file.New.ID && !patchIsWhole(file)) || file.Kind() == diff.Data {
			lacking = append(lacking, file)
			ids = append(ids, BlobIDOf(file.Old), BlobIDOf(file.New))
		}
	}
	blobs, err := r.Blobs(ctx, ids...)
	return r.SetContents(ctx, lacking, blobs, err)
}

// BlobIDOf is the blob to fetch for an entry. A submodule has none.
func BlobIDOf(entry diff.Entry) diff.OID {
	if entry.Mode == diff.Submodule {
		return ""
	}
	return entry.ID
}

// SetContent computes a file's patch, or gives it a Gap if a side is not among the blobs.
func SetContent(file *diff.File, blobs map[diff.OID]diff.Blob, cause error) {
	side := func(entry diff.Entry) (diff.Blob, bool) {
		if entry.Mode == diff.Submodule {
			return diff.BlobOf("Subproject commit " + string(entry.ID) + "\n"), true
		}
		blob, ok := blobs[entry.ID]
		return blob, ok
	}
	before, hasBefore := side(file.Old)
	after, hasAfter := side(file.New)
	if hasBefore && hasAfter {
		file.SetContent(before, after)
		return
	}
	file.Patch = ""
	file.Gap = cmp.Or[error](cause, UnknowableError("GitHub no longer has its content")).Error()
}

// HasAllAddedLines reports whether a listing holds every line that the change adds, so that it can
// be scanned with no tree or blob.
func HasAllAddedLines(listing *diff.Set) bool {
	for i := range listing.Files {
		file := &listing.Files[i]
		if !file.Removed && (!file.New.Exists() || !patchIsWhole(file)) {
			return false
		}
	}
	return !listing.Cut
}

func patchIsWhole(file *diff.File) bool {
	hunks, err := diff.Parse(file.Patch)
	added, deleted := diff.Count(hunks)
	return err == nil && len(hunks) > 0 && added == file.Added && deleted == file.Deleted
}
