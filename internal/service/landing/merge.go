package landing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
)

// MergeOptions are the user's choices for a merge.
type MergeOptions struct {
	Method       pr.MergeMethod // "" for the repository's usual one
	Message      string         // "" for GitHub's; a title with no blank line after it keeps GitHub's body
	Auto         bool           // if it is blocked, have GitHub merge once it is not
	DeleteBranch bool
	Stack        bool // in a stack of GitHub's own, the open layers below may land too
	TryPastRule  bool // if only a rule that revq cannot judge blocks it, let GitHub decide
}

// Merge plans to land a pull request in the way that its repository does. It refuses a blocked one
// even for an admin, whom GitHub would let through without a word.
func (s *Service) Merge(ctx context.Context, d *pr.Detail, options MergeOptions) (Plan, error) {
	return planned(ctx, d, s.merging(options))
}

// TakesMessage is false where the message is not the user's to write: a rebase makes no commit of
// its own, and a queue or a bot writes its own.
func (s *Service) TakesMessage(d *pr.Detail, options MergeOptions) bool {
	byBot := s.registry.For(d.Ref.Repo).MergeBot(&d.Pull) != nil
	return !byBot && !d.HasQueue && options.methodFor(d) != pr.Rebase
}

// MergeMessage reads the message that GitHub would write.
func (s *Service) MergeMessage(ctx context.Context, d *pr.Detail, options MergeOptions) (string, error) {
	return s.github.MergeMessage(ctx, d.Ref, options.methodFor(d))
}

func (o MergeOptions) methodFor(d *pr.Detail) pr.MergeMethod {
	return cmp.Or(o.Method, cmp.Or(d.Methods...))
}

func (s *Service) refuseConflicts(ctx context.Context, d pr.Detail) error {
	d.Conflicts, _ = s.analysis.Conflicts(ctx, &d)
	return pr.Refuse("%s %s", d.Ref, d.ConflictNote())
}

func (s *Service) merging(options MergeOptions) planner {
	return func(ctx context.Context, d *pr.Detail) (plan Plan, err error) {
		if d, err = s.awaitMergeability(ctx, d); err != nil {
			return plan, err
		}
		if err := s.checkCanLand(ctx, d); err != nil {
			return plan, err
		}
		switch bot := s.registry.For(d.Ref.Repo).MergeBot(&d.Pull); {
		case bot != nil:
			err = s.mergeByBot(&plan, d, bot)
		case d.StackTarget != "":
			err = s.mergeStack(ctx, &plan, d, options)
		default:
			err = s.mergeByAPI(ctx, &plan, d, options)
		}
		if err == nil {
			s.inspect(ctx, &plan, d)
			plan.NeedsForce = true
			plan.Warnings = slices.Concat(plan.Warnings, s.stackWarnings(ctx, plan, d), mergeWarnings(d))
		}
		return plan, err
	}
}

// checkCanLand refuses what no way of merging would take.
func (s *Service) checkCanLand(ctx context.Context, d *pr.Detail) error {
	switch {
	case d.State != pr.Open:
		return mustBeOpen(d)
	case d.Draft:
		return pr.Refuse("%s is a draft; mark it ready first", d.Ref)
	case d.Merge == pr.MergeConflict:
		return s.refuseConflicts(ctx, *d)
	}
	return nil
}

// awaitMergeability asks again while GitHub is still working it out.
func (s *Service) awaitMergeability(ctx context.Context, d *pr.Detail) (*pr.Detail, error) {
	const tries = 4
	for try := 0; d.Merge == pr.MergeUnknown && d.State == pr.Open && try < tries; try++ {
		time.Sleep(time.Duration(try) * time.Second)
		now, err := s.pulls.Refresh(ctx, d.Ref)
		if err == nil {
			err = now.CheckHead(d.Head)
		}
		if err != nil {
			return nil, err
		}
		d = now
	}
	return d, nil
}

func (s *Service) blocked(d *pr.Detail) error {
	blockers := strings.Join(d.Next(s.pulls.Login()).Blockers, "; ")
	return pr.Refuse("%s is blocked: %s", d.Ref, cmp.Or(blockers, "GitHub has not said that it can merge"))
}

// mergeByBot ignores GitHub's own verdict: such repositories block everyone but the bot.
func (s *Service) mergeByBot(plan *Plan, d *pr.Detail, rule *conventions.ActionRule) error {
	if d.Decision == pr.ReviewRequired || d.Decision == pr.ReviewRejected || d.CI.RequiredRed > 0 {
		return s.blocked(d)
	}
	if s.registry.For(d.Ref.Repo).IsRequested(rule, "", d.Events, s.github.Now().Add(-botPatience)) {
		return pr.Refuse("the bot has been asked to merge %s already", d.Ref)
	}
	plan.addIfAllowed(d, rule, s.byConvention(d, rule, nil))
	plan.Warnings = append(plan.Warnings,
		"this cannot be pinned: the bot merges whatever the head is when it acts, by its own method and message")
	if d.CI.RequiredUnfinished > 0 { // some report only once the bot has been asked
		plan.Warnings = append(plan.Warnings, pr.Plural(d.CI.RequiredUnfinished, "required job")+" not finished")
	}
	return nil
}

