package landing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// CloseWith plans to say why a pull request is being closed, and then to close it. A message that an
// earlier try has posted is not posted again.
func (s *Service) CloseWith(ctx context.Context, d *pr.Detail, message string) (Plan, error) {
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (plan Plan, err error) {
		isPosted := slices.ContainsFunc(d.Events, func(event pr.Event) bool {
			isMine := strings.EqualFold(event.Actor, s.pulls.Login())
			return event.Kind == pr.IssueCommented && isMine && event.Text == message
		})
		if isPosted {
			plan.note("it has the message already")
		} else {
			plan.Steps = append(plan.Steps, s.commentStep(d, message))
		}
		plan.Steps = append(plan.Steps, Step{
			What: "close it without merging",
			send: func(ctx context.Context) error { return s.github.SetOpen(ctx, d.Ref, false) },
			done: func(now *pr.Detail) bool { return now.State != pr.Open },
		})
		return plan, cmp.Or(mustBeOpen(d), MayToggleOpen(&d.Pull))
	})
}
