package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

func diffCommand(s *session) *cobra.Command {
	var sinceReview, isCondensed bool
	var against string
	cmd := &cobra.Command{
		Use:   "diff REF",
		Short: "Print a pull request's diff, and record its head as seen",
		Args:  cobra.ExactArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, _ []string) error {
			d, stale, err := s.read(cmd.Context(), ref)
			if err != nil {
				return err
			}
			set, err := s.changes(cmd.Context(), d, sinceReview, against)
			if set == nil {
				return err
			}
			var printErr error
			if isCondensed {
				printErr = s.printCondensed(cmd.Context(), d, set)
			} else {
				printErr = s.printDiff(set, set)
			}
			seenErr := s.Marks.MarkSeen(d.Brief)
			return cmp.Or(printErr, err, seenErr, stale)
		}),
	}
	cmd.Flags().BoolVar(&sinceReview, "since-review", false, "only what the author changed since your review")
	cmd.Flags().StringVar(&against, "against", "", "only how it differs from the pull request `OTHER`, replayed here")
	cmd.Flags().BoolVar(&isCondensed, "condensed", false, "fold what is mechanical or already read, and say what that is")
	cmd.MarkFlagsMutuallyExclusive("since-review", "against")
	cmd.MarkFlagsMutuallyExclusive("condensed", "against")
	return cmd
}

func (s *session) changes(ctx context.Context, d *pr.Detail, sinceReview bool, against string) (*diff.Set, error) {
	if against != "" {
		return s.against(ctx, d, against)
	}
	if !sinceReview {
		return s.Content.Changes(ctx, d.Brief)
	}
	from, err := s.Analysis.MyLastReview(d)
	if err != nil {
		return nil, err
	}
	set, err := s.Analysis.Since(ctx, d.Brief, from)
	switch {
	case set == nil:
		return nil, fmt.Errorf("what changed since your review is unknown: %w", err)
	case len(set.Files) == 0 && from.Head == d.Head:
		s.notes.line("Nothing has been pushed since your review.")
	case len(set.Files) == 0:
		s.notes.line("Only rebased since your review of ", from.Head.Short(), ": the change itself is the same.")
	}
	return set, err
}

// printDiff prints all or a part of a whole diff. It fails if something is missing.
func (s *session) printDiff(set, whole *diff.Set) error {
	var gaps []error
	for i := range set.Files {
		file := &set.Files[i]
		s.out.patch(file.Git())
		if file.Gap != "" {
			gaps = append(gaps, fmt.Errorf("the content of %q is missing: %s", file.Path, file.Gap))
		}
		if file.IsDecoded() && file.Patch != "" {
			s.notes.line(file.Path, ": decoded from UTF-16 to be read, so git cannot apply this part")
		}
		if file.Conflict {
			s.notes.line(file.Path, ": the replay conflicts here, so this is the author's own choice")
		}
	}
	for _, finding := range pr.ScanFiles(whole).Alarms() {
		s.notes.line("hidden character added: ", finding.String())
	}
	if set.Cut {
		gaps = append(gaps, fmt.Errorf("the diff is cut after %d files, all that GitHub gives", len(whole.Files)))
	}
	return errors.Join(gaps...)
}
