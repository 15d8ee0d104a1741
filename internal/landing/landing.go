// Package landing gets a pull request from red CI to merged: logs, re-runs, merges and housekeeping.
//
// Each of them is first a Plan, which can be shown, and is made again from fresh data just before
// it is carried out. None of them ever waits in the outbox.
package landing

import (
	"context"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/conventions"
	"revq/internal/hidden"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/internal/pulls"
	"revq/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	github *ghclient.Client
	store  *store.Store
	pulls  *pulls.Service
	outbox *outbox.Outbox
	book   *conventions.Book
}

// New makes a Service.
func New(github *ghclient.Client, st *store.Store, p *pulls.Service, box *outbox.Outbox, book *conventions.Book) *Service {
	return &Service{github, st, p, box, book}
}

// Plan is what would be done to a pull request.
type Plan struct {
	Pull     *pr.Detail
	Steps    []Step
	Notes    []string // what is left out, and why
	Warnings []string
	Scan     *pr.Scan // where a stranger's code would be run or merged
	Grave    bool     // hard to undo

	again func(context.Context, *pr.Detail) (Plan, error)
}

// Step is one write.
type Step struct {
	What string // as it is shown, with any comment exactly as it will be posted
	send func(context.Context) error
	done func(*pr.Detail) bool // for when the reply is lost
	then func()
}

// planned makes a plan that can be made again.
func planned(ctx context.Context, d *pr.Detail, build func(context.Context, *pr.Detail) (Plan, error)) (Plan, error) {
	if err := d.Writable(); err != nil {
		return Plan{Pull: d}, err
	}
	plan, err := build(ctx, d)
	plan.Pull, plan.again = d, build
	if err == nil && len(plan.Steps) == 0 {
		err = pr.Refusal(strings.Join(plan.Notes, "; "))
	}
	return plan, err
}

// Run carries out those steps of a plan that still make sense, provided that the head has not moved.
// It returns what it did.
func (s *Service) Run(ctx context.Context, shown Plan) (did []string, err error) {
	d, err := s.pulls.Refresh(ctx, shown.Pull.Ref)
	if err != nil {
		return nil, err
	}
	if err := d.Still(shown.Pull.Point()); err != nil {
		return nil, err
	}
	plan, err := planned(ctx, d, shown.again)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(plan.Warnings, func(warning string) bool { return !slices.Contains(shown.Warnings, warning) }); at >= 0 && plan.Grave {
		return nil, pr.Refuse("%s has changed since this was shown: %s; look again", d.Ref, plan.Warnings[at])
	}
	if err := checkScanAsShown(plan, shown); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(plan.Steps, func(step Step) bool { return !shown.has(step) }) {
		return nil, pr.Refuse("%s has changed since this was shown; look again", d.Ref)
	}
	for _, step := range plan.Steps {
		if err := s.outbox.Once(ctx, d.Ref, step.What, func() error { return step.send(ctx) }, func() bool { return s.landed(ctx, d.Ref, step) }); err != nil {
			return did, err
		}
		if did = append(did, step.What); step.then != nil {
			step.then()
		}
	}
	return did, nil
}

func (p Plan) has(step Step) bool {
	return slices.ContainsFunc(p.Steps, func(other Step) bool { return other.What == step.What })
}

// checkScanAsShown matters though the head is the same, since a title can be edited.
func checkScanAsShown(plan, shown Plan) error {
	if plan.Scan == nil {
		return nil
	}
	var accepted pr.Scan
	if shown.Scan != nil {
		accepted = *shown.Scan
	}
	for _, finding := range plan.Scan.Alarms() {
		if finding.Level == hidden.Danger && !slices.Contains(accepted.Findings, finding) {
			return pr.Refuse("%s has changed since this was shown: hidden Unicode at %s; look again", plan.Pull.Ref, finding)
		}
	}
	if accepted.Status == pr.Complete && plan.Scan.Status != pr.Complete {
		return pr.Refuse("%s could not be scanned for hidden Unicode again; try again", plan.Pull.Ref)
	}
	return nil
}

func (s *Service) landed(ctx context.Context, ref pr.Ref, step Step) bool {
	for _, wait := range []time.Duration{0, 2 * time.Second} {
		time.Sleep(wait)
		if d, err := s.pulls.Refresh(ctx, ref); err == nil && step.done(d) {
			return true
		}
	}
	return false
}

// byConvention asks a bot, by a comment or by a label.
func (s *Service) byConvention(d *pr.Detail, way *conventions.Way, names []string) (steps []Step) {
	if way.ByLabel() {
		if d.HasLabel(way.Label) { // the bot acts when it is added
			steps = append(steps, s.labelStep(d, way.Label, false))
		}
		return append(steps, s.labelStep(d, way.Label, true))
	}
	for _, text := range way.Comments(names, d.Head) {
		steps = append(steps, s.commentStep(d, text))
	}
	return steps
}

func (s *Service) commentStep(d *pr.Detail, text string) Step {
	count := func(d *pr.Detail) int {
		return len(slices.DeleteFunc(slices.Clone(d.Events), func(e pr.Event) bool { return e.Kind != pr.Spoke || e.Text != text }))
	}
	return Step{
		What: "comment: " + text,
		send: func(ctx context.Context) error { return s.github.Comment(ctx, d.Ref, text) },
		done: func(now *pr.Detail) bool { return count(now) > count(d) },
	}
}

func containsFold(list []string, item string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, item) })
}

// heed adds a convention's steps to a plan, or the reason that the bot would ignore them.
func (p *Plan) heed(d *pr.Detail, way *conventions.Way, steps []Step) {
	caveat, err := way.Heeds(&d.Pull)
	if err == nil && len(steps) == 0 {
		err = way.CheckNeedsNoJobs()
	}
	if err != nil {
		p.Notes = append(p.Notes, err.Error())
		return
	}
	if p.Steps = append(p.Steps, steps...); caveat != "" {
		p.Warnings = append(p.Warnings, caveat)
	}
}

func mustBeOpen(d *pr.Detail) error {
	if d.State != pr.Open {
		return pr.Refuse("%s is %s", d.Ref, d.State)
	}
	return nil
}
