// Package freshness tells a rebase from a change, with no clone.
//
// It replays the change that was reviewed onto the base that the pull request has now, as git
// would, and compares the result with the head. What differs is what the author did since; what the
// base brought is on both sides and cancels out. Wherever it cannot see, it fails rather than guess:
// a false "rebased" would get unread code approved.
package freshness

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"revq/internal/changes"
	"revq/internal/diff"
)

// Since gives the author's change between two versions of a pull request. Each set runs from its own
// merge base, and has its entries. No files means a pure rebase.
func Since(ctx context.Context, repo *changes.Reader, then, now *diff.Set) (*diff.Set, error) {
	if then.Cut || now.Cut {
		return nil, changes.Unknowable("the pull request has more files than GitHub will list")
	}
	r := &replay{repo: repo, then: withRenamesOf(now, then), now: now, base: map[string]diff.Entry{}, head: map[string]diff.Entry{},
		expected: map[string]expectation{}, blobs: map[diff.OID]diff.Blob{}}
	for _, step := range []func(context.Context) error{r.locate, r.followRenames, r.expect, r.dropLanded} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.differences(ctx)
}

type replay struct {
	repo       *changes.Reader
	then, now  *diff.Set
	base, head map[string]diff.Entry // the new base and the head, at every path that matters
	moved      map[string]string     // the reviewed files that the base renamed
	expected   map[string]expectation
	blobs      map[diff.OID]diff.Blob
}

// expectation is what a path would hold after a pure rebase.
type expectation struct {
	diff.Entry
	conflict bool
}

// locate finds the reviewed paths in the new base and the head.
func (r *replay) locate(ctx context.Context) error {
	for _, file := range r.now.Files {
		r.base[file.Path], r.head[file.OldPath] = diff.Entry{}, diff.Entry{}
	}
	for _, file := range r.now.Files {
		r.base[file.OldPath], r.head[file.Path] = file.Old, file.New
	}
	var paths []string
	for _, file := range r.then.Files {
		paths = append(paths, file.OldPath, file.Path)
	}
	return r.lookUp(ctx, paths)
}

// lookUp reads paths that the pull request does not touch now, so that base and head agree on them.
func (r *replay) lookUp(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool { _, known := r.base[path]; return known })
	entries, err := r.repo.Entries(ctx, r.now.From, paths...)
	maps.Copy(r.base, entries)
	maps.Copy(r.head, entries)
	return err
}

// source is where the new base has a reviewed file.
func (r *replay) source(file diff.File) string { return cmp.Or(r.moved[file.OldPath], file.OldPath) }

func (r *replay) expect(ctx context.Context) error {
	var ids []diff.OID
	for _, file := range r.then.Files {
		if base := r.base[r.source(file)]; needsMerge(file, base) {
			ids = append(ids, file.Old.ID, file.New.ID, base.ID)
		}
	}
	if err := r.read(ctx, ids); err != nil {
		return err
	}
	for _, file := range r.then.Files {
		if file.Renamed() {
			r.expected[r.source(file)] = expectation{}
		}
	}
	for _, file := range r.then.Files {
		source, target := r.source(file), file.Path
		if !file.Renamed() {
			target = source
		}
		result, err := r.merge(file, r.base[source])
		if err != nil {
			return err
		}
		renamedApart := file.Renamed() && source != file.OldPath && source != target
		collides := target != source && r.base[target].Exists() && r.base[target] != result.Entry || r.expected[target].Exists()
		result.conflict = result.conflict || renamedApart || collides
		r.expected[target] = result
	}
	return nil
}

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
	var texts [3]string
	for i, id := range []diff.OID{file.Old.ID, file.New.ID, base.ID} {
		switch blob, ok := r.blobs[id]; {
		case !ok:
			return conflict, changes.Unknowable("GitHub no longer has the reviewed version of " + file.Path)
		case blob.TooLarge:
			return conflict, changes.Unknowable(file.Path + " is too large to compare")
		case blob.Binary:
			return conflict, nil
		default:
			texts[i] = blob.Text
		}
	}
	merged, conflicted := diff.Replay(texts[0], texts[1], texts[2])
	id = diff.BlobID(merged)
	r.blobs[id] = diff.BlobOf(merged)
	return expectation{diff.Entry{ID: id, Mode: mode}, conflicted}, nil
}

// read fetches blobs. A reviewed one that GitHub has collected is rebuilt from its patch.
func (r *replay) read(ctx context.Context, ids []diff.OID) error {
	ids = slices.DeleteFunc(ids, func(id diff.OID) bool { _, known := r.blobs[id]; return known })
	blobs, err := r.repo.Blobs(ctx, slices.Clone(ids)...)
	if maps.Copy(r.blobs, blobs); err != nil {
		return err
	}
	for _, file := range r.then.Files {
		if _, found := r.blobs[file.New.ID]; found || file.Patch == "" || !slices.Contains(ids, file.New.ID) {
			continue
		}
		origin, err := r.repo.Blobs(ctx, file.Old.ID)
		if err != nil {
			return err
		}
		if text, err := diff.Apply(origin[file.Old.ID].Text, file.Patch); err == nil && diff.BlobID(text) == file.New.ID {
			r.blobs[file.New.ID] = diff.BlobOf(text)
		}
	}
	return nil
}

func (r *replay) differences(ctx context.Context) (*diff.Set, error) {
	since := &diff.Set{From: r.then.To, To: r.now.To}
	for _, path := range slices.Sorted(maps.Keys(r.head)) {
		want, touched := r.expected[path]
		if !touched {
			want.Entry = r.base[path]
		}
		if want.conflict && want.Entry == r.head[path] { // the author kept their side: show what that overrode
			want.Entry = r.base[path]
		}
		if want.Entry != r.head[path] || want.conflict {
			since.Files = append(since.Files, diff.File{Path: path, OldPath: path, Old: want.Entry, New: r.head[path], Conflict: want.conflict})
		}
	}
	since.Files = r.joinRenames(since.Files)
	var ids []diff.OID
	for _, file := range since.Files {
		if file.Old.ID != file.New.ID {
			ids = append(ids, changes.BlobOf(file.Old), changes.BlobOf(file.New))
		}
	}
	err := r.read(ctx, ids)
	for i := range since.Files {
		if file := &since.Files[i]; file.Old.ID != file.New.ID {
			changes.SetContent(file, r.blobs, err)
		}
	}
	return since, err
}
