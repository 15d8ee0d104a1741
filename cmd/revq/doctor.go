package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/muesli/termenv"
	"github.com/spf13/cobra"

	"revq/ghclient"
	"revq/internal/local"
	"revq/internal/store"
)

// checkup prints findings, and keeps the first failure for the exit code.
type checkup struct {
	*session
	failure error
}

// report prints the problem if there is one, and otherwise the state.
func (c *checkup) report(what, state string, problem error) {
	if problem == nil {
		c.out.line("ok    ", what, ": ", state)
		return
	}
	c.failure = cmp.Or(c.failure, problem)
	c.out.line("FAIL  ", what, ": ", problem.Error())
}

func (c *checkup) warn(what, state string) { c.out.line("note  ", what, ": ", state) }

func doctorCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, disk, token, scopes, limits, repos and terminal",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := s.locate(); err != nil {
				return err
			}
			c := &checkup{session: s}
			s.settings, err = s.load()
			c.report("config", s.file.Path+when(!s.file.Exists(), " (absent, so the defaults apply)"), err)
			c.report("state", s.dirs.State+" can be written to", store.Probe(s.dirs.State, s.endpoint.Host))
			c.report("cache", s.dirs.Cache+" can be written to", store.Probe(s.dirs.Cache, s.endpoint.Host))
			if err := s.connect(os.Stderr); err != nil {
				c.report("storage", "", err)
			} else {
				c.github(cmd.Context())
			}
			c.terminal()
			return c.failure
		},
	}
}

func (c *checkup) github(ctx context.Context) {
	client := c.GitHub
	login, err := client.Login(ctx)
	c.report("token", "signed in to "+c.endpoint.Host+" as "+login, err)
	if err != nil {
		return
	}
	health, err := client.Health(ctx)
	c.report("host", c.endpoint.Host+when(health.Server != "", ", Enterprise Server "+health.Server), err)
	if err != nil {
		return
	}
	c.scopes(health.Scopes)
	c.quota("REST limit", health.REST)
	c.quota("GraphQL limit", health.Graph)
	var repos []string
	for _, q := range c.settings.Queries {
		repos = append(repos, q.NamedRepos()...)
	}
	repos = slices.Compact(slices.Sorted(slices.Values(repos)))
	bad, err := client.CheckRepos(ctx, repos)
	c.report("repos", fmt.Sprintf("%d of %d named can be read", len(repos)-len(bad), len(repos)), err)
	for _, repo := range repos {
		if bad[repo] != nil {
			c.report("repo", "", bad[repo])
		}
	}
}

func (c *checkup) scopes(scopes []string) {
	switch {
	case len(scopes) == 0:
		c.warn("scopes", "none are listed, as with a fine-grained token; "+
			"if it cannot read check runs, CI shows as unknown")
	case !slices.Contains(scopes, "repo"):
		c.report("scopes", "", errors.New("the repo scope is missing; run `gh auth refresh -s repo`"))
	case !slices.ContainsFunc(scopes, func(scope string) bool { return strings.HasSuffix(scope, ":org") }):
		c.warn("scopes", "without read:org, teams have no names; run `gh auth refresh -s read:org`")
	default:
		c.report("scopes", strings.Join(scopes, ", "), nil)
	}
}

func (c *checkup) quota(what string, quota ghclient.Quota) {
	switch state := fmt.Sprintf("%d of %d left this hour", quota.Left, quota.Limit); {
	case quota.Limit == 0:
		c.report(what, "none is set", nil)
	case quota.Left*10 < quota.Limit:
		c.warn(what, state+"; background refreshes wait until it resets")
	default:
		c.report(what, state, nil)
	}
}

func describeColours(profile termenv.Profile) string {
	switch profile {
	case termenv.TrueColor:
		return "16 million colours"
	case termenv.ANSI256:
		return "256 colours"
	case termenv.ANSI:
		return "16 colours"
	}
	return "no colour"
}

func (c *checkup) terminal() {
	if c.out.columns == 0 {
		c.warn("terminal", "the output is piped, and the UI needs a terminal")
		return
	}
	colours := describeColours(termenv.EnvColorProfile())
	c.report("terminal", fmt.Sprintf("%s, %d columns, %s", os.Getenv("TERM"), c.out.columns, colours), nil)
	switch {
	case local.LocaleIsUTF8():
	case c.settings.ASCII:
		c.warn("terminal", "the locale is not UTF-8, so symbols are ASCII; set LANG to a UTF-8 locale for the others")
	default:
		c.warn("terminal", "the locale is not UTF-8; if symbols look wrong, set theme.ascii to true")
	}
	if os.Getenv("TMUX") != "" {
		c.warn("terminal", "in tmux, notices need `set -g allow-passthrough on`, "+
			"and a light background needs theme.mode: light")
	}
}
