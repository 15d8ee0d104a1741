package actions

import (
	"cmp"
	"errors"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// NoTarget is why an action on a pull request is off where there is none.
const NoTarget = "there is no pull request here"

// pullAction is an action that writes to a pull request.
type pullAction struct {
	action keys.Action
	may    func(*pr.Pull) error // why the user's rights rule it out; nil if it needs none
	one    func(ui.Target)
	many   func([]ui.Target) // for a selection; nil if it takes only one
}

// Handlers are the actions on these pull requests.
func (a *Actions) Handlers(targets []ui.Target) ui.Handlers {
	watch := ui.On(keys.Watch, func() { a.watch(targets) })
	done := ui.On(keys.MarkDone, func() { a.toggleDone(targets) })
	handlers := ui.Handlers{watch.OffIf(len(targets) == 0, NoTarget), done.OffIf(len(targets) == 0, NoTarget)}
	risks := ui.On(keys.ShowRisks, func() { a.listRisks(targets[0].Pull) })
	handlers = append(handlers, risks.OffIf(len(targets) != 1, "this is for one pull request"))
	for _, action := range a.pullActions() {
		handlers = append(handlers, ui.Handler{
			Action:   action.action,
			Disabled: func() error { return action.whyOff(targets) },
			Run:      func(keys.Press) { action.run(targets) },
		})
	}
	return handlers
}

func (a *Actions) pullActions() []pullAction {
	mayReview := func(p *pr.Pull) error { return review.Allowed(p, pr.Approved) }
	reviewAs := func(verdict pr.Verdict) func(ui.Target) {
		return func(target ui.Target) { a.review(target, verdict) }
	}
	confirm := func(title string, plan planner) func(ui.Target) {
		return func(target ui.Target) { a.confirmPlan(title, target, plan) }
	}
	mayEdit := func(field landing.Field) func(*pr.Pull) error {
		return func(p *pr.Pull) error { return landing.MayEdit(p, field) }
	}
	edit := func(field landing.Field) func(ui.Target) {
		return func(target ui.Target) { a.edit(field, []ui.Target{target}) }
	}
	labelAll := func(targets []ui.Target) { a.edit(landing.Labels, targets) }
	rerunOne := func(target ui.Target) { a.rerun([]ui.Target{target}) }
	return []pullAction{
		{action: keys.Approve, may: mayReview, one: reviewAs(pr.Approved), many: a.approveSeveral},
		{action: keys.Reject, may: mayReview, one: reviewAs(pr.ChangesRequested)},
		{action: keys.SendDrafts, one: reviewAs(pr.Commented)},
		{action: keys.Comment, one: a.comment},
		{action: keys.Merge, may: a.Landing.MayMerge, one: a.merge, many: a.mergeBumps},
		{action: keys.Rerun, may: a.Landing.MayRunCI, one: rerunOne, many: a.rerun},
		{action: keys.StartCI, may: a.Landing.MayRunCI, one: a.Start},
		{action: keys.UpdateBranch, may: landing.MayUpdateBranch,
			one: confirm("Update the branch", a.Landing.UpdateBranch)},
		{action: keys.Nudge, one: confirm("Nudge the reviewers", a.Landing.Nudge)},
		{action: keys.ToggleDraft, may: landing.MayToggleDraft, one: confirm("Ready or draft", a.Landing.ToggleDraft)},
		{action: keys.ToggleOpen, may: landing.MayToggleOpen, one: confirm("Close or reopen", a.Landing.ToggleOpen)},
		{action: keys.EditPull, may: review.MayDescribe, one: a.describe},
		{action: keys.ChangeBase, may: landing.MayChangeBase, one: a.changeBase},
		{action: keys.DismissReview, may: landing.MayDismiss, one: a.dismiss},
		{action: keys.Labels, may: mayEdit(landing.Labels), one: edit(landing.Labels), many: labelAll},
		{action: keys.Assignees, may: mayEdit(landing.Assignees), one: edit(landing.Assignees)},
		{action: keys.Reviewers, may: mayEdit(landing.Reviewers), one: edit(landing.Reviewers)},
	}
}

func (p pullAction) whyOff(targets []ui.Target) error {
	switch {
	case len(targets) == 0:
		return errors.New(NoTarget)
	case len(targets) > 1 && p.many == nil:
		return errors.New("several pull requests can be approved, merged, re-run or labelled at once; " +
			"for this, clear the selection")
	case targets[0].Selected: // the confirmation judges each one
		return nil
	case p.may == nil:
		return targets[0].Pull.Writable()
	}
	return cmp.Or(targets[0].Pull.Writable(), p.may(targets[0].Pull))
}

func (p pullAction) run(targets []ui.Target) {
	if targets[0].Selected && p.many != nil {
		p.many(targets)
		return
	}
	p.one(targets[0])
}
