package actions

import (
	"context"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/service/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (a *Actions) dismiss(target ui.Target) {
	if err := landing.MayDismiss(target.Pull); err != nil { // not yet asked for a selected row
		a.Host.Fail(err)
		return
	}
	reviews := landing.Dismissable(target.Pull)
	if len(reviews) == 1 {
		a.confirmDismissal(target, reviews[0])
		return
	}
	items := make([]dialog.Item, len(reviews))
	for i, verdict := range reviews {
		items[i] = dialog.Item{Text: verdict.Author, Detail: verdict.Verdict.Past()}
	}
	dialog.Pick(a.Host, "Dismiss whose review?", items, func(i int) { a.confirmDismissal(target, reviews[i]) })
}

func (a *Actions) confirmDismissal(target ui.Target, verdict pr.Review) {
	blank := review.NewDraft(target.Pull.ID, pr.DismissDraft, verdict.ID)
	dialog.Confirm(a.Host, dialog.Question{
		Title: "Dismiss a review", Subject: present.Subject(target.Pull.Brief), OnResult: a.report(target),
		EditMessage: a.message(blank, "Why the review by "+verdict.Author+" is dismissed"),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			d, err := a.detail(ctx, target)
			if err != nil {
				return dialog.Offer{}, err
			}
			return a.offerDismissal(ctx, d, verdict, blank)
		},
	})
}

func (a *Actions) offerDismissal(
	ctx context.Context, d *pr.Detail, verdict pr.Review, blank pr.Draft,
) (dialog.Offer, error) {
	draft, err := a.Reviews.Resume(blank)
	if err != nil {
		return dialog.Offer{}, err
	}
	shown, err := a.Landing.Dismiss(ctx, d, verdict, draft.Body)
	offer := a.offerPlan(shown)
	offer.Lines = append(offer.Lines, present.Review(verdict))
	offer.Message = draft.Body
	offer.Check = func(message string) error {
		if strings.TrimSpace(message) == "" {
			return dialog.ErrWantsMessage
		}
		return review.CheckBody(message)
	}
	offer.Send = func(ctx context.Context, message string) (string, error) {
		plan, err := a.Landing.Dismiss(ctx, d, verdict, message)
		if err != nil {
			return "", err
		}
		said, err := a.run(ctx, plan)
		if err != nil {
			return "", err
		}
		return said, a.Reviews.Discard(blank)
	}
	return offer, err
}
