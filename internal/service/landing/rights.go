package landing

import (
	"slices"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
)

// These say, from a row alone, what the user's rights forbid. They refuse only what is known to be
// forbidden, and make no request, so the UI asks them before it offers an action.

func needsRole(p *pr.Pull, needed pr.Permission, what string) error {
	if !p.Permission.Lacks(needed) {
		return nil
	}
	role := "write"
	if needed == pr.Triage {
		role = "triage"
	}
	return pr.Refuse("%s needs %s access to %s", what, role, p.Ref.Repo)
}

func needsRoleOrAuthor(p *pr.Pull, needed pr.Permission, what string) error {
	if p.Mine {
		return nil
	}
	return needsRole(p, needed, what+" someone else's pull request")
}

// MayMerge refuses a user whom neither GitHub nor the repository's bot would let merge.
func (s *Service) MayMerge(p *pr.Pull) error {
	refusal := needsRole(p, pr.Write, "merging")
	if refusal == nil {
		return nil
	}
	if bot := s.registry.For(p.Ref.Repo).MergeBot(p); bot != nil {
		_, refusal = bot.CheckAllowed(p)
	}
	return refusal
}

// MayRunCI refuses a user who can start no job, by GitHub's API or by a bot.
func (s *Service) MayRunCI(p *pr.Pull) error {
	refusal := needsRole(p, pr.Write, "running CI")
	if refusal == nil {
		return nil
	}
	rules := s.registry.For(p.Ref.Repo)
	reruns := rules.ActionRules(conventions.Rerun, p)
	starts := rules.ActionRules(conventions.Start, p)
	for _, rule := range slices.Concat(reruns, starts) {
		if rule.ByAPI() {
			continue
		}
		_, refusal = rule.CheckAllowed(p)
		if refusal == nil {
			return nil
		}
	}
	return refusal
}

// MayEdit refuses a user who cannot change a field. Being the author gives no such right.
func MayEdit(p *pr.Pull, field Field) error {
	return needsRole(p, pr.Triage, "changing "+string(field))
}

// MayToggleDraft refuses a user who cannot mark it ready, or a draft.
func MayToggleDraft(p *pr.Pull) error { return needsRoleOrAuthor(p, pr.Write, "changing") }

// MayToggleOpen refuses a user who cannot close or reopen it.
func MayToggleOpen(p *pr.Pull) error { return needsRoleOrAuthor(p, pr.Triage, "closing or reopening") }

// MayUpdateBranch refuses a user who surely cannot push to its branch.
func MayUpdateBranch(p *pr.Pull) error { return needsRoleOrAuthor(p, pr.Write, "updating") }
