package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"revq/ghclient"
	"revq/internal/rules/ci"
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
			d = s.withReading(cmd.Context(), d)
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
	if d.Reading != nil {
		field("diff", d.Reading.String())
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
		when(job.Blame.Base.State == ci.None, "the base never ran it"),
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
