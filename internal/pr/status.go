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
	stands := func(verdict Verdict) func(Review) bool {
		return func(r Review) bool {
			return r.Verdict == verdict && !r.Dismissed && (verdict != Approved || !r.Stale())
		}
	}
	status := ReviewStatus{Unreviewed, p.Waited(now)}
	mine, reviewed := p.ReviewBy(login)
	stale, approved := slices.IndexFunc(p.Reviews, Review.Stale), slices.ContainsFunc(p.Reviews, stands(Approved))
	switch {
	case reviewed && mine.Stale():
		status.Standpoint = mine.Staleness()
	case !p.Loaded():
		status.Standpoint = NotRead
	case slices.ContainsFunc(p.Reviews, stands(ChangesRequested)):
		status.Standpoint = Objected
	case approved && p.Decision != ReviewRequired:
		status.Standpoint = Accepted
	case stale >= 0:
		status.Standpoint = p.Reviews[stale].Staleness()
	case status.Waited > 0:
		status.Standpoint = Awaited
	case approved:
		status.Standpoint = NeedsMore
	case len(p.Reviews) > 0:
		status.Standpoint = AllDismissed
	}
	return status
}
