package freshness

import (
	"context"
	"maps"
	"slices"

	"revq/internal/rules/diff"
)

// dropLanded deals with a pull request whose first commits have reached the base by themselves, as the
// lower part of a stack does. Replayed whole, its change conflicts with that earlier part of itself;
// git would drop those commits and replay the rest.
func (r *replay) dropLanded(ctx context.Context) error {
	files := slices.DeleteFunc(slices.Clone(r.then.Files), func(f diff.File) bool {
		hasMoved := f.Renamed() || r.source(f) != f.Path
		return hasMoved || !r.expected[f.Path].conflict || !needsMerge(f, r.base[f.Path])
	})
	if len(files) == 0 || r.then.Commits == 1 {
		return nil
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	versions, err := r.repo.Versions(ctx, r.then, paths)
	if err != nil {
		return err
	}
	var ids []diff.OID
	for _, entry := range slices.Concat(slices.Collect(maps.Values(versions))...) {
		ids = append(ids, entry.ID)
	}
	if err := r.read(ctx, ids); err != nil {
		return err
	}
	for _, file := range files {
		if rest, ok := r.afterLanded(file, versions[file.Path]); ok {
			r.expected[file.Path] = rest
		}
	}
	return nil
}

// afterLanded replays a file from its latest version whose whole change the base already holds.
func (r *replay) afterLanded(file diff.File, versions []diff.Entry) (rest expectation, ok bool) {
	base := r.base[file.Path]
	for _, version := range slices.Backward(versions) {
		first := diff.File{Path: file.Path, Old: file.Old, New: version}
		remainder := diff.File{Path: file.Path, Old: version, New: file.New}
		if held, err := r.merge(first, base); err == nil && held == (expectation{Entry: base}) {
			rest, err = r.merge(remainder, base)
			return rest, err == nil && !rest.conflict
		}
	}
	return rest, false
}
