package review

import (
	"cmp"
	"context"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

// IsBump reports whether a bot opened the pull request to update dependencies.
func (s *Service) IsBump(p *pr.Pull) bool { return s.registry.For(p.Ref.Repo).IsBump(p) }

// PrepareBump plans the approval of a dependency bump that goes with others, and so gets only a line
// of the confirmation. It refuses whatever would need more than that to be said.
func (s *Service) PrepareBump(ctx context.Context, d *pr.Detail) (Plan, error) {
	if !s.IsBump(&d.Pull) {
		return Plan{Pull: d}, pr.Refuse("it is not a bot's dependency bump; take it by itself")
	}
	plan, err := s.Prepare(ctx, d, pr.Approved)
	if err != nil {
		return plan, err
	}
	seen, err := s.marks.Seen(d.ID)
	if err != nil {
		return plan, err
	}
	switch {
	case seen.Head == "":
		return plan, pr.Refuse("you have not opened it; look at it first")
	case plan.Unseen != nil:
		return plan, plan.Unseen
	case !plan.Scan.Safe():
		return plan, pr.Refuse("it has hidden Unicode, or could not be scanned; take it by itself")
	case d.Talk.Partial:
		return plan, pr.Refuse("who has pushed to it could not be read in full; take it by itself")
	case len(plan.Drafts) > 0 || d.Pending != nil:
		return plan, pr.Refuse("it has drafts of yours; take it by itself")
	case d.CI.State != ci.Passing && d.CI.State != ci.None:
		return plan, pr.Refuse("%s", d.CI.State.Sentence())
	}
	return plan, nil
}

// webCommitter is the account that GitHub itself commits as.
const webCommitter = "web-flow"

// PersonWhoCommitted names a person, other than the user, who had a hand in the commits. It is "" if none
// did. An amended commit keeps the bot as its author, so committers and force-pushes count too.
func (s *Service) PersonWhoCommitted(d *pr.Detail) string {
	var names []string
	for _, commit := range d.Commits() {
		names = append(names, commit.Actor)
		names = append(names, commit.Writers...)
	}
	for _, event := range d.Events {
		if event.Kind == pr.ForcePushed {
			names = append(names, event.Actor)
		}
	}
	rules := s.registry.For(d.Ref.Repo)
	for _, name := range names {
		isBot := rules.IsBot(name) || name+"[bot]" == d.Author // GraphQL may leave the suffix off
		if !isBot && name != webCommitter && !strings.EqualFold(name, s.pulls.Login()) {
			return cmp.Or(name, "someone with no name")
		}
	}
	return ""
}

// IsApproved reports whether the user's approval of the present head stands.
func (s *Service) IsApproved(p *pr.Pull) bool {
	mine, _ := p.ReviewBy(s.pulls.Login())
	return mine.Verdict == pr.Approved && !mine.Dismissed && !mine.Stale()
}
