// Package actions is what can be done to a pull request from any screen, each with its confirmation.
package actions

import (
	"context"
	"fmt"
	"strings"

	"github.com/sourcegraph/conc"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/service/analysis"
	"revq/internal/service/landing"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls gives the details that an action needs.
type Pulls interface {
	Login() string
	Viewer() turn.Viewer
	AsShown(ctx context.Context, row *pr.Pull, opened *pr.Detail) (*pr.Detail, error)
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
}

// Marks knows what the user has seen, what they watch, and what they are done with.
type Marks interface {
	Seen(pr.ID) (pr.Revision, error)
	Watch(*pr.Pull) (bool, error)
	MarkDone(pr.Brief, turn.Mark) error
}

// Analysis finds what a pull request can run.
type Analysis interface {
	Inspect(context.Context, pr.Brief) analysis.Inspection
}

// Actions runs them.
type Actions struct {
	Host     ui.Host
	Pulls    Pulls
	Marks    Marks
	Related  Related
	Reviews  *review.Service
	Landing  *landing.Service
	Outbox   *outbox.Outbox
	Analysis Analysis
	// ShowLine goes to a line of a pull request's diff, or to its file for line 0.
	ShowLine func(p *pr.Pull, path string, side pr.Side, line int)
}

// detail gives the details of the head that was shown, or refuses if GitHub has another.
func (a *Actions) detail(ctx context.Context, target ui.Target) (*pr.Detail, error) {
	return a.Pulls.AsShown(ctx, target.Pull, target.Detail)
}

// report shows what became of an action, and refreshes what it touched.
func (a *Actions) report(targets ...ui.Target) func(string, error) {
	return func(said string, err error) {
		earlier := a.earlierResults()
		switch {
		case outbox.IsWaiting(err):
			const notYet = "It is %v. %s shows the outbox.%s"
			a.Host.SetStatus(ui.Warn, fmt.Sprintf(notYet, err, a.Host.Key(keys.ShowOutbox), earlier))
		case err != nil:
			a.Host.Fail(fmt.Errorf("%w%s", err, earlier))
		case earlier != "":
			a.Host.SetStatus(ui.Warn, "✓ "+said+earlier)
		default:
			a.Host.Flash("✓ " + said)
		}
		for _, target := range targets {
			a.Host.Go(func(ctx context.Context) func() {
				_, _ = a.Pulls.Refresh(ctx, target.Pull.Ref) // the next refresh would show it too
				return nil
			})
		}
	}
}

// earlierResults tells what the last action did to those before it, such as an approval that it took back.
func (a *Actions) earlierResults() string {
	var told strings.Builder
	for _, result := range a.Outbox.TakeUnreported() {
		told.WriteString(" " + result.String() + ".")
	}
	return told.String()
}

func (a *Actions) watch(targets []ui.Target) {
	for _, target := range targets {
		var watching bool
		toggle := func(context.Context) (err error) {
			watching, err = a.Marks.Watch(target.Pull)
			return err
		}
		ui.Do(a.Host, toggle, func() {
			name := target.Pull.Ref.String()
			if watching {
				a.Host.Flash("Watching " + name + ": you will be told when its CI ends or it is pushed to.")
			} else {
				a.Host.Flash("No longer watching " + name + ".")
			}
		})
	}
}

func warning(text string) ui.Line { return ui.Text(ui.Warn, "! "+text) }

func ciLine(summary ci.Summary) ui.Line {
	switch summary.State {
	case ci.Failing:
		return ui.Text(ui.Bad, fmt.Sprintf("✗ CI is failing: %d of %s", summary.Red, pr.Plural(summary.Total, "job")))
	case ci.Passing:
		return ui.Text(ui.Good, "✓ ").Add(ui.Plain, "CI is passing")
	}
	return warning(summary.State.Sentence())
}

// inParallel prepares something for each target.
func inParallel[T any](targets []ui.Target, prepare func(ui.Target) (T, error)) ([]T, []error) {
	values := make([]T, len(targets))
	problems := make([]error, len(targets))
	var group conc.WaitGroup
	for i, target := range targets {
		group.Go(func() { values[i], problems[i] = prepare(target) })
	}
	group.Wait()
	return values, problems
}
