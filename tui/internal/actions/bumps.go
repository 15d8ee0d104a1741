package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/review"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// approveSeveral approves the dependency bumps that the user has opened, and again what was only rebased.
func (a *Actions) approveSeveral(targets []ui.Target) {
	if !slices.ContainsFunc(targets, a.isBump) {
		a.several("Approve again where only rebased", targets, a.approveAgain)
		return
	}
	a.several("Approve", targets, func(ctx context.Context, d *pr.Detail) (part, error) {
		again, err := a.approveAgain(ctx, d)
		if err == nil || !a.Reviews.IsBump(&d.Pull) || a.Reviews.IsApproved(&d.Pull) {
			return again, err
		}
		plan, err := a.Reviews.PrepareBump(ctx, d)
		return a.withStrangers(a.approval(plan), d).withRisks(plan.Risks), err
	})
}

func (a *Actions) isBump(target ui.Target) bool { return a.Reviews.IsBump(target.Pull) }

func (a *Actions) approveAgain(ctx context.Context, d *pr.Detail) (part, error) {
	plan, err := a.Reviews.PrepareAgain(ctx, d)
	return a.approval(plan).withRisks(plan.Risks), err
}

func (a *Actions) approval(plan review.Plan) part {
	d := plan.Pull
	what := "approve " + d.Head.Short() + "; " + d.CI.State.Sentence()
	if d.AutoMerge {
		what += "; auto-merge is on"
	}
	if plan.Command != "" {
		what += "; then comment: " + plan.Command
	}
	send := func(ctx context.Context) error { return a.Reviews.Send(ctx, plan, "") }
	return part{what: what, needsForce: plan.Risky(), send: send}
}

// withStrangers says if a bump is not the bot's work alone.
func (a *Actions) withStrangers(p part, d *pr.Detail) part {
	if person := a.Reviews.PersonWhoCommitted(d); person != "" {
		p.what += "; it has commits by " + person
		p.needsForce = true
	}
	return p
}

// withRisks adds what the pull request can run.
func (p part) withRisks(report risk.Report) part {
	if lines := present.Risks(report); len(lines) > 0 {
		p.risks = "; can run: " + ui.JoinWith("; ", lines...).String()
	}
	return p
}

// mergeBumps approves and merges dependency bumps, one after another.
func (a *Actions) mergeBumps(targets []ui.Target) {
	switch {
	case slices.ContainsFunc(targets, a.isBump):
		a.several("Approve and merge dependency bumps", targets, a.mergeBump)
	case len(targets) == 1:
		a.merge(targets[0])
	default:
		a.Host.Fail(errors.New("only a bot's dependency bumps are merged together; for these, clear the selection"))
	}
}

func (a *Actions) mergeBump(ctx context.Context, d *pr.Detail) (part, error) {
	verdict, err := a.Reviews.PrepareBump(ctx, d)
	if err != nil {
		return part{}, err
	}
	merge, err := a.Landing.MergeOnceApproved(ctx, d)
	if err != nil {
		return part{}, err
	}
	approval := a.approval(verdict)
	needsApproval := !a.Reviews.IsApproved(&d.Pull)
	var what []string
	if needsApproval {
		what = append(what, approval.what)
	}
	for _, step := range merge.Steps {
		what = append(what, step.What)
	}
	send := func(ctx context.Context) error {
		if !needsApproval {
			_, err := a.Landing.Run(ctx, merge)
			return err
		}
		if err := approval.send(ctx); err != nil {
			return fmt.Errorf("not merged, for want of the approval: %w", err)
		}
		if err := a.Landing.RunOnceApproved(ctx, merge); err != nil {
			return fmt.Errorf("approved, but not merged: %w", err)
		}
		return nil
	}
	what = slices.Concat(what, merge.Warnings, merge.Notes)
	both := part{what: strings.Join(what, "; "), needsForce: true, send: send}
	return a.withStrangers(both, d).withRisks(merge.Risks), nil
}
