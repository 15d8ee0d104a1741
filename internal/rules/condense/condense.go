// Package condense folds the mechanical part of a diff.
//
// A fold is a claim about some changed lines that can be replayed. Applying all the folds to the base
// gives an intermediate text, and what is left to read is the diff from that to the head:
//
//	head = base + folds + what is shown
//
// The diff's own lines are kept, and each is either shown or marked with the fold that covers it. Where
// the intermediate text has a line that the head lacks, such as the old form of an edit inside a moved
// block, that line is borrowed: put in as a deletion that names where it came from.
//
// Each kind of fold has a finder, which may guess. What it finds covers a line only if the check in
// replay.go gives the same bytes. Every finder looks at a bounded number of places for each line, so
// the cost is linear in the diff and in the whole files that it is given.
package condense

import (
	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
)

// Sources is what is known beyond the diff. With less of it, less is folded.
type Sources struct {
	// Blobs are the new sides of changed files, and the files named below. Of one that is TooLarge, Text is the start.
	Blobs map[diff.OID]diff.Blob
	// Candidates are the files of the base that a new file may copy, by its path.
	Candidates map[string][]diff.TreeFile
	// Own is the pull request's own diff, if another is condensed.
	Own *diff.Set
	// Generated says, by path, why a file counts as generated. GeneratedFiles gives it.
	Generated map[string]string
	// Read is what the user has marked viewed, by path.
	Read map[string]Viewed
}

// Condense finds the folds of a diff. Those that need a whole file wait for Sources to have it.
func Condense(set *diff.Set, sources Sources) *Diff {
	w := newWork(set, sources)
	w.foldGenerated()
	w.foldRead()
	w.foldLayout()
	moves := w.findMoves()
	w.foldCopies(moves)
	w.foldMoves(moves)
	// A change that adds or drops lines reads better whole than as an edit and a remainder.
	w.foldRepeats(changesLength)
	w.foldSubstitutions()
	w.foldRepeats(anyRun)
	w.showOddOnesOut()
	w.showStrays()
	return w.result().Reveal(hasFinding)
}

func hasFinding(path string, line diff.Line) bool {
	if line.Op != diff.Add || hidden.Plain(line.Text) {
		return false
	}
	for range hidden.Marks(line.Text, hidden.ContentOf(path)) {
		return true
	}
	return false
}
