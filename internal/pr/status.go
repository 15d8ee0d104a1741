package pr

import (
	"slices"
	"time"
)

// Standpoint is the one thing to know of a pull request's reviews.
type Standpoint string

// The standpoints.
const (
	NotRead      Standpoint = "unknown"
	OnlyRebased  Standpoint = "rebased"
	SinceChanged Standpoint = "changed"
	MaybeChanged Standpoint = "stale"
	Objected     Standpoint = "changes"
	Accepted     Standpoint = "approved"
	Awaited      Standpoint = "waiting"
	NeedsMore    Standpoint = "needs more"
	AllDismissed Standpoint = "dismissed"
	Unreviewed   Standpoint = "no review"
)

// ReviewStatus is a standpoint, and how long a review has been Awaited.
type ReviewStatus struct {
	Standpoint
	Waited time.Duration
}

func (s ReviewStatus) String() string {
	if s.Standpoint == Awaited {
		return "waiting " + Age(s.Waited)
	}
	return string(s.Standpoint)
}

// Staleness is the standpoint of a stale review.
func (r Review) Staleness() Standpoint {
	switch r.Freshness {
	case Rebased:
		return OnlyRebased
	case Changed:
		return SinceChanged
	}
	return MaybeChanged
}

// ReviewStatus puts the user's own stale review first, then whatever is most pressing.
func (p *Pull) ReviewStatus(login string, now time.Time) ReviewStatus {
	isFreshApproval := func(r Review) bool { return r.Verdict == Approved && !r.Dismissed && !r.Stale() }
	isCountedApproval := func(r Review) bool { return isFreshApproval(r) && r.Counts() }
	status := ReviewStatus{Unreviewed, p.Waited(now)}
	mine, reviewed := p.ReviewBy(login)
	stale := slices.IndexFunc(p.Reviews, func(r Review) bool { return r.Stale() && !r.ByReader })
	switch {
	case reviewed && mine.Stale():
		status.Standpoint = mine.Staleness()
	case !p.Loaded():
		status.Standpoint = NotRead
	case slices.ContainsFunc(p.Reviews, Review.Blocks), p.Decision == ReviewRejected:
		status.Standpoint = Objected
	case slices.ContainsFunc(p.Reviews, isCountedApproval) && p.Decision != ReviewRequired:
		status.Standpoint = Accepted
	case stale >= 0:
		status.Standpoint = p.Reviews[stale].Staleness()
	case status.Waited > 0:
		status.Standpoint = Awaited
	case slices.ContainsFunc(p.Reviews, isFreshApproval):
		status.Standpoint = NeedsMore
	case slices.ContainsFunc(p.Reviews, func(r Review) bool { return r.Dismissed }):
		status.Standpoint = AllDismissed
	}
	return status
}
