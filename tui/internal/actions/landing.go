package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"revq/internal/landing"
	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type planner func(context.Context, *pr.Detail) (landing.Plan, error)

func (a *Actions) offerPlan(plan landing.Plan) (offer dialog.Offer) {
	for _, step := range plan.Steps {
		offer.Lines = append(offer.Lines, ui.Text(ui.Accent, "→ ").Add(ui.Bold, strings.ReplaceAll(step.What, "\n", " ↪ ")))
	}
	if plan.Scan != nil {
		offer.Lines = append(offer.Lines, present.Scan(*plan.Scan, listedFindings)...)
	}
	for _, text := range slices.Concat(plan.Warnings, plan.Notes) {
		offer.Lines = append(offer.Lines, warning(text))
	}
	offer.Grave, offer.Surprising = plan.Grave, true
	offer.Send = func(ctx context.Context, _ string) (string, error) { return a.run(ctx, plan) }
	return offer
}

func (a *Actions) run(ctx context.Context, plan landing.Plan) (string, error) {
	did, err := a.Landing.Run(ctx, plan)
	said := "Done on " + plan.Pull.Ref.String() + ": " + strings.Join(did, "; ")
	if err != nil && len(did) > 0 {
		err = fmt.Errorf("%s; but then: %w", said, err)
	}
	return said, err
}

func (a *Actions) simple(title string, target ui.Target, plan planner) {
	dialog.Confirm(a.Host, dialog.Question{
		Title: title, Subject: present.Subject(target.Pull.Brief), Sent: a.report(target),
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
		send := func(ctx context.Context) error { _, err := a.run(ctx, planned); return err }
		return part{strings.Join(slices.Concat(what, planned.Warnings, planned.Notes), "; "), planned.Grave, send}, err
	})
}

func (a *Actions) rerun(targets []ui.Target) {
	plan := func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.RerunOrStart(ctx, d, targets[0].Jobs)
	}
	if len(targets) == 1 {
		a.simple("Run CI", targets[0], plan)
		return
	}
	a.forEach("Re-run the failed jobs", targets, func(ctx context.Context, d *pr.Detail) (landing.Plan, error) { return a.Landing.Rerun(ctx, d, nil) })
}

// Start asks before letting CI run a pull request's code.
func (a *Actions) Start(target ui.Target) {
	a.simple("Start CI", target, func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.Start(ctx, d, target.Jobs)
	})
}

func (a *Actions) merge(target ui.Target) {
	p := target.Pull
	draft := review.NewDraft(p.ID, pr.MergeDraft, "")
	template := draft
	template.Body = fmt.Sprintf("%s (#%d)\n\n", p.Title, p.Ref.Number)
	dialog.Confirm(a.Host, dialog.Question{
		Title: "Merge", Subject: present.Subject(p.Brief), Toggle: "delete the branch", Sent: a.report(target),
		Write: a.message(template, "The commit's message"),
		Prepare: func(ctx context.Context, chosen dialog.Options) (dialog.Offer, error) {
			d, err := a.detail(ctx, target)
			if err != nil {
				return dialog.Offer{}, err
			}
			return a.offerMerge(ctx, d, draft, chosen)
		},
	})
}

func (a *Actions) offerMerge(ctx context.Context, d *pr.Detail, draft pr.Draft, chosen dialog.Options) (dialog.Offer, error) {
	names, ways := a.Landing.MergeChoices(d)
	options := ways[chosen.Choice%len(ways)]
	options.DeleteBranch = chosen.Toggled
	plan, err := a.Landing.Merge(ctx, d, options)
	if seen, _ := a.Pulls.Seen(d.ID); d.Still(seen) != nil {
		plan.Warnings = append(plan.Warnings, "since you opened it, "+d.Still(seen).Error())
	}
	offer := a.offerPlan(plan)
	offer.Surprising = err != nil || !plan.Scan.Safe() || len(plan.Warnings) > 0
	draft, _ = a.Reviews.Resume(draft) // with none, GitHub writes the message
	offer.Choices, offer.Message = names, draft.Body
	offer.Send = func(ctx context.Context, message string) (string, error) {
		options.Message = message
		said, err := a.run(ctx, a.Landing.Amend(plan, options))
		if err == nil {
			_ = a.Reviews.Discard(draft) // it is of no use now, and no harm
		}
		return said, err
	}
	return offer, err
}

// edit asks for a field's values. One pull request's are changed at once, since that is easily undone.
func (a *Actions) edit(field landing.Field, targets []ui.Target) {
	first := targets[0]
	a.Host.Say("Reading the " + string(field) + "…")
	var d *pr.Detail
	ui.Load(a.Host, func(ctx context.Context) (choices []string, err error) {
		if d, err = a.detail(ctx, first); err != nil {
			return nil, err
		}
		return a.Landing.Choices(ctx, d.Ref.Repo, field)
	}, func(choices []string, err error) {
		if a.Host.Say(""); err != nil {
			a.Host.Fail(err)
			return
		}
		var present []string
		if len(targets) == 1 {
			present = field.Of(d)
		}
		var items []dialog.Item
		for i, choice := range slices.Concat(present, choices) {
			if i < len(present) || !slices.Contains(present, choice) {
				items = append(items, dialog.Item{Text: choice, Marked: i < len(present)})
			}
		}
		dialog.PickMany(a.Host, "Edit "+string(field), items, true, func(items []dialog.Item) { a.set(field, targets, d, present, items) })
	})
}

func (a *Actions) set(field landing.Field, targets []ui.Target, d *pr.Detail, present []string, items []dialog.Item) {
	wanted := map[string]bool{}
	for _, item := range items {
		if item.Marked != slices.Contains(present, item.Text) {
			wanted[item.Text] = item.Marked
		}
	}
	if len(wanted) == 0 {
		a.Host.Say("Nothing was changed.")
		return
	}
	plan := func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
		return a.Landing.Set(ctx, d, field, wanted)
	}
	if len(targets) > 1 {
		a.forEach("Add "+string(field), targets, plan)
		return
	}
	a.Host.Write(func(ctx context.Context) func() {
		planned, err := plan(ctx, d)
		var said string
		if err == nil {
			said, err = a.run(ctx, planned)
		}
		return func() { a.report(targets...)(said, err) }
	})
}
