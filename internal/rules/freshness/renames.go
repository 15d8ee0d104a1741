package freshness

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

const (
	renameSimilarity = 0.5 // as in git
	mostCandidates   = 200
)

// withRenamesOf joins a deletion and an addition that were reviewed, where the pull request now lists
// them as a rename: past its cap on files, GitHub finds none in the older change.
func withRenamesOf(now, then *diff.Set) *diff.Set {
	joined := *then
	at := map[string]int{}
	joined.Files = slices.Clone(then.Files)
	for i, file := range then.Files {
		at[file.Path] = i
	}
	for _, file := range now.Files {
		from, hasOldPath := at[file.OldPath]
		to, hasNewPath := at[file.Path]
		if !file.Renamed() || !hasOldPath || !hasNewPath {
			continue
		}
		deletion := then.Files[from]
		addition := then.Files[to]
		if !deletion.New.Exists() && !addition.Old.Exists() {
			joined.Files[to] = diff.File{Path: file.Path, OldPath: file.OldPath, Old: deletion.Old, New: addition.New}
			joined.Files[from].Path = "" // dropped below
		}
	}
	joined.Files = slices.DeleteFunc(joined.Files, func(file diff.File) bool { return file.Path == "" })
	return &joined
}

// followRenames finds where the base has put the reviewed files that are no longer at their paths.
func (r *replay) followRenames(ctx context.Context) error {
	vanished := slices.DeleteFunc(slices.Clone(r.then.Files), func(f diff.File) bool {
		return !f.Old.Exists() || r.base[f.OldPath].Exists()
	})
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
	vanished = r.takeRenames(vanished, baseFiles)
	if len(vanished) == 0 {
		return nil
	}
	candidates := slices.DeleteFunc(baseFiles, func(f diff.File) bool { return f.Old.Exists() || !f.New.Mode.IsFile() })
	exhaustive := len(candidates) <= mostCandidates
	candidates = r.narrowCandidates(candidates, vanished)
	if len(candidates) > mostCandidates {
		return changes.UnknowableError("the base moved too many files to follow " + vanished[0].OldPath)
	}
	var ids []diff.OID
	for _, file := range candidates {
		ids = append(ids, file.New.ID)
	}
	for _, file := range vanished {
		ids = append(ids, changes.BlobIDOf(file.Old))
	}
	if err := r.read(ctx, ids); err != nil {
		return err
	}
	for _, file := range vanished {
		if target := r.mostSimilar(file, candidates); target != "" {
			r.moved[file.OldPath] = target
		} else if !exhaustive {
			return changes.UnknowableError("the base moved too many files to tell what became of " + file.OldPath)
		}
	}
	return nil
}

// narrowCandidates cuts a list that is too long to the files that the pull request touches, and those
// named like a vanished one. If that leaves too many, as with __init__.py, the folder must match too.
func (r *replay) narrowCandidates(candidates, vanished []diff.File) []diff.File {
	for depth := 1; depth <= 2 && len(candidates) > mostCandidates; depth++ {
		vanishedNames := map[string]bool{}
		for _, file := range vanished {
			vanishedNames[lastElements(file.OldPath, depth)] = true
		}
		candidates = slices.DeleteFunc(candidates, func(file diff.File) bool {
			_, isTouched := r.base[file.Path]
			return !isTouched && !vanishedNames[lastElements(file.Path, depth)]
		})
	}
	return candidates
}

func lastElements(file string, count int) string {
	elements := strings.Split(file, "/")
	return strings.Join(elements[max(len(elements)-count, 0):], "/")
}

func (r *replay) mostSimilar(file diff.File, candidates []diff.File) (best string) {
	bestScore := 0.0
	for _, candidate := range candidates {
		score := diff.Similarity(r.blobs[file.Old.ID].Text, r.blobs[candidate.New.ID].Text)
		if candidate.New.ID == file.Old.ID {
			score = 1
		}
		winsTie := score == bestScore && path.Base(candidate.Path) == path.Base(file.OldPath)
		if score >= renameSimilarity && (score > bestScore || winsTie) {
			best = candidate.Path
			bestScore = score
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
	byContent := map[diff.OID]int{}
	byOrigin := map[string]int{}
	for i, file := range files {
		if file.Old.Exists() && !file.New.Exists() {
			byContent[file.Old.ID] = i
			byOrigin[file.Path] = i
			byOrigin[thenOrigin[file.Path]] = i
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
			target.OldPath = source.Path
			target.Old = source.Old
			target.Conflict = target.Conflict || source.Conflict
			source.Path = "" // dropped below
		}
	}
	return slices.DeleteFunc(files, func(file diff.File) bool { return file.Path == "" })
}
