package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// part is one pull request's share of an action on several.
type part struct {
	what       string
	risks      string // what it can run, which matters only until it is confirmed
	outcome    string // said once it is done, if it has words of its own for that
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

// lines says of each part what would be done.
func (b batch) lines() []ui.Line {
	return b.eachLine(func(i int, name string) ui.Line {
		return ui.Text(ui.Good, "✓ "+name).Add(ui.Plain, " "+b.parts[i].what+b.parts[i].risks)
	})
}

// progress says how the parts before the given one have ended. That one is being sent, and the rest wait.
func (b batch) progress(current int) []ui.Line {
	return b.eachLine(func(i int, name string) ui.Line {
		switch {
		case i > current:
			return ui.Text(ui.Faint, "○ "+name+" waits")
		case i == current:
			return ui.Text(ui.Accent, "● "+name).Add(ui.Plain, " is being sent…")
		case b.failures[i] != nil:
			return ui.Text(ui.Bad, "✗ "+name).Add(ui.Plain, " "+b.failures[i].Error())
		}
		return ui.Text(ui.Good, "✓ "+name).Add(ui.Plain, " "+cmp.Or(b.parts[i].outcome, "done: "+b.parts[i].what))
	})
}

// eachLine describes the parts that are not left out, and says why the others are.
func (b batch) eachLine(describe func(i int, name string) ui.Line) []ui.Line {
	lines := make([]ui.Line, len(b.parts))
	for i, target := range b.targets {
		name := target.Pull.Ref.String()
		if b.problems[i] != nil {
			lines[i] = ui.Text(ui.Warn, "− "+name).Add(ui.Plain, " left out: "+b.problems[i].Error())
		} else {
			lines[i] = describe(i, name)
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

// send tells its progress before each part, and after the last.
func (b batch) send(ctx context.Context, tell func([]ui.Line)) (string, error) {
	var failures []string
	sent := 0
	for i, p := range b.parts {
		if b.problems[i] != nil {
			continue
		}
		tell(b.progress(i))
		if err := p.send(ctx); err != nil {
			b.failures[i] = err
			failures = append(failures, fmt.Sprintf("%s: %v", b.targets[i].Pull.Ref, err))
			continue
		}
		sent++
	}
	tell(b.progress(len(b.parts)))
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
	// Send writes this from its own goroutine. Each write passes the outbox, whose news draws a frame.
	var progress atomic.Pointer[[]ui.Line]
	tell := func(lines []ui.Line) { progress.Store(&lines) }
	tell([]ui.Line{ui.Text(ui.Faint, "Sending…")})
	return dialog.Question{
		Title: title + ": " + pr.Plural(len(targets), "pull request"),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			b, message, err := prepare(ctx)
			if err != nil {
				return dialog.Offer{}, err
			}
			offer := b.offer()
			offer.Message = message
			offer.Send = func(ctx context.Context, _ string) (string, error) { return b.send(ctx, tell) }
			return offer, nil
		},
		Confirmed: func() {
			dialog.Show(a.Host, title, func(width int) (lines []ui.Line) {
				for _, row := range dialog.RowsOf(*progress.Load()...) {
					lines = append(lines, ui.Hang(row.Lead, row.Text, width)...)
				}
				return lines
			})
		},
		OnResult: a.report(targets...),
	}
}
