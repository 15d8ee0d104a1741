package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"revq/internal/rules/diff"
)

// Only its bytes tell whether a binary is UTF-16, and each takes a request. So one that is named like
// a binary is not asked for, and one whose name says nothing only if it is small.
const (
	mostDecoded    = 200 // blobs, for one diff
	largestUnnamed = 500_000
)

// SetContents computes the files' patches from blobs that were read with this error. It decodes the
// sides that are text with a byte order mark, and adds an error of its own if it cannot read one.
func (r *Reader) SetContents(ctx context.Context, files []*diff.File, blobs map[diff.OID]diff.Blob, cause error) error {
	if suspects := mayBeUTF16(files, blobs); len(suspects) > 0 {
		contents, err := r.source.Bytes(ctx, r.repo, suspects)
		cause = cmp.Or(cause, err)
		blobs = maps.Clone(blobs) // to git, and so to a merge, they are still binary
		for id := range suspects {
			if content, ok := contents[id]; ok {
				blobs[id] = diff.Decode(content)
			} else {
				delete(blobs, id)
			}
		}
	}
	for _, file := range files {
		SetContent(file, blobs, cause)
	}
	return cause
}

// mayBeUTF16 gives the sizes of the blobs that are worth decoding.
func mayBeUTF16(files []*diff.File, blobs map[diff.OID]diff.Blob) map[diff.OID]int64 {
	var named, unnamed []diff.OID
	for _, file := range files {
		for _, side := range []diff.Entry{file.New, file.Old} {
			switch blob := blobs[side.ID]; {
			case !side.Mode.IsFile(), !blob.MayBeUTF16():
			case file.HasTextName():
				named = append(named, side.ID)
			case !file.HasBinaryName() && blob.Size <= largestUnnamed:
				unnamed = append(unnamed, side.ID)
			}
		}
	}
	ids := slices.Concat(named, unnamed)
	sizes := map[diff.OID]int64{}
	for _, id := range ids[:min(len(ids), mostDecoded)] {
		sizes[id] = blobs[id].Size
	}
	return sizes
}

// Contents gives the bytes of files, text or not. It refuses before it fetches a binary that is too large.
func (r *Reader) Contents(ctx context.Context, largest int64, ids ...diff.OID) ([]string, error) {
	blobs, err := r.Blobs(ctx, slices.Clone(ids)...)
	binaries := map[diff.OID]int64{}
	for _, id := range ids {
		switch blob, found := blobs[id]; {
		case !found:
			return nil, cmp.Or[error](err, ErrGone)
		case blob.TooLarge, blob.Size > largest:
			return nil, UnknowableError("the file is larger than " + diff.FormatSize(largest))
		case blob.Binary:
			binaries[id] = blob.Size
		}
	}
	fetched, err := r.source.Bytes(ctx, r.repo, binaries)
	if err != nil {
		return nil, err
	}
	contents := make([]string, len(ids))
	for i, id := range ids {
		contents[i] = cmp.Or(fetched[id], blobs[id].Text)
	}
	return contents, nil
}

// ErrGone says that a blob has been collected.
var ErrGone error = UnknowableError("GitHub no longer has that version of the file")
