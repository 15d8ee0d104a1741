package actions

import (
	"context"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// edit asks for a field's values. One pull request's are changed at once, since that is easily undone.
func (a *Actions) edit(field landing.Field, targets []ui.Target) {
	var d *pr.Detail
	var present []string
	load := func(ctx context.Context) (items []dialog.Item, err error) {
		if d, err = a.detail(ctx, targets[0]); err != nil {
			return nil, err
		}
		choices, err := a.Landing.Choices(ctx, d.Ref.Repo, field)
		if err != nil {
			return nil, err
		}
		if len(targets) == 1 {
			present = field.Of(d)
		}
		for _, value := range present {
			items = append(items, dialog.Item{Text: value, Marked: true})
		}
		for _, choice := range choices {
			if !slices.Contains(present, choice) {
				items = append(items, dialog.Item{Text: choice})
			}
		}
		return items, nil
	}
	dialog.LoadAndPickMany(a.Host, "Edit "+string(field), load, func(items []dialog.Item) {
		a.set(field, targets, d, present, items)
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
		a.Host.Flash("Nothing was changed.")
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
