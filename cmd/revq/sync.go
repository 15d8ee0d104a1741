package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"revq/internal/outbox"
	"revq/internal/pr"
)

func syncCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "sync", Short: "Send what waits, and fetch what the queries need to be read offline", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.open(); err != nil {
				return err
			}
			outcomes, err := s.outbox.Flush(cmd.Context(), true)
			for _, outcome := range outcomes {
				if outcome.Err == nil {
					s.out.line(outcome.Action.Ref.String(), ": your ", outbox.Describe(outcome.Action), " is on GitHub")
				}
			}
			if err == nil {
				synced := s.inbox.Sync(cmd.Context(), s.settings.Queries, func(done, total int) { s.notes.progress("Fetching", done, total) })
				if err = synced.Err; err == nil || synced.Rows > 0 {
					s.out.line(fmt.Sprintf("%s listed; %d can be read offline.", pr.Plural(synced.Rows, "pull request"), synced.Readable))
				}
			}
			unsent, listErr := s.outbox.List()
			if s.printActions(s.notes, unsent); err == nil && slices.ContainsFunc(unsent, func(a outbox.Action) bool { return !a.Held }) {
				return &outbox.Waiting{Cause: errors.New("run `revq sync` again later")}
			}
			return cmp.Or(err, listErr)
		},
	}
}

func outboxCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "outbox", Short: "Show what is not yet on GitHub; edit or cancel it with O in the UI", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := s.open(); err != nil {
				return err
			}
			unsent, err := s.outbox.List()
			if s.printActions(s.out, unsent); len(unsent) == 0 && err == nil {
				s.notes.line("Nothing waits.")
			}
			return err
		},
	}
}

func (s *session) printActions(to *printer, actions []outbox.Action) {
	for _, a := range actions {
		state := "waiting"
		if a.Held {
			state = "held"
		}
		to.line(a.Ref.String(), "\t", outbox.Describe(a), "\t", state, " for ", pr.Age(time.Since(a.Asked)), when(a.Problem != "", ": "+a.Problem))
		if outbox.HasText(a) {
			to.block("  | ", a.Body)
		}
	}
}
