package pulls

import (
	"cmp"
	"slices"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/service/analysis"
)

// Each merge function takes the stored row, which may be nil, and something that was just read. It
// returns the stored row itself if nothing changes, and never alters it.

// mergeListing keeps of the stored row only what is still true, and asks for the rest to be read.
func mergeListing(stored *pr.Pull, listed pr.Brief) *pr.Pull {
	row := &pr.Pull{Brief: listed, CI: ci.Summary{State: ci.Unknown}, Hidden: pr.Scan{}.WithNames(listed)}
	if stored == nil || stored.ID != listed.ID {
		return row
	}
	if stored.State == pr.Merged && listed.State == pr.Closed {
		listed.State = pr.Merged // a bot landed it
	}
	if stored.Brief == listed || listed.Updated.Before(stored.Updated) {
		return stored
	}
	if stored.SameCommits(listed) {
		edited := *stored
		edited.Brief = listed
		edited.Fingerprint = ""
		if !sameNames(stored.Brief, listed) {
			edited.Hidden = row.Hidden
		}
		return &edited
	}
	row.Labels = stored.Labels
	row.Requests = stored.Requests
	row.Mine = stored.Mine
	row.Leads = stored.Leads
	row.Talk = stored.Talk
	row.Association = stored.Association
	row.Permission = stored.Permission
	for _, review := range stored.Reviews {
		review.NewBase = review.NewBase || stored.Base != listed.Base
		row.Reviews = append(row.Reviews, review.WithHead(listed.Head))
	}
	return row
}

func sameNames(a, b pr.Brief) bool { return a.Title == b.Title && a.Branch == b.Branch }

// mergePoll marks the row to be read again if its fingerprint has changed, or the conventions have.
func mergePoll(stored, polled *pr.Pull, ciRules func(*pr.Pull) string) *pr.Pull {
	row := *mergeListing(stored, polled.Brief)
	if row.Fingerprint != polled.Fingerprint || row.CIRules != ciRules(&row) {
		row.Fingerprint = ""
	}
	row.Merge = polled.Merge
	isSameBrief := stored != nil && row.Brief == stored.Brief
	if isSameBrief && row.Fingerprint == stored.Fingerprint && row.Merge == stored.Merge {
		return stored
	}
	return &row
}

// mergeSignals takes a whole row, whether it was read by itself or as part of the details.
func mergeSignals(stored, read *pr.Pull, now time.Time) *pr.Pull {
	row := *read
	row.Hidden = row.Hidden.ForRow()
	row.Risks = row.Risks.ForRow()
	if row.Talk.Partial {
		row.Talk = pr.Talk{} // it is read again by itself, which asks for less
	}
	if stored == nil {
		return &row
	}
	if stored.IsReadAfter(read, now) || stored.Updated.After(read.Updated) {
		return stored
	}
	keepKnownCI(&row, stored)
	if stored.SameCommits(row.Brief) {
		row.Stake = stored.Stake
	}
	row.Talk = laterTalk(stored.Talk, row.Talk)
	return &row
}

// keepKnownCI carries over what more requests found out about CI, while it is still true.
func keepKnownCI(row, stored *pr.Pull) {
	sameChecks := row.CIDigest != "" && row.CIDigest == stored.CIDigest && !stored.NeedsJobs
	sameGates := row.CIRules == stored.CIRules && row.Base == stored.Base && slices.Equal(row.Labels, stored.Labels)
	looksGreen := stored.CI.State == ci.Passing || stored.CI.State == ci.None
	switch {
	case row.NeedsJobs && sameChecks && sameGates:
		row.CI = stored.CI
		row.NeedsJobs = false
	case row.NeedsJobs && row.Head == stored.Head && !looksGreen:
		row.CI = stored.CI // until the jobs are read, so that the row does not flicker
		row.CI.HasHistory = false
	case sameChecks && stored.CI.HasHistory && !row.CI.HasHistory:
		row.CI.Flaky = stored.CI.Flaky
		row.CI.HasHistory = true
	}
}

// mergeJobs takes the CI of a copy of the row whose jobs have been read, at the head that it names.
func mergeJobs(stored, settled *pr.Pull) *pr.Pull {
	isOvertaken := stored == nil || !stored.NeedsJobs || !stored.ReadAt.Equal(settled.ReadAt)
	if isOvertaken {
		return stored
	}
	row := *stored
	if settled.Head != stored.Head {
		row.Fingerprint = ""
		return &row
	}
	row.CI = settled.CI
	row.CIDigest = settled.CIDigest
	row.CIRules = settled.CIRules
	row.NeedsJobs = false
	return &row
}

// mergeTalk takes a conversation, and the listing's fields that came with it.
func mergeTalk(stored, read *pr.Pull) *pr.Pull {
	row := *mergeListing(stored, read.Brief)
	row.Talk = laterTalk(row.Talk, read.Talk)
	return &row
}

