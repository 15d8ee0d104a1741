package actions

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// CloseRivals asks before closing pull requests in favour of one, all with the same message.
func (a *Actions) CloseRivals(kept pr.Brief, rivals []*pr.Pull) {
	const title = "Closing the rivals"
	targets := make([]ui.Target, len(rivals))
	for i, rival := range rivals {
		targets[i] = ui.Target{Pull: rival}
	}
	fresh := review.NewDraft(kept.ID, pr.CommentDraft, "rivals")
	fresh.Body = fmt.Sprintf("Thank you for this. I am closing it in favour of #%d.", kept.Ref.Number)
	question := a.reportingEach(title, targets, func(ctx context.Context) (batch, string, error) {
		draft, err := a.Reviews.Resume(fresh)
		message := strings.TrimSpace(draft.Body)
		return a.closingBatch(ctx, targets, message), message, err
	})
	report := question.OnResult
	question.OnResult = func(said string, err error) {
		report(said, err)
		if err == nil { // otherwise the message is wanted for another try
			ui.Do(a.Host, func(context.Context) error { return a.Reviews.Discard(fresh) }, nil)
		}
	}
	question.Title = "Close " + pr.Plural(len(rivals), "rival") + ", each with this message"
	question.Subject = []ui.Line{ui.Text(ui.Faint, "keeping ").Add(ui.Bold, kept.Ref.String()+"  "+kept.Title)}
	question.Edit = func(_ dialog.Options, done func()) {
		compose.Resume(a.Host, a.Reviews, fresh, "Your message to each rival", "done", func(pr.Draft, bool) { done() })
	}
	dialog.Confirm(a.Host, question)
}

func (a *Actions) closingBatch(ctx context.Context, targets []ui.Target, message string) batch {
	return a.prepareEach(ctx, targets, func(ctx context.Context, d *pr.Detail) (part, error) {
		plan, err := a.Landing.CloseWith(ctx, d, message)
		send := func(ctx context.Context) error {
			_, err := a.run(ctx, plan)
			return err
		}
		what := append([]string{"by " + d.Author + ": " + d.Title}, plan.Notes...)
		return part{what: strings.Join(what, "; "), outcome: "closed, with your message", send: send}, err
	})
}
