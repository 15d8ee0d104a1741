package review_test

import (
	"strings"
	"testing"
	"time"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

var ref = pr.Ref{Repo: "a/b", Number: 1}

func open(t *testing.T, p fakehub.Pull, content string) (*Rig, *fakehub.Pull) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	p.Number = 1
	return New(t, hub), hub.Repo("a/b", fakehub.Files{"old.py": strings.Repeat("keep\n", 30) + "x\n"}).
		Open(p, fakehub.Files{"a.py": content, "old.py": strings.Repeat("keep\n", 30) + "y\n"})
}

func draftOn(t *testing.T, rig *Rig, anchor pr.Anchor) error {
	d := rig.Read("a/b", 1)
	changes, err := rig.Content.Changes(t.Context(), d.Brief)
	Must(t, err)
	draft, err := review.Place(review.NewDraft(d.ID, pr.LineDraft, ""), anchor, changes)
	draft.Body = "on " + anchor.String()
	if err != nil {
		return err
	}
	return rig.Reviews.Save(draft)
}

func TestGuardsPostNothingAndKeepTheMessage(t *testing.T) {
	for says, arrange := range map[string]func(*Rig, *fakehub.Pull){
		"moved from": func(rig *Rig, p *fakehub.Pull) {
			Must(t, rig.Marks.MarkSeen(rig.Read("a/b", 1).Brief))
			p.Push("more", nil)
		},
		"U+202E":        func(_ *Rig, p *fakehub.Pull) { p.Title = "a \u202eb" },
		"your own":      func(_ *Rig, p *fakehub.Pull) { p.Author = "me" },
		"--with-drafts": func(rig *Rig, _ *fakehub.Pull) { Must(t, draftOn(t, rig, pr.Anchor{Path: "a.py"})) },
	} {
		rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\n")
		arrange(rig, p)
		_, err := rig.Reviews.Post(t.Context(), review.Order{Ref: ref, Verdict: pr.Approved, Message: "my words"})
		Says(t, err, says)
		kept, _ := rig.Reviews.Resume(review.NewDraft(rig.Read("a/b", 1).ID, pr.MessageDraft, ""))
		if len(rig.Hub.Writes()) > 0 || kept.Body != "my words" {
			t.Errorf("%s: GitHub has %v, and the draft is %q", says, rig.Hub.Writes(), kept.Body)
		}
	}
}

func TestDraftsFollowTheirLinesOrStayBehind(t *testing.T) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\nb\nc\nd\n")
	Says(t, draftOn(t, rig, pr.Anchor{Path: "old.py", Side: pr.Right, Line: 2}), "outside the pull request's diff")
	Must(t, draftOn(t, rig, pr.Anchor{Path: "a.py", Side: pr.Right, Line: 2, StartSide: pr.Right, StartLine: 1}))
	Must(t, draftOn(t, rig, pr.Anchor{Path: "a.py", Side: pr.Right, Line: 4}))
	Must(t, draftOn(t, rig, pr.Anchor{Path: "old.py", Side: pr.Left, Line: 31}))
	p.Push("more", fakehub.Files{"a.py": "new\na\nb\nc\nD\n"})
	plan, err := rig.Reviews.Post(t.Context(), review.Order{Ref: ref, Verdict: pr.Approved, WithDrafts: true})
	Must(t, err)
	left, _ := rig.Reviews.Drafts(t.Context(), plan.Pull.Brief)
	if got := rig.Hub.Writes()[0].Comments; len(got) != 2 || got[0].StartLine != 2 || got[0].Line != 3 || got[1].Line != 31 || got[1].Side != "LEFT" {
		t.Errorf("GitHub has %+v", got)
	}
	if len(left) != 1 || left[0].Lost != "its lines have changed" {
		t.Errorf("the drafts are %+v", left)
	}
}

func suggest(first, last int, text string) fakehub.Place {
	if first == last {
		first = 0
	}
	return fakehub.Place{Path: "a.py", StartLine: first, Line: last, Body: pr.Suggest(text)}
}

