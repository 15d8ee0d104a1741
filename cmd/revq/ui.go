package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"revq/internal/rules/pr"
	"revq/tui"
)

func (s *session) runUI(cmd *cobra.Command, args []string) error {
	start, err := s.prepareUI(cmd, args)
	if err != nil {
		return err
	}
	err = tui.Run(cmd.Context(), tui.Options{
		Inbox: s.Inbox, Pulls: s.Pulls, Reviews: s.Reviews, Landing: s.Landing, Outbox: s.Outbox,
		Content: s.Content, Analysis: s.Analysis, Marks: s.Marks, Logs: s.Logs, Related: s.Related,
		Settings: s.settings, Start: start, Reload: s.load, SaveQuery: s.file.SaveQuery,
		ConfigFile: func() (string, error) {
			if s.file.Exists() {
				return s.file.Path, nil
			}
			return s.file.Path, s.file.Init(nil, false)
		},
	})
	unsent, listErr := s.Outbox.List()
	if len(unsent) > 0 {
		s.notes.line("Not yet on GitHub; `revq sync` or the next start sends what is not held:")
		s.printActions(s.notes, unsent)
	}
	return errors.Join(err, listErr)
}

func (s *session) prepareUI(cmd *cobra.Command, args []string) (start *pr.Ref, err error) {
	if err := s.locate(); err != nil {
		return nil, err
	}
	if len(args) == 1 && args[0] == "." {
		repo, err := s.repoHere()
		if err != nil {
			return nil, err
		}
		s.file.Repos = []string{repo}
		args = nil
	}
	if len(args) == 1 {
		ref, err := s.ref(args[0])
		if near := cmd.SuggestionsFor(args[0]); err != nil && len(near) > 0 {
			return nil, usageError{fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])}
		} else if err != nil {
			return nil, err
		}
		start = &ref
	}
	if s.settings, err = s.load(); err != nil {
		return nil, err
	}
	debugLog, err := s.debugFile()
	if err == nil {
		err = s.connect(debugLog)
	}
	// With nothing stored to show, say how to sign in here, where it can be copied.
	if err == nil && s.Store.Login() == "" && !s.demo {
		_, err = s.endpoint.Token()
	}
	return start, err
}

func (s *session) debugFile() (io.Writer, error) {
	if !s.debug {
		return nil, nil
	}
	file, err := os.CreateTemp("", "revq-debug-*.log")
	if err != nil {
		return nil, err
	}
	s.notes.line("The request log is in ", file.Name())
	s.cleanups = append(s.cleanups, func() { _ = file.Close() })
	return file, nil
}
