package related

import (
	"time"

	"revq/internal/rules/pr"
)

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

// Discussion is an issue, to be read.
type Discussion struct {
	Item
	Posts   []Post // its description, then its latest comments
	Skipped int    // the comments between those
}

// Post is one text of a Discussion.
type Post struct {
	Author, Body string
	At           time.Time
}
