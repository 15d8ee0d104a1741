package actions

import (
	"context"
	"fmt"

	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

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
