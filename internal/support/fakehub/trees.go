package fakehub

import (
	"maps"
	"slices"

	"revq/internal/rules/diff"
)

// tree lists every file of a commit, as GitHub does when asked for a recursive tree.
func (c *call) tree() *refusal {
	files := c.repo.resolve(c.PathValue("id")).files
	entries := []object{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := files[path]
		entries = append(entries, object{
			"path": path, "mode": diff.Regular.String(), "type": "blob", "sha": diff.BlobID(content), "size": len(content),
		})
	}
	isCut := c.repo.MostListed > 0 && len(entries) > c.repo.MostListed
	if isCut {
		entries = entries[:c.repo.MostListed]
	}
	return send(c, object{"sha": c.PathValue("id"), "tree": entries, "truncated": isCut})
}
