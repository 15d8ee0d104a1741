package pr

import (
	"cmp"
	"slices"
	"time"

	"revq/internal/rules/diff"
)

// Verdict is what a review says.
type Verdict string

// The verdicts.
const (
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes_requested"
	Commented        Verdict = "commented"
)

// Past is the verdict as something that a reviewer did.
func (v Verdict) Past() string {
	switch v {
	case Approved:
		return "approved"
	case ChangesRequested:
		return "requested changes"
	}
	return "reviewed"
}

// Freshness says whether a review still speaks of the head.
type Freshness string

// The kinds of freshness.
const (
	Current Freshness = "current"
	Rebased Freshness = "rebased"
	Changed Freshness = "changed"
	Unknown Freshness = "unknown"
)

// Revision is a pull request at one time: its head, and what that was to be merged into.
type Revision struct {
	Head    diff.OID `json:"head"`
	Base    string   `json:"base"`           // a commit, or a former base branch; "" is the present base
	BaseRef string   `json:"into,omitempty"` // the base's name, where revq noted it

	AsOf time.Time `json:"when,omitzero"` // set if Base is a branch
	// AltHead is the head that GitHub names, if only a commit's own date speaks against it.
	AltHead diff.OID `json:"or,omitempty"`
}

// Revision is the pull request as it stands.
func (b Brief) Revision() Revision {
	return Revision{Head: b.Head, Base: string(b.BaseCommit), BaseRef: b.Base}
}

// CheckUnchanged refuses unless the pull request has the head and the base branch that were shown: with
// another base, the same head is another change. A zero point was never shown.
func (b Brief) CheckUnchanged(shown Revision) error {
	if shown.BaseRef != "" && shown.BaseRef != b.Base && shown.Head == b.Head {
		return Refuse("the base of %s changed from %s to %s, and its diff with it; look at it again first",
			b.Ref, shown.BaseRef, b.Base)
	}
	return b.CheckHead(cmp.Or(shown.Head, b.Head))
}

// FreshnessResult is a review's freshness, with its grounds.
type FreshnessResult struct {
	Freshness    Freshness
	ChangedFiles []string `json:",omitempty"`
	Reason       string   `json:",omitempty"` // why it is Unknown
	Retry        bool     `json:",omitempty"` // the reason may pass
}

// Review is someone's standing approval or request for changes.
type Review struct {
	ID        ID
	Author    string
	Verdict   Verdict
	Dismissed bool `json:",omitempty"`
	At        time.Time
	Of        Revision // what was reviewed; no Head if that cannot be told
	FreshnessResult
	NewBase  bool `json:",omitempty"` // the base has been swapped or rewritten since
	CoAuthor bool `json:",omitempty"` // the reviewer also wrote or pushed commits
	Recorded bool `json:",omitempty"` // it is the user's, and revq has noted what it was of
	ByReader bool `json:",omitempty"` // the reviewer cannot push, so the verdict neither blocks nor counts
}

// Counts reports whether GitHub heeds the verdict.
func (r Review) Counts() bool { return !r.Dismissed && !r.ByReader }

// Blocks reports whether it is a request for changes that stands in the way of a merge.
func (r Review) Blocks() bool { return r.Verdict == ChangesRequested && r.Counts() }

// Stale reports whether the head has moved since.
func (r Review) Stale() bool { return r.Freshness != Current }

// NeedsFreshness reports whether working out the freshness is still worth a try.
func (r Review) NeedsFreshness() bool { return r.Freshness == Unknown && (r.Reason == "" || r.Retry) }

// WithHead gives the review the freshness that needs no diff.
func (r Review) WithHead(head diff.OID) Review {
	switch {
	case r.Of.Head == head && !r.NewBase:
		r.FreshnessResult = FreshnessResult{Freshness: Current}
	case r.Of.Head == "":
		const reason = "GitHub no longer says which commit was reviewed"
		r.FreshnessResult = FreshnessResult{Freshness: Unknown, Reason: reason}
	default:
		r.FreshnessResult = FreshnessResult{Freshness: Unknown}
	}
	return r
}

