package pr

import (
	"fmt"
	"strings"
)

// Conflicts are the files that a merge into the base would stop at. GitHub says only that there are some.
// The zero value has not been worked out.
type Conflicts struct {
	Paths   []string
	Problem string // why there may be others
	Retry   bool   // the problem may pass
}

// HasConflicts reports whether GitHub says that the pull request cannot be merged for its conflicts.
func (p *Pull) HasConflicts() bool { return p.State == Open && p.Merge == MergeConflict }

// IsFinal reports whether working it out again would tell no more.
func (c Conflicts) IsFinal() bool { return !c.Retry && (len(c.Paths) > 0 || c.Problem != "") }

// Doubt says what is not known. It is empty if Paths is the whole answer.
func (c Conflicts) Doubt() string {
	switch {
	case len(c.Paths) == 0 && c.Problem == "":
		return "which files conflict is not known yet"
	case len(c.Paths) == 0:
		return "which files conflict is not known: " + c.Problem
	case c.Problem != "":
		return "whether others conflict is not known: " + c.Problem
	}
	return ""
}

// ConflictNote says in a clause with what the pull request conflicts, and where.
func (d *Detail) ConflictNote() string {
	const most = 8
	note := "conflicts with " + d.Base
	paths := d.Conflicts.Paths
	if len(paths) > 0 {
		note += " in " + strings.Join(paths[:min(len(paths), most)], ", ")
	}
	if len(paths) > most {
		note += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	if doubt := d.Conflicts.Doubt(); doubt != "" {
		note += "; " + doubt
	}
	return note
}
