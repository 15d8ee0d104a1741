// Package actions is what can be done to a pull request from any screen, each with its confirmation.
package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sourcegraph/conc"

	"revq/internal/ci"
	"revq/internal/landing"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls gives the details that an action needs.
type Pulls interface {
	Login() string
	Stored(pr.Ref) (*pr.Detail, bool)
	Current(context.Context, pr.Ref) (d *pr.Detail, unreachable, err error)
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
	Finish(context.Context, *pr.Pull) *pr.Pull
	Row(pr.Ref) *pr.Pull
	Seen(pr.ID) (pr.Point, error)
	Watch(*pr.Pull) (bool, error)
}

// Actions runs them.
type Actions struct {
	Host    ui.Host
	Pulls   Pulls
	Reviews *review.Service
	Landing *landing.Service
	Outbox  *outbox.Outbox
}

// Act reports whether the action is one of those on pull requests.
func (a *Actions) Act(action keys.Action, targets []ui.Target) bool {
	one := map[keys.Action]func(ui.Target){
		keys.Approve:      func(t ui.Target) { a.review(t, pr.Approved) },
		keys.Reject:       func(t ui.Target) { a.review(t, pr.ChangesRequested) },
		keys.SendDrafts:   func(t ui.Target) { a.review(t, pr.Commented) },
		keys.Comment:      a.comment,
		keys.Merge:        a.merge,
		keys.Rerun:        func(t ui.Target) { a.rerun([]ui.Target{t}) },
		keys.StartCI:      a.Start,
		keys.UpdateBranch: func(t ui.Target) { a.simple("Update the branch", t, a.Landing.UpdateBranch) },
		keys.Nudge:        func(t ui.Target) { a.simple("Nudge the reviewers", t, a.Landing.Nudge) },
		keys.ToggleDraft:  func(t ui.Target) { a.simple("Ready or draft", t, a.Landing.ToggleDraft) },
		keys.ToggleOpen:   func(t ui.Target) { a.simple("Close or reopen", t, a.Landing.ToggleOpen) },
		keys.Labels:       func(t ui.Target) { a.edit(landing.Labels, []ui.Target{t}) },
		keys.Assignees:    func(t ui.Target) { a.edit(landing.Assignees, []ui.Target{t}) },
		keys.Reviewers:    func(t ui.Target) { a.edit(landing.Reviewers, []ui.Target{t}) },
	}[action]
	switch {
	case action == keys.Watch && len(targets) > 0:
		a.watch(targets)
	case one == nil:
		return false
	case len(targets) == 0:
		a.Host.Flash("There is no pull request here.")
	case !targets[0].Selected && a.Forbidden(action, targets[0].Pull) != nil:
		a.Host.Fail(a.Forbidden(action, targets[0].Pull))
	case !targets[0].Selected:
		one(targets[0])
	case action == keys.Approve:
		a.approveRebased(targets)
	case action == keys.Rerun:
		a.rerun(targets)
	case action == keys.Labels:
		a.edit(landing.Labels, targets)
	case len(targets) == 1:
		one(targets[0])
	default:
		a.Host.Fail(errors.New("several pull requests can be approved again, re-run or labelled at once; for this, clear the selection"))
	}
	return true
}

// Forbidden says why the user may not do an action to a pull request. It is nil for any other action.
func (a *Actions) Forbidden(action keys.Action, p *pr.Pull) error {
	var refusal error
	switch action {
	case keys.Approve, keys.Reject:
		refusal = review.Allowed(p, pr.Approved)
	case keys.Merge:
		refusal = a.Landing.MayMerge(p)
	case keys.Rerun, keys.StartCI:
		refusal = a.Landing.MayRunCI(p)
	case keys.UpdateBranch:
		refusal = landing.MayUpdateBranch(p)
	case keys.ToggleDraft:
		refusal = landing.MayToggleDraft(p)
	case keys.ToggleOpen:
		refusal = landing.MayToggleOpen(p)
	case keys.Labels:
		refusal = landing.MayEdit(p, landing.Labels)
	case keys.Assignees:
		refusal = landing.MayEdit(p, landing.Assignees)
	case keys.Reviewers:
		refusal = landing.MayEdit(p, landing.Reviewers)
	case keys.Comment, keys.SendDrafts, keys.Nudge:
	default:
		return nil
	}
	return cmp.Or(p.Writable(), refusal)
}

// detail gives the details of the head that was shown, or refuses if GitHub has another.
func (a *Actions) detail(ctx context.Context, target ui.Target) (*pr.Detail, error) {
	d, whole := a.Pulls.Stored(target.Pull.Ref)
	switch {
	case target.Detail != nil && (!whole || !d.SameCommits(target.Pull.Brief)):
		d = target.Detail
	case !whole || d.Head != target.Pull.Head || target.Detail == nil && d.Pulse != target.Pull.Pulse:
		var err error
		if d, _, err = a.Pulls.Current(ctx, target.Pull.Ref); err != nil {
			return nil, err
		}
	}
	if row := a.Pulls.Row(d.Ref); row != nil && !row.Updated.Before(d.Updated) {
		return d, cmp.Or(row.Still(target.Pull.Point()), d.Still(target.Pull.Point()))
	}
	return d, d.Still(target.Pull.Point())
}

// report shows what became of an action, and refreshes what it touched.
func (a *Actions) report(targets ...ui.Target) func(string, error) {
	return func(said string, err error) {
		earlier := a.earlierResults()
		switch {
		case outbox.IsWaiting(err):
			a.Host.SetStatus(ui.Warn, fmt.Sprintf("Not sent yet. It is %v. %s shows the outbox.%s", err, a.Host.Key(keys.ShowOutbox), earlier))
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
		ui.Do(a.Host, func(context.Context) (err error) { watching, err = a.Pulls.Watch(target.Pull); return err }, func() {
			if a.Host.Flash("No longer watching " + target.Pull.Ref.String() + "."); watching {
				a.Host.Flash("Watching " + target.Pull.Ref.String() + ": you will be told when its CI ends or it is pushed to.")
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
	values, problems := make([]T, len(targets)), make([]error, len(targets))
	var group conc.WaitGroup
	for i, target := range targets {
		group.Go(func() { values[i], problems[i] = prepare(target) })
	}
	group.Wait()
	return values, problems
}
