package related

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// Likeness is what a replay of one pull request says of another.
type Likeness string

// The likenesses.
const (
	NotCompared Likeness = ""
	Same        Likeness = "same"
	Differs     Likeness = "differs"
)

// Approval is where the user stands on an original.
type Approval string

// The approvals.
const (
	NotApproved     Approval = ""
	Approved        Approval = "approved"
	ApprovedEarlier Approval = "earlier" // it has changed since, or may have
)

// Original is a pull request that a backport names, and how the two compare.
type Original struct {
	pr.Brief
	Likeness  Likeness
	Reason    string   `json:",omitempty"` // why it is NotCompared
	Files     []string `json:",omitempty"` // where they differ
	Conflicts int      `json:",omitempty"` // how many of those the original did not apply to cleanly
	Overlaps  bool     // they touch a file of the same name
	Approval  Approval
}

// MayBeOriginal rules out what a backport names for other reasons: its own stack, and its own branch's history.
func MayBeOriginal(other, backport pr.Brief, stack Stack) bool {
	return other.Ref.Key() != backport.Ref.Key() && other.Base != backport.Base && !stack.Has(other.Ref)
}

// NewOriginal makes an original from the result of its replay: the difference, or why there is none to be had.
func NewOriginal(original pr.Brief, difference *diff.Set, problem error) Original {
	o := Original{Brief: original}
	switch {
	case difference != nil && len(difference.Files) > 0:
		o.Likeness = Differs
		for _, file := range difference.Files {
			o.Files = append(o.Files, file.Path)
			if file.Conflict {
				o.Conflicts++
			}
		}
	case problem != nil:
		o.Reason = problem.Error()
	case difference == nil || difference.Cut:
		o.Reason = "not all of it could be read"
	default:
		o.Likeness = Same
	}
	return o
}

// Overlap goes by the last part of each path, since files move between branches.
func Overlap(a, b *diff.Set) bool {
	names := map[string]bool{}
	for _, file := range a.Files {
		names[path.Base(file.Path)] = true
	}
	return slices.ContainsFunc(b.Files, func(file diff.File) bool { return names[path.Base(file.Path)] })
}

// ApprovalOf reads a row whose reviews have been judged. Only an approval that still speaks of the
// original's head says anything of the change that was replayed.
func ApprovalOf(original *pr.Pull, login string) Approval {
	review, hasReviewed := original.ReviewBy(login)
	switch {
	case !hasReviewed || review.Verdict != pr.Approved:
		return NotApproved
	case review.Dismissed:
		return ApprovedEarlier
	case review.Freshness == pr.Current || review.Freshness == pr.Rebased:
		return Approved
	}
	return ApprovedEarlier
}

// Rank puts the likeliest original first. In a stack, whose base is no release branch, it also drops
// those that have nothing to do with the change.
func Rank(originals []Original, stack Stack) []Original {
	rank := func(o Original) int {
		switch {
		case o.Likeness == Same:
			return 0
		case o.Overlaps:
			return 1
		}
		return 2
	}
	originals = slices.Clone(originals)
	if len(stack.Layers) > 0 {
		originals = slices.DeleteFunc(originals, func(o Original) bool { return o.Likeness != Same && !o.Overlaps })
	}
	slices.SortStableFunc(originals, func(a, b Original) int { return cmp.Compare(rank(a), rank(b)) })
	return originals
}

// Sentence says how a backport stands to this original, and what stands behind the original itself.
func (o Original) Sentence() string {
	name := o.Ref.Bare()
	switch o.Likeness {
	case Same:
		return "same change as " + name + o.standing()
	case Differs:
		return "differs from " + name + o.standing() + ": " + o.difference()
	}
	return "not compared with " + name + ": " + o.Reason
}

func (o Original) standing() string {
	var clauses []string
	switch o.Approval {
	case Approved:
		clauses = append(clauses, "you approved")
	case ApprovedEarlier:
		clauses = append(clauses, "you approved in an earlier form")
	}
	switch o.State {
	case pr.Merged:
	case pr.Open:
		clauses = append(clauses, "is still open")
	default:
		clauses = append(clauses, "was closed without merging")
	}
	if len(clauses) == 0 {
		return ""
	}
	return ", which " + strings.Join(clauses, " and which ")
}

func (o Original) difference() string {
	const named = 2
	if !o.Overlaps {
		return "they have no file in common"
	}
	text := strings.Join(o.Files[:min(named, len(o.Files))], ", ")
	if len(o.Files) > named {
		text += fmt.Sprintf(" and %d more", len(o.Files)-named)
	}
	if o.Conflicts > 0 {
		text += " (a conflict in " + pr.Plural(o.Conflicts, "file") + ")"
	}
	return text
}

// IsVouchedFor reports whether the backport makes the same change as one that someone has accepted.
// Anyone can open an original for a backport to be the same as.
func (o Original) IsVouchedFor() bool {
	return o.Likeness == Same && (o.State == pr.Merged || o.Approval == Approved)
}