// laterTalk goes by GitHub's clock. Resolving a thread does not move that, so between equals it goes by this one.
func laterTalk(stored, read pr.Talk) pr.Talk {
	if cmp.Or(read.AsOf.Compare(stored.AsOf), read.ReadAt.Compare(stored.ReadAt)) < 0 {
		return stored
	}
	return read
}

// mergePlainReview takes what was worked out for a review with no verdict, if it is still the user's last.
func mergePlainReview(stored, judged *pr.Pull) *pr.Pull {
	if stored == nil || !stored.SameCommits(judged.Brief) {
		return stored
	}
	if review := stored.Talk.PlainReview; review == nil || review.ID != judged.Talk.PlainReview.ID {
		return stored
	}
	row := *stored
	row.Talk.PlainReview = judged.Talk.PlainReview
	return &row
}

// mergeScan takes a scan only if the row still has the commits and the names that were scanned.
func mergeScan(stored *pr.Pull, scanned pr.Brief, found analysis.Inspection) *pr.Pull {
	isOfRow := stored != nil && stored.SameCommits(scanned) && sameNames(stored.Brief, scanned)
	if !isOfRow || found.Hidden.Status == pr.Unscanned {
		return stored
	}
	if !stored.Hidden.IsDue() && stored.Risks.Rules == found.Risks.Rules {
		return stored
	}
	row := *stored
	row.Hidden = found.Hidden.ForRow()
	row.Risks = found.Risks.ForRow()
	row.Reading = found.Reading
	return &row
}

// mergeStake takes whether the user owns any file, if the row still has the commits that this was found for.
func mergeStake(stored *pr.Pull, read pr.Brief, stake owners.Stake) *pr.Pull {
	if stored == nil || !stored.SameCommits(read) {
		return stored
	}
	row := *stored
	row.Stake = stake
	return &row
}

// mergeFreshness takes what was worked out for the reviews that the row still has, at the same commits.
func mergeFreshness(stored, judged *pr.Pull) *pr.Pull {
	if stored == nil || !stored.SameCommits(judged.Brief) {
		return stored
	}
	row := *stored
	row.Reviews = slices.Clone(stored.Reviews)
	for i := range row.Reviews {
		review := &row.Reviews[i]
		if result, ok := findReview(judged.Reviews, review.ID); ok {
			review.Of = result.Of
			review.FreshnessResult = result.FreshnessResult
			review.Recorded = result.Recorded
		}
	}
	return &row
}

func findReview(reviews []pr.Review, id pr.ID) (pr.Review, bool) {
	at := slices.IndexFunc(reviews, func(r pr.Review) bool { return r.ID == id })
	if at < 0 {
		return pr.Review{}, false
	}
	return reviews[at], true
}

// replacesDetails is false if the stored details are a later read, or the same read with more added.
func replacesDetails(stored, read *pr.Detail, now time.Time) bool {
	switch {
	case stored == nil:
		return true
	case stored.ReadAt.Equal(read.ReadAt):
		return read.CI.HasBlame || !stored.CI.HasBlame
	}
	return !stored.IsReadAfter(&read.Pull, now)
}

// keepJobHistory spares new details the requests for their jobs' attempts, if no job has changed.
func keepJobHistory(read, stored *pr.Detail) {
	if stored == nil || stored.Head != read.Head || !stored.CI.HasHistory {
		return
	}
	if slices.EqualFunc(stored.Jobs, read.Jobs, sameAttempt) {
		read.Jobs = stored.Jobs
		read.Annotations = stored.Annotations
		read.CI = stored.CI
	}
}

func sameAttempt(a, b ci.Job) bool {
	sameRun := a.Key() == b.Key() && a.ID == b.ID && a.URL == b.URL
	sameResult := a.State == b.State && a.Ended.Equal(b.Ended)
	return sameRun && sameResult && a.Required == b.Required && a.NotCI == b.NotCI
}

// keepRowAnalysis gives stored details what only the row remembers: why an analysis failed.
func keepRowAnalysis(d *pr.Detail, row *pr.Pull) {
	if row == nil || !row.SameCommits(d.Brief) {
		return
	}
	d.Hidden = row.Hidden
	d.Risks = row.Risks
	d.Reading = row.Reading
	for i := range d.Reviews {
		if review, ok := findReview(row.Reviews, d.Reviews[i].ID); ok && review.Retry {
			d.Reviews[i].FreshnessResult = review.FreshnessResult
		}
	}
}

// isUpToDate reports whether reading the details again would bring nothing that the row knows of.
func isUpToDate(d *pr.Detail, row *pr.Pull) bool {
	sameFingerprint := row.Fingerprint != "" && d.Fingerprint == row.Fingerprint
	sameCI := d.CIDigest == row.CIDigest && d.CIRules == row.CIRules
	return sameFingerprint && sameCI && !d.Incomplete
}
