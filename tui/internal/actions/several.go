package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// part is one pull request's share of an action on several.
type part struct {
	what       string
	outcome    string // said in its place once it is done, if that differs
	needsForce bool
	send       func(context.Context) error
}

// batch is an action on several pull requests. Its slices run in step.
type batch struct {
	targets  []ui.Target
	parts    []part
	problems []error // why a part is left out
	failures []error // why one that was sent has failed
}

func (b batch) lines() []ui.Line {
	lines := make([]ui.Line, len(b.parts))
	for i, target := range b.targets {
		name := target.Pull.Ref.String()
		switch {
		case b.problems[i] != nil:
			lines[i] = ui.Text(ui.Warn, "− "+name).Add(ui.Plain, " left out: "+b.problems[i].Error())
		case b.failures[i] != nil:
			lines[i] = ui.Text(ui.Bad, "✗ "+name).Add(ui.Plain, " "+b.failures[i].Error())
		default:
			lines[i] = ui.Text(ui.Good, "✓ "+name).Add(ui.Plain, " "+b.parts[i].what)
		}
	}
	return lines
}

func (b batch) offer() dialog.Offer {
	offer := dialog.Offer{Lines: b.lines(), NoTypeAhead: true, MustBeRead: true}
	for i, p := range b.parts {
		if b.problems[i] == nil && p.needsForce {
			offer.NeedsForce = true
		}
	}
	if !slices.Contains(b.problems, nil) {
		offer.Check = func(string) error { return errors.New("there is nothing to send") }
	}
	return offer
}

func (b batch) send(ctx context.Context) (string, error) {
	var failures []string
	sent := 0
	for i, p := range b.parts {
		if b.problems[i] != nil {
			continue
		}
		if err := p.send(ctx); err != nil {
			b.failures[i] = err
			failures = append(failures, fmt.Sprintf("%s: %v", b.targets[i].Pull.Ref, err))
			continue
		}
		b.parts[i].what = cmp.Or(p.outcome, p.what)
		sent++
	}
	said := fmt.Sprintf("Done for %d of %d.", sent, len(b.parts))
	if len(failures) > 0 { // the user may have closed the page
		return "", errors.New(said + " " + strings.Join(failures, "; "))
	}
	return said, nil
}

// several confirms once, and guards and reports each pull request by itself.
func (a *Actions) several(title string, targets []ui.Target, prepare func(context.Context, *pr.Detail) (part, error)) {
	dialog.Confirm(a.Host, a.reportingEach(title, targets, func(ctx context.Context) (batch, string, error) {
		return a.prepareEach(ctx, targets, prepare), "", nil
	}))
}

func (a *Actions) prepareEach(
	ctx context.Context, targets []ui.Target, prepare func(context.Context, *pr.Detail) (part, error),
) batch {
	b := batch{targets: targets, failures: make([]error, len(targets))}
	b.parts, b.problems = inParallel(targets, func(target ui.Target) (part, error) {
		d, err := a.detail(ctx, target)
		if err != nil {
			return part{}, err
		}
		return prepare(ctx, d)
	})
	return b
}

// reportingEach is the question for a batch, and for the message that goes with each of its parts.
func (a *Actions) reportingEach(
	title string, targets []ui.Target, prepare func(context.Context) (b batch, message string, err error),
) dialog.Question {
	var outcomes []ui.Line // filled by Send, and shown once it has ended
	shown := []ui.Line{ui.Text(ui.Faint, "Sending…")}
	return dialog.Question{
		Title: title + ": " + pr.Plural(len(targets), "pull request"),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			b, message, err := prepare(ctx)
			if err != nil {
				return dialog.Offer{}, err
			}
			offer := b.offer()
			offer.Message = message
			offer.Send = func(ctx context.Context, _ string) (string, error) {
				said, err := b.send(ctx)
				outcomes = b.lines()
				return said, err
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
		OnResult: func(said string, err error) {
			shown = outcomes
			a.report(targets...)(said, err)
		},
	}
}
