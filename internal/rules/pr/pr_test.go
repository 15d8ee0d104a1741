package pr

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
)

func at(minute int64) time.Time { return time.Unix(minute*60, 0) }

func TestWhatWasReviewed(t *testing.T) {
	approval := func(commit diff.OID, made int64) Event {
		return Event{Kind: Reviewed, Actor: "me", Review: "r", Verdict: Approved, At: at(10), Commit: commit, CommitMade: at(made)}
	}
	push := Event{Kind: ForcePushed, At: at(20), Before: "a", Commit: "head", CommitMade: at(5)}
	for name, c := range map[string]struct {
		events []Event
		want   diff.OID
	}{
		"on the head":                       {[]Event{approval("head", 5)}, "head"},
		"a later comment changes nothing":   {[]Event{approval("a", 5), {Kind: Reviewed, Actor: "me", Verdict: Commented, At: at(30), Commit: "head"}}, "a"},
		"moved by GitHub after a rebase":    {[]Event{approval("head", 20), push}, "a"},
		"moved, to a commit with old dates": {[]Event{approval("head", 1), push}, "a"},
		"moved after a merge of the base":   {[]Event{approval("head", 20), {Kind: Committed, At: at(5), Commit: "a"}, {Kind: Committed, At: at(20), Commit: "head"}}, "a"},
		"moved, past a commit never seen":   {[]Event{approval("head", 20), {Kind: ForcePushed, At: at(20), Before: "b", Commit: "head", CommitMade: at(15)}}, ""},
		"collected":                         {[]Event{approval("", 0)}, ""},
	} {
		reviews := LatestReviews(c.events, "head")
		if len(reviews) != 1 || reviews[0].Of.Head != c.want || reviews[0].Stale() != (c.want != "head") {
			t.Errorf("%s: got %+v, want a review of %q", name, reviews, c.want)
		}
	}
	dismissed := LatestReviews([]Event{{Kind: Reviewed, Review: "r", Dismissed: true, Commit: "a"}, {Kind: Dismissed, Review: "r", Verdict: Approved}, {Kind: Retargeted, At: at(1), From: "old"}}, "head")
	if len(dismissed) != 1 || dismissed[0].Verdict != Approved || !dismissed[0].Dismissed || dismissed[0].Of.Base != "old" {
		t.Errorf("a dismissed approval on another base gave %+v", dismissed)
	}
}

func TestFoldingLosesNothingAndHidesNobody(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	voices := map[string]CommentClass{"person": Person, "report": Report, "chatter": Chatter, "command": Command}
	for range 500 {
		events := make([]Event, r.IntN(20))
		for i := range events {
			events[i] = Event{Kind: []Kind{IssueCommented, IssueCommented, ForcePushed, Committed}[r.IntN(4)], Actor: []string{"person", "report", "chatter", "command"}[r.IntN(4)]}
		}
		next := 0
		for _, entry := range Fold(events, func(e Event) CommentClass { return voices[e.Actor] }) {
			for i, e := range events[entry.First:][:entry.Count] {
				isLatestReport := e.Actor == "report" && !slices.ContainsFunc(events[entry.First+i+1:], func(e Event) bool { return e.Kind == IssueCommented && e.Actor == "report" })
				if entry.Quiet && e.Kind == IssueCommented && (e.Actor == "person" || isLatestReport) || entry.First != next {
					t.Fatalf("%+v folds %+v", entry, e)
				}
			}
			next += entry.Count
		}
		if next != len(events) {
			t.Fatalf("%d of %d events are in the timeline", next, len(events))
		}
	}
}

