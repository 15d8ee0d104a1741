package conventions

import (
	"fmt"
	"hash/fnv"

	"revq/internal/rules/pr"
)

// CIDigest changes with any convention that bears on this pull request's CI. It is empty if none does.
func (r *Rules) CIDigest(p *pr.Pull) string {
	if !r.NeedsJobs(p) {
		return ""
	}
	hash := fnv.New64a()
	text := fmt.Appendf(nil, "%q", r.notCI)
	for _, rule := range r.ActionRules(Start, p) {
		text = fmt.Appendf(text, "%q %q %q %q %t", rule.Title(), rule.Check, rule.Suite, rule.Label, rule.Gate)
	}
	hash.Write(text)
	return fmt.Sprintf("%x", hash.Sum64())
}
