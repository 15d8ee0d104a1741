package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"revq/config"
	"revq/internal/rules/pr"
	"revq/tui"
)

func configCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Create, check, find or import the config",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(configInitCommand(s), configImportCommand(s), configCheckCommand(s), configPathCommand(s))
	return cmd
}

const forceUsage = "replace the config that is there"

func configInitCommand(s *session) *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented config that starts from the repos you review in",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			return s.initConfig(cmd.Context(), force)
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	return cmd
}

func configImportCommand(s *session) *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "import gh-dash [FILE]",
		Short: "Write a config from gh-dash's",
		Args:  cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			return s.importConfig(args, force)
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	return cmd
}

func configCheckCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Check the config, and show how it was understood",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			return s.checkConfig()
		},
	}
}

func configPathCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "path",
		Short: "Print the config's path",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			s.out.line(s.file.Path)
			return nil
		},
	}
}

func (s *session) checkConfig() error {
	loaded, err := s.load()
	if err != nil {
		return err
	}
	if s.file.Exists() {
		s.out.line(s.file.Path, " is valid.")
	} else {
		s.out.line("There is no ", s.file.Path, ", so the defaults apply.")
	}
	for _, q := range loaded.Queries {
		s.out.line("  ", q.Name, ": ", q.Search, when(len(q.Scopes()) > 0, " in "+strings.Join(q.Scopes(), " ")))
		if q.Refusal != nil {
			s.out.line("    finds nothing: ", q.Refusal.Error())
		}
	}
	return nil
}

func (s *session) initConfig(ctx context.Context, force bool) error {
	if s.file.Exists() && !force {
		return fmt.Errorf("%s: %w", s.file.Path, config.ErrExists)
	}
	repos := s.file.Repos
	err := s.connect(os.Stderr)
	if len(repos) == 0 && err == nil {
		repos, err = s.Inbox.ReposReviewed(ctx)
	}
	if err != nil {
		s.notes.line("The repos that you review in could not be looked up: ", err.Error())
	}
	if err := s.file.Init(repos, force); err != nil {
		return err
	}
	s.out.line("Wrote ", s.file.Path, ", with ", pr.Plural(len(repos), "repo"), ".")
	return nil
}

// ghDashPaths lists the files to import, in the order in which they are merged. A clone's own
// .gh-dash.yml can bind commands, so it is read only if it is the named file.
func ghDashPaths(named string) []string {
	// gh-dash looks here on every system.
	home, _ := os.UserHomeDir()
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	global := filepath.Join(configHome, "gh-dash", "config.yml")

	named = cmp.Or(named, os.Getenv("GH_DASH_CONFIG"))
	if named == "" {
		return []string{global}
	}
	if _, err := os.Stat(global); err != nil {
		return []string{named}
	}
	return []string{global, named}
}

func (s *session) importConfig(args []string, force bool) error {
	if args[0] != "gh-dash" {
		return usageError{errors.New("only gh-dash's config can be imported: `revq config import gh-dash [FILE]`")}
	}
	paths := ghDashPaths(cmp.Or(args[1:]...))
	left, err := s.file.ImportGhDash(paths, force)
	if err != nil {
		return err
	}
	s.out.line("Wrote ", s.file.Path, " from ", strings.Join(paths, " and "), ".")
	for _, what := range left {
		s.out.line("Not carried over: ", what)
	}
	return nil
}

func keysCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "keys",
		Short: "List the keys, with your own, as Markdown",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			loaded, err := s.load()
			if err != nil {
				return err
			}
			table, err := tui.KeyReference(loaded)
			s.out.block("", strings.TrimSpace(table))
			return err
		},
	}
}
