// Package landing gets a pull request from red CI to merged: re-runs, merges, and edits of its fields.
//
// Each of them is first a Plan, which can be shown, and is made again from fresh data just before
// it is carried out. None of them ever waits in the outbox.
package landing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/conventions"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/analysis"
	"revq/internal/service/content"
	"revq/internal/service/marks"
	"revq/internal/service/outbox"
	"revq/internal/service/pulls"
	"revq/internal/service/related"
	"revq/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	github   *ghclient.Client
	store    *store.Store
	pulls    *pulls.Service
	content  *content.Service
	analysis *analysis.Service
	marks    *marks.Service
	related  *related.Service
	outbox   *outbox.Outbox
	registry *conventions.Registry
}

// Deps are what a Service is built on.
type Deps struct {
	GitHub      *ghclient.Client
	Store       *store.Store
	Conventions *conventions.Registry
	Outbox      *outbox.Outbox
	Pulls       *pulls.Service
	Content     *content.Service
	Analysis    *analysis.Service
	Marks       *marks.Service
	Related     *related.Service
}

// New makes a Service.
func New(deps Deps) *Service {
	return &Service{
		github:   deps.GitHub,
		store:    deps.Store,
		registry: deps.Conventions,
		outbox:   deps.Outbox,
		pulls:    deps.Pulls,
		content:  deps.Content,
		analysis: deps.Analysis,
		marks:    deps.Marks,
		related:  deps.Related,
	}
}

// Plan is what would be done to a pull request.
type Plan struct {
	Pull       *pr.Detail
	Steps      []Step
	Notes      []string // what is left out, and why
	Warnings   []string
	Scan       *pr.Scan    // where a stranger's code would be run or merged
	Risks      risk.Report // likewise
	Below      []Layer     // the rest of a stack that lands too, bottom first
	NeedsForce bool        // hard to undo

	again planner
}

// planner makes a plan for a pull request as it is given.
type planner func(context.Context, *pr.Detail) (Plan, error)

// Step is one write.
type Step struct {
	What string // as it is shown, with any comment exactly as it will be posted
	send func(context.Context) error
	done func(*pr.Detail) bool // for when the reply is lost
	then func()
}

// planned makes a plan that can be made again.
func planned(ctx context.Context, d *pr.Detail, build planner) (Plan, error) {
	if err := d.Writable(); err != nil {
		return Plan{Pull: d}, err
	}
	plan, err := build(ctx, d)
	plan.Pull = d
	plan.again = build
	if err == nil && len(plan.Steps) == 0 {
		err = pr.RefusalError(strings.Join(plan.Notes, "; "))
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
	if err := d.CheckUnchanged(shown.Pull.Revision()); err != nil {
		return nil, err
	}
	plan, err := planned(ctx, d, shown.again)
	if err != nil {
		return nil, err
	}
	if err := checkAsShown(plan, shown); err != nil {
		return nil, err
	}
	for _, step := range plan.Steps {
		send := func() error { return step.send(ctx) }
		landed := func() bool { return s.landed(ctx, d.Ref, step) }
		if err := s.outbox.Once(ctx, d.Ref, step.What, send, landed); err != nil {
			return did, err
		}
		did = append(did, step.What)
		if step.then != nil {
			step.then()
		}
	}
	s.rereadLayers(ctx, plan.Below)
	return did, nil
}

// checkAsShown refuses a plan that has a step, or a reason for care, that the user was not shown.
func checkAsShown(plan, shown Plan) error {
	ref := plan.Pull.Ref
	if err := checkLayersAsShown(plan, shown); err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		if plan.NeedsForce && !slices.Contains(shown.Warnings, warning) {
			return pr.Refuse("%s has changed since this was shown: %s; look again", ref, warning)
		}
	}
	if err := checkScanAsShown(ref, plan.Scan, shown.Scan); err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Steps, func(step Step) bool { return !shown.has(step) }) {
		return pr.Refuse("%s has changed since this was shown; look again", ref)
	}
	return nil
}

// inspect adds what should be known of a stranger's code before it is run or merged.
func (s *Service) inspect(ctx context.Context, plan *Plan, d *pr.Detail) {
	found := s.analysis.Inspect(ctx, d.Brief)
	plan.Scan = &found.Hidden
	plan.Risks = found.Risks
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p Plan) has(step Step) bool {
	return slices.ContainsFunc(p.Steps, func(other Step) bool { return other.What == step.What })
}

// checkScanAsShown matters though the head is the same, since a title can be edited.
func checkScanAsShown(ref pr.Ref, scan, shown *pr.Scan) error {
	if scan == nil {
		return nil
	}
	var accepted pr.Scan
	if shown != nil {
		accepted = *shown
	}
	for _, finding := range scan.Alarms() {
		if finding.Level == hidden.Danger && !slices.Contains(accepted.Findings, finding) {
			const text = "%s has changed since this was shown: hidden Unicode at %s; look again"
			return pr.Refuse(text, ref, finding)
		}
	}
	if accepted.Status == pr.Complete && scan.Status != pr.Complete {
		return pr.Refuse("%s could not be scanned for hidden Unicode again; try again", ref)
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

func containsFold(list []string, item string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, item) })
}

func mustBeOpen(d *pr.Detail) error {
	if d.State != pr.Open {
		return pr.Refuse("%s is %s", d.Ref, d.State)
	}
	return nil
}
