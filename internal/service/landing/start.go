package landing

import (
	"context"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
)

// Start plans to let CI run a pull request's code: the workflows that are held, and the suites that this
// repository starts only when asked. With none chosen, it starts all that have not started.
func (s *Service) Start(ctx context.Context, d *pr.Detail, chosen []ci.Key) (Plan, error) {
	return planned(ctx, d, func(ctx context.Context, d *pr.Detail) (plan Plan, err error) {
		actionRules := s.registry.For(d.Ref.Repo).ActionRules(conventions.Start, &d.Pull)
		for _, job := range d.Jobs {
			isWanted := len(chosen) == 0 || slices.Contains(chosen, job.Key())
			switch {
			case !isWanted:
			case job.Source == ci.Gated:
				isItsGate := func(rule *conventions.ActionRule) bool { return rule.Title() == job.Name }
				s.askFirst(&plan, d, actionRules, isItsGate)
			case job.Source == ci.Held:
				s.startHeld(&plan, d, job)
			}
		}
		if len(plan.Steps)+len(plan.Notes) == 0 {
			s.askFirst(&plan, d, actionRules, func(rule *conventions.ActionRule) bool { return rule.Check == "" })
		}
		if len(plan.Steps) == 0 {
			plan.note("nothing here can be started; if this repo has a way, " +
				"add a start action under `conventions` in the config")
			return plan, mustBeOpen(d)
		}
		s.warnOfCode(ctx, d, &plan)
		return plan, mustBeOpen(d)
	})
}

// askFirst plans to ask a bot by the first convention that fits, if any does.
func (s *Service) askFirst(
	plan *Plan, d *pr.Detail, actionRules []*conventions.ActionRule, fits func(*conventions.ActionRule) bool,
) {
	if at := slices.IndexFunc(actionRules, fits); at >= 0 {
		plan.addIfAllowed(d, actionRules[at], s.byConvention(d, actionRules[at], nil))
	}
}

func (s *Service) startHeld(plan *Plan, d *pr.Detail, job ci.Job) {
	if d.Permission.Lacks(pr.Write) {
		plan.note("starting a held run needs write access to %s", d.Ref.Repo)
		return
	}
	what := "approve the run of " + job.Workflow
	action := ghclient.ApproveRun
	if !d.FromFork() { // GitHub approves only a fork's run
		what = "start the held run of " + job.Workflow + ", by a re-run"
		action = ghclient.RerunAll
	}
	plan.Steps = append(plan.Steps, s.runStep(d, what, action, job.Run, []ci.Job{job}))
}

func (s *Service) warnOfCode(ctx context.Context, d *pr.Detail, plan *Plan) {
	s.inspect(ctx, plan, d)
	plan.NeedsForce = !plan.Scan.Safe()
	plan.Warnings = append(plan.Warnings, "this runs code by "+d.Author+" on the repository's machines")
	changes, _ := s.content.Changes(ctx, d.Brief) // the scan tells of any failure
	if changes == nil {
		return
	}
	for _, file := range changes.Files {
		if file.IsWorkflow() {
			plan.Warnings = append(plan.Warnings, "it changes the workflow file "+file.Path)
			plan.NeedsForce = true
		}
	}
}

// RerunOrStart is Start if all that there is to run has never been started, and Rerun otherwise.
func (s *Service) RerunOrStart(ctx context.Context, d *pr.Detail, chosen []ci.Key) (Plan, error) {
	meant := jobsWhere(d.Jobs, func(job ci.Job) bool {
		if len(chosen) > 0 {
			return slices.Contains(chosen, job.Key())
		}
		return job.State.Red() || Unstarted(job)
	})
	if len(meant) > 0 && len(jobsWhere(meant, Unstarted)) == len(meant) {
		return s.Start(ctx, d, chosen)
	}
	return s.Rerun(ctx, d, chosen)
}
