package actions

import (
	"context"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

func (a *Actions) changeBase(target ui.Target) {
	load := func(ctx context.Context) (list dialog.List, err error) {
		d, err := a.detail(ctx, target)
		if err != nil {
			return list, err
		}
		names, hasMore, err := a.Landing.Bases(ctx, d)
		for _, name := range names {
			item := dialog.Item{Text: name}
			if name == d.DefaultBranch {
				item.Detail = "default"
			}
			list.Items = append(list.Items, item)
		}
		list.IsCut = hasMore
		list.IfEmpty = d.Ref.Repo + " has no other branch."
		return list, err
	}
	dialog.LoadAndPick(a.Host, "Change the base from "+target.Pull.Base+" to", load, func(_ int, branch dialog.Item) {
		a.confirmPlan("Change the base", target, func(ctx context.Context, d *pr.Detail) (landing.Plan, error) {
			return a.Landing.ChangeBase(ctx, d, branch.Text)
		})
	})
}