func TestABatchIsOneCommitThatKeepsTheLineEndings(t *testing.T) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\r\nb\r\nc\r\nd\r\ne")
	rig.Conventions.Use([]conventions.Convention{{Repo: "a/b", SignOff: &conventions.SignOff{Trailer: "DCO-Signed-off-by"}}})
	p.Review("amy", "COMMENTED", "", suggest(1, 2, "\tA"), suggest(3, 3, ""), suggest(5, 5, "E\nF"))
	d := rig.Read("a/b", 1)
	commit, err := rig.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
	Must(t, err)
	_, err = rig.Reviews.Apply(t.Context(), commit)
	Must(t, err)
	if p.File("a.py") != "\tA\r\nd\r\nE\r\nF" || !strings.Contains(commit.Message, "Co-authored-by: amy <") || !strings.Contains(commit.Message, "DCO-Signed-off-by: me <") {
		t.Errorf("the file is %q, committed as %q", p.File("a.py"), commit.Message)
	}
	_, err = rig.Reviews.Apply(t.Context(), commit)
	Says(t, err, "moved from")
}

func TestSuggestionsAreRefusedWithTheReason(t *testing.T) {
	for says, arrange := range map[string]func(*fakehub.Pull){
		"changes nothing": func(p *fakehub.Pull) { p.Review("amy", "COMMENTED", "", suggest(1, 1, "a")) },
		"applied already": func(p *fakehub.Pull) { p.Review("amy", "COMMENTED", "", suggest(1, 1, "a\nb")) },
		"two suggestions": func(p *fakehub.Pull) { p.Review("amy", "COMMENTED", "", suggest(1, 2, "x"), suggest(2, 2, "y")) },
		"pending review":  func(p *fakehub.Pull) { p.Review("me", "PENDING", "", suggest(1, 1, "x")) },
		"resolved":        func(p *fakehub.Pull) { p.Review("amy", "COMMENTED", "", suggest(1, 1, "x")).Reply("dev", "no", true) },
		"outdated": func(p *fakehub.Pull) {
			p.Review("amy", "COMMENTED", "", suggest(1, 1, "x")).Push("m", fakehub.Files{"a.py": "z\n"})
		},
		"cannot push": func(p *fakehub.Pull) { p.Review("amy", "COMMENTED", "", suggest(1, 1, "x")).Fork = true },
		"deleted lines": func(p *fakehub.Pull) {
			p.Review("amy", "COMMENTED", "", fakehub.Place{Path: "old.py", Line: 31, Side: "LEFT", Body: pr.Suggest("x")})
		},
	} {
		rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\nb\n")
		arrange(p)
		d := rig.Read("a/b", 1)
		_, err := rig.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
		Says(t, err, says)
	}
}

func TestASuggestionIsNotAppliedToAnotherLine(t *testing.T) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\nb\n")
	p.Review("amy", "COMMENTED", "", suggest(1, 1, "x"))
	d := rig.Read("a/b", 1)
	d.Threads[0].Anchor.Line = 2 // as GitHub has it for a moment after a push
	_, err := rig.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
	Says(t, err, "reads otherwise")
}

func TestASuggestionInAListLosesTheListsIndentation(t *testing.T) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\nb\n")
	p.Review("amy", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "1. So:\n   ~~~suggestion\n     x\n   ~~~"})
	d := rig.Read("a/b", 1)
	commit, err := rig.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
	Must(t, err)
	_, err = rig.Reviews.Apply(t.Context(), commit)
	Must(t, err)
	if got := p.File("a.py"); got != "  x\nb\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestADraftDoesNotJumpToOneOfTwoLookAlikes(t *testing.T) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "same\n")
	Must(t, draftOn(t, rig, pr.Anchor{Path: "a.py"}))
	p.Push("split", fakehub.Files{"a.py": fakehub.Deleted, "b.py": "same\n", "c.py": "same\n"})
	if drafts, _ := rig.Reviews.Drafts(t.Context(), rig.Read("a/b", 1).Brief); drafts[0].Lost == "" {
		t.Errorf("it went to %s", drafts[0].Anchor)
	}
}
