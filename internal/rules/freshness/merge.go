package freshness

import (
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

// needsMerge reports whether both sides changed a file's content, so that its lines must be merged.
func needsMerge(file diff.File, base diff.Entry) bool {
	_, settled := pick(file.Old.ID, file.New.ID, base.ID)
	return !settled && base.Mode.IsFile() && file.New.Mode.IsFile() && (file.Old.Mode.IsFile() || !file.Old.Exists())
}

// pick is a three-way merge of values that cannot be blended.
func pick[T comparable](origin, reviewed, base T) (result T, settled bool) {
	if reviewed == origin {
		return base, true
	}
	return reviewed, base == origin || base == reviewed
}

// merge replays one file's reviewed change onto what the new base has.
func (r *replay) merge(file diff.File, base diff.Entry) (expectation, error) {
	conflict := expectation{file.New, true}
	if entry, settled := pick(file.Old, file.New, base); settled {
		if !entry.Exists() && file.New.Exists() { // renamed by the author, deleted by the base
			return conflict, nil
		}
		return expectation{Entry: entry}, nil
	}
	mode, modeSettled := pick(file.Old.Mode, file.New.Mode, base.Mode)
	id, idSettled := pick(file.Old.ID, file.New.ID, base.ID)
	switch {
	case !modeSettled, !base.Exists(), !file.New.Exists():
		return conflict, nil
	case idSettled:
		return expectation{Entry: diff.Entry{ID: id, Mode: mode}}, nil
	case !needsMerge(file, base):
		return conflict, nil
	}
	return r.mergeLines(file, base, mode)
}

func (r *replay) mergeLines(file diff.File, base diff.Entry, mode diff.Mode) (expectation, error) {
	conflict := expectation{file.New, true}
	var texts [3]string
	for i, id := range []diff.OID{file.Old.ID, file.New.ID, base.ID} {
		switch blob, ok := r.blobs[id]; {
		case !ok:
			return conflict, changes.UnknowableError("GitHub no longer has the reviewed version of " + file.Path)
		case blob.TooLarge:
			return conflict, changes.UnknowableError(file.Path + " is too large to compare")
		case blob.Binary:
			return conflict, nil
		default:
			texts[i] = blob.Text
		}
	}
	merged, conflicted := diff.Merge(texts[0], texts[1], texts[2], r.markers)
	id := diff.BlobID(merged)
	r.blobs[id] = diff.BlobOf(merged)
	return expectation{diff.Entry{ID: id, Mode: mode}, conflicted}, nil
}
