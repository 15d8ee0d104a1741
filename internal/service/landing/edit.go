package landing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

func (s *Service) single(ctx context.Context, d *pr.Detail, build func(*pr.Detail) (Step, error)) (Plan, error) {
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (Plan, error) {
		step, err := build(d)
		return Plan{Steps: []Step{step}}, err
	})
}

// UpdateBranch plans to merge the base into the branch.
func (s *Service) UpdateBranch(ctx context.Context, d *pr.Detail) (Plan, error) {
	return s.single(ctx, d, func(d *pr.Detail) (Step, error) {
		err := mustBeOpen(d)
		if !d.CanPush {
			err = cmp.Or(err, pr.Refuse("you cannot push to the branch %s", d.Branch))
		}
		return Step{
			What: "merge " + d.Base + " into " + d.Branch,
			send: func(ctx context.Context) error { return s.github.UpdateBranch(ctx, d.Brief) },
			done: func(now *pr.Detail) bool { return now.Head != d.Head },
		}, err
	})
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// ToggleDraft plans to mark a draft ready, or the other way round.
func (s *Service) ToggleDraft(ctx context.Context, d *pr.Detail) (Plan, error) {
	return s.single(ctx, d, func(d *pr.Detail) (Step, error) {
		return Step{
			What: either(d.Draft, "mark it ready for review", "make it a draft"),
			send: func(ctx context.Context) error { return s.github.SetDraft(ctx, d.ID, !d.Draft) },
			done: func(now *pr.Detail) bool { return now.Draft != d.Draft },
		}, cmp.Or(mustBeOpen(d), MayToggleDraft(&d.Pull))
	})
}

// ToggleOpen plans to close, or to reopen.
func (s *Service) ToggleOpen(ctx context.Context, d *pr.Detail) (Plan, error) {
	return s.single(ctx, d, func(d *pr.Detail) (Step, error) {
		if d.State == pr.Merged {
			return Step{}, mustBeOpen(d)
		}
		return Step{
			What: either(d.State == pr.Open, "close it without merging", "reopen it"),
			send: func(ctx context.Context) error { return s.github.SetOpen(ctx, d.Ref, d.State != pr.Open) },
			done: func(now *pr.Detail) bool { return now.State != d.State },
		}, MayToggleOpen(&d.Pull)
	})
}

// Field is a list on a pull request that can be edited.
type Field string

// The fields.
const (
	Labels    Field = "labels"
	Assignees Field = "assignees"
	Reviewers Field = "reviewers"
)

// Of reads the field.
func (f Field) Of(d *pr.Detail) (values []string) {
	switch f {
	case Labels:
		return d.Labels
	case Assignees:
		return d.Assignees
	}
	for _, request := range d.Requests {
		values = append(values, request.Reviewer)
	}
	return values
}

// Choices lists what a field can hold.
func (s *Service) Choices(ctx context.Context, repo string, field Field) ([]string, error) {
	if field == Labels {
		return s.github.Labels(ctx, repo)
	}
	return s.github.People(ctx, repo)
}

func (s *Service) labelStep(d *pr.Detail, label string, present bool) Step {
	return s.fieldStep(d, Labels, label, present)
}

func (s *Service) fieldStep(d *pr.Detail, field Field, value string, present bool) Step {
	set := s.github.SetLabel
	what := either(present, "add the label ", "remove the label ")
	switch field {
	case Assignees:
		set = s.github.SetAssignee
		what = either(present, "assign ", "unassign ")
	case Reviewers:
		set = s.github.SetReviewer
		what = either(present, "request a review from ", "withdraw the request to ")
	}
	return Step{
		What: what + value,
		send: func(ctx context.Context) error { return set(ctx, d.Ref, value, present) },
		done: func(now *pr.Detail) bool { return containsFold(field.Of(now), value) == present },
	}
}

// Set plans to add values to a field, or to remove those that map to false.
func (s *Service) Set(ctx context.Context, d *pr.Detail, field Field, wanted map[string]bool) (Plan, error) {
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (plan Plan, err error) {
		for _, value := range slices.Sorted(maps.Keys(wanted)) {
			if containsFold(field.Of(d), value) != wanted[value] {
				plan.Steps = append(plan.Steps, s.fieldStep(d, field, value, wanted[value]))
			}
		}
		if len(plan.Steps) == 0 {
			plan.Notes = []string{"its " + string(field) + " are that way already"}
		}
		return plan, MayEdit(&d.Pull, field)
	})
}

// Nudge plans to remind those whose review is awaited, and to ask again those whose review is stale.
func (s *Service) Nudge(ctx context.Context, d *pr.Detail) (Plan, error) {
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (plan Plan, err error) {
		other := func(login string) bool {
			return !strings.EqualFold(login, s.pulls.Login()) && !strings.Contains(login, " ")
		}
		var mentions []string
		for _, reviewer := range Reviewers.Of(d) {
			if other(reviewer) {
				mentions = append(mentions, "@"+reviewer)
			}
		}
		var requests []Step
		for _, review := range d.Reviews {
			switch {
			case !review.Stale(), !other(review.Author), containsFold(Reviewers.Of(d), review.Author):
			case MayEdit(&d.Pull, Reviewers) == nil:
				requests = append(requests, s.fieldStep(d, Reviewers, review.Author, true))
			default:
				mentions = append(mentions, "@"+review.Author)
			}
		}
		if len(mentions) > 0 {
			text := strings.Join(mentions, " ") + " could you take a look when you have a moment?"
			plan.Steps = append(plan.Steps, s.commentStep(d, text))
		}
		plan.Steps = append(plan.Steps, requests...)
		if len(plan.Steps) == 0 {
			plan.Notes = []string{"nobody else's review is awaited or stale"}
		}
		return plan, mustBeOpen(d)
	})
}
