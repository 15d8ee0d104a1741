package freshness

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"revq/internal/changes"
	"revq/internal/diff"
)

const (
	renameSimilarity = 0.5 // as in git
	mostCandidates   = 200
)

// withRenamesOf joins a deletion and an addition that were reviewed, where the pull request now lists
// them as a rename: past its cap on files, GitHub finds none in the older change.
func withRenamesOf(now, then *diff.Set) *diff.Set {
	joined, at := *then, map[string]int{}
	joined.Files = slices.Clone(then.Files)
	for i, file := range then.Files {
		at[file.Path] = i
	}
	for _, file := range now.Files {
		from, wasDeleted := at[file.OldPath]
		to, wasAdded := at[file.Path]
		if file.Renamed() && wasDeleted && wasAdded && !then.Files[from].New.Exists() && !then.Files[to].Old.Exists() {
			joined.Files[to] = diff.File{Path: file.Path, OldPath: file.OldPath, Old: then.Files[from].Old, New: then.Files[to].New}
			joined.Files[from].Path = ""
		}
	}
	joined.Files = slices.DeleteFunc(joined.Files, func(file diff.File) bool { return file.Path == "" })
	return &joined
}

// followRenames finds where the base has put the reviewed files that are no longer at their paths.
func (r *replay) followRenames(ctx context.Context) error {
	vanished := slices.DeleteFunc(slices.Clone(r.then.Files), func(f diff.File) bool { return !f.Old.Exists() || r.base[f.OldPath].Exists() })
	if len(vanished) == 0 {
		return nil
	}
	r.moved = map[string]string{}
	listing, err := r.repo.Compare(ctx, string(r.then.From), r.now.From)
	if err != nil { // GitHub gives up on a large comparison; the trees still tell
		listing = &diff.Set{Cut: true}
	}
	if listing.From == r.then.From {
		vanished = r.takeRenames(vanished, listing.Files)
	}
	if len(vanished) > 0 && (listing.Cut || listing.From != r.then.From) {
		if err := r.searchRenames(ctx, vanished); err != nil {
			return err
		}
	}
	return r.lookUp(ctx, slices.Collect(maps.Values(r.moved)))
}

// takeRenames returns the files that the base's change does not account for.
func (r *replay) takeRenames(vanished, baseFiles []diff.File) []diff.File {
	renamed := map[string]string{}
	for _, file := range baseFiles {
		if file.Renamed() {
			renamed[file.OldPath] = file.Path
		}
	}
	return slices.DeleteFunc(vanished, func(file diff.File) bool {
		target, found := renamed[file.OldPath]
		if found {
			r.moved[file.OldPath] = target
		}
		return found
	})
}

// searchRenames is for a base that moved by more files than GitHub lists.
func (r *replay) searchRenames(ctx context.Context, vanished []diff.File) error {
	baseFiles, err := r.repo.Walk(ctx, r.then.From, r.now.From)
	if err != nil {
		return err
	}
	if vanished = r.takeRenames(vanished, baseFiles); len(vanished) == 0 {
		return nil
	}
	candidates := slices.DeleteFunc(baseFiles, func(f diff.File) bool { return f.Old.Exists() || !f.New.Mode.IsFile() })
	exhaustive := len(candidates) <= mostCandidates
	for _, depth := range []int{1, 2} { // the same name; then, for names such as __init__.py, the same folder too
		if len(candidates) > mostCandidates {
			candidates = slices.DeleteFunc(candidates, func(f diff.File) bool {
				_, touchedNow := r.base[f.Path]
				return !touchedNow && !slices.ContainsFunc(vanished, func(v diff.File) bool { return slices.Equal(tail(v.OldPath, depth), tail(f.Path, depth)) })
			})
		}
	}
	if len(candidates) > mostCandidates {
		return changes.Unknowable("the base moved too many files to follow " + vanished[0].OldPath)
	}
	var ids []diff.OID
	for _, file := range candidates {
		ids = append(ids, file.New.ID)
	}
	for _, file := range vanished {
		ids = append(ids, changes.BlobOf(file.Old))
	}
	if err := r.read(ctx, ids); err != nil {
		return err
	}
	for _, file := range vanished {
		if target := r.mostSimilar(file, candidates); target != "" {
			r.moved[file.OldPath] = target
		} else if !exhaustive {
			return changes.Unknowable("the base moved too many files to tell what became of " + file.OldPath)
		}
	}
	return nil
}

func tail(file string, depth int) []string {
	parts := strings.Split(file, "/")
	return parts[max(len(parts)-depth, 0):]
}

func (r *replay) mostSimilar(file diff.File, candidates []diff.File) (best string) {
	bestScore := 0.0
	for _, candidate := range candidates {
		score := diff.Similarity(r.blobs[file.Old.ID].Text, r.blobs[candidate.New.ID].Text)
		if candidate.New.ID == file.Old.ID {
			score = 1
		}
		if score >= renameSimilarity && (score > bestScore || score == bestScore && path.Base(candidate.Path) == path.Base(file.OldPath)) {
			best, bestScore = candidate.Path, score
		}
	}
	return best
}

// joinRenames shows a file that the author moved since the review as one change, not two.
func (r *replay) joinRenames(files []diff.File) []diff.File {
	origin := func(set *diff.Set) map[string]string {
		origins := map[string]string{}
		for _, file := range set.Files {
			origins[file.Path] = file.OldPath
		}
		return origins
	}
	thenOrigin, nowOrigin := origin(r.then), origin(r.now)
	byContent, byOrigin := map[diff.OID]int{}, map[string]int{}
	for i, file := range files {
		if file.Old.Exists() && !file.New.Exists() {
			byContent[file.Old.ID], byOrigin[file.Path], byOrigin[thenOrigin[file.Path]] = i, i, i
		}
	}
	delete(byOrigin, "")
	for i := range files {
		target := &files[i]
		if target.Old.Exists() || !target.New.Exists() {
			continue
		}
		at, found := byOrigin[nowOrigin[target.Path]]
		if !found {
			at, found = byContent[target.New.ID]
		}
		if source := &files[at]; found && source.Path != "" {
			target.OldPath, target.Old, target.Conflict = source.Path, source.Old, target.Conflict || source.Conflict
			source.Path = ""
		}
	}
	return slices.DeleteFunc(files, func(file diff.File) bool { return file.Path == "" })
}
