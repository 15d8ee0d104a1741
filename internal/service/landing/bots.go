package landing

import (
	"context"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
)

// byConvention asks a bot, by a comment or by a label.
func (s *Service) byConvention(d *pr.Detail, rule *conventions.ActionRule, names []string) (steps []Step) {
	if rule.ByLabel() {
		if d.HasLabel(rule.Label) { // the bot acts when it is added
			steps = append(steps, s.labelStep(d, rule.Label, false))
		}
		return append(steps, s.labelStep(d, rule.Label, true))
	}
	for _, text := range rule.Comments(names, d.Head) {
		steps = append(steps, s.commentStep(d, text))
	}
	return steps
}

func (s *Service) commentStep(d *pr.Detail, text string) Step {
	count := func(d *pr.Detail) (n int) {
		for _, event := range d.Events {
			if event.Kind == pr.IssueCommented && event.Text == text {
				n++
			}
		}
		return n
	}
	return Step{
		What: "comment: " + text,
		send: func(ctx context.Context) error { return s.github.Comment(ctx, d.Ref, text) },
		done: func(now *pr.Detail) bool { return count(now) > count(d) },
	}
}

// addIfAllowed adds a convention's steps to a plan, or the reason that the bot would ignore them.
func (p *Plan) addIfAllowed(d *pr.Detail, rule *conventions.ActionRule, steps []Step) {
	caveat, err := rule.CheckAllowed(&d.Pull)
	if err == nil && len(steps) == 0 {
		err = rule.CheckNeedsNoJobs()
	}
	if err != nil {
		p.Notes = append(p.Notes, err.Error())
		return
	}
	p.Steps = append(p.Steps, steps...)
	if caveat != "" {
		p.Warnings = append(p.Warnings, caveat)
	}
}
