package landing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/ci"
	"revq/internal/conventions"
	"revq/internal/pr"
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
		if found := slices.DeleteFunc(slices.Clone(jobs), func(job ci.Job) bool { return !matches(job) }); len(found) > 0 {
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
		rules := s.book.For(d.Ref.Repo)
		byBot := map[*conventions.Way][]ci.Job{}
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
				plan.Notes = append(plan.Notes, fmt.Sprintf("revq knows no way to re-run %s: open its link, or add a rerun action for %s under `conventions` in the config", job.Name, d.Ref.Repo))
			}
		}
		for _, bot := range rules.Ways(conventions.Rerun, &d.Pull) {
			s.askBot(&plan, d, bot, byBot[bot])
		}
		s.askActions(&plan, d, byAPI)
		if len(plan.Steps)+len(plan.Notes) == 0 {
			plan.Notes = []string{"no job has failed, so there is nothing to re-run"}
		}
		return plan, mustBeOpen(d)
	})
}

func (s *Service) askedOnTimeline(d *pr.Detail, job ci.Job, way *conventions.Way) bool {
	name, _ := way.JobName(job)
	since := slices.MaxFunc([]time.Time{job.Ended, s.github.Now().Add(-botPatience)}, time.Time.Compare)
	return s.book.For(d.Ref.Repo).Awaited(way, name, d.Events, since)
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

func (s *Service) askBot(plan *Plan, d *pr.Detail, way *conventions.Way, jobs []ci.Job) {
	var names []string
	for _, job := range jobs {
		if name, safe := way.JobName(job); safe {
			names = append(names, name)
		} else {
			plan.Notes = append(plan.Notes, fmt.Sprintf("the name %q is not safe to put in a bot's command", job.Name))
		}
	}
	if len(names) > 0 {
		steps := s.byConvention(d, way, names)
		if way.ByLabel() {
			steps[len(steps)-1].then = s.remember(d, jobs)
		}
		plan.heed(d, way, steps)
	}
}

func (s *Service) askActions(plan *Plan, d *pr.Detail, jobs []ci.Job) {
	if len(jobs) > 0 && d.Permission.Lacks(pr.Write) {
		plan.Notes = append(plan.Notes, "re-running an Actions job needs write access to "+d.Ref.Repo)
		return
	}
	for len(jobs) > 0 {
		first := jobs[0]
		inRun := func(job ci.Job) bool { return job.Run == first.Run }
		wanted := slices.DeleteFunc(slices.Clone(jobs), func(job ci.Job) bool { return !inRun(job) })
		jobs = slices.DeleteFunc(jobs, inRun)
		if slices.ContainsFunc(d.Jobs, func(job ci.Job) bool { return inRun(job) && job.State == ci.Running }) {
			plan.Notes = append(plan.Notes, "the workflow "+first.Workflow+" is still running, and GitHub re-runs nothing in it until it ends")
			continue
		}
		failed := slices.DeleteFunc(slices.Clone(d.Jobs), func(job ci.Job) bool { return !inRun(job) || !job.State.Red() })
		action, id := ghclient.RerunJob, first.ID
		switch {
		case first.ID == 0: // the workflow could not start
			action, id = ghclient.RerunAll, first.Run
		case slices.EqualFunc(wanted, failed, func(a, b ci.Job) bool { return a.ID == b.ID }):
			action, id = ghclient.RerunFailed, first.Run
		case len(wanted) > 1:
			plan.Notes = append(plan.Notes, "GitHub re-runs one job of "+first.Workflow+", or all that failed; ask for the others once it ends")
			wanted = wanted[:1]
		}
		plan.Steps = append(plan.Steps, s.runStep(d, "re-run in "+first.Workflow+": "+names(wanted), action, id, wanted))
	}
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

// Start plans to let CI run a pull request's code: the workflows that are held, and the suites that this
// repository starts only when asked. With none chosen, it starts all that have not started.
func (s *Service) Start(ctx context.Context, d *pr.Detail, chosen []ci.Key) (Plan, error) {
	return planned(ctx, d, func(ctx context.Context, d *pr.Detail) (plan Plan, err error) {
		ways := s.book.For(d.Ref.Repo).Ways(conventions.Start, &d.Pull)
		for _, job := range d.Jobs {
			switch {
			case !Unstarted(job), len(chosen) > 0 && !slices.Contains(chosen, job.Key()):
			case job.Source == ci.Gated:
				if at := slices.IndexFunc(ways, func(way *conventions.Way) bool { return way.Title() == job.Name }); at >= 0 {
					plan.heed(d, ways[at], s.byConvention(d, ways[at], nil))
				}
			case d.Permission.Lacks(pr.Write):
				plan.Notes = append(plan.Notes, "starting a held run needs write access to "+d.Ref.Repo)
			case !d.FromFork(): // GitHub approves only a fork's run
				what := "start the held run of " + job.Workflow + ", by a re-run"
				plan.Steps = append(plan.Steps, s.runStep(d, what, ghclient.RerunAll, job.Run, []ci.Job{job}))
			default:
				plan.Steps = append(plan.Steps, s.runStep(d, "approve the run of "+job.Workflow, ghclient.ApproveRun, job.Run, []ci.Job{job}))
			}
		}
		if at := slices.IndexFunc(ways, func(way *conventions.Way) bool { return way.Check == "" }); at >= 0 && len(plan.Steps)+len(plan.Notes) == 0 {
			plan.heed(d, ways[at], s.byConvention(d, ways[at], nil))
		}
		if len(plan.Steps) == 0 {
			plan.Notes = append(plan.Notes, "nothing here can be started; if this repo has a way, add a start action under `conventions` in the config")
			return plan, mustBeOpen(d)
		}
		s.warnOfCode(ctx, d, &plan)
		return plan, mustBeOpen(d)
	})
}

func (s *Service) warnOfCode(ctx context.Context, d *pr.Detail, plan *Plan) {
	plan.Scan = new(s.pulls.Scan(ctx, d.Brief))
	plan.Grave = !plan.Scan.Safe()
	plan.Warnings = append(plan.Warnings, "this runs code by "+d.Author+" on the repository's machines")
	if changes, _ := s.pulls.Changes(ctx, d.Brief); changes != nil { // the scan tells of any failure
		for _, file := range changes.Files {
			if file.IsWorkflow() {
				plan.Warnings, plan.Grave = append(plan.Warnings, "it changes the workflow file "+file.Path), true
			}
		}
	}
}

// RerunOrStart is Start if all that there is to run has never been started, and Rerun otherwise.
func (s *Service) RerunOrStart(ctx context.Context, d *pr.Detail, chosen []ci.Key) (Plan, error) {
	meant := slices.DeleteFunc(slices.Clone(d.Jobs), func(job ci.Job) bool {
		return !slices.Contains(chosen, job.Key()) && (len(chosen) > 0 || !job.State.Red() && !Unstarted(job))
	})
	if len(meant) > 0 && !slices.ContainsFunc(meant, func(job ci.Job) bool { return !Unstarted(job) }) {
		return s.Start(ctx, d, chosen)
	}
	return s.Rerun(ctx, d, chosen)
}

// RerunUnattended starts what has never run only if it is named, and if there is nothing in it that
// a person should see first.
func (s *Service) RerunUnattended(ctx context.Context, d *pr.Detail, chosen []ci.Key) (plan Plan, did []string, err error) {
	if len(chosen) == 0 {
		plan, err = s.Rerun(ctx, d, nil)
	} else {
		plan, err = s.RerunOrStart(ctx, d, chosen)
	}
	if err == nil && plan.Grave {
		err = pr.Refuse("this would run code that changes a workflow or may hide Unicode; open %s and start it from there", d.Ref)
	}
	if err == nil {
		did, err = s.Run(ctx, plan)
	}
	return plan, did, err
}
