package pulls

import (
	"fmt"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/analysis"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// edit changes a copy of the usual row.
type edit func(*pr.Pull)

// row is green, scanned, approved and fingerprinted, and was read an hour before noon.
func row(edits ...edit) *pr.Pull {
	p := &pr.Pull{
		Brief:  pr.Brief{ID: "P", Title: "Fix", State: pr.Open, Base: "main", Head: "h1", Updated: noon.Add(-2 * time.Hour)},
		ReadAt: noon.Add(-time.Hour), Fingerprint: "f1", CIDigest: "c1",
		CI: ci.Summary{State: ci.Passing}, Hidden: pr.Scan{Status: pr.Complete},
		Reviews: []pr.Review{{ID: "R", Of: pr.Revision{Head: "h1"}, FreshnessResult: pr.FreshnessResult{Freshness: pr.Current}}},
	}
	for _, edit := range edits {
		edit(p)
	}
	return p
}

func updated(p *pr.Pull)     { p.Updated = p.Updated.Add(time.Minute) }
func readLater(p *pr.Pull)   { p.ReadAt = p.ReadAt.Add(time.Minute) }
func misdated(p *pr.Pull)    { p.ReadAt = noon.Add(time.Hour) }
func retitled(p *pr.Pull)    { p.Title = "Other" }
func retargeted(p *pr.Pull)  { p.Base = "stable" }
func red(p *pr.Pull)         { p.CI.State = ci.Failing }
func newChecks(p *pr.Pull)   { p.CIDigest = "c2" }
func newRules(p *pr.Pull)    { p.CIRules = "r2" }
func hasNews(p *pr.Pull)     { p.Fingerprint = "f2" }
func unscanned(p *pr.Pull)   { p.Hidden = pr.Scan{} }
func landedByBot(p *pr.Pull) { p.State = pr.Merged }
func closed(p *pr.Pull)      { p.State = pr.Closed }
func rebased(p *pr.Pull)     { p.Reviews[0].Freshness = pr.Rebased }

func pushed(p *pr.Pull) {
	p.Head = "h2"
	updated(p)
}

func needsJobs(p *pr.Pull) {
	p.NeedsJobs = true
	p.CI.State = ci.Unknown
}

// describe gives a row's head, state, CI, scan and review, and what is still to be read.
func describe(p *pr.Pull) string {
	if p == nil {
		return "none"
	}
	text := fmt.Sprint(p.Head, " ", p.State, " ", p.CI.State, " ", p.Hidden.Status)
	for _, review := range p.Reviews {
		text += fmt.Sprint(" ", review.Freshness)
	}
	if p.Fingerprint == "" {
		text += ", read again"
	}
	if p.NeedsJobs {
		text += ", read jobs"
	}
	return text
}

func TestARowTakesOnlyWhatIsNewerAndKeepsOnlyWhatIsTrue(t *testing.T) {
	const usual = "h1 open passing complete current"
	poll := func(stored, polled *pr.Pull) *pr.Pull {
		return mergePoll(stored, polled, func(*pr.Pull) string { return "" })
	}
	complete := analysis.Inspection{Hidden: pr.Scan{Status: pr.Complete}}
	for _, c := range []struct {
		name string
		got  *pr.Pull
		want string
	}{
		{"a first listing", mergeListing(nil, row().Brief), "h1 open unknown unscanned, read again"},
		{"the same listing", mergeListing(row(), row().Brief), usual},
		{"a lagging listing", mergeListing(row(pushed), row().Brief), "h2 open passing complete current"},
		{"a listed comment", mergeListing(row(), row(updated).Brief), usual + ", read again"},
		{"a listed title", mergeListing(row(), row(retitled).Brief), "h1 open passing unscanned current, read again"},
		{"a listed push", mergeListing(row(), row(pushed).Brief), "h2 open unknown unscanned unknown, read again"},
		{"a bot's merge, listed", mergeListing(row(landedByBot), row(closed).Brief), "h1 merged passing complete current"},

		{"a quiet poll", poll(row(), row()), usual},
		{"a poll with news", poll(row(), row(hasNews)), usual + ", read again"},
		{"a poll under other conventions", poll(row(newRules), row()), usual + ", read again"},

		{"later signals", mergeSignals(row(), row(readLater, red), noon), "h1 open failing complete current"},
		{"overtaken signals", mergeSignals(row(readLater), row(red), noon), usual},
		{"signals from before a listing", mergeSignals(row(updated), row(readLater, red), noon), usual},
		{"a clock set back", mergeSignals(row(misdated), row(red), noon), "h1 open failing complete current"},
		{"the same checks", mergeSignals(row(), row(needsJobs), noon), usual},
		{"new checks on green", mergeSignals(row(), row(needsJobs, newChecks), noon), "h1 open unknown complete current, read jobs"},
		{"new conventions on green", mergeSignals(row(), row(needsJobs, newRules), noon), "h1 open unknown complete current, read jobs"},
		{"new checks on red", mergeSignals(row(red), row(needsJobs, newChecks), noon), "h1 open failing complete current, read jobs"},

		{"jobs", mergeJobs(row(needsJobs), row()), usual},
		{"overtaken jobs", mergeJobs(row(needsJobs, readLater), row()), "h1 open unknown complete current, read jobs"},
		{"jobs of a later head", mergeJobs(row(needsJobs), row(pushed)), "h1 open unknown complete current, read again, read jobs"},

		{"a scan", mergeScan(row(unscanned), row().Brief, complete), usual},
		{"a scan of an earlier head", mergeScan(row(unscanned, pushed), row().Brief, complete), "h2 open passing unscanned current"},
		{"a scan of an earlier title", mergeScan(row(unscanned, retitled), row().Brief, complete), "h1 open passing unscanned current"},
		{"a scan of a row that is gone", mergeScan(nil, row().Brief, complete), "none"},

		{"freshness", mergeFreshness(row(), row(rebased)), "h1 open passing complete rebased"},
		{"freshness at an earlier head", mergeFreshness(row(pushed), row(rebased)), "h2 open passing complete current"},
	} {
		if got := describe(c.got); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func details(edits ...edit) *pr.Detail { return &pr.Detail{Pull: *row(edits...), Body: "text"} }

func TestDetailsAreReplacedOnlyByALaterOrFullerRead(t *testing.T) {
	blamed := func(p *pr.Pull) { p.CI.HasBlame = true }
	for name, c := range map[string]struct {
		stored, read *pr.Detail
		want         bool
	}{
		"the first":              {nil, details(), true},
		"a later read":           {details(blamed), details(readLater), true},
		"an earlier read":        {details(readLater), details(blamed), false},
		"more of the same read":  {details(), details(blamed), true},
		"less of the same read":  {details(blamed), details(), false},
		"after a clock set back": {details(misdated), details(), true},
	} {
		if got := replacesDetails(c.stored, c.read, noon); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func stored(edits ...edit) Snapshot {
	return Snapshot{Detail: details(edits...), Extent: Details, row: row(edits...)}
}

func TestAnOpenScreenKeepsItsHeadAndLearnsOfANewerOne(t *testing.T) {
	listedPush := Snapshot{Detail: details(), Extent: Details, row: row(pushed)}
	for _, c := range []struct {
		name          string
		shown, stored Snapshot
		isOffline     bool
		want          string
	}{
		{"nothing yet", Snapshot{}, OfRow(row()), false, "row h1 passing"},
		{"nothing stored", OfRow(row()), Snapshot{}, false, "row h1 passing"},
		{"the row's details", OfRow(row()), stored(), false, "details h1 passing"},
		{"details of an older head", OfRow(row(pushed)), stored(), false, "row h2 passing"},
		{"the same, offline", OfRow(row(pushed)), listedPush, true, "details h1 passing, newer h2"},
		{"a later read", stored(), stored(readLater, red), false, "details h1 failing"},
		{"an earlier read", stored(readLater, red), stored(), false, "details h1 failing"},
		{"a listed push", stored(), listedPush, false, "details h1 passing, newer h2"},
		{"details of a push", stored(), stored(readLater, pushed, red), false, "details h1 passing, newer h2"},
		{"a change of base", stored(), stored(readLater, updated, retargeted), false, "details h1 passing, newer h1"},
		{"a row that lags", OfDetails(details(pushed)), OfRow(row()), false, "details h2 passing"},
	} {
		next := c.shown.Advance(c.stored, c.isOffline, noon)
		got := fmt.Sprint(map[Extent]string{RowOnly: "row ", Details: "details "}[next.Extent], next.Detail.Head, " ", next.Detail.CI.State)
		if newer := next.Newer(); newer != nil {
			got += ", newer " + string(newer.Head)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAPreviewNeverShowsSignalsThatAreBehindItsRow(t *testing.T) {
	for name, newer := range map[string]*pr.Pull{"news": row(hasNews, red), "a push": row(pushed, red)} {
		if d := stored().Preview(newer); d.CI.State != ci.Failing || d.Body != "text" {
			t.Errorf("after %s: CI is %s, and the body %q", name, d.CI.State, d.Body)
		}
	}
	if d := stored().Preview(row(func(p *pr.Pull) { p.ID = "another" })); d.Body != "" {
		t.Errorf("another row has the body %q", d.Body)
	}
}

func TestAnActionUsesDetailsOfTheHeadThatIsShown(t *testing.T) {
	opened, snapshot := details(), stored()
	for name, c := range map[string]struct{ got, want *pr.Detail }{
		"a row that is up to date":   {snapshot.detailsToActOn(row(), nil), snapshot.Detail},
		"a row with news":            {snapshot.detailsToActOn(row(hasNews), nil), nil},
		"a row with no details":      {OfRow(row()).detailsToActOn(row(), nil), nil},
		"opened, and read again":     {snapshot.detailsToActOn(row(), opened), snapshot.Detail},
		"opened, and pushed to":      {stored(pushed).detailsToActOn(row(), opened), opened},
		"opened, and no longer kept": {Snapshot{}.detailsToActOn(row(), opened), opened},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %+v", name, c.got)
		}
	}
}

func TestAnActionIsRefusedIfEitherCopyHasMovedOn(t *testing.T) {
	for name, c := range map[string]struct {
		snapshot  Snapshot
		shown     *pr.Pull
		isRefused bool
	}{
		"neither":                 {stored(), row(), false},
		"the row":                 {Snapshot{Detail: details(), row: row(pushed)}, row(), true},
		"the details, and no row": {OfDetails(details(pushed)), row(), true},
		"a row that lags":         {Snapshot{Detail: details(pushed), row: row()}, row(pushed), false},
	} {
		if err := c.snapshot.checkAsShown(c.shown.Revision()); (err != nil) != c.isRefused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
