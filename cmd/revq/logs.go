package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/internal/service/joblog"
	"revq/internal/service/landing"
)

func logsCommand(s *session) *cobra.Command {
	var all, failures bool
	cmd := &cobra.Command{
		Use:   "logs REF JOB",
		Short: "Print a job's log around its first real error",
		Args:  cobra.ExactArgs(2),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, names []string) error {
			if all && failures {
				return usageError{errors.New("give --all or --failures, not both")}
			}
			d, err := s.Pulls.Refresh(cmd.Context(), ref)
			if err != nil {
				return err
			}
			jobs, err := landing.Find(d.Jobs, names[0])
			if err != nil {
				return err
			}
			if len(jobs) > 1 {
				s.notes.line("Several jobs have that name; this is ", jobs[0].Title(), ".")
			}
			log, err := s.Logs.Log(cmd.Context(), joblog.Subject{Ref: d.Ref, Head: d.Head, Job: jobs[0]})
			if err != nil {
				return s.offerLink(jobs[0], err)
			}
			defer log.Close()
			if failures {
				s.printFailures(log)
			} else {
				s.printLog(log, all)
			}
			for _, gap := range log.Diagnosis.Gaps {
				s.notes.line("revq: ", gap, "; see ", jobs[0].URL)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "print the whole log")
	cmd.Flags().BoolVar(&failures, "failures", false, "print one line for each failed test or compiler error")
	return cmd
}

// offerLink gives what GitHub knows of a job whose log could not be read, and the error to end with.
func (s *session) offerLink(job ci.Job, err error) error {
	isNotTried := errors.As(err, new(joblog.NoLogError))
	if isNotTried || job.Source != ci.Actions {
		s.out.line(job.Name, ": ", string(job.State))
		s.out.block("", job.Summary+"\n"+job.URL)
	}
	if isNotTried || job.URL == "" {
		return err
	}
	return fmt.Errorf("%w; see %s", err, job.URL)
}

func (s *session) printFailures(log *joblog.Log) {
	diagnosis := log.Diagnosis
	for _, failure := range diagnosis.Failures {
		s.out.line(failure.String())
	}
	for _, part := range log.Parts {
		if len(log.Parts) > 1 && len(part.Failures) == 0 {
			s.notes.line("Also failed: ", part.Name, " (", cmp.Or(log.Headline(part), "no error that revq knows"), ")")
		}
	}
	switch {
	case diagnosis.IsCut:
		s.notes.line(fmt.Sprintf("The list is cut after %d; --all prints the whole log.", len(diagnosis.Failures)))
	case len(diagnosis.Failures) > 0:
	case diagnosis.Cause == "":
		s.notes.line("The log has no failed test, compiler error or other error that revq knows.")
	default:
		s.notes.line("The log names no failed test or compiler error. Its first error is: ", diagnosis.Headline)
	}
}

// printLog shares the lines of an excerpt among the failed jobs of a build.
func (s *session) printLog(log *joblog.Log, all bool) {
	const excerptLines, leastLines = 80, 16
	for _, part := range log.Parts {
		lines := ci.Fold{End: part.Lines}
		if !all {
			lines = part.Excerpt(max(excerptLines/len(log.Parts), leastLines))
		}
		if part.Name != "" {
			s.out.line("==> ", part.Name, " <==")
		}
		for _, line := range log.Read(lines.From(part.Start)) {
			s.out.line(safetext.Uncoloured(line))
		}
		if lines.End-lines.Start < part.Lines {
			cause := cmp.Or(part.Cause, "no known error; it ended")
			s.notes.line(fmt.Sprintf("Lines %d-%d of %d%s; %s at line %d. --all prints the rest.",
				lines.Start+1, lines.End, part.Lines, when(part.Name != "", " in "+part.Name), cause, part.Error+1))
		}
	}
}
