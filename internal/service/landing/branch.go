package landing

import (
	"context"
	"fmt"
	"slices"

	"revq/internal/rules/pr"
)

func (s *Service) planDeletion(ctx context.Context, plan *Plan, d *pr.Detail, mergesNow bool) {
	if why := s.mustKeepBranch(ctx, d, mergesNow); why != "" {
		plan.Notes = append(plan.Notes, "the branch "+d.Branch+" is kept: "+why)
		return
	}
	plan.Steps = append(plan.Steps, Step{
		What: "delete the branch " + d.Branch,
		send: func(ctx context.Context) error { return s.github.DeleteBranch(ctx, d.Ref.Repo, d.Branch) },
		done: func(now *pr.Detail) bool {
			newEvents := now.Events[min(len(d.Events), len(now.Events)):]
			return slices.ContainsFunc(newEvents, func(e pr.Event) bool { return e.Kind == pr.BranchDeleted })
		},
	})
}

// mustKeepBranch matters because deleting a branch by the API closes the pull requests that use it.
func (s *Service) mustKeepBranch(ctx context.Context, d *pr.Detail, mergesNow bool) string {
	switch {
	case d.FromFork():
		return "it is in a fork"
	case d.HasQueue || !mergesNow:
		return "the merge has yet to happen"
	}
	numbers, err := s.github.OpenFor(ctx, d.Ref.Repo, d.Branch)
	if err != nil {
		return "revq could not check what is based on it (" + err.Error() + ")"
	}
	for _, number := range numbers {
		if number != d.Ref.Number {
			return fmt.Sprintf("#%d is open and uses it", number)
		}
	}
	return ""
}
