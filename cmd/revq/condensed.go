package main

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// folds condenses a diff of the pull request. What cannot be proved is left unfolded, with a note.
func (s *session) folds(ctx context.Context, d *pr.Detail, own, shown *diff.Set) *condense.Diff {
	folds, err := s.Analysis.Folds(ctx, s.Analysis.NewFolding(d, own, shown, true))
	if err != nil {
		s.notes.line("revq: less is folded than could be, since some files could not be read: ", err.Error())
	}
	drafts, _ := s.Reviews.Drafts(ctx, d.Brief) // a command shows no drafts, so without them it only folds more
	return folds.Reveal(d.Discussed(drafts).Has)
}

// withReading counts what the condensed diff would show. That stays unknown if the diff cannot be read whole.
func (s *session) withReading(ctx context.Context, d *pr.Detail) *pr.Detail {
	counted := *d
	counted.Reading = nil
	if own, err := s.Content.Changes(ctx, d.Brief); err == nil && !own.Cut {
		counted.Reading = new(s.folds(ctx, d, own, own).Reading)
	}
	return &counted
}

// printCondensed prints what is folded, and then what is left to read.
func (s *session) printCondensed(ctx context.Context, d *pr.Detail, set *diff.Set) error {
	own, err := s.Content.Changes(ctx, d.Brief)
	if own == nil {
		return err
	}
	folds := s.folds(ctx, d, own, set)
	s.out.line("# ", folds.String(), when(set.Cut, ", in a diff that is cut"))
	for _, item := range folds.Overview() {
		s.out.line("# ", describeFolds(item))
		if item.Kind == condense.Moved || item.Kind == condense.Indented {
			s.printBlocks(folds, item)
		}
	}
	risks := s.Analysis.RiskRules(d.Ref.Repo)
	for i := range set.Files {
		if file := &set.Files[i]; folds.Files[file.Path] != nil && risks.Matches(file) {
			s.out.line("# can run, and has folded lines: ", file.Path)
		}
	}
	for _, pattern := range folds.Omitted(set) {
		s.out.line("# nothing left to read in ", pattern)
	}
	return s.printDiff(folds.Remaining(set), set)
}

func describeFolds(item condense.Item) string {
	label := item.Kind.String()
	if item.IsOdd {
		label = "ODD ONE OUT, " + label
	}
	// A line that several rules edit is counted under one of them.
	folded := when(item.Lines > 0 && !item.IsOdd, pr.PluralWithCommas(item.Lines, "line")+" folded")
	facts := []string{item.Text}
	for _, fact := range []string{item.Detail, item.Caveat, folded} {
		if fact != "" {
			facts = append(facts, fact)
		}
	}
	return label + ": " + strings.Join(facts, "; ")
}

// printBlocks says where each block is, since the diff that follows has no row for it.
func (s *session) printBlocks(folds *condense.Diff, item condense.Item) {
	for _, id := range item.Folds {
		fold := folds.Fold(id)
		s.out.line(fmt.Sprintf("#   %s, %s: %s", fold.At, pr.PluralWithCommas(fold.Length, "line"), fold.Claim(false)))
	}
}

type readingJSON struct {
	Changed int `json:"changed"`
	Shown   int `json:"shown"`
}

func newReadingJSON(reading *diff.Reading) *readingJSON {
	if reading == nil {
		return nil
	}
	return &readingJSON{Changed: reading.Changed, Shown: reading.Shown}
}
