package landing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/rules/risk"
)

// Layer is a pull request that lands along with the one above it, in a stack of GitHub's own.
type Layer struct {
	Pull   *pr.Detail
	Scan   pr.Scan
	Risks  risk.Report
	Unseen error // how it differs from what the user last opened
}

// mergeStack plans to land a layer of GitHub's own stack, and with it every open one below.
func (s *Service) mergeStack(ctx context.Context, plan *Plan, top *pr.Detail, options MergeOptions) error {
	if err := s.MayMerge(&top.Pull); err != nil {
		return err
	}
	below, err := s.openLayersBelow(ctx, top)
	if err != nil {
		return err
	}
	if len(below) > 0 && !options.Stack {
		return pr.Refuse("%s is in a stack, and merging it also merges %s; pass --stack if it should",
			top.Ref, numbersOf(below))
	}
	plan.Below, err = s.readLayers(ctx, below)
	if err != nil {
		return err
	}
	var layers []*pr.Detail
	for _, layer := range plan.Below {
		layers = append(layers, layer.Pull)
		for _, warning := range mergeWarnings(layer.Pull) {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("#%d: %s", layer.Pull.Ref.Number, warning))
		}
	}
	layers = append(layers, top)
	bottom := layers[0] // its base is the stack's target, whose rules hold for all
	method := options.methodFor(bottom)
	if err := cmp.Or(s.checkLayers(ctx, layers, options), checkMergeable(bottom, method)); err != nil {
		return err
	}
	plan.Steps = []Step{s.stackStep(layers, method, options.Message)}
	if len(below) > 0 {
		const pinsOne = "GitHub pins only #%d to its head: a last-moment push below would land too"
		plan.Warnings = slices.Insert(plan.Warnings, 0, fmt.Sprintf(pinsOne, top.Ref.Number))
	}
	if bottom.HasQueue && options.Message != "" {
		plan.note("your message is not used: the merge queue writes its own")
	}
	if options.DeleteBranch {
		s.planDeletion(ctx, plan, top, !bottom.HasQueue)
	}
	return nil
}

func (s *Service) openLayersBelow(ctx context.Context, top *pr.Detail) ([]pr.Brief, error) {
	stack, err := s.github.Stack(ctx, top.Ref)
	if err != nil {
		return nil, fmt.Errorf("the stack of %s could not be read: %w", top.Ref, err)
	}
	if stack.Position(top.Ref) == 0 {
		return nil, pr.Refuse("%s has just left its stack; look again", top.Ref)
	}
	return slices.DeleteFunc(stack.Below(top.Ref), func(layer pr.Brief) bool { return layer.State == pr.Merged }), nil
}

func (s *Service) readLayers(ctx context.Context, briefs []pr.Brief) ([]Layer, error) {
	const atOnce = 4
	mapper := iter.Mapper[pr.Brief, Layer]{MaxGoroutines: atOnce}
	return mapper.MapErr(briefs, func(b *pr.Brief) (Layer, error) {
		d, err := s.pulls.Refresh(ctx, b.Ref)
		if err == nil {
			d, err = s.awaitMergeability(ctx, d)
		}
		if err != nil {
			return Layer{}, err
		}
		d.Reviews = s.pulls.JudgeRow(ctx, &d.Pull).Reviews // so that an approval of an earlier version is told
		seen, err := s.marks.Seen(d.ID)
		found := s.analysis.Inspect(ctx, d.Brief)
		return Layer{Pull: d, Scan: found.Hidden, Risks: found.Risks, Unseen: d.CheckUnchanged(seen)}, err
	})
}

// checkLayers holds each layer to the guards of a merge by itself. GitHub lets no one bypass a rule in a stack.
func (s *Service) checkLayers(ctx context.Context, layers []*pr.Detail, options MergeOptions) error {
	for _, d := range layers {
		if err := s.checkCanLand(ctx, d); err != nil {
			return err
		}
		switch {
		case s.registry.For(d.Ref.Repo).MergeBot(&d.Pull) != nil:
			return pr.Refuse("%s is for its repository's bot to merge; merge it by itself first", d.Ref)
		case d.Queued:
			return pr.Refuse("%s is already in the merge queue", d.Ref)
		case d.Merge != pr.MergeReady && options.Auto:
			return pr.Refuse("%v. GitHub has no auto-merge for a stack", s.blocked(d))
		case d.Merge != pr.MergeReady:
			return s.blocked(d)
		}
	}
	return nil
}

