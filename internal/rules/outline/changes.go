package outline

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Status is what became of a definition.
type Status string

// The statuses.
const (
	Added   Status = "added"
	Changed Status = "changed"
	Moved   Status = "moved" // with every byte as it was
	Removed Status = "removed"
)

// Change is what happened to one definition.
type Change struct {
	Definition // as it is, or as it was if it is removed
	Status     Status
	// MovedFrom or MovedTo is the other file, if it has moved between two.
	MovedFrom, MovedTo string
	// Added and Deleted count its own lines, and not those of a definition inside it.
	Added, Deleted int
	// At is the line to go to: its first changed line if it is changed, or else its name.
	At    diff.Line
	order int
}

// Changes lists the definitions that some hunks touch, in the order of the hunks.
func Changes(before, after []Definition, hunks []diff.Hunk) []Change {
	changes, ofBefore := pair(before, after)
	oldOwners, newOwners := owners(before), owners(after)
	order := 0
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			order++
			switch {
			case strings.TrimSpace(line.Text) == "":
			case line.Op == diff.Add && newOwners.of(line.New) != nowhere:
				changes[newOwners.of(line.New)].count(line, order)
			case line.Op == diff.Delete && oldOwners.of(line.Old) != nowhere:
				changes[ofBefore[oldOwners.of(line.Old)]].count(line, order)
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Added+c.Deleted == 0 })
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.order, b.order) })
	return changes
}

func (c *Change) count(line diff.Line, order int) {
	isName := (c.Status != Removed && line.New == c.Line) || (c.Status == Removed && line.Old == c.Line)
	if c.order == 0 {
		c.order = order
		c.At = line
	} else if isName && c.Status != Changed {
		c.At = line
	}
	if line.Op == diff.Add {
		c.Added++
	} else {
		c.Deleted++
	}
}

// pair gives a change for each of after, and then for each of before that is gone. Overloads pair
// by their parameters first, and then in order.
func pair(before, after []Definition) (changes []Change, ofBefore []int) {
	for _, definition := range after {
		changes = append(changes, Change{Definition: definition, Status: Added})
	}
	ofBefore = slices.Repeat([]int{nowhere}, len(before))
	withSignature := func(d Definition) string { return d.FullName() + " " + d.Signature }
	for _, keyOf := range []func(Definition) string{withSignature, Definition.FullName} {
		unpaired := map[string][]int{}
		for i, change := range changes {
			if change.Status == Added {
				key := keyOf(change.Definition)
				unpaired[key] = append(unpaired[key], i)
			}
		}
		for i, definition := range before {
			key := keyOf(definition)
			if ofBefore[i] == nowhere && len(unpaired[key]) > 0 {
				ofBefore[i] = unpaired[key][0]
				changes[ofBefore[i]].pairWith(definition)
				unpaired[key] = unpaired[key][1:]
			}
		}
	}
	for i, definition := range before {
		if ofBefore[i] == nowhere {
			ofBefore[i] = len(changes)
			changes = append(changes, Change{Definition: definition, Status: Removed})
		}
	}
	return changes, ofBefore
}

func (c *Change) pairWith(before Definition) {
	c.Status = Changed
	if c.Digest == before.Digest {
		c.Status = Moved
	}
}

// lineOwners has, for each line, the index of the innermost definition around it.
type lineOwners []int

func owners(definitions []Definition) lineOwners {
	var all lineOwners
	for i, definition := range definitions {
		for len(all) <= definition.Last {
			all = append(all, nowhere)
		}
		for line := definition.First; line <= definition.Last; line++ {
			all[line] = i
		}
	}
	return all
}

func (o lineOwners) of(line int) int {
	if line >= len(o) {
		return nowhere
	}
	return o[line]
}

// Place is a change in a file.
type Place struct {
	Path string
	*Change
}

// Mover finds the definitions that leave one file and come to another with every byte as it was.
// Its zero value is ready to use.
type Mover struct{ unpaired map[moveKey][]Place }

type moveKey struct {
	digest diff.OID
	status Status
}

// Add takes a change. If it completes a move, both ends become Moved, each with the other's path.
func (m *Mover) Add(end Place) {
	opposite := map[Status]Status{Added: Removed, Removed: Added}[end.Status]
	if opposite == "" {
		return
	}
	if m.unpaired == nil {
		m.unpaired = map[moveKey][]Place{}
	}
	wanted := moveKey{end.Digest, opposite}
	if len(m.unpaired[wanted]) == 0 {
		own := moveKey{end.Digest, end.Status}
		m.unpaired[own] = append(m.unpaired[own], end)
		return
	}
	from, to := m.unpaired[wanted][0], end
	m.unpaired[wanted] = m.unpaired[wanted][1:]
	if end.Status == Removed {
		from, to = to, from
	}
	from.Status = Moved
	from.MovedTo = to.Path
	to.Status = Moved
	to.MovedFrom = from.Path
}
