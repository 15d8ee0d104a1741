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

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

// Since gives the author's change between two versions of a pull request. Each set runs from its own
// merge base, and has its entries. No files means a pure rebase.
func Since(ctx context.Context, repo *changes.Reader, then, now *diff.Set) (*diff.Set, error) {
	return compare(ctx, repo, then, now, diff.RebaseMarkers)
}

// Against is Since for the change of another pull request, whose name goes on its side of a conflict.
func Against(ctx context.Context, repo *changes.Reader, other, now *diff.Set, name string) (*diff.Set, error) {
	markers := diff.Markers{Base: "<<<<<<< conflict: on this base", Reviewed: ">>>>>>> conflict: in " + name}
	return compare(ctx, repo, other, now, markers)
}

func compare(ctx context.Context, repo *changes.Reader, then, now *diff.Set, markers diff.Markers) (*diff.Set, error) {
	if then.Cut || now.Cut {
		return nil, changes.UnknowableError("the pull request has more files than GitHub will list")
	}
	r := newReplay(repo, withRenamesOf(now, then), now)
	r.markers = markers
	for _, step := range []func(context.Context) error{r.locate, r.followRenames, r.expect, r.dropLanded} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.differences(ctx)
}

// replay is the work of one call to Since or Conflicts. Then is the reviewed change, and now the present one.
type replay struct {
	repo       *changes.Reader
	then, now  *diff.Set
	base, head map[string]diff.Entry // the new base and the head, at every path that matters
	moved      map[string]string     // the reviewed files that the base renamed
	expected   map[string]expectation
	blobs      map[diff.OID]diff.Blob
	markers    diff.Markers
}

func newReplay(repo *changes.Reader, then, now *diff.Set) *replay {
	return &replay{
		repo:     repo,
		markers:  diff.RebaseMarkers,
		then:     then,
		now:      now,
		base:     map[string]diff.Entry{},
		head:     map[string]diff.Entry{},
		expected: map[string]expectation{},
		blobs:    map[diff.OID]diff.Blob{},
	}
}

// expectation is what a path would hold after a pure rebase.
type expectation struct {
	diff.Entry
	conflict bool
}

// locate finds the reviewed paths in the new base and the head.
func (r *replay) locate(ctx context.Context) error {
	// A rename leaves each of its paths empty on one side, unless another file fills it in the second pass.
	for _, file := range r.now.Files {
		r.base[file.Path] = diff.Entry{}
		r.head[file.OldPath] = diff.Entry{}
	}
	for _, file := range r.now.Files {
		r.base[file.OldPath] = file.Old
		r.head[file.Path] = file.New
	}
	var paths []string
	for _, file := range r.then.Files {
		paths = append(paths, file.OldPath, file.Path)
	}
	return r.lookUp(ctx, paths)
}

// lookUp reads paths that the pull request does not touch now, so that base and head agree on them.
func (r *replay) lookUp(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, known := r.base[path]
		return known
	})
	entries, err := r.repo.Entries(ctx, r.now.From, paths...)
	maps.Copy(r.base, entries)
	maps.Copy(r.head, entries)
	return err
}

// source is where the new base has a reviewed file.
func (r *replay) source(file diff.File) string { return cmp.Or(r.moved[file.OldPath], file.OldPath) }

// expect works out what each reviewed path would hold after a pure rebase.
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
		source := r.source(file)
		target := file.Path
		if !file.Renamed() {
			target = source
		}
		result, err := r.merge(file, r.base[source])
		if err != nil {
			return err
		}
		renamedApart := file.Renamed() && source != file.OldPath && source != target
		overwritesBase := target != source && r.base[target].Exists() && r.base[target] != result.Entry
		collides := overwritesBase || r.expected[target].Exists()
		result.conflict = result.conflict || renamedApart || collides
		r.expected[target] = result
	}
	return nil
}

// read fetches blobs. A reviewed one that GitHub has collected is rebuilt from its patch.
func (r *replay) read(ctx context.Context, ids []diff.OID) error {
	ids = slices.DeleteFunc(ids, func(id diff.OID) bool {
		_, known := r.blobs[id]
		return known
	})
	blobs, err := r.repo.Blobs(ctx, slices.Clone(ids)...)
	maps.Copy(r.blobs, blobs)
	if err != nil {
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
		text, err := diff.Apply(origin[file.Old.ID].Text, file.Patch)
		if err == nil && diff.BlobID(text) == file.New.ID {
			r.blobs[file.New.ID] = diff.BlobOf(text)
		}
	}
	return nil
}

// differences is the change from what a pure rebase would give to the head.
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
			file := diff.File{Path: path, OldPath: path, Old: want.Entry, New: r.head[path], Conflict: want.conflict}
			since.Files = append(since.Files, file)
		}
	}
	since.Files = r.joinRenames(since.Files)
	var ids []diff.OID
	var edited []*diff.File
	for i := range since.Files {
		if file := &since.Files[i]; file.Old.ID != file.New.ID {
			ids = append(ids, changes.BlobIDOf(file.Old), changes.BlobIDOf(file.New))
			edited = append(edited, file)
		}
	}
	err := r.read(ctx, ids)
	err = r.repo.SetContents(ctx, edited, r.blobs, err)
	return since, err
}