// LatestReviews finds each reviewer's latest verdict, dismissed ones included. Events are oldest first.
func LatestReviews(events []Event, head diff.OID) []Review {
	verdictBeforeDismissal := map[ID]Verdict{}
	for _, event := range events {
		if event.Kind == Dismissed {
			verdictBeforeDismissal[event.Review] = event.Verdict
		}
	}
	var reviews []Review
	for _, event := range events {
		if event.Kind != Reviewed {
			continue
		}
		verdict := event.Verdict
		if event.Dismissed {
			verdict = verdictBeforeDismissal[event.Review]
		}
		if verdict != Approved && verdict != ChangesRequested {
			continue
		}
		reviews = slices.DeleteFunc(reviews, func(r Review) bool { return r.Author == event.Actor })
		reviews = append(reviews, Review{
			ID:        event.Review,
			Author:    event.Actor,
			Verdict:   verdict,
			Dismissed: event.Dismissed,
			ByReader:  event.ByReader,
			At:        event.At,
			Of:        Revision{Head: event.Commit},
		})
	}
	for i, review := range reviews {
		of := baseAt(review.At, events)
		of.Head, of.AltHead = reviewedHead(review, events)
		review.Of = of
		review.NewBase = review.Of.Base != ""
		reviews[i] = review.WithHead(head)
	}
	return reviews
}

// reviewedHead works out from the timeline which head was reviewed, since GitHub may move an approval
// to a later commit. If only a commit's own date contradicts GitHub, altHead is the commit that GitHub names.
func reviewedHead(review Review, events []Event) (head, altHead diff.OID) {
	claimed := review.Of.Head
	var firstPush *Event
	var latest diff.OID // the last commit that existed at the time
	var pushedLater, datedLater bool
	for i, event := range events {
		switch later := event.At.After(review.At); {
		case event.Kind == ForcePushed && later:
			if firstPush == nil {
				firstPush = &events[i]
			}
			pushedLater = pushedLater || event.Commit == claimed
		case event.Kind == Reviewed && event.Review == review.ID:
			datedLater = event.CommitMade.After(review.At)
		case event.Kind == Committed && !later:
			latest = event.Commit
		}
	}
	if !pushedLater { // the author's clock may have been fast
		altHead = claimed
	}
	switch {
	case claimed != "" && !pushedLater && !datedLater:
		return claimed, ""
	case firstPush != nil && !firstPush.CommitMade.After(review.At):
		return firstPush.Before, altHead
	case firstPush == nil && claimed != "" && latest != claimed:
		return latest, altHead
	}
	return "", ""
}

// baseAt names the base of that time, if it has since been swapped or rewritten.
func baseAt(when time.Time, events []Event) Revision {
	for _, event := range events {
		switch {
		case !event.At.After(when):
		case event.Kind == Retargeted:
			return Revision{Base: event.From, AsOf: when}
		case event.Kind == BaseForcePushed:
			return Revision{Base: string(event.Before)}
		}
	}
	return Revision{}
}

// Requested dates each open review request by the last time it was made.
func Requested(reviewers []string, events []Event, created time.Time) []Request {
	var requests []Request
	for _, reviewer := range reviewers {
		request := Request{Reviewer: reviewer, Since: created}
		for _, event := range events {
			if event.Kind == ReviewRequested && event.Text == reviewer {
				request.Since = event.At
				request.By = event.Actor
			}
		}
		requests = append(requests, request)
	}
	return requests
}

// Contributed reports whether someone wrote or pushed any of the commits.
func Contributed(login string, events []Event) bool {
	return slices.ContainsFunc(events, func(e Event) bool {
		pushed := e.Kind == ForcePushed && e.Actor == login
		wrote := e.Kind == Committed && slices.Contains(e.Writers, login)
		return pushed || wrote
	})
}
