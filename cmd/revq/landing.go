package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/landing"
)

func (s *session) report(ref pr.Ref, plan landing.Plan, did []string) {
	for _, step := range did {
		s.out.line(ref.String(), ": ", strings.ReplaceAll(step, "\n", " "))
	}
	if len(did) > 0 {
		for _, note := range slices.Concat(plan.Warnings, plan.Notes) {
			s.notes.line("Note: ", note, ".")
		}
	}
}

func rerunCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "rerun REF [JOB...]",
		Short: "Run the failed jobs again, or the named ones, the way the repo does it",
		Args:  cobra.MinimumNArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, names []string) error {
			d, err := s.Pulls.Refresh(cmd.Context(), ref)
			if err != nil {
				return err
			}
			var chosen []ci.Key
			for _, name := range names {
				jobs, err := landing.Find(d.Jobs, name)
				if err != nil {
					return err
				}
				chosen = append(chosen, each(jobs, ci.Job.Key)...)
			}
			plan, did, err := s.Landing.RerunUnattended(cmd.Context(), d, chosen, s.notePlan)
			s.report(ref, plan, did)
			return err
		}),
	}
}

func mergeCommand(s *session) *cobra.Command {
	var guards guardFlags
	var options landing.MergeOptions
	cmd := &cobra.Command{
		Use:   "merge REF",
		Short: "Merge a pull request, the way the repo does it",
		Args:  cobra.ExactArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, _ []string) error {
			options.Method = pr.MergeMethod(strings.ToLower(string(options.Method)))
			if !slices.Contains([]pr.MergeMethod{"", pr.Squash, pr.MergeCommit, pr.Rebase}, options.Method) {
				return usageError{errors.New("--method must be squash, merge or rebase")}
			}
			head := diff.OID(guards.head)
			ctx := cmd.Context()
			plan, did, err := s.Landing.MergeUnattended(ctx, ref, head, guards.allowHidden, options, s.notePlan)
			s.report(ref, plan, did)
			return err
		}),
	}
	guards.add(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Method), "method", "", "squash, merge or rebase (default: the repo's usual one)")
	flags.StringVarP(&options.Message, "message", "m", "", "the commit's message; its first line is the title")
	flags.BoolVar(&options.DeleteBranch, "delete-branch", false,
		"delete the branch afterwards, unless another open pull request uses it")
	flags.BoolVar(&options.Stack, "stack", false, "in a stack of GitHub's own, also merge the open layers below")
	flags.BoolVar(&options.Auto, "auto", false, "if it is blocked, enable auto-merge")
	return cmd
}
