package landing

import (
	"context"
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// Dismissable lists the verdicts that stand, those that block first.
func Dismissable(p *pr.Pull) []pr.Review {
	var blocking, others []pr.Review
	for _, review := range p.Reviews {
		switch {
		case review.Blocks():
			blocking = append(blocking, review)
		case !review.Dismissed:
			others = append(others, review)
		}
	}
	return append(blocking, others...)
}

// MayDismiss refuses a user who can dismiss no review here. Being the author gives no such right.
func MayDismiss(p *pr.Pull) error {
	switch {
	case p.State != pr.Open:
		return pr.Refuse("%s is %s, so its reviews stay as they are", p.Ref, p.State)
	case !p.Loaded():
		return pr.Refuse("the reviews of %s have not been read yet", p.Ref)
	case len(Dismissable(p)) == 0:
		return pr.Refuse("%s has no approval or request for changes to dismiss", p.Ref)
	}
	return needsRole(p, pr.Write, "dismissing a review")
}

// Dismiss plans to set a verdict aside. The plan can be shown without a message, but not run.
func (s *Service) Dismiss(ctx context.Context, d *pr.Detail, shown pr.Review, message string) (Plan, error) {
	stands := func(d *pr.Detail) bool {
		return slices.ContainsFunc(Dismissable(&d.Pull), func(r pr.Review) bool { return r.ID == shown.ID })
	}
	send := func(ctx context.Context) error {
		if strings.TrimSpace(message) == "" {
			return pr.Refuse("GitHub needs a message that says why the review is dismissed")
		}
		return s.github.DismissReview(ctx, shown.ID, message)
	}
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (plan Plan, err error) {
		if !stands(d) {
			return plan, pr.Refuse("that review by %s has been dismissed or replaced in the meantime", shown.Author)
		}
		what := either(shown.Verdict == pr.Approved, "the approval", "the request for changes")
		plan.Steps = []Step{{
			What: "dismiss " + what + " by " + shown.Author,
			send: send,
			done: func(now *pr.Detail) bool { return !stands(now) },
		}}
		plan.Warnings = []string{"this cannot be undone, and everyone will see your message"}
		if d.AutoMerge && shown.Blocks() {
			plan.NeedsForce = true
			plan.Warnings = append(plan.Warnings, d.AutoMergeNote()+": this may merge it at once")
		}
		return plan, MayDismiss(&d.Pull)
	})
}
