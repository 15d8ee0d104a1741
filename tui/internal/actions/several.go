package actions

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// part is one pull request's share of an action on several.
type part struct {
	what       string
	needsForce bool
	send       func(context.Context) error
}

// several confirms once, and guards and reports each pull request by itself.
func (a *Actions) several(title string, targets []ui.Target, prepare func(context.Context, *pr.Detail) (part, error)) {
	var outcomes []ui.Line // filled by Send, and shown once it has ended
	shown := []ui.Line{ui.Text(ui.Faint, "Sending…")}
	line := func(i int, what string, err error) ui.Line {
		if err != nil {
			return ui.Text(ui.Warn, "− "+targets[i].Pull.Ref.String()).Add(ui.Plain, " left out: "+err.Error())
		}
		return ui.Text(ui.Good, "✓ "+targets[i].Pull.Ref.String()).Add(ui.Plain, " "+what)
	}
	dialog.Confirm(a.Host, dialog.Question{
		Title: title + ": " + pr.Plural(len(targets), "pull request"),
		Prepare: func(ctx context.Context, _ dialog.Options) (offer dialog.Offer, err error) {
			parts, problems := inParallel(targets, func(target ui.Target) (part, error) {
				d, err := a.detail(ctx, target)
				if err != nil {
					return part{}, err
				}
				return prepare(ctx, d)
			})
			going := 0
			for i, p := range parts {
				if offer.Lines = append(offer.Lines, line(i, p.what, problems[i])); problems[i] == nil {
					going, offer.NeedsForce = going+1, offer.NeedsForce || p.needsForce
				}
			}
			if offer.NoTypeAhead = true; going == 0 {
				offer.Check = func(string) error { return errors.New("there is nothing to send") }
			}
			offer.Send = func(ctx context.Context, _ string) (string, error) {
				var failures []string
				for i, p := range parts {
					if problems[i] == nil {
						problems[i] = p.send(ctx)
						if problems[i] != nil {
							failures = append(failures, fmt.Sprintf("%s: %v", targets[i].Pull.Ref, problems[i]))
						}
					}
					outcomes = append(outcomes, line(i, p.what, problems[i]))
				}
				said := fmt.Sprintf("Done for %d of %d.", going-len(failures), len(parts))
				if len(failures) > 0 { // the user may have closed the page
					return "", errors.New(said + " " + strings.Join(failures, "; "))
				}
				return said, nil
			}
			return offer, nil
		},
		Confirmed: func() {
			dialog.Show(a.Host, title, func(width int) (lines []ui.Line) {
				for _, outcome := range shown {
					lines = append(lines, outcome.Wrap(width)...)
				}
				return lines
			})
		},
		Sent: func(said string, err error) {
			shown = outcomes
			a.report(targets...)(said, err)
		},
	})
}