func (s *Service) mergeByAPI(ctx context.Context, plan *Plan, d *pr.Detail, options MergeOptions) error {
	method := options.methodFor(d)
	if err := cmp.Or(s.MayMerge(&d.Pull), checkMergeable(d, method)); err != nil {
		return err
	}
	isAttempt := d.OnlyRuleBlocks() && options.TryPastRule && !options.Auto
	var step Step
	switch {
	case d.Merge == pr.MergeReady || isAttempt:
		step = s.mergeStep(d, method, options.Message)
	case !options.Auto && d.OnlyRuleBlocks():
		const advice = "If that rule lets you merge, open the pull request in revq, which offers to try"
		return pr.Refuse("%v. %s", s.blocked(d), advice)
	case !options.Auto:
		return s.blocked(d)
	case d.AutoMerge:
		return pr.Refuse("auto-merge is already on for %s", d.Ref)
	case !d.CanAutoMerge:
		return pr.Refuse("%s does not allow auto-merge", d.Ref.Repo)
	default:
		step = s.autoMergeStep(d, method, options.Message)
		plan.Warnings = append(plan.Warnings, "later pushes by people with write access are merged too")
	}
	if isAttempt {
		plan.Warnings = append(plan.Warnings, "GitHub says that it is blocked by "+d.BlockingRule()+
			". This merges if you may bypass that rule, and fails if not")
	}
	step.then = func() { s.pulls.RememberMethod(d, method) }
	plan.Steps = []Step{step}
	if options.DeleteBranch {
		s.planDeletion(ctx, plan, d, d.Merge == pr.MergeReady || isAttempt)
	}
	return nil
}

func checkMergeable(d *pr.Detail, method pr.MergeMethod) error {
	switch {
	case d.IsStacked():
		return pr.Refuse("%s is part of a ghstack, and merging it here would land it on %s; "+
			"use `ghstack land`, or the repo's merge command", d.Ref, d.Base)
	case d.Queued:
		return pr.Refuse("%s is already in the merge queue", d.Ref)
	case d.HasQueue: // the queue has its own method
		return nil
	case len(d.Methods) == 0:
		return pr.Refuse("the settings of %s and the rules of %s together allow no way to merge; ask an admin",
			d.Ref.Repo, d.Base)
	case !slices.Contains(d.Methods, method):
		return pr.Refuse("%s does not allow the method %q on %s; it allows %v", d.Ref.Repo, method, d.Base, d.Methods)
	}
	return nil
}

func (s *Service) mergeStep(d *pr.Detail, method pr.MergeMethod, message string) Step {
	if d.HasQueue {
		return Step{
			What: "join the merge queue of " + d.Base,
			send: func(ctx context.Context) error { return s.github.Enqueue(ctx, d.Brief) },
			done: func(now *pr.Detail) bool { return now.Queued || now.State == pr.Merged },
		}
	}
	return Step{
		What: fmt.Sprintf("merge %s into %s (%s)", d.Head.Short(), d.Base, method),
		send: func(ctx context.Context) error { return s.github.Merge(ctx, d.Brief, method, message) },
		done: func(now *pr.Detail) bool { return now.State == pr.Merged },
	}
}

func (s *Service) autoMergeStep(d *pr.Detail, method pr.MergeMethod, message string) Step {
	return Step{
		What: fmt.Sprintf("enable auto-merge (%s) into %s", method, d.Base),
		send: func(ctx context.Context) error { return s.github.AutoMerge(ctx, d.Brief, method, message) },
		done: func(now *pr.Detail) bool { return now.AutoMerge || now.State == pr.Merged },
	}
}

func mergeWarnings(d *pr.Detail) (warnings []string) {
	if d.CI.State != ci.Passing {
		warnings = append(warnings, d.CI.State.Sentence())
	}
	if open := d.Unresolved(); open > 0 {
		warnings = append(warnings, pr.Plural(open, "unresolved thread"))
	}
	if d.Release {
		warnings = append(warnings, d.Base+" is a release branch")
	}
	if unsigned := d.Unsigned(); unsigned > 0 {
		warnings = append(warnings, pr.Plural(unsigned, "commit")+" without "+d.Trailer.Name)
	}
	for _, review := range d.Reviews {
		switch {
		case review.Blocks():
			warnings = append(warnings, review.Author+" has requested changes")
		case review.Verdict == pr.ChangesRequested && !review.Dismissed:
			warnings = append(warnings,
				review.Author+" has requested changes, which does not block: they cannot write here")
		}
		mayBeOutdated := review.Freshness == pr.Changed || review.Freshness == pr.Unknown
		if review.Verdict == pr.Approved && review.Counts() && mayBeOutdated {
			warnings = append(warnings, "the approval by "+review.Author+" is of an earlier version")
		}
	}
	return append(warnings, d.Omissions...)
}

// MergeChoices lists the ways in which the pull request might be merged, the usual one first.
func (s *Service) MergeChoices(d *pr.Detail) (names []string, choices []MergeOptions) {
	methods := d.Methods
	byBot := s.registry.For(d.Ref.Repo).MergeBot(&d.Pull) != nil
	if byBot || len(methods) == 0 || s.MayMerge(&d.Pull) != nil {
		return nil, []MergeOptions{{}}
	}
	if d.HasQueue {
		methods = methods[:1]
	}
	for _, method := range methods {
		names = append(names, string(method))
		choices = append(choices, MergeOptions{Method: method, TryPastRule: true})
	}
	for _, method := range methods {
		if d.CanAutoMerge && !d.AutoMerge && d.StackTarget == "" && d.Merge != pr.MergeReady {
			names = append(names, "auto-"+string(method))
			choices = append(choices, MergeOptions{Method: method, Auto: true})
		}
	}
	return names, choices
}