func TestWhatIsNotScannedIsNotClean(t *testing.T) {
	exists := diff.Entry{ID: "x", Mode: diff.Regular}
	for name, c := range map[string]struct {
		set  diff.Set
		want ScanStatus
	}{
		"an image":          {diff.Set{Files: []diff.File{{Path: "a.png", New: exists, Binary: true}}}, Complete},
		"a NUL in a .py":    {diff.Set{Files: []diff.File{{Path: "a.py", New: exists, Binary: true}}}, Partial},
		"content not read":  {diff.Set{Files: []diff.File{{Path: "a.py", New: exists, Gap: "too large"}}}, Partial},
		"a broken patch":    {diff.Set{Files: []diff.File{{Path: "a.py", New: exists, Patch: "@@ -0,0 +1,9 @@\n+é"}}}, Partial},
		"a list that's cut": {diff.Set{Cut: true}, Partial},
	} {
		if scan := ScanFiles(&c.set); scan.Status != c.want || scan.Safe() != (c.want == Complete) {
			t.Errorf("%s: got %s", name, scan.Status)
		}
	}
	flood := diff.Format(diff.Compare("old\u202e\n", strings.Repeat("\ufeffa\n", 2*MaxFindings)+"b\u202ec\n"))
	scan := ScanFiles(&diff.Set{Files: []diff.File{{Path: "a.py", New: exists, Patch: flood}}}).WithNames(Brief{Title: "x\u200by"})
	if scan.Counts[hidden.Danger] != 2 || scan.Findings[0].Place() != "a.py:2001:2" || scan.Omitted() != MaxFindings {
		t.Errorf("a flood of notes gave %v, first %v", scan.Counts, scan.Findings[0])
	}
}

func TestNextStep(t *testing.T) {
	for want, change := range map[string]func(*Detail){
		"your turn: ready to merge":                         func(*Detail) {},
		"your turn: needs a review":                         func(d *Detail) { d.Decision, d.Requests = ReviewRequired, []Request{{Reviewer: "me"}} },
		"the author's turn: conflicts with main":            func(d *Detail) { d.Merge = MergeConflict },
		"the author's turn: 1 commit without Signed-off-by": func(d *Detail) { d.Trailer.Name, d.Events = "Signed-off-by", []Event{{Kind: Committed}} },
		"waiting for CI: 2 required jobs not finished":      func(d *Detail) { d.CI.RequiredUnfinished = 2 },
		"your turn: can be merged, but no checks have run":  func(d *Detail) { d.CI.State = ci.None },
	} {
		d := &Detail{Pull: Pull{Permission: Write, Brief: Brief{State: Open, Base: "main"}, ReadAt: at(1), Merge: MergeReady, CI: ci.Summary{State: ci.Passing}}}
		change(d)
		if d.Next("me").String() != want {
			t.Errorf("got %q, want %q", d.Next("me"), want)
		}
	}
}

func TestReferencesAsPeoplePasteThem(t *testing.T) {
	for _, text := range []string{"a/b#7", " https://github.com/a/b/pull/7/files#diff-1 ", "github.com/a/b/pull/7?w=1"} {
		if ref, _, err := ParseRef(text); ref != (Ref{"a/b", 7}) {
			t.Errorf("ParseRef(%q) = %v, %v", text, ref, err)
		}
	}
	for _, text := range []string{"a/b/", "git@github.com:a/b.git", "https://www.github.com/a/b/pulls", "ssh://git@github.com/a/b"} {
		if repo, _, err := ParseRepo(text); repo != "a/b" {
			t.Errorf("ParseRepo(%q) = %q, %v", text, repo, err)
		}
	}
	for _, text := range []string{"a/b", "a/b#0", "a/..#1", "a/b c#1", "a/*#1", "https://github.com/a/b/issues/7"} {
		if ref, _, err := ParseRef(text); err == nil {
			t.Errorf("ParseRef(%q) = %v", text, ref)
		}
	}
}

func FuzzSuggestionRoundTrip(f *testing.F) {
	f.Add("\tx = 1\n```\ny")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		if all := Suggestions("Try this:\n" + Suggest(text)); len(all) != 1 || strings.Join(all[0], "\n") != text {
			t.Fatalf("%q came back as %q", text, all)
		}
	})
}
