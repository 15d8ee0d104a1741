// Command revq reviews pull requests across many repositories from the terminal.
// This package is commands and wiring; the rules are elsewhere.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"revq/config"
	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
)

// Set by the release build.
var version, commit string

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	s := &session{out: newPrinter(os.Stdout), notes: newPrinter(os.Stderr)}
	defer s.close()
	cmd, err := newRoot(s).ExecuteContextC(ctx)
	err = cmp.Or(err, s.out.flush())
	if err != nil && !s.started { // cobra refused the command line
		err = usageError{fmt.Errorf("%w\nwrite `%s`; `%s --help` says more", err, cmd.UseLine(), cmd.CommandPath())}
	}
	if err != nil {
		s.notes.block("revq: ", err.Error())
	}
	s.printLeftovers()
	_ = s.notes.flush()
	return exitCode(err)
}

type usageError struct{ error }

// The exit codes are a contract.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRefused
	exitSignedOut
	exitWaiting
)

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, new(*outbox.WaitingError)):
		return exitWaiting
	case errors.As(err, new(usageError)), errors.As(err, new(*config.Error)), errors.Is(err, config.ErrExists):
		return exitUsage
	case errors.As(err, new(pr.RefusalError)):
		return exitRefused
	case ghclient.Is(err, ghclient.SignedOut):
		return exitSignedOut
	}
	return exitFailed
}

func newRoot(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:   "revq [REF | .]",
		Short: "Review pull requests across many repositories",
		Long: "With no argument, revq opens the inbox; with . the inbox of the clone that you are in; " +
			"with a REF, one pull request.\n" +
			"A REF is owner/repo#123, a pull request's URL or, inside a clone, a number.",
		Example: "  revq --demo\n" +
			"  revq apache/mxnet#18703\n" +
			"  revq list --search 'ci:failing' --json",
		Version:                    describeVersion(),
		Args:                       cobra.MaximumNArgs(1),
		SilenceUsage:               true,
		SilenceErrors:              true,
		SuggestionsMinimumDistance: 2,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			s.started = true
			// Only subcommands stop on ctrl+c: in the UI, it may be meant for a program that the UI has started.
			if cmd.HasParent() {
				ctx, _ := signal.NotifyContext(cmd.Context(), os.Interrupt)
				cmd.SetContext(ctx)
			}
		},
		RunE: s.runUI,
	}
	if strings.HasPrefix(filepath.Base(os.Args[0]), "gh-revq") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "gh revq"}
	}
	flags := root.PersistentFlags()
	flags.StringVar(&s.configPath, "config", "",
		"the config `file` (default: $REVQ_CONFIG, else revq/config.yaml in the config folder)")
	flags.StringArrayVar(&s.repos, "repo", nil,
		"search this `owner/name` in place of the config's repos; can be repeated")
	flags.StringVar(&s.apiURL, "api-url", "", "the REST root's `URL`, such as https://HOST/api/v3")
	flags.BoolVar(&s.demo, "demo", false, "use made-up repositories: no token, no network, none of your data")
	flags.BoolVar(&s.debug, "debug", false, "log each request, without secrets: to stderr, or from the UI to a file")
	root.AddCommand(
		listCommand(s), viewCommand(s), diffCommand(s),
		verdictCommand(s, "approve", "Approve a pull request", pr.Approved),
		verdictCommand(s, "request-changes", "Request changes on a pull request", pr.ChangesRequested),
		commentCommand(s), rerunCommand(s), logsCommand(s), mergeCommand(s),
		syncCommand(s), outboxCommand(s), configCommand(s), keysCommand(s), doctorCommand(s),
	)
	return root
}

func describeVersion() string {
	built := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			built[setting.Key] = setting.Value
		}
	}
	revision := cmp.Or(commit, built["vcs.revision"], "unknown (built without git)")
	described := cmp.Or(version, "dev") + ", commit " + revision
	if built["vcs.modified"] == "true" {
		described += ", modified"
	}
	return described
}
