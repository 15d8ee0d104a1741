package pulls_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const text = "a\nb\nc\nd\ne\nf\n"

func open(t testing.TB, change fakehub.Files) (*Rig, *fakehub.Pull) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	return New(t, hub), hub.Repo("a/b", fakehub.Files{"src/x.py": text}).Open(fakehub.Pull{Number: 1, Author: "dev"}, change)
}

func TestTheScanReachesEveryFile(t *testing.T) {
	const trick = "x = 1 \u202e+ 2\n"
	many := func(count int) fakehub.Files {
		files := fakehub.Files{"z/last.py": trick}
		for i := range count {
			files[fmt.Sprintf("d%d/f%d.py", i%9, i)] = fmt.Sprintln(i)
		}
		return files
	}
	for want, change := range map[string]fakehub.Files{
		"z/last.py:1:7 past compare's 300":     many(320),
		"z/last.py:1:7 past the 3,000 listed":  many(3020),
		"big.py:70001:7 with no patch or text": {"big.py": strings.Repeat("value = 1\n", 70_000) + trick},
		"latin.py:2:7 beside invalid bytes":    {"latin.py": "# caf\xe9\n" + trick},
	} {
		if testing.Short() && len(change) > 1000 {
			continue
		}
		rig, _ := open(t, change)
		if scan := rig.Read("a/b", 1).Hidden; scan.Status != pr.Complete || len(scan.Findings) == 0 || !strings.HasPrefix(want, scan.Findings[0].Place()+" ") {
			t.Errorf("%s: got %+v", want, scan)
		}
	}
}

func TestAFailedScanIsPartialAndIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, _ := open(t, fakehub.Files{"big.py": strings.Repeat("value = 1\n", 20_000)})
		rig.Network.Break(On("Blobs", 99, Answer(500, "")))
		_, err := rig.Reviews.Post(t.Context(), review.Order{Ref: pr.Ref{Repo: "a/b", Number: 1}, Verdict: pr.Approved})
		Says(t, err, "not complete")
		rig.Network.Break(nil)
		if got := rig.Read("a/b", 1).Hidden.Status; got != pr.Complete {
			t.Errorf("afterwards the scan is %s", got)
		}
	})
}

// judge returns the verdict after a rebase, and the requests that it took beyond the pull request's own diff.
func judge(t testing.TB, upstream fakehub.Files) (*Rig, pr.Review, []Request) {
	rig, p := open(t, fakehub.Files{"src/x.py": "A" + text})
	p.Review("other", "APPROVED", "").Rebase(upstream, nil)
	d, err := rig.Pulls.Refresh(t.Context(), pr.Ref{Repo: "a/b", Number: 1})
	Must(t, err)
	rig.Analysis.Scan(t.Context(), d.Brief)
	rig.Network.Take()
	return rig, rig.Pulls.Analyze(t.Context(), &d.Pull).Reviews[0], rig.Network.Take()
}

func TestAVerdictIsCheapAndWorkedOutOnce(t *testing.T) {
	rig, verdict, requests := judge(t, fakehub.Files{"other.py": "1\n"})
	if verdict.Freshness != pr.Rebased || len(requests) > 3 {
		t.Errorf("got %s in %d requests", verdict.Freshness, len(requests))
	}
	rig.Read("a/b", 1) // looks for CODEOWNERS
	rig = rig.Again()
	if got := rig.Read("a/b", 1).Reviews[0].Freshness; got != pr.Rebased || len(rig.Network.Take()) != 1 {
		t.Errorf("the second time gave %s, or took more than the one read", got)
	}
}

func BenchmarkVerdict(b *testing.B) {
	for name, upstream := range map[string]fakehub.Files{"untouched": {"other.py": "1\n"}, "touched": {"src/x.py": text + "g\n"}} {
		b.Run(name, func(b *testing.B) {
			var requests []Request
			for b.Loop() {
				_, _, requests = judge(b, upstream)
			}
			b.ReportMetric(float64(len(requests)), "requests")
		})
	}
}

func TestMyVerdictOutlivesItsCommitAndTheCache(t *testing.T) {
	rig, p := open(t, fakehub.Files{"src/x.py": "A" + text})
	reviewed := p.Review("other", "APPROVED", "").Head.ID
	_, err := rig.Reviews.Post(t.Context(), review.Order{Ref: pr.Ref{Repo: "a/b", Number: 1}, Verdict: pr.Approved})
	Must(t, err)
	p.Rebase(fakehub.Files{"src/x.py": text + "g\n"}, nil)
	rig.Hub.Collect(reviewed)
	rig.Store.Close()
	Must(t, os.RemoveAll(rig.Dirs.Cache))
	if got := rig.Again().Read("a/b", 1).Reviews; got[1].Freshness != pr.Rebased || got[1].Of.Head != reviewed {
		t.Errorf("my review is %+v", got[1])
	}
}

