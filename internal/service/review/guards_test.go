package review_test

import (
	"strings"
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func postOrder(t *testing.T, s *Scene, order review.Order) error {
	order.Ref = s.Ref
	_, err := s.Reviews.Post(t.Context(), order)
	return err
}

func saveLineDraft(t *testing.T, s *Scene) {
	Must(t, draftOn(t, s.Rig, pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1}))
}

func TestAVerdictIsRefusedWithTheReason(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*Scene)
		says    string
	}{
		"archived":          {func(s *Scene) { s.Repo.Archived = true }, "read-only"},
		"closed":            {func(s *Scene) { s.Pull.Close() }, "is closed"},
		"the user's own":    {func(s *Scene) { s.Pull.Author = "me" }, "takes no verdict"},
		"hidden Unicode":    {(*Scene).PushHidden, "U+202E"},
		"a partial scan":    {(*Scene).PushUnscannable, "not complete"},
		"a pending message": {func(s *Scene) { s.Pull.Review("me", "PENDING", "unfinished") }, "--with-drafts"},
		"a pending comment": {
			func(s *Scene) { s.Pull.Review("me", "PENDING", "", fakehub.Place{Path: "a.py", Line: 1, Body: "hm"}) },
			"--with-drafts",
		},
		"another base than was seen": {
			func(s *Scene) {
				s.See()
				s.Retarget()
			},
			"changed from main to stable",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, "a/b")
			c.arrange(s)
			s.Refused(postOrder(t, s, review.Order{Verdict: pr.Approved}), c.says)
		})
	}
}

func TestAVerdictIsOnTheHeadThatWasNamed(t *testing.T) {
	s := NewScene(t, "a/b")
	first := s.Pull.Head.ID
	s.Push()
	s.Refused(postOrder(t, s, review.Order{Verdict: pr.Approved, Head: first}), "moved from")

	s.See()
	s.PushHidden()
	Must(t, postOrder(t, s, review.Order{Verdict: pr.Approved, Head: s.Pull.Head.ID[:7], AllowHidden: true}))
	s.Wrote("APPROVED")
}

func TestARefusedApprovalIsNotFollowedByItsCommand(t *testing.T) {
	s := NewScene(t, "a/b")
	lgtm := conventions.Action{Kind: conventions.Approve, Comment: "/lgtm"}
	s.Conventions.Use([]conventions.Convention{{Repo: "a/b", Actions: []conventions.Action{lgtm}}})
	s.Network.Break(On("/reviews", 1, Answer(422, `{"message": "Not now"}`)))
	Says(t, postOrder(t, s, review.Order{Verdict: pr.Approved}), "Not now")
	s.Wrote()

	Must(t, postOrder(t, s, review.Order{Verdict: pr.Approved}))
	s.Wrote("APPROVED", "comment /lgtm")
}

func TestATextThatGitHubWouldNotTakeIsNotSent(t *testing.T) {
	s := NewScene(t, "a/b")
	brief := s.Detail().Brief
	for says, text := range map[string]string{
		"needs a message": " \n",
		"not UTF-8":       "caf\xe9",
		"shorten it":      strings.Repeat("é", review.LongestBody+1),
	} {
		Says(t, postOrder(t, s, review.Order{Verdict: pr.ChangesRequested, Message: text}), says)
		Says(t, s.Reviews.Comment(t.Context(), brief, text), says)
	}
	s.Wrote()
	Must(t, review.CheckBody(strings.Repeat("é", review.LongestBody)))
}

func TestARefusedCommentIsKept(t *testing.T) {
	for says, arrange := range map[string]func(*Scene){
		"moved from": (*Scene).Push,
		"read-only":  func(s *Scene) { s.Repo.Archived = true },
	} {
		s := NewScene(t, "a/b")
		head := s.Pull.Head.ID
		arrange(s)
		s.Refused(s.Reviews.CommentOn(t.Context(), s.Ref, "my words", head), says)
		kept, err := s.Reviews.Resume(review.NewDraft(s.Detail().ID, pr.CommentDraft, ""))
		Must(t, err)
		if kept.Body != "my words" {
			t.Errorf("%s: the draft is %q", says, kept.Body)
		}
	}
}

func TestACommentForAHeadThatCannotBeCheckedDoesNotWait(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Network.Break(Answer(429, "", "Retry-After", "3600"))
	Says(t, s.Reviews.CommentOn(t.Context(), s.Ref, "my words", s.Pull.Head.ID), "rate limit")
	waiting, err := s.Outbox.List()
	Must(t, err)
	if len(waiting) > 0 {
		t.Errorf("the outbox holds %+v", waiting)
	}
}

func TestApprovingAgainIsOnlyForAPlainRebase(t *testing.T) {
	approve := func(s *Scene) { s.Pull.Review("me", "APPROVED", "") }
	rebase := func(s *Scene) { s.Pull.Rebase(fakehub.Files{"README": "news\n"}, nil) }
	object := func(s *Scene) { s.Pull.Review("me", "CHANGES_REQUESTED", "no") }
	draft := func(s *Scene) { saveLineDraft(t, s) }
	beginInBrowser := func(s *Scene) { s.Pull.Review("me", "PENDING", "unfinished") }
	closeIt := func(s *Scene) { s.Pull.Close() }
	rebaseAndCollect := func(s *Scene) {
		approved := s.Pull.Head.ID
		rebase(s)
		s.Hub.Collect(approved)
	}
	type story []func(*Scene)
	for name, c := range map[string]struct {
		story
		says string
	}{
		"only rebased":     {story{approve, rebase}, ""},
		"closed":           {story{approve, rebase, closeIt}, "is closed"},
		"never approved":   {story{object, rebase}, "have not approved"},
		"still approved":   {story{approve}, "still stands"},
		"changed":          {story{approve, (*Scene).Push}, "has changed"},
		"unknown":          {story{approve, rebaseAndCollect}, "not known"},
		"hidden Unicode":   {story{(*Scene).PushHidden, approve, rebase}, "hidden Unicode"},
		"a partial scan":   {story{(*Scene).PushUnscannable, approve, rebase}, "could not be scanned"},
		"a draft":          {story{approve, rebase, draft}, "drafts of yours"},
		"a pending review": {story{approve, rebase, beginInBrowser}, "drafts of yours"},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, "a/b")
			for _, step := range c.story {
				step(s)
			}
			_, err := s.Reviews.PrepareAgain(t.Context(), s.Detail())
			if c.says == "" {
				Must(t, err)
				return
			}
			s.Refused(err, c.says)
		})
	}
}
