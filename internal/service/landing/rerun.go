package landing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// A bot that has been asked has this long to start the job before it may be asked again.
const botPatience = 15 * time.Minute

// asked is the attempt that a re-run was last asked for.
type asked struct {
	At, Ended time.Time
	ID        int64
	URL       string
}

var askedTable = store.Table[asked]{Name: "asked"}

func askedKey(d *pr.Detail, job ci.Job) string { return fmt.Sprint(d.ID, d.Head, job.Key()) }

// Find picks jobs by name, by title with the workflow, or by the last part of a status's name.
func Find(jobs []ci.Job, name string) ([]ci.Job, error) {
	for _, matches := range []func(ci.Job) bool{
		func(job ci.Job) bool { return job.Name == name || job.Title() == name },
		func(job ci.Job) bool {
			return strings.EqualFold(job.Name, name) || strings.HasSuffix(job.Name, "/"+name)
		},
	} {
		if found := jobsWhere(jobs, matches); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no job is called %q; `revq view` lists them", name)
}

// Unstarted reports whether a job has yet to be let loose on the pull request's code.
func Unstarted(job ci.Job) bool { return job.Source == ci.Held || job.Source == ci.Gated }

// Rerun plans to run the chosen jobs again, or the failed ones, in the way that this repository does.
func (s *Service) Rerun(ctx context.Context, d *pr.Detail, chosen []ci.Key) (Plan, error) {
	return planned(ctx, d, func(_ context.Context, d *pr.Detail) (plan Plan, err error) {
		rules := s.registry.For(d.Ref.Repo)
		byBot := map[*conventions.ActionRule][]ci.Job{}
		var byAPI []ci.Job
		for _, job := range d.Jobs {
			bot := rules.RerunBot(&d.Pull, job)
			byComment := bot != nil && bot.Comment != ""
			switch {
			case !slices.Contains(chosen, job.Key()) && (len(chosen) > 0 || !job.State.Red() || job.NotCI):
			case job.State == ci.Running:
				plan.Notes = append(plan.Notes, job.Name+" is already running")
			case Unstarted(job):
				plan.Notes = append(plan.Notes, job.Name+" has not been started")
			case byComment && s.askedOnTimeline(d, job, bot), !byComment && s.askedFromHere(d, job):
				plan.Notes = append(plan.Notes, job.Name+" has been asked for already")
			case bot != nil:
				byBot[bot] = append(byBot[bot], job)
			case job.Source == ci.Actions:
				byAPI = append(byAPI, job)
			default:
				plan.note("revq knows no way to re-run %s: open its link, "+
					"or add a rerun action for %s under `conventions` in the config", job.Name, d.Ref.Repo)
			}
		}
		for _, bot := range rules.ActionRules(conventions.Rerun, &d.Pull) {
			s.askBot(&plan, d, bot, byBot[bot])
		}
		s.askActions(&plan, d, byAPI)
		if len(plan.Steps)+len(plan.Notes) == 0 {
			plan.Notes = []string{"no job has failed, so there is nothing to re-run"}
		}
		return plan, mustBeOpen(d)
	})
}

func (s *Service) askedOnTimeline(d *pr.Detail, job ci.Job, rule *conventions.ActionRule) bool {
	name, _ := rule.JobName(job)
	since := slices.MaxFunc([]time.Time{job.Ended, s.github.Now().Add(-botPatience)}, time.Time.Compare)
	return s.registry.For(d.Ref.Repo).IsRequested(rule, name, d.Events, since)
}

// askedFromHere is for a label or an API call, which leaves no comment to go by.
func (s *Service) askedFromHere(d *pr.Detail, job ci.Job) bool {
	last, ok := askedTable.Get(s.store, askedKey(d, job))
	isSameAttempt := last.Ended.Equal(job.Ended) && last.ID == job.ID && last.URL == job.URL
	return ok && isSameAttempt && s.github.Now().Sub(last.At).Abs() < botPatience
}

func (s *Service) remember(d *pr.Detail, jobs []ci.Job) func() {
	return func() {
		for _, job := range jobs {
			askedTable.Put(s.store, askedKey(d, job), asked{s.github.Now(), job.Ended, job.ID, job.URL})
		}
	}
}

func (s *Service) askBot(plan *Plan, d *pr.Detail, rule *conventions.ActionRule, jobs []ci.Job) {
	var names []string
	for _, job := range jobs {
		if name, safe := rule.JobName(job); safe {
			names = append(names, name)
		} else {
			plan.note("the name %q is not safe to put in a bot's command", job.Name)
		}
	}
	if len(names) > 0 {
		steps := s.byConvention(d, rule, names)
		if rule.ByLabel() {
			steps[len(steps)-1].then = s.remember(d, jobs)
		}
		plan.addIfAllowed(d, rule, steps)
	}
}

func (s *Service) askActions(plan *Plan, d *pr.Detail, jobs []ci.Job) {
	if len(jobs) > 0 && d.Permission.Lacks(pr.Write) {
		plan.Notes = append(plan.Notes, "re-running an Actions job needs write access to "+d.Ref.Repo)
		return
	}
	var runs []int64
	for _, job := range jobs {
		if !slices.Contains(runs, job.Run) {
			runs = append(runs, job.Run)
		}
	}
	for _, run := range runs {
		inRun := func(job ci.Job) bool { return job.Run == run }
		s.rerunInWorkflow(plan, d, jobsWhere(jobs, inRun), jobsWhere(d.Jobs, inRun))
	}
}

// rerunInWorkflow plans to re-run the wanted jobs, out of all those of one workflow run.
func (s *Service) rerunInWorkflow(plan *Plan, d *pr.Detail, wanted, all []ci.Job) {
	first := wanted[0]
	if slices.ContainsFunc(all, func(job ci.Job) bool { return job.State == ci.Running }) {
		plan.note("the workflow %s is still running, and GitHub re-runs nothing in it until it ends", first.Workflow)
		return
	}
	failed := jobsWhere(all, func(job ci.Job) bool { return job.State.Red() })
	action, id := ghclient.RerunJob, first.ID
	switch {
	case first.ID == 0: // the workflow could not start
		action, id = ghclient.RerunAll, first.Run
	case slices.EqualFunc(wanted, failed, func(a, b ci.Job) bool { return a.ID == b.ID }):
		action, id = ghclient.RerunFailed, first.Run
	case len(wanted) > 1:
		plan.note("GitHub re-runs one job of %s, or all that failed; ask for the others once it ends", first.Workflow)
		wanted = wanted[:1]
	}
	what := "re-run in " + first.Workflow + ": " + names(wanted)
	plan.Steps = append(plan.Steps, s.runStep(d, what, action, id, wanted))
}

func jobsWhere(jobs []ci.Job, keep func(ci.Job) bool) []ci.Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(job ci.Job) bool { return !keep(job) })
}

func names(jobs []ci.Job) string {
	all := make([]string, len(jobs))
	for i, job := range jobs {
		all[i] = job.Name
	}
	return strings.Join(all, ", ")
}

func (s *Service) runStep(d *pr.Detail, what string, action ghclient.RunAction, id int64, jobs []ci.Job) Step {
	return Step{
		What: what, then: s.remember(d, jobs),
		send: func(ctx context.Context) error { return s.github.Run(ctx, d.Ref.Repo, action, id) },
		done: func(now *pr.Detail) bool {
			return !slices.ContainsFunc(now.Jobs, func(job ci.Job) bool {
				return job.Key() == jobs[0].Key() && job.ID == jobs[0].ID && job.State == jobs[0].State
			})
		},
	}
}
