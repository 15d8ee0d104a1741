package actions

import (
	"context"
	"strings"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (a *Actions) merge(target ui.Target) {
	drafts := mergeDrafts{reviews: a.Reviews, pull: target.Pull.Brief}
	dialog.Confirm(a.Host, dialog.Question{
		Title:    "Merge",
		Subject:  present.Subject(target.Pull.Brief),
		Toggle:   "delete the branch",
		OnResult: a.report(target),
		Edit: func(chosen dialog.Options, done func()) {
			editing := &mergeEditing{
				mergeDrafts: drafts,
				readGitHubs: func() (string, error) { return a.readMergeMessage(target, chosen) },
			}
			left := func(pr.Draft, bool) { done() }
			compose.Resume(a.Host, editing, drafts.fromGitHubs(), "The commit's message", "done", left)
		},
		Prepare: func(ctx context.Context, chosen dialog.Options) (dialog.Offer, error) {
			d, err := a.detail(ctx, target)
			if err != nil {
				return dialog.Offer{}, err
			}
			return a.offerMerge(ctx, d, drafts, chosen)
		},
	})
}

func (a *Actions) readMergeMessage(target ui.Target, chosen dialog.Options) (string, error) {
	const patience = 5 * time.Second // what is typed meanwhile waits to be saved
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	d, err := a.detail(ctx, target)
	if err != nil {
		return "", err
	}
	_, options := a.mergeChoice(d, chosen)
	return a.Landing.MergeMessage(ctx, d, options)
}

func (a *Actions) mergeChoice(d *pr.Detail, chosen dialog.Options) (names []string, options landing.MergeOptions) {
	names, ways := a.Landing.MergeChoices(d)
	options = ways[chosen.Choice%len(ways)]
	options.DeleteBranch = chosen.Toggled
	options.Stack = true // the confirmation shows every layer that would land
	return names, options
}

func (a *Actions) offerMerge(
	ctx context.Context, d *pr.Detail, drafts mergeDrafts, chosen dialog.Options,
) (dialog.Offer, error) {
	names, options := a.mergeChoice(d, chosen)
	takesMessage := a.Landing.TakesMessage(d, options)
	if takesMessage {
		message, err := drafts.message()
		if err != nil {
			return dialog.Offer{Choices: names}, err
		}
		options.Message = message
	}
	plan, err := a.Landing.Merge(ctx, d, options)
	if seen, _ := a.Marks.Seen(d.ID); d.CheckUnchanged(seen) != nil {
		plan.Warnings = append(plan.Warnings, "since you opened it, "+d.CheckUnchanged(seen).Error())
	}
	offer := a.offerPlan(plan)
	hasMoreToRead := len(plan.Warnings) > 0 || len(offer.Places) > 0 || options.Message != ""
	offer.NoTypeAhead = err != nil || !plan.Scan.Safe() || hasMoreToRead
	if err == nil {
		offer = a.withOriginals(ctx, d, offer)
	}
	offer.Choices = names
	offer.NoMessage = !takesMessage
	offer.Message = strings.TrimSpace(options.Message)
	offer.Rows = append(offer.Rows, messageRows(options.Message)...)
	offer.Send = func(ctx context.Context, _ string) (string, error) {
		said, err := a.run(ctx, plan)
		if err == nil {
			_ = drafts.discard() // they are of no use now, and no harm
		}
		return said, err
	}
	return offer, err
}

// messageRows say how much of GitHub's message the user's own replaces.
func messageRows(message string) []dialog.Row {
	switch {
	case strings.Contains(message, "\n"):
		return dialog.RowsOf(ui.Text(ui.Plain, "• with your message in place of GitHub's:"))
	case message != "":
		return dialog.RowsOf(ui.Text(ui.Plain, "• with your title over GitHub's body:"))
	}
	return nil
}
