package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/service/pulls"
)

// read gives the pull request to show. Offline, the stored copy will do; if GitHub answers and
// fails, the stored copy is shown too, and stale is the error to end with.
func (s *session) read(ctx context.Context, ref pr.Ref) (d *pr.Detail, stale, err error) {
	d, stale, err = s.Pulls.Current(ctx, ref)
	if err != nil || stale == nil {
		return d, nil, err
	}
	if s.Pulls.Snapshot(ref).Extent != pulls.Details {
		return nil, nil, stale
	}
	s.notes.line("This copy was stored ", pr.Age(time.Since(d.ReadAt)), " ago: ", stale.Error())
	if ghclient.Is(stale, ghclient.Offline) {
		stale = nil
	}
	return d, stale, nil
}

func viewCommand(s *session) *cobra.Command {
	var f jsonFlags
	cmd := &cobra.Command{
		Use:   "view REF",
		Short: "Show one pull request, and record its head as seen",
		Args:  cobra.ExactArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, _ []string) error {
			d, stale, err := s.read(cmd.Context(), ref)
			if err != nil {
				return err
			}
			d, relations := s.enrich(cmd.Context(), d)
			for _, gap := range slices.Concat(d.Omissions, d.Owners.Gaps, d.Gaps, relations.Gaps) {
				s.notes.line("revq: ", gap)
			}
			login := s.Pulls.Login()
			if f.wanted() {
				err = printJSON(s.out, detailJSON(d, relations, login), f.jq)
			} else {
				s.printDetail(d, relations, login)
			}
			seenErr := s.Marks.MarkSeen(d.Brief)
			return cmp.Or(err, seenErr, stale)
		}),
	}
	f.add(cmd)
	return cmd
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// joinPresent joins the parts that are not empty with commas.
func joinPresent(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func (s *session) printDetail(d *pr.Detail, relations related.Relations, login string) {
	field := func(name string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			s.out.line(name, ":\t", value)
		}
	}
	field("title", d.Title)
	field("pr", d.Ref.String(), d.URL)
	field("state", string(d.State)+when(d.Draft, ", draft")+when(d.Archived, ", archived and read-only"))
	field("author", d.Author)
	field("branch", d.Branch+" into "+d.Base+when(d.Release, " (a release branch)"))
	field("head", string(d.Head))
	field("labels", d.Labels...)
	field("assignees", d.Assignees...)
	field("milestone", d.Milestone)
	field("your turn", when(d.Attention.State == pr.Wanted, d.Attention.Reason))
	field("next", d.Next(login).String())
	field("merge", d.AutoMergeNote())
	for _, line := range conflictLines(d) {
		field("conflict", line)
	}
	for _, relation := range relations.List(d.Ref) {
		field("related", describeRelation(relation))
	}
	for _, r := range d.Reviews {
		field("review", describeReview(r))
	}
	for _, request := range d.Requests {
		field("review", request.Reviewer+" has been awaited for "+pr.Age(time.Since(request.Since)))
	}
	for _, line := range ownerLines(d) {
		field("owners", line)
	}
	for _, line := range riskLines(d.Risks) {
		field("can run", line)
	}
	omitted := d.Hidden.Omitted()
	field("unicode", scanWord(d.Hidden)+when(omitted > 0, fmt.Sprintf(" (%d findings are not listed)", omitted)))
	for _, finding := range d.Hidden.Alarms() {
		field("unicode", finding.Level.String()+" "+finding.String())
	}
	for _, gap := range d.Hidden.Gaps {
		field("unicode", "not scanned: "+gap)
	}
	field("ci", string(d.CI.State)+when(d.CI.Problem != "", ": "+d.CI.Problem))
	for _, job := range d.Jobs {
		field("job", string(job.State)+"\t"+job.Title()+"\t"+describeJob(job))
	}
	s.printConversation(d)
}

func describeReview(r pr.Review) string {
	grounds := strings.Join(r.ChangedFiles, " ") + r.Reason
	return joinPresent(
		r.Author+" "+r.Verdict.Past()+" "+r.Of.Head.Short(),
		when(r.Dismissed, "dismissed"),
		when(r.ByReader, "cannot write here"),
		when(r.CoAuthor, "also wrote or pushed commits"),
		string(r.Freshness)+when(grounds != "", ": "+grounds),
	)
}

func describeJob(job ci.Job) string {
	took := job.Duration(time.Now()).Round(time.Second)
	return joinPresent(
		when(job.Required, "required"),
		when(job.NotCI, "not CI"),
		when(job.Tries() > 1, pr.Plural(job.Tries(), "attempt")),
		when(job.Flaky(), "flaky"),
		when(job.Blame.OnBase, "fails on the base too"),
		when(job.Blame.Others > 0, "fails on "+pr.Plural(job.Blame.Others, "other open PR")),
		when(took > 0, took.String()),
		job.URL,
	)
}

// printConversation sets what people wrote behind a bar, so that none of it can pass for a line of revq's.
func (s *session) printConversation(d *pr.Detail) {
	const margin = "  | "
	s.out.line()
	s.out.block(margin, d.Body)
	for _, entry := range d.Entries {
		event := d.Events[entry.First]
		head := event.At.Local().Format("2006-01-02 15:04 ") + entry.Author + " "
		hasBody := event.Kind == pr.IssueCommented || event.Kind == pr.Reviewed || event.Kind == pr.Committed
		switch {
		case entry.Quiet || !hasBody:
			s.out.line(head, entry.Summary)
			continue
		case event.Kind == pr.IssueCommented:
			s.out.line(head, "commented")
		case event.Kind == pr.Reviewed:
			s.out.line(head, event.Did())
		default:
			s.out.line(head, "committed ", event.Commit.Short())
		}
		s.out.block(margin, event.Text)
	}
	for _, thread := range d.Threads {
		for _, comment := range thread.Comments {
			s.out.line(comment.Author, " on ", joinPresent(
				thread.Anchor.String(),
				when(thread.Resolved, "resolved"),
				when(thread.Outdated, "outdated"),
				when(comment.Pending, "pending"),
			))
			s.out.block(margin, comment.Body)
		}
	}
}

func diffCommand(s *session) *cobra.Command {
	var sinceReview bool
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
			printErr := s.printDiff(set)
			seenErr := s.Marks.MarkSeen(d.Brief)
			return cmp.Or(printErr, err, seenErr, stale)
		}),
	}
	cmd.Flags().BoolVar(&sinceReview, "since-review", false, "only what the author changed since your review")
	cmd.Flags().StringVar(&against, "against", "", "only how it differs from the pull request `OTHER`, replayed here")
	cmd.MarkFlagsMutuallyExclusive("since-review", "against")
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

// printDiff fails if it could not print it all.
func (s *session) printDiff(set *diff.Set) error {
	var gaps []error
	for i := range set.Files {
		file := &set.Files[i]
		s.out.patch(file.Git())
		if file.Gap != "" {
			gaps = append(gaps, fmt.Errorf("the content of %q is missing: %s", file.Path, file.Gap))
		}
		if file.Conflict {
			s.notes.line(file.Path, ": the author resolved a conflict with the base here")
		}
	}
	for _, finding := range pr.ScanFiles(set).Alarms() {
		s.notes.line("hidden character added: ", finding.String())
	}
	if set.Cut {
		gaps = append(gaps, fmt.Errorf("the diff is cut after %d files, all that GitHub gives", len(set.Files)))
	}
	return errors.Join(gaps...)
}
