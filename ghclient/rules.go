package ghclient

import (
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// rulesNode is a branch's classic protection and the rules of its rulesets, all of which apply.
type rulesNode struct {
	RefUpdateRule struct {
		RequiredStatusCheckContexts []string
		RequiresLinearHistory       bool
	}
	Rules connection[ruleNode]
}

type ruleNode struct {
	Type       string
	Parameters struct {
		RequiredStatusChecks []struct{ Context string }
		AllowedMergeMethods  []string
	}
}

func (n rulesNode) requiredChecks() []string {
	names := slices.Clone(n.RefUpdateRule.RequiredStatusCheckContexts)
	for _, rule := range n.Rules.Nodes {
		for _, check := range rule.Parameters.RequiredStatusChecks {
			names = append(names, check.Context)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// allowed keeps the methods that no rule forbids.
func (n rulesNode) allowed(methods []pr.MergeMethod) []pr.MergeMethod {
	return slices.DeleteFunc(methods, func(method pr.MergeMethod) bool {
		if method == pr.MergeCommit && n.RefUpdateRule.RequiresLinearHistory {
			return true
		}
		return slices.ContainsFunc(n.Rules.Nodes, func(rule ruleNode) bool { return rule.forbids(method) })
	})
}

func (n ruleNode) forbids(method pr.MergeMethod) bool {
	if n.Type == "REQUIRED_LINEAR_HISTORY" {
		return method == pr.MergeCommit
	}
	listed := n.Parameters.AllowedMergeMethods
	return len(listed) > 0 && !slices.Contains(listed, strings.ToUpper(string(method)))
}

// These rules cannot block a merge, or revq tells by itself whether they do.
var accountedRules = []string{
	"", "CREATION", "DELETION", "NON_FAST_FORWARD", "REQUIRED_LINEAR_HISTORY", "MERGE_QUEUE",
	"PULL_REQUEST", "REQUIRED_STATUS_CHECKS", "REQUIRED_REVIEW_THREAD_RESOLUTION", "COPILOT_CODE_REVIEW",
}

// otherRules names the rules that may block a merge for a reason that revq cannot see.
func (n rulesNode) otherRules() (names []string) {
	for _, rule := range n.Rules.Nodes {
		name := strings.ToLower(strings.ReplaceAll(rule.Type, "_", " "))
		if rule.Type == "UPDATE" {
			name = "restrict updates" // as GitHub's settings call it
		}
		if !slices.Contains(accountedRules, rule.Type) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
