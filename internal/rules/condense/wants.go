package condense

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"revq/internal/rules/diff"
)

// What one diff may have fetched for it, beyond its patches.
const (
	mostWholeFiles     = 300
	mostCandidates     = 200
	mostCandidatesEach = 10
	largestCandidate   = 500_000 // bytes
)

// WantedBlobs lists what Sources should hold for a diff: the files with the largest changes, the
// versions that were viewed, and the candidates.
func WantedBlobs(set *diff.Set, sources Sources) []diff.OID {
	changed := largestFirst(set, func(f *diff.File) bool {
		return f.New.Exists() && !isNew(f) && f.Patch != "" && isText(f) && f.Bulk() == ""
	})
	var ids []diff.OID
	for _, f := range changed[:min(len(changed), mostWholeFiles)] {
		ids = append(ids, f.New.ID)
	}
	for i := range set.Files {
		f := &set.Files[i]
		if viewed, ok := sources.Read[f.Path]; ok && !viewed.IsCurrent && isText(f) {
			ids = append(ids, viewed.wantedBlobs(f)...)
		}
		for _, candidate := range sources.Candidates[f.Path] {
			ids = append(ids, candidate.ID)
		}
	}
	return slices.DeleteFunc(ids, func(id diff.OID) bool { return id == "" })
}

func (v Viewed) wantedBlobs(f *diff.File) []diff.OID {
	ids := []diff.OID{v.New}
	if !isNew(f) {
		ids = append(ids, f.New.ID)
	}
	if v.Old != v.Base {
		ids = append(ids, v.Old, v.Base)
	}
	return ids
}

func largestFirst(set *diff.Set, keep func(*diff.File) bool) (files []*diff.File) {
	for i := range set.Files {
		if keep(&set.Files[i]) {
			files = append(files, &set.Files[i])
		}
	}
	slices.SortStableFunc(files, func(a, b *diff.File) int { return cmp.Compare(b.Added+b.Deleted, a.Added+a.Deleted) })
	return files
}

// MayCopy reports whether a diff has a new file for which Candidates is worth a listing of the base.
func MayCopy(set *diff.Set) bool { return len(largestFirst(set, mayCopy)) > 0 }

// Candidates guesses, from names and sizes alone, which files of the base each new file may copy. Every
// new file gets its best guess before any gets its second, until the limit for the diff is reached.
func Candidates(set *diff.Set, base []diff.TreeFile) map[string][]diff.TreeFile {
	newFiles := largestFirst(set, mayCopy)
	newFiles = newFiles[:min(len(newFiles), mostCandidates/2)]
	byExtension := map[string][]named{}
	for _, f := range newFiles {
		byExtension[path.Ext(f.Path)] = nil
	}
	for _, f := range base {
		extension := path.Ext(f.Path)
		if _, isWanted := byExtension[extension]; isWanted && f.Mode.IsFile() && f.Size <= largestCandidate {
			byExtension[extension] = append(byExtension[extension], nameOf(f))
		}
	}
	ranked := make([][]diff.TreeFile, len(newFiles))
	for i, f := range newFiles {
		// The patch is the text, a header, and a sign for each line.
		size := len(f.Patch) - strings.IndexByte(f.Patch, '\n') - f.Added
		own := nameOf(diff.TreeFile{Path: f.Path, Entry: f.New, Size: int64(size)})
		ranked[i] = own.best(byExtension[path.Ext(f.Path)])
	}
	candidates := map[string][]diff.TreeFile{}
	fetched := map[diff.OID]bool{}
	for rank := range mostCandidatesEach {
		for i, f := range newFiles {
			if rank < len(ranked[i]) && (len(fetched) < mostCandidates || fetched[ranked[i][rank].ID]) {
				fetched[ranked[i][rank].ID] = true
				candidates[f.Path] = append(candidates[f.Path], ranked[i][rank])
			}
		}
	}
	return candidates
}

// named is a file with the words of its path, each list sorted.
type named struct {
	diff.TreeFile
	name, folder []string
}

func nameOf(f diff.TreeFile) named {
	folder, name := path.Split(f.Path)
	return named{f, wordsOf(strings.TrimSuffix(name, path.Ext(name))), wordsOf(folder)}
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	slices.Sort(words)
	return slices.Compact(words)
}

// best ranks files of half to twice the size by how alike their names, folders and sizes are.
func (n named) best(others []named) []diff.TreeFile {
	var scores []float64
	var files []diff.TreeFile
	for _, other := range others {
		sizes := float64(min(n.Size, other.Size)) / float64(max(n.Size, other.Size, 1))
		if sizes < 0.5 {
			continue
		}
		score := sizes + shared(n.name, other.name) + shared(n.folder, other.folder)
		if other.ID == n.ID {
			score += 3
		}
		at := len(scores)
		for at > 0 && scores[at-1] < score {
			at--
		}
		if at < mostCandidatesEach {
			kept := min(len(scores)+1, mostCandidatesEach)
			scores = slices.Insert(scores, at, score)[:kept]
			files = slices.Insert(files, at, other.TreeFile)[:kept]
		}
	}
	return files
}

// shared is the share of two sorted lists' words that are in both.
func shared(a, b []string) float64 {
	total := len(a) + len(b)
	both := 0
	for len(a) > 0 && len(b) > 0 {
		order := cmp.Compare(a[0], b[0])
		if order == 0 {
			both++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return float64(both) / float64(max(total-both, 1))
}
