package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
)

type jsonFlags struct {
	json bool
	jq   string
}

func (f *jsonFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.Flags().StringVar(&f.jq, "jq", "", "print what this jq `expression` makes of the JSON")
}

func (f *jsonFlags) wanted() bool { return f.json || f.jq != "" }

type listFlags struct {
	jsonFlags
	search         string
	limit          int
	noScan, cached bool
}

func (f listFlags) depth() inbox.Depth {
	switch {
	case f.cached:
		return inbox.Stored
	case f.noScan:
		return inbox.Signals
	case f.wanted():
		return inbox.WithTurn
	}
	return inbox.Finished
}

func listCommand(s *session) *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list [NAME]",
		Short: "List a query's pull requests with their signals",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return s.list(cmd, cmp.Or(args...), f) },
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			if s.locate() == nil {
				s.settings, _ = s.load()
			}
			return s.queryNames(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.search, "search", "", "search for this `text`, or narrow the named query by it")
	cmd.Flags().IntVar(&f.limit, "limit", 100, "the most rows to list; 0 is all")
	cmd.Flags().BoolVar(&f.noScan, "no-scan", false,
		"make no request for any one pull request: no Unicode scan, no review verdicts")
	cmd.Flags().BoolVar(&f.cached, "cached", false, "use no network")
	return cmd
}

func (s *session) queryNames() []string {
	return each(s.settings.Queries, func(q query.Query) string { return q.Name })
}

// chooseQuery narrows the named query by a search. With neither, it picks the first query.
func (s *session) chooseQuery(name, search string) (query.Query, error) {
	saved := query.Saved{Repos: s.settings.Repos}
	if name != "" || search == "" {
		at := slices.IndexFunc(s.settings.Queries, func(q query.Query) bool {
			return name == "" || strings.EqualFold(q.Name, name)
		})
		if at < 0 {
			names := strings.Join(s.queryNames(), ", ")
			return query.Query{}, fmt.Errorf("no query is called %q; there are: %s", name, names)
		}
		saved = s.settings.Queries[at].Saved
	}
	saved.Search = query.And(saved.Search, search)
	return query.Parse(saved)
}

func (s *session) list(cmd *cobra.Command, name string, f listFlags) error {
	if f.limit < 0 {
		return usageError{errors.New("--limit must be 0, for all, or more")}
	}
	if err := s.open(); err != nil {
		return err
	}
	q, err := s.chooseQuery(name, f.search)
	if err != nil {
		return usageError{err}
	}
	view := s.Inbox.Fetch(cmd.Context(), q, f.limit, f.depth())
	if f.cached && view.SyncedAt.IsZero() && view.Count == 0 {
		view.Err = errors.New("nothing is stored for this query; run it once without --cached")
	}
	s.explain(q, view, f)
	if f.wanted() {
		viewer := s.Pulls.Viewer()
		rows := each(view.Rows, func(row *pr.Pull) pullJSON {
			row = s.Analysis.WithStored(row)
			return rowJSON(row, viewer.Attention(row))
		})
		return cmp.Or(printJSON(s.out, rows, f.jq), view.Err)
	}
	if len(view.Rows) > 0 {
		const titleColumn = 1
		headings := []string{"PULL REQUEST", "TITLE", "AUTHOR", "REVIEW", "CI", "UNICODE", "UPDATED"}
		s.out.table(headings, each(view.Rows, s.columns), titleColumn)
	}
	return view.Err
}

// explain says on stderr if the list is cut, incomplete or old.
func (s *session) explain(q query.Query, view inbox.View, f listFlags) {
	switch {
	case view.Cut && q.Unbounded() && (f.limit == 0 || f.limit >= inbox.UnboundedCap):
		s.notes.line(fmt.Sprintf("The list is cut: a query that names no repo, org or person stops at %d of %d.",
			inbox.UnboundedCap, view.Total))
	case view.Cut:
		s.notes.line(fmt.Sprintf("The list is cut at %d; --limit 0 lists all.", len(view.Rows)))
	case len(view.Rows) == 0 && view.Err == nil && view.Unjudged == 0 && s.out.columns > 0:
		s.notes.line("No pull request matches.")
	}
	if view.Unjudged > 0 {
		s.notes.line(pr.Plural(view.Unjudged, "more pull request"), " could not be judged yet, and may match too.")
	}
	if view.SyncedAt.IsZero() {
		return
	}
	age := time.Since(view.SyncedAt)
	if f.cached || (view.Err != nil && age > time.Minute) {
		s.notes.line("These rows were listed ", pr.Age(age), " ago.")
	}
}

func (s *session) columns(p *pr.Pull) []string {
	login := s.Pulls.Login()
	return []string{
		p.Ref.String(),
		p.Title,
		p.Author,
		p.ReviewStatus(login, time.Now()).String(),
		string(p.CI.State),
		scanWord(p.Hidden),
		p.Updated.Local().Format(time.DateOnly),
	}
}

func scanWord(scan pr.Scan) string {
	switch {
	case len(scan.Alarms()) > 0:
		return scan.Level().String()
	case scan.Status == pr.Complete:
		return "clean"
	}
	return scan.Status.String()
}
