package condense

import (
	"cmp"
	"path"
	"slices"
)

// spread is where a substitution or a repeat is made.
type spread struct {
	id     FoldID
	files  []*file
	groups []int32
}

// showOddOnesOut unfolds each small rule that rides along in a few of the files of the largest. That is
// where a change hides that the title does not mention. Among files that mostly have other edits too, none
// is odd.
func (w *work) showOddOnesOut() {
	const (
		mostPlaces = 10
		rarity     = 5 // it is in at most a fifth of the files
	)
	if len(w.spreads) == 0 {
		return
	}
	largest := slices.MaxFunc(w.spreads, func(a, b spread) int { return cmp.Compare(len(a.files), len(b.files)) })
	if !areMostlyMechanical(largest.files) {
		return
	}
	isAmong := map[*file]bool{}
	for _, f := range largest.files {
		isAmong[f] = true
	}
	isOdd := map[int32]bool{}
	for _, s := range w.spreads {
		isRare := w.fold(s.id).Places <= mostPlaces && len(s.files)*rarity <= len(largest.files)
		standsApart := slices.ContainsFunc(s.files, func(f *file) bool { return !isAmong[f] })
		if !isRare || standsApart {
			continue
		}
		w.fold(s.id).OddAmong = len(largest.files)
		for _, group := range s.groups {
			isOdd[group] = true
		}
	}
	for _, f := range largest.files {
		for line := range f.lines() {
			if isOdd[line.Group] {
				line.Fold = 0
			}
		}
	}
}

func areMostlyMechanical(files []*file) bool {
	edited := 0
	for _, f := range files {
		if f.hasOwnEdit() {
			edited++
		}
	}
	return 2*edited <= len(files)
}

// hasOwnEdit reports whether a line is left to read that is not a rule's example.
func (f *file) hasOwnEdit() bool {
	for line := range f.lines() {
		if line.IsShown() && line.Group == 0 {
			return true
		}
	}
	return false
}

// showStrays gives a rule that is made in many files another example in each that is alone of its kind.
// A search and replace may have reached it by mistake.
func (w *work) showStrays() {
	const leastFiles = 5
	strays := map[*file]map[FoldID]bool{}
	for _, s := range w.spreads {
		if len(s.files) < leastFiles {
			continue
		}
		counts := map[string]int{}
		for _, f := range s.files {
			counts[path.Ext(f.Path)]++
		}
		for _, f := range s.files {
			if counts[path.Ext(f.Path)] > 1 || f.Path == w.fold(s.id).At.Path {
				continue
			}
			if strays[f] == nil {
				strays[f] = map[FoldID]bool{}
			}
			strays[f][s.id] = true
		}
	}
	for f, needsExample := range strays {
		isExample := map[int32]bool{}
		for line := range f.lines() {
			if needsExample[line.Fold] {
				needsExample[line.Fold] = false
				isExample[line.Group] = true
			}
			if isExample[line.Group] {
				line.Fold = 0
			}
		}
	}
}
