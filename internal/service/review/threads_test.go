package review_test

import (
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// withOwnComment has one thread, of one comment by the user.
func withOwnComment(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	s.Pull.Review("me", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "tpyo"})
	return s
}

func editTo(d *pr.Detail, text string) pr.Draft {
	draft := review.NewEdit(d.ID, d.Threads[0].Comments[0].Post())
	draft.Body = text
	return draft
}

var threadChanges = map[string]struct {
	change func(*testing.T, *Scene, *pr.Detail) error
	isDone func(*pr.Detail) bool
}{
	"delete": {
		func(t *testing.T, s *Scene, d *pr.Detail) error {
			return s.Reviews.DeleteComment(t.Context(), d.Brief, d.Threads[0].Comments[0].Post())
		},
		func(d *pr.Detail) bool { return len(d.Threads) == 0 },
	},
	"resolve": {
		func(t *testing.T, s *Scene, d *pr.Detail) error {
			return s.Reviews.SetResolved(t.Context(), d.Brief, d.Threads[0], true)
		},
		func(d *pr.Detail) bool { return d.Threads[0].Resolved },
	},
}

func TestAnEditThatMayYetArriveIsSentAgainOnlyOnceItCannot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := withOwnComment(t)
		d := s.Detail()
		s.Network.Break(OnWrites(Answer(502, "")))
		Says(t, s.Reviews.EditComment(t.Context(), d.Brief, editTo(d, "typo")), "whether GitHub got it")
		s.Network.Break(OnWrites(LoseReply))
		flushEdits(t, s)
		s.Wrote()

		time.Sleep(time.Minute)
		if left := flushEdits(t, s); len(left) > 0 {
			t.Errorf("the outbox has %+v", left)
		}
		s.Wrote("EditComment typo")
	})
}

func TestAChangeToAThreadIsLookedForIfItsReplyIsLost(t *testing.T) {
	for name, c := range threadChanges {
		t.Run(name, func(t *testing.T) {
			s := withOwnComment(t)
			d := s.Detail()
			s.Network.Break(OnWrites(Answer(502, "")))
			Says(t, c.change(t, s, d), "not known whether")

			s.Network.Break(OnWrites(LoseReply))
			Must(t, c.change(t, s, d))
			if !c.isDone(s.Detail()) || len(s.Hub.Writes()) != 1 {
				t.Errorf("after %+v the threads are %+v", s.Hub.Writes(), s.Detail().Threads)
			}
		})
	}
}

func TestNothingIsSaidOrChangedInAnArchivedRepo(t *testing.T) {
	s := withOwnComment(t)
	s.Repo.Archived = true
	d := s.Detail()
	s.Network.Take()
	s.Refused(review.Allowed(&d.Pull, pr.Commented), "read-only")
	s.Refused(s.Reviews.Comment(t.Context(), d.Brief, "hello"), "read-only")
	for _, c := range threadChanges {
		s.Refused(c.change(t, s, d), "read-only")
	}
	if requests := s.Network.Take(); len(requests) > 0 {
		t.Errorf("it took %d requests to refuse", len(requests))
	}
}

func TestAReaderCannotResolveAnothersThreads(t *testing.T) {
	s := withOwnComment(t)
	s.Repo.Permission = "READ"
	d := s.Detail()
	s.Refused(s.Reviews.SetResolved(t.Context(), d.Brief, d.Threads[0], true), "may resolve")
}

func TestAnEditsDraftStaysUntilGitHubHasIt(t *testing.T) {
	s := withOwnComment(t)
	d := s.Detail()
	kept := func() string {
		draft, err := s.Reviews.Resume(editTo(d, ""))
		Must(t, err)
		return draft.Body
	}
	Says(t, s.Reviews.EditComment(t.Context(), d.Brief, editTo(d, "caf\xe9")), "not UTF-8")

	draft := editTo(d, "typo")
	Must(t, s.Reviews.Save(draft))
	s.Network.Break(On("EditComment", 1, Answer(403, `{"message": "Locked"}`)))
	Says(t, s.Reviews.EditComment(t.Context(), d.Brief, draft), "Locked")
	if kept() != "typo" {
		t.Errorf("after a failure the draft is %q", kept())
	}

	Must(t, s.Reviews.EditComment(t.Context(), d.Brief, draft))
	s.Wrote("EditComment typo")
	if kept() != "" {
		t.Errorf("once posted, the draft is %q", kept())
	}
}
