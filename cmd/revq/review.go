package main

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
)

// guardFlags stand in for the confirmation that the UI would show.
type guardFlags struct {
	head        commitFlag
	allowHidden bool
}

func (f *guardFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.head, "head", "refuse unless the head is this commit (default: the one you last saw, if any)")
	cmd.Flags().BoolVar(&f.allowHidden, "allow-hidden", false, "go ahead despite hidden Unicode, or a scan that failed")
}

type commitFlag diff.OID

var commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

func (c *commitFlag) String() string { return string(*c) }
func (c *commitFlag) Type() string   { return "SHA" }

func (c *commitFlag) Set(text string) error {
	text = strings.ToLower(text)
	if !commitID.MatchString(text) {
		return errors.New("write a commit's id, or its first 7 or more digits")
	}
	*c = commitFlag(text)
	return nil
}

type postFlags struct {
	guardFlags
	message    string
	withDrafts bool
}

func (f *postFlags) add(cmd *cobra.Command) {
	f.guardFlags.add(cmd)
	cmd.Flags().StringVarP(&f.message, "message", "m", "", "the `text` to post")
	cmd.Flags().BoolVar(&f.withDrafts, "with-drafts", false, "publish your draft and pending comments with it")
}

func verdictCommand(s *session, name, short string, verdict pr.Verdict) *cobra.Command {
	var f postFlags
	cmd := &cobra.Command{
		Use:   name + " REF",
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, _ []string) error {
			if err := review.CheckBody(f.message); err != nil {
				return usageError{err}
			}
			order := review.Order{
				Ref:         ref,
				Verdict:     verdict,
				Message:     f.message,
				Head:        diff.OID(f.head),
				AllowHidden: f.allowHidden,
				WithDrafts:  f.withDrafts,
				Show:        func(plan review.Plan) { s.noteRisks(plan.Pull.Ref, plan.Risks) },
			}
			plan, err := s.Reviews.Post(cmd.Context(), order)
			if plan.Command != "" && outbox.IsWaiting(err) {
				s.notes.line("After the approval, revq will comment: ", plan.Command)
			}
			if err != nil {
				return askForMessage(err)
			}
			s.printPosted(plan, verdict)
			return nil
		}),
	}
	f.add(cmd)
	return cmd
}

func (s *session) printPosted(plan review.Plan, verdict pr.Verdict) {
	comments := when(len(plan.Drafts) > 0, ", with "+pr.Plural(len(plan.Drafts), "comment"))
	s.out.line(plan.Pull.Ref.String(), ": ", verdict.Past(), " at ", plan.Pull.Head.Short(), comments)
	if verdict == pr.Approved && !plan.Unviewed.IsNothing() {
		s.notes.line("Note: ", plan.Unviewed.String(), ".")
	}
	if plan.Command != "" {
		s.notes.line("Also commented, for this repository's bot: ", plan.Command)
	}
	if len(plan.Lost) > 0 {
		s.notes.line("Staying behind for want of a place: ", pr.Plural(len(plan.Lost), "draft"),
			". Open the pull request to give a new one.")
	}
	for _, omission := range plan.Pull.Omissions {
		s.notes.line("Note: ", omission, ".")
	}
	if plan.Pull.AutoMerge && verdict == pr.Approved {
		s.notes.line("Auto-merge is on, so this approval may have merged it.")
	}
}

func askForMessage(err error) error {
	if errors.Is(err, review.ErrNeedsMessage) {
		return usageError{errors.New("this needs a message; pass it with -m")}
	}
	return err
}

func commentCommand(s *session) *cobra.Command {
	var f postFlags
	cmd := &cobra.Command{
		Use:   "comment REF -m TEXT",
		Short: "Comment in a pull request's conversation",
		Args:  cobra.ExactArgs(1),
		RunE: s.withRef(func(cmd *cobra.Command, ref pr.Ref, _ []string) error {
			if err := review.CheckBody(f.message); err != nil || strings.TrimSpace(f.message) == "" {
				return usageError{askForMessage(cmp.Or(err, review.ErrNeedsMessage))}
			}
			err := s.Reviews.CommentOn(cmd.Context(), ref, f.message, diff.OID(f.head))
			if err == nil {
				s.out.line(ref.String(), ": commented")
			}
			return err
		}),
	}
	f.add(cmd)
	// These two do nothing for a comment. They are accepted so that a script can treat the three commands alike.
	_ = cmd.Flags().MarkHidden("allow-hidden")
	_ = cmd.Flags().MarkHidden("with-drafts")
	cmd.Flags().Lookup("head").Usage = "refuse unless the head is this commit"
	return cmd
}
