package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type planner func(context.Context, *pr.Detail) (landing.Plan, error)

func (a *Actions) offerPlan(plan landing.Plan) (offer dialog.Offer) {
	for _, step := range plan.Steps {
		what := strings.ReplaceAll(step.What, "\n", " ↪ ")
		offer.Lines = append(offer.Lines, ui.Text(ui.Accent, "→ ").Add(ui.Bold, what))
	}
	if len(plan.Below) > 0 && plan.Scan != nil {
		offer.Rows = layerRows(plan)
		offer.MustBeRead = true
	} else if plan.Scan != nil {
		offer.Lines = append(offer.Lines, present.Scan(*plan.Scan, listedFindings)...)
	}
	for _, text := range slices.Concat(plan.Warnings, plan.Notes) {
		offer.Lines = append(offer.Lines, warning(text))
	}
	a.offerCode(&offer, plan)
	offer.NeedsForce = plan.NeedsForce
	offer.NoTypeAhead = true
	offer.Send = func(ctx context.Context, _ string) (string, error) { return a.run(ctx, plan) }
	return offer
}

// offerCode lists what can run in all that a plan would start or merge.
func (a *Actions) offerCode(offer *dialog.Offer, plan landing.Plan) {
	if plan.Pull == nil {
		return
	}
	spots := spotsOf(&plan.Pull.Pull, plan.Risks, "")
	gaps := present.RiskGaps(plan.Risks)
	for _, layer := range plan.Below {
		spots = append(spots, spotsOf(&layer.Pull.Pull, layer.Risks, layer.Pull.Ref.Bare()+" ")...)
		gaps = append(gaps, present.RiskGaps(layer.Risks)...)
	}
	a.offerSpots(offer, spots, gaps)
}

func (a *Actions) run(ctx context.Context, plan landing.Plan) (string, error) {
	did, err := a.Landing.Run(ctx, plan)
	said := "Done on " + plan.Pull.Ref.String() + ": " + strings.Join(did, "; ")
	if err != nil && len(did) > 0 {
		err = fmt.Errorf("%s; but then: %w", said, err)
	}
	return said, err
}

func (a *Actions) confirmPlan(title string, target ui.Target, plan planner) {
	dialog.Confirm(a.Host, dialog.Question{
		Title: title, Subject: present.Subject(target.Pull.Brief), OnResult: a.report(target),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			d, err := a.detail(ctx, target)
			if err != nil {
				return dialog.Offer{}, err
			}
			planned, err := plan(ctx, d)
			return a.offerPlan(planned), err
		},
	})
}

func (a *Actions) forEach(title string, targets []ui.Target, plan planner) {
	a.several(title, targets, func(ctx context.Context, d *pr.Detail) (part, error) {
		planned, err := plan(ctx, d)
		var what []string
		for _, step := range planned.Steps {
			what = append(what, step.What)
		}
		send := func(ctx context.Context) error {
			_, err := a.run(ctx, planned)
			return err
		}
		what = slices.Concat(what, planned.Warnings, planned.Notes)
		return part{what: strings.Join(what, "; "), needsForce: planned.NeedsForce, send: send}, err
	})
}

func (a *Actions) rerun(targets []ui.Target) {
	plan := func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.RerunOrStart(ctx, d, targets[0].Jobs)
	}
	if len(targets) == 1 {
		a.confirmPlan("Run CI", targets[0], plan)
		return
	}
	a.forEach("Re-run the failed jobs", targets, func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.Rerun(ctx, d, nil)
	})
}

// Start asks before letting CI run a pull request's code.
func (a *Actions) Start(target ui.Target) {
	a.confirmPlan("Start CI", target, func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.Start(ctx, d, target.Jobs)
	})
}
