package actions

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/analysis"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

const listedFindings = 4

func (a *Actions) review(target ui.Target, verdict pr.Verdict) {
	p := target.Pull
	if err := review.Allowed(p, verdict); err != nil {
		a.Host.Fail(err)
		return
	}
	title := reviewTitle(verdict)
	dialog.Confirm(a.Host, dialog.Question{
		Title: title, Subject: present.Subject(p.Brief), OnResult: a.report(target),
		EditMessage: a.message(review.NewDraft(p.ID, pr.MessageDraft, ""), title+": your message"),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			d, err := a.detail(ctx, target)
			if err != nil {
				return dialog.Offer{}, err
			}
			plan, err := a.Reviews.Prepare(ctx, d, verdict)
			if err != nil || verdict != pr.Approved {
				return a.offer(plan), err
			}
			return a.withOriginals(ctx, d, a.offer(plan)), nil
		},
	})
}

func reviewTitle(verdict pr.Verdict) string {
	switch verdict {
	case pr.Approved:
		return "Approve"
	case pr.ChangesRequested:
		return "Request changes"
	default:
		return "Send a review with no verdict"
	}
}

func (a *Actions) message(draft pr.Draft, title string) func(done func(string)) {
	return func(done func(string)) {
		compose.Resume(a.Host, a.Reviews, draft, title, "done", func(draft pr.Draft, _ bool) { done(draft.Body) })
	}
}

func (a *Actions) offer(plan review.Plan) dialog.Offer {
	unaskedDrafts := len(plan.Drafts) > 0 && plan.Verdict != pr.Commented
	postsUnseenText := unaskedDrafts || plan.Pull.Pending != nil || plan.Message != "" || plan.Command != ""
	offer := dialog.Offer{
		Lines: a.summary(plan), Message: plan.Message, NeedsForce: plan.Risky(),
		NoTypeAhead: plan.Risky() || plan.Pull.AutoMerge || postsUnseenText,
		Check: func(message string) error {
			if err := plan.Check(message); !errors.Is(err, review.ErrNeedsMessage) {
				return err
			}
			return dialog.ErrWantsMessage
		},
		Send: func(ctx context.Context, message string) (string, error) {
			said := fmt.Sprintf("You %s on %s at %s.", plan.Verdict.Past(), plan.Pull.Ref, plan.Pull.Head.Short())
			if plan.Verdict != pr.ChangesRequested {
				said = strings.Replace(said, " on ", " ", 1)
			}
			return said, explainFailure(a.Reviews.Send(ctx, plan, message), message != "" || len(plan.Drafts) > 0)
		},
	}
	a.offerSpots(&offer, spotsOf(&plan.Pull.Pull, plan.Risks, ""), present.RiskGaps(plan.Risks))
	return offer
}

func explainFailure(err error, hadText bool) error {
	switch {
	case !outbox.PostedNothing(err), errors.Is(err, review.ErrOnlyInPart):
		return err
	case hadText:
		return fmt.Errorf("nothing was posted, and your text is kept: %w", err)
	}
	return fmt.Errorf("nothing was posted: %w", err)
}

func (a *Actions) summary(plan review.Plan) (lines []ui.Line) {
	d := plan.Pull
	if plan.Unseen != nil {
		lines = append(lines, warning("since you opened it, "+plan.Unseen.Error()))
	}
	for _, omission := range d.Omissions {
		lines = append(lines, ui.Text(ui.Warn, "? ").Add(ui.Plain, omission))
	}
	if mine, ok := d.ReviewBy(a.Pulls.Login()); ok && mine.Stale() {
		lines = append(lines, present.Review(mine))
	}
	if plan.Verdict == pr.Approved {
		lines = append(lines, present.Scan(plan.Scan, listedFindings)...)
		lines = append(lines, ciLine(d.CI))
		lines = append(lines, unviewedLine(plan.Unviewed))
		lines = append(lines, myOpenThreads(d)...)
		if d.Permission.Lacks(pr.Write) {
			lines = append(lines, ui.Text(ui.Faint, "• you cannot write here, so GitHub will not count it"))
		}
		if d.AutoMerge {
			lines = append(lines, warning(d.AutoMergeNote()+": this approval may merge it at once"))
		}
		if plan.Command != "" {
			lines = append(lines, ui.Text(ui.Plain, "• then comment: "+plan.Command))
		}
	}
	return append(lines, a.textsOf(plan)...)
}

func unviewedLine(unviewed analysis.Unviewed) ui.Line {
	mark := ui.Text(ui.Warn, "○ ")
	switch {
	case !unviewed.IsKnown:
		mark = ui.Text(ui.Warn, "? ")
	case unviewed.IsNothing():
		mark = ui.Text(ui.Good, "✓ ")
	}
	return mark.Add(ui.Plain, unviewed.String())
}

// textsOf lists the drafts and pending comments that go with a review, and counts those that cannot.
func (a *Actions) textsOf(plan review.Plan) (lines []ui.Line) {
	gist := func(place pr.Anchor, body string) ui.Line {
		return ui.Text(ui.Accent, "• "+place.String()).Add(ui.Plain, " "+present.Gist(body))
	}
	for _, draft := range plan.Drafts {
		lines = append(lines, gist(draft.Anchor, draft.Body))
	}
	for _, comment := range plan.Pending() {
		place := pr.Anchor{Path: comment.Path, Line: comment.Line}
		lines = append(lines, gist(place, comment.Body).Add(ui.Faint, " (pending on GitHub)"))
	}
	if pending := plan.Pull.Pending; pending != nil && pending.Body != "" {
		message := ui.Text(ui.Plain, "• "+present.Gist(pending.Body))
		lines = append(lines, message.Add(ui.Faint, " (your pending review's message)"))
	}
	if len(plan.Lost) > 0 {
		const lost = "staying behind for want of a place: %s; in Files, %s gives a new one"
		count := pr.Plural(len(plan.Lost), "draft")
		lines = append(lines, warning(fmt.Sprintf(lost, count, a.Host.Key(keys.PlaceDraft))))
	}
	return lines
}

func (a *Actions) comment(target ui.Target) {
	p := target.Pull
	fresh := review.NewDraft(p.ID, pr.CommentDraft, "")
	compose.Resume(a.Host, a.Reviews, fresh, "Comment on "+p.Ref.String(), "post", func(draft pr.Draft, finished bool) {
		switch {
		case strings.TrimSpace(draft.Body) == "":
		case !finished:
			a.Host.Flash("Kept as a draft.")
		default:
			a.Host.Write(func(ctx context.Context) func() {
				err := explainFailure(a.Reviews.Comment(ctx, p.Brief, draft.Body), true)
				return func() { a.report(target)("Commented on "+p.Ref.String()+".", err) }
			})
		}
	})
}
