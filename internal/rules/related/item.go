package related

import "revq/internal/rules/pr"

// Item is what a reference turned out to name. Of an issue, the Brief has no branches or commits.
type Item struct {
	pr.Brief
	IsIssue bool `json:",omitempty"`
}

// Issue is one that pull requests say they close.
type Issue struct {
	Ref     pr.Ref
	Closers []pr.Brief
}
