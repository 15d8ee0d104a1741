package freshness

import (
	"context"
	"maps"
	"slices"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

// Conflicts lists the files at which a change cannot be replayed onto a commit. The change runs from its
// merge base with that commit, and has its entries.
func Conflicts(ctx context.Context, repo *changes.Reader, change *diff.Set, onto diff.OID) ([]string, error) {
	r := newReplay(repo, change, &diff.Set{From: onto, To: onto})
	for _, step := range []func(context.Context) error{r.locate, r.followRenames, r.expect} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	merges := func(path string) bool { return !r.expected[path].conflict }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.expected)), merges), nil
}
