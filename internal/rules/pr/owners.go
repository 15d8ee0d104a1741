package pr

import (
	"slices"
	"strings"

	"revq/internal/rules/owners"
)

// Approvers are those whose approval GitHub counts.
func (p *Pull) Approvers() (logins []string) {
	for _, review := range p.Reviews {
		if review.Verdict == Approved && review.Counts() {
			logins = append(logins, review.Author)
		}
	}
	return logins
}

// MissingOwners are the groups of files that no owner is known to have approved.
func (d *Detail) MissingOwners() []owners.Missing {
	if d.State != Open {
		return nil
	}
	return d.Owners.Missing(d.Approvers())
}

// OwnersApprovedThisChange is false if some owner's only approval is of an earlier version, or may be.
func (d *Detail) OwnersApprovedThisChange() bool {
	isOutdated := func(login string) bool {
		review, _ := d.ReviewBy(login)
		return review.Freshness != Current && review.Freshness != Rebased
	}
	return len(d.Owners.Missing(slices.DeleteFunc(d.Approvers(), isOutdated))) == 0
}

// DescribeMissing says whose approval is missing, and for what.
func DescribeMissing(missing owners.Missing) string {
	const mostOwners = 3
	who := strings.Join(missing.Owners[:min(len(missing.Owners), mostOwners)], " or ")
	if more := len(missing.Owners) - mostOwners; more > 0 {
		who += " or " + Plural(more, "other")
	}
	files := Plural(len(missing.Paths), "file")
	if len(missing.Paths) == 1 {
		files = missing.Paths[0]
	}
	if missing.Unsure {
		return "not known whether " + who + " approved " + files
	}
	return "needs " + who + " for " + files
}
