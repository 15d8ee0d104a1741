package conventions

import (
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// updaters are the apps whose every pull request raises a version.
var updaters = []string{"dependabot[bot]", "renovate[bot]", "pre-commit-ci[bot]"}

// IsBump reports whether a bot opened the pull request to update dependencies. Anyone can choose a
// title or a branch's name, so neither is enough without the author.
func (r *Rules) IsBump(p *pr.Pull) bool {
	saysSo := p.HasLabel("dependencies") || strings.HasPrefix(p.Branch, "renovate/")
	return slices.Contains(updaters, p.Author) || (r.IsBot(p.Author) && saysSo)
}
