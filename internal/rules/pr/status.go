package pr

import (
	"slices"
	"time"
)

// ReviewState is the one thing to know of a pull request's reviews.
type ReviewState string

// The states.
const (
	NotRead      ReviewState = "unknown"
	OnlyRebased  ReviewState = "rebased"
	SinceChanged ReviewState = "changed"
	MaybeChanged ReviewState = "stale"
	Objected     ReviewState = "changes"
	Accepted     ReviewState = "approved"
	Awaited      ReviewState = "waiting"
	NeedsMore    ReviewState = "needs more"
	AllDismissed ReviewState = "dismissed"
	Unreviewed   ReviewState = "no review"
)

// ReviewStatus is a ReviewState, and how long a review has been Awaited.
type ReviewStatus struct {
	ReviewState
	Waited time.Duration
}

func (s ReviewStatus) String() string {
	if s.ReviewState == Awaited {
		return "waiting " + Age(s.Waited)
	}
	return string(s.ReviewState)
}

// Staleness is the state of a stale review.
func (r Review) Staleness() ReviewState {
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
		status.ReviewState = mine.Staleness()
	case !p.Loaded():
		status.ReviewState = NotRead
	case slices.ContainsFunc(p.Reviews, Review.Blocks), p.Decision == ReviewRejected:
		status.ReviewState = Objected
	case slices.ContainsFunc(p.Reviews, isCountedApproval) && p.Decision != ReviewRequired:
		status.ReviewState = Accepted
	case stale >= 0:
		status.ReviewState = p.Reviews[stale].Staleness()
	case status.Waited > 0:
		status.ReviewState = Awaited
	case slices.ContainsFunc(p.Reviews, isFreshApproval):
		status.ReviewState = NeedsMore
	case slices.ContainsFunc(p.Reviews, func(r Review) bool { return r.Dismissed }):
		status.ReviewState = AllDismissed
	}
	return status
}
