package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"revq/config"
	"revq/internal/pr"
	"revq/tui"
)

func configCommand(s *session) *cobra.Command {
	var force bool
	leaf := func(use, short string, args cobra.PositionalArgs, work func(context.Context, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			if err := s.locate(); err != nil {
				return err
			}
			return work(cmd.Context(), args)
		}}
	}
	create := leaf("init", "Write a commented config that starts from the repos you review in", cobra.NoArgs,
		func(ctx context.Context, _ []string) error { return s.initConfig(ctx, force) })
	convert := leaf("import gh-dash [FILE]", "Write a config from gh-dash's", cobra.RangeArgs(1, 2),
		func(_ context.Context, args []string) error { return s.importConfig(args, force) })
	for _, cmd := range []*cobra.Command{create, convert} {
		cmd.Flags().BoolVar(&force, "force", false, "replace the config that is there")
	}
	cmd := &cobra.Command{Use: "config", Short: "Create, check, find or import the config", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(create, convert,
		leaf("check", "Check the config, and show how it was understood", cobra.NoArgs, func(context.Context, []string) error { return s.checkConfig() }),
		leaf("path", "Print the config's path", cobra.NoArgs, func(context.Context, []string) error { s.out.line(s.file.Path); return nil }),
	)
	return cmd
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
	repos, err := s.file.Repos, s.connect(os.Stderr)
	if len(repos) == 0 && err == nil {
		repos, err = s.inbox.ReposReviewed(ctx)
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

func (s *session) importConfig(args []string, force bool) error {
	if args[0] != "gh-dash" {
		return usageError{errors.New("only gh-dash's config can be imported: `revq config import gh-dash [FILE]`")}
	}
	// gh-dash looks here on every system. A clone's own .gh-dash.yml can bind commands, so it is read only if named.
	home, _ := os.UserHomeDir()
	global := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "gh-dash", "config.yml")
	paths := slices.DeleteFunc([]string{global, cmp.Or(cmp.Or(args[1:]...), os.Getenv("GH_DASH_CONFIG"))}, func(path string) bool { return path == "" })
	if _, absent := os.Stat(global); absent != nil && len(paths) > 1 {
		paths = paths[1:]
	}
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
		Use: "keys", Short: "List the keys, with your own, as Markdown", Args: cobra.NoArgs,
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
