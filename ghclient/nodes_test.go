package ghclient

import (
	"slices"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

func TestUnknownWordsAreNeverTheSafeOne(t *testing.T) {
	node := &fingerprintNode{ReviewDecision: "WAIVED", MergeStateStatus: "NEARLY"}
	if p := node.pulse(); p.Decision != pr.ReviewRequired || p.Merge != pr.MergeUnknown {
		t.Errorf("got the decision %q and the merge state %q", p.Decision, p.Merge)
	}
	if state := jobState("DEFERRED"); state != ci.Waiting {
		t.Errorf("a job's new conclusion is %q", state)
	}
	permissions := map[string]pr.Permission{
		"TRIAGE_PLUS": pr.Triage, "MODERATE": pr.Triage, "READ": pr.Read, "MAINTAIN": pr.Write,
		"OVERSEER": pr.UnknownPermission, "": pr.UnknownPermission,
	}
	for word, want := range permissions {
		if got := permissionOf(word); got != want {
			t.Errorf("the permission %q is %d, want %d", word, got, want)
		}
	}
	reviewers := map[actorNode]string{
		{Type: "EnterpriseTeam", CombinedSlug: "acme/ml"}: "the enterprise team acme/ml",
		{Type: "Guild"}:                         "an unknown Guild",
		{}:                                      "a team",
		{Type: "Team", CombinedSlug: "acme/ml"}: "acme/ml",
		{Type: "Bot", Login: "helper"}:          "helper[bot]",
	}
	for node, want := range reviewers {
		if got := node.reviewerName(); got != want {
			t.Errorf("%+v is called %q, want %q", node, got, want)
		}
	}
}

func TestEveryRuleNarrowsTheMethods(t *testing.T) {
	all := []pr.MergeMethod{pr.MergeCommit, pr.Squash, pr.Rebase}
	allowing := func(methods ...string) (rule ruleNode) {
		rule.Parameters.AllowedMergeMethods = methods
		return rule
	}
	var classic, linear, two rulesNode
	classic.RefUpdateRule.RequiresLinearHistory = true
	linear.Rules.Nodes = []ruleNode{{Type: "REQUIRED_LINEAR_HISTORY"}}
	two.Rules.Nodes = []ruleNode{allowing("MERGE", "SQUASH"), allowing("SQUASH", "REBASE", "OCTOPUS")}
	for name, c := range map[string]struct {
		rules rulesNode
		want  []pr.MergeMethod
	}{
		"no rule":                    {rulesNode{}, all},
		"linear history, protection": {classic, all[1:]},
		"linear history, a ruleset":  {linear, all[1:]},
		"two rulesets":               {two, all[1:2]},
	} {
		if got := c.rules.allowed(slices.Clone(all)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