func (s *Service) stackStep(layers []*pr.Detail, method pr.MergeMethod, message string) Step {
	bottom, top := layers[0], layers[len(layers)-1]
	all := top.Head.Short() + describeBelow(layers[:len(layers)-1])
	if bottom.HasQueue {
		return Step{
			What: fmt.Sprintf("add %s to the merge queue of %s", all, top.StackTarget),
			send: func(ctx context.Context) error { return s.github.EnqueueStack(ctx, top.Brief) },
			done: func(now *pr.Detail) bool { return now.Queued || now.State == pr.Merged },
		}
	}
	return Step{
		What: fmt.Sprintf("merge %s into %s (%s)", all, top.StackTarget, method),
		send: func(ctx context.Context) error { return s.github.MergeStack(ctx, top.Brief, method, message) },
		done: func(now *pr.Detail) bool { return now.State == pr.Merged },
	}
}

func describeBelow(below []*pr.Detail) string {
	const mostNamed = 4
	if len(below) == 0 {
		return ""
	}
	if len(below) > mostNamed {
		return fmt.Sprintf(", with the %d layers below it,", len(below))
	}
	briefs := make([]pr.Brief, len(below))
	for i, d := range below {
		briefs[i] = d.Brief
	}
	return ", with " + numbersOf(briefs) + " below it,"
}

// rereadLayers stores what became of the layers below. If that fails, the next poll does it.
func (s *Service) rereadLayers(ctx context.Context, below []Layer) {
	if len(below) == 0 {
		return
	}
	rows := make([]*pr.Pull, len(below))
	for i, layer := range below {
		rows[i] = &layer.Pull.Pull
	}
	_ = s.pulls.ReadSignals(ctx, rows)
}

// checkLayersAsShown is all that holds the lower layers to what was shown, since GitHub does not.
func checkLayersAsShown(plan, shown Plan) error {
	isSamePull := func(a, b Layer) bool { return a.Pull.ID == b.Pull.ID }
	if !slices.EqualFunc(plan.Below, shown.Below, isSamePull) {
		return pr.Refuse("the stack under %s has changed since this was shown; look again", plan.Pull.Ref)
	}
	for i, layer := range plan.Below {
		before := shown.Below[i]
		movedErr := layer.Pull.CheckUnchanged(before.Pull.Revision())
		if err := cmp.Or(movedErr, checkScanAsShown(layer.Pull.Ref, &layer.Scan, &before.Scan)); err != nil {
			return err
		}
	}
	return nil
}

// guard stands in, for a command, for a person's look at the layer.
func (l Layer) guard(allowHidden bool) error {
	if l.Unseen != nil || allowHidden {
		return l.Unseen
	}
	if err := l.Scan.Guard(); err != nil {
		return pr.Refuse("%s would be merged too: %v", l.Pull.Ref, err)
	}
	return nil
}

// stackWarnings name the open pull requests below one that is merged by itself. They stop nothing.
func (s *Service) stackWarnings(ctx context.Context, plan Plan, d *pr.Detail) []string {
	if len(plan.Below) > 0 { // they land too
		return nil
	}
	if note := d.StackNote(); note != "" {
		return []string{note}
	}
	if _, hasMarker := related.MarkerOf(d); !hasMarker {
		return nil
	}
	stack, err := s.related.Stack(ctx, d)
	if err != nil {
		return []string{"it says that it is in a stack, which could not be read"}
	}
	open := slices.DeleteFunc(stack.Below(d.Ref), func(layer pr.Brief) bool { return layer.State != pr.Open })
	if len(open) == 0 {
		return nil
	}
	return []string{"it is stacked on " + numbersOf(open) + ", still open, whose commits it may hold too"}
}

func numbersOf(layers []pr.Brief) string {
	numbers := make([]string, len(layers))
	for i, layer := range layers {
		numbers[i] = layer.Ref.Bare()
	}
	return strings.Join(numbers, ", ")
}
