package condense

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

const (
	leastCopyLines = 5
	// Aligning two files can take the square of their length, so longer ones are not tried.
	mostCopyLines = 5000
)

// original is a file that a new one may copy.
type original struct {
	path  string
	entry diff.Entry
	text  string
	// isEdited is set for a file of the base that the pull request changes.
	isEdited bool
}

// foldCopies shows each new file against the one that it is most like, if that leaves less to read than
// its moves would. A file of the same change counts only if it comes earlier, so that one is always read.
func (w *work) foldCopies(m *moves) {
	movedInto := m.movedInto()
	earlier := newFileIndex{byLine: map[string][]int{}}
	isEdited := map[string]bool{}
	for i := range w.sources.Own.Files {
		f := &w.sources.Own.Files[i]
		isEdited[f.OldPath] = f.New.Exists() && f.New.ID != f.Old.ID
	}
	isCopy := map[*file]bool{}
	for _, f := range w.files {
		if f.isClosed || !mayCopy(f.File) {
			continue
		}
		text := newText(f)
		originals := append(earlier.like(f), w.baseCandidates(f, isEdited)...)
		earlier.add(f, text)
		// A moved line is folded at both ends.
		toRead := len(f.hunks[0].Lines) - 2*movedInto[f]
		if source, ok := closest(text, originals); ok && w.showAsCopy(f, text, source, toRead) {
			isCopy[f] = true
		}
	}
	m.forget(func(f *file) bool { return isCopy[f] })
}

func mayCopy(f *diff.File) bool {
	return isNew(f) && isText(f) && f.Bulk() == "" && f.Added >= leastCopyLines && f.Added <= mostCopyLines
}

func (w *work) baseCandidates(f *file, isEdited map[string]bool) (originals []original) {
	for _, candidate := range w.sources.Candidates[f.Path] {
		if text, ok := w.text(candidate.ID); ok && strings.Count(text, "\n") <= 2*mostCopyLines {
			originals = append(originals, original{candidate.Path, candidate.Entry, text, isEdited[candidate.Path]})
		}
	}
	return originals
}

// closest picks the original with the fewest lines that the text lacks or has more, in any order.
func closest(text string, originals []original) (best original, ok bool) {
	if len(originals) == 0 {
		return best, false
	}
	counts := map[string]int{}
	total := 0
	for line := range strings.Lines(text) {
		counts[line]++
		total++
	}
	fewest := total
	for _, candidate := range originals {
		used := map[string]int{}
		differing := total
		for line := range strings.Lines(candidate.text) {
			if used[line] < counts[line] {
				used[line]++
				differing--
			} else {
				differing++
			}
		}
		// Edits that turn out to be substitutions fold later, so a tie is worth a try.
		if differing <= fewest && (!ok || differing < fewest) {
			best = candidate
			fewest = differing
			ok = true
		}
	}
	return best, ok
}

// showAsCopy replaces a file's lines by their alignment with the source, if fewer are then left to read.
func (w *work) showAsCopy(f *file, text string, source original, toRead int) bool {
	id := FoldID(len(w.folds) + 1)
	var lines []Line
	shown, sharedLetters := 0, 0
	for _, aligned := range diff.Align(source.text, text) {
		line := Line{Line: diff.Line{Op: diff.Add, New: aligned.New, Text: aligned.Text, NoEOL: aligned.NoEOL}}
		switch aligned.Op {
		case diff.Keep:
			line.Fold = id
			sharedLetters += countLetters(line.Text)
		case diff.Delete:
			line = borrow(aligned, Origin{id, Place{source.path, aligned.Old}})
			shown++
		case diff.Add:
			shown++
		}
		lines = append(lines, line)
	}
	// A diff against a stranger is harder to read than new code, so it must save a fifth.
	isWorthIt := shown*5 <= toRead*4 && sharedLetters >= leastMovedLetters
	if !isWorthIt || !replaysText(lines, source.text) {
		return false
	}
	w.addFold(Fold{
		Kind: Copy, At: Place{Path: f.Path}, From: Place{Path: source.path},
		Source: source.entry, IsSourceEdited: source.isEdited,
	})
	f.hunks[0].Lines = lines
	f.isClosed = true
	return true
}

// newFileIndex finds, among the new files so far, those that share the most lines with another.
type newFileIndex struct {
	files  []original
	byLine map[string][]int
}

func (x *newFileIndex) add(f *file, text string) {
	const kept = 4 // of the files that have a line, the first and the latest few
	index := len(x.files)
	x.files = append(x.files, original{path: f.Path, entry: f.New, text: text})
	for line := range f.lines() {
		holders := x.byLine[line.Text]
		if isBlank(line.Text) || slices.Contains(holders, index) {
			continue
		}
		if len(holders) == kept {
			holders = slices.Delete(holders, 1, 2)
		}
		x.byLine[line.Text] = append(holders, index)
	}
}

func (x *newFileIndex) like(f *file) (originals []original) {
	const tried = 4
	votes := map[int]int{}
	for line := range f.lines() {
		for _, index := range x.byLine[line.Text] {
			votes[index]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b int) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b))
	})
	for _, index := range ranked[:min(len(ranked), tried)] {
		candidate := x.files[index]
		isOfLikeSize := len(candidate.text) <= 3*len(f.Patch)
		if isOfLikeSize && path.Ext(candidate.path) == path.Ext(f.Path) {
			originals = append(originals, candidate)
		}
	}
	return originals
}
