package outbox_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestAPendingReviewOfAnOlderCommitDoesNotTakeTheVerdict(t *testing.T) {
	s := newScene(t)
	s.pull.Review("me", "PENDING", "begun", fakehub.Place{Path: "a.py", Line: 1, Body: "old"}).Push("more", nil)
	s.read()
	approval := s.approval("")
	approval.AcceptedPending = []pr.ID{s.detail.Pending.Comments[0].ID}
	Must(t, s.submit(approval))
	s.wantPublished("COMMENTED begun", "APPROVED ")
	if got := s.published()[1].Commit; got != s.detail.Head {
		t.Fatalf("the approval is of %s", got)
	}
}

func TestAReviewRefusedWhenHalfBuiltLeavesNothingPending(t *testing.T) {
	s := newScene(t)
	s.Network.Break(On("AddThread", 1, before(func() { s.pull.Push("meanwhile", nil) })))
	Says(t, s.submit(s.approval("", onFile)), "moved")
	s.read()
	if s.detail.Pending != nil {
		t.Fatalf("GitHub still holds %+v", s.detail.Pending)
	}
}

func TestCommentsFromTheBrowserAreNotTakenForDrafts(t *testing.T) {
	for name, anchor := range map[string]pr.Anchor{
		"on another line": {Path: "a.py", Side: pr.Right, Line: 2},
		"on the file":     onFile,
	} {
		for _, pushed := range []bool{false, true} {
			s := newScene(t)
			s.pull.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "same note 0"})
			if pushed {
				s.pull.Push("more", nil)
			}
			s.read()
			approval := s.approval("same", anchor)
			approval.AcceptedPending = []pr.ID{s.detail.Pending.Comments[0].ID}
			Must(t, s.submit(approval))
			s.read()
			if len(s.detail.Threads) != 2 {
				t.Errorf("the same words %s, pushed %t: GitHub has %+v", name, pushed, s.detail.Threads)
			}
		}
	}
}