func TestAnUnreadableCommitIsUnknownWithItsReason(t *testing.T) {
	rig, p := open(t, fakehub.Files{"src/x.py": "A" + text})
	reviewed := p.Review("other", "APPROVED", "").Head.ID
	p.Rebase(nil, nil)
	rig.Hub.Collect(reviewed)
	if got := rig.Read("a/b", 1).Reviews[0]; got.Freshness != pr.Unknown || !strings.Contains(got.Reason, "no longer has") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryCheckIsRead(t *testing.T) {
	for _, count := range []int{150, 250} {
		rig, p := open(t, fakehub.Files{"n": "1"})
		for i := range count {
			p.Run(fakehub.Job{Workflow: "CI", Name: fmt.Sprint(i), State: map[bool]string{true: "FAILURE", false: "SUCCESS"}[i == 120]})
		}
		rows, err := rig.GitHub.Signals(t.Context(), []pr.ID{rig.Read("a/b", 1).ID})
		Must(t, err)
		if rows[0].CI.Total != count || rows[0].Jobs[0].Name != "120" {
			t.Errorf("of %d checks, got %+v", count, rows[0].CI)
		}
	}
}

func TestWhoseFaultItIs(t *testing.T) {
	rig := New(t, demo.New())
	jobs := rig.Read("orbitnet/kernels", 2203).Jobs
	if jobs[0].Tries() != 3 || jobs[0].Blame != (ci.Blame{Base: ci.BaseRun{State: ci.None}, Others: 1, Compared: 1}) || !slices.ContainsFunc(jobs, ci.Job.Flaky) {
		t.Errorf("got %+v", jobs)
	}
	if !rig.Read("orbitnet/zoo", 57).Jobs[0].Blame.OnBase {
		t.Error("a failure on the base branch was missed")
	}
}

func TestAWatchGivesEachNoticeOnce(t *testing.T) {
	rig, p := open(t, fakehub.Files{"n": "1"})
	p.Run(fakehub.Job{Name: "gpu", State: "PENDING"})
	_, err := rig.Marks.Watch(&rig.Read("a/b", 1).Pull)
	Must(t, err)
	var notices []string
	for _, happen := range []func(){func() { p.Pass("", "gpu") }, func() {}, func() { p.Push("more", nil) }} {
		happen()
		rig.Read("a/b", 1)
		notices = append(notices, rig.Marks.Notices()...)
	}
	if want := []string{"a/b#1: CI ended, passing", "a/b#1 was pushed to"}; !slices.Equal(notices, want) {
		t.Errorf("got %q", notices)
	}
}

func TestANewBaseIsANewChangeEvenOnTheSameHead(t *testing.T) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	repo := hub.Repo("a/b", nil)
	repo.Open(fakehub.Pull{Number: 1, Branch: "below"}, fakehub.Files{"unread.py": "x\n"})
	stacked := repo.Open(fakehub.Pull{Number: 2, Base: "below"}, fakehub.Files{"read.py": "y\n"}).Review("other", "APPROVED", "")
	rig := New(t, hub)
	Must(t, rig.Marks.MarkSeen(rig.Read("a/b", 2).Brief))
	stacked.Retarget("main")
	if got := rig.Read("a/b", 2).Reviews[0]; got.Freshness != pr.Changed || !slices.Equal(got.ChangedFiles, []string{"unread.py"}) {
		t.Errorf("got %+v", got)
	}
	_, err := rig.Reviews.Post(t.Context(), review.Order{Ref: pr.Ref{Repo: "a/b", Number: 2}, Verdict: pr.Approved})
	Says(t, err, "changed from below to main")
}

func TestAFormerBaseIsTrustedOnlyAsFarAsItsHistoryIsKnown(t *testing.T) {
	for base, want := range map[string]pr.Freshness{"main": pr.Rebased, "below": pr.Rebased, "untraced": pr.Unknown} {
		hub := fakehub.New("me")
		hub.Ago(time.Hour)
		repo := hub.Repo("a/b", nil)
		below := repo.Open(fakehub.Pull{Number: 1, Base: "next", Branch: "below"}, nil)
		p := repo.Open(fakehub.Pull{Number: 2, Base: base}, fakehub.Files{"a.py": "a\n"}).Push("more", fakehub.Files{"b.py": "b\n"})
		p.Review("other", "APPROVED", "").Retarget("next").Rebase(fakehub.Files{"c.py": "c\n"}, nil)
		below.Rebase(nil, fakehub.Files{"d.py": "d\n"})
		if got := New(t, hub).Read("a/b", 2).Reviews[0]; got.Freshness != want {
			t.Errorf("from %s: got %+v", base, got)
		}
	}
}

func TestAFastClockHidesNoRevert(t *testing.T) {
	rig, p := open(t, fakehub.Files{"src/x.py": "A" + text})
	rig.Hub.Ago(time.Minute)
	p.Push("check", fakehub.Files{"src/x.py": "A" + text + "check()\n"})
	rig.Hub.Ago(30 * time.Minute)
	p.Review("other", "APPROVED", "")
	rig.Hub.Ago(0)
	p.Push("revert", fakehub.Files{"src/x.py": "A" + text})
	if got := rig.Read("a/b", 1).Reviews[0]; got.Freshness != pr.Changed {
		t.Errorf("got %+v", got)
	}
}

func TestEnrichingWritesNothingToTheDetailsThatAreOnScreen(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Review("amy", "APPROVED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "why?"})
	shown, err := s.Pulls.Refresh(t.Context(), s.Ref)
	Must(t, err)
	// Each is false of this pull request, so a write would turn it back.
	marks := []*bool{&shown.Events[0].Bot, &shown.Threads[0].Comments[0].Bot, &shown.Reviews[0].CoAuthor}
	for _, mark := range marks {
		*mark = true
	}
	s.Pulls.Enrich(t.Context(), shown)
	for i, mark := range marks {
		if !*mark {
			t.Errorf("mark %d was written to", i)
		}
	}
}
