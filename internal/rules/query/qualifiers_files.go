package query

import (
	"slices"

	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
)

// These qualifiers go by which files a pull request changes.

const riskUsage = "any|workflow|install|dependency|pickle|agent|binary"

// always gives every value the same need.
func always(need Need) func(string) Need { return func(string) Need { return need } }

func judgeRisk(value string, p *pr.Pull, _ EvalContext) Answer {
	isAny := value == "any" && len(p.Risks.Kinds) > 0
	return answer(isAny || slices.Contains(p.Risks.Kinds, risk.Kind(value)), p.Risks.IsComplete())
}

func judgeCodeOwner(_ string, p *pr.Pull, _ EvalContext) Answer {
	return answer(p.Stake.Mine == owners.Yes, !p.Stake.ReadAt.IsZero() && p.Stake.Mine == owners.No)
}
