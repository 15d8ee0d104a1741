package condense

import "revq/internal/rules/diff"

// Kind is what a fold claims.
type Kind uint8

// The kinds, in the order in which an overview lists them.
const (
	Substitution Kind = iota // one edit of a few tokens, on three lines or more
	Repeat                   // one change, in three files or more
	Copy                     // a new file is another file
	Moved                    // lines went from one place to another
	Indented                 // lines stayed, and were all indented alike
	Layout                   // the same tokens, spaced or wrapped differently
	Read                     // the user marked these lines viewed
	Generated                // the base says that a program writes the file
)

// FoldID names one of a Diff's folds. Zero is none.
type FoldID int32

// Fold is a claim about some lines. Which fields it has goes by its kind.
type Fold struct {
	Kind  Kind
	Lines int // how many of the diff's own lines it covers

	// At is where it is: the example of a substitution or a repeat, or the new place of moved lines.
	// If that is a deleted line, IsAtOld is set.
	At      Place
	IsAtOld bool
	// From is the old place of moved lines, or the file that is copied.
	From Place

	Rule    Rule    // of a substitution
	Places  int     // the lines that a substitution edits, or the times that a repeat is made, with the example
	Files   int     // that those are in
	Skipped Skipped // by a substitution
	// OddAmong is set for a substitution or a repeat that is made in only a few of the files of the
	// largest one: it is the number of those. Its lines are all left to read.
	OddAmong int

	Shift  Shift  // of moved and indented lines
	Length int    // of such a block, or of a repeated change
	Edits  int    // the places inside such a block that differ
	Text   string // the first line of a block or a repeat; why a file counts as generated; where it was read

	Source diff.Entry // the file that is copied
	// IsSourceEdited says that the pull request edits that file, and the copy is of the base's version.
	IsSourceEdited bool
}

// Rule replaces every occurrence of some tokens in a line. A line's end is the token "\n".
type Rule struct{ Old, New string }

// Skipped counts the places where a substitution's files still have its old text.
type Skipped struct {
	Count int
	First Place
	// IsPartial says that some of those files were seen only as far as their patches go.
	IsPartial bool
}

// Shift is a change of indentation. At most one of the two is set.
type Shift struct{ Add, Remove string }
