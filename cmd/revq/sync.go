package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

func syncCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "sync",
		Short: "Send what waits, and fetch what the queries need to be read offline",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.open(); err != nil {
				return err
			}
			results, err := s.Outbox.Flush(cmd.Context(), true)
			for _, result := range results {
				s.printResult(result)
			}
			if err == nil {
				err = s.syncQueries(cmd.Context())
			}
			unsent, listErr := s.Outbox.List()
			s.printActions(s.notes, unsent)
			if err == nil && outbox.IsDue(unsent) {
				return &outbox.WaitingError{Cause: errors.New("run `revq sync` again later")}
			}
			return cmp.Or(err, listErr)
		},
	}
}

// syncQueries fetches what every query needs to be read offline, and says how far it got.
func (s *session) syncQueries(ctx context.Context) error {
	progress := func(done, total int) { s.notes.progress("Fetching", done, total) }
	synced := s.Inbox.Sync(ctx, s.settings.Queries, progress)
	if synced.Err == nil || synced.Rows > 0 {
		listed := pr.Plural(synced.Rows, "pull request")
		s.out.line(fmt.Sprintf("%s listed; %d can be read offline.", listed, synced.Readable))
	}
	return synced.Err
}

func outboxCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "outbox",
		Short: "Show what is not yet on GitHub; edit or cancel it with O in the UI",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := s.open(); err != nil {
				return err
			}
			unsent, err := s.Outbox.List()
			s.printActions(s.out, unsent)
			if len(unsent) == 0 && err == nil {
				s.notes.line("Nothing waits.")
			}
			return err
		},
	}
}

func (s *session) printActions(to *printer, actions []outbox.Action) {
	for _, a := range actions {
		state := "waiting"
		if a.NeedsUser() {
			state = "held"
		}
		state += " for " + pr.Age(time.Since(a.AskedAt))
		if a.Problem != "" || a.Withdrawn != "" {
			state += ": " + outbox.Reason(a)
		}
		to.line(a.Ref.String(), "\t", outbox.Describe(a), "\t", state)
		if outbox.HasText(a) {
			to.block("  | ", a.Body)
		}
	}
}

// printResult tells of an action that has left the outbox. Those that stay are listed afterwards.
func (s *session) printResult(result outbox.Result) {
	a := result.Action
	if result.Err == nil {
		s.out.line(a.Ref.String(), ": your ", outbox.Describe(a), " is on GitHub")
	}
	if a.State == store.Done && (result.Err != nil || a.Withdrawn != "") {
		s.notes.line(result.String(), ".")
	}
}

// printLeftovers tells, as revq exits, what the user would not learn otherwise.
func (s *session) printLeftovers() {
	if s.Account == nil {
		return
	}
	for _, result := range s.Outbox.TakeUnreported() {
		s.notes.line(result.String(), ".")
	}
	for _, text := range s.Store.Unsaved() {
		s.notes.line("This text could not be saved, so copy it from here:")
		s.notes.block("", text)
	}
}
