package review_test

import (
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

var tooLong = strings.Repeat("x", review.LongestBody+1)

// describe sends a new title and description.
func describe(t *testing.T, s *Scene, title, description string) error {
	d := s.Detail()
	newTitle := review.NewTitle(d.Brief)
	newTitle.Body = title
	newDescription := review.NewEdit(d.ID, d.Description())
	newDescription.Body = description
	return s.Reviews.Describe(t.Context(), &d.Pull, newTitle, newDescription)
}

func TestATitleOrDescriptionThatGitHubWouldRefuseIsNotSent(t *testing.T) {
	s := NewScene(t, "a/b")
	Says(t, describe(t, s, " ", ""), "needs a title")
	Says(t, describe(t, s, strings.Repeat("é", 257), ""), "has 257 characters")
	Says(t, describe(t, s, "Count", tooLong), "characters")
	s.Repo.Permission = "READ"
	s.Refused(describe(t, s, "Count up", ""), "needs write access")
}

func TestACommentIsNotEditedToNothing(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	s.Refused(s.Reviews.EditComment(t.Context(), d.Brief, typeEdit(t, s, d, "my thread", " ")), "no empty comment")
}

func TestAnEmptyOrOverlongReplyIsNotSent(t *testing.T) {
	a := newAsked(t)
	a.draft.Body = " "
	Says(t, a.reply(), review.ErrNeedsMessage.Error())
	a.draft = a.typeReply(0, tooLong)
	Says(t, a.reply(), "characters")
	a.Wrote()
}

func TestNothingIsWrittenInAnArchivedRepository(t *testing.T) {
	s := withOwnPosts(t)
	s.Repo.Archived = true
	d := s.Detail()
	post := postSaying(t, d, "my comment")
	const want = "its pull requests are read-only"
	s.Refused(describe(t, s, "Count up", ""), want)
	s.Refused(s.Reviews.EditComment(t.Context(), d.Brief, typeEdit(t, s, d, "my comment", "mended")), want)
	s.Refused(s.Reviews.DeleteComment(t.Context(), d.Brief, post), want)
	s.Refused(s.Reviews.SetReaction(t.Context(), d.Brief, post.ID, pr.Heart, true), want)
	s.Refused(s.Reviews.Reply(t.Context(), d.Brief, d.Threads[0], pr.Draft{Body: "Done."}), want)
}

func TestABumpThatNeedsMoreThanALineIsRefused(t *testing.T) {
	thenSee := func(change func(*Scene)) func(*Scene) {
		return func(s *Scene) {
			change(s)
			s.See()
		}
	}
	for _, c := range []struct {
		arrange func(*Scene)
		want    string
	}{
		{func(*Scene) {}, "you have not opened it"},
		{thenSee(func(s *Scene) { s.Pull.Author = "dev" }), "not a bot's"},
		{thenSee((*Scene).PushHidden), "hidden Unicode"},
		{thenSee(func(s *Scene) { s.Pull.Review("me", "PENDING", "Hm.") }), "drafts of yours"},
		{thenSee(func(s *Scene) { Must(t, draftOn(t, s.Rig, pr.Anchor{Path: "a.py"})) }), "drafts of yours"},
		{thenSee(func(s *Scene) { s.Pull.Run(fakehub.Job{Name: "gpu", State: "FAILURE"}) }), "CI is failing"},
		{func(s *Scene) {
			s.See()
			s.Push()
		}, "moved from"},
	} {
		s := NewScene(t, "a/b")
		s.Pull.Author = "dependabot[bot]"
		c.arrange(s)
		_, err := s.Reviews.PrepareBump(t.Context(), s.Detail())
		s.Refused(err, c.want)
	}
}

func TestABumpWhoseTimelineIsCutIsRefused(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Author = "dependabot[bot]"
	s.See()
	d := s.Detail()
	d.Talk.Partial = true
	_, err := s.Reviews.PrepareBump(t.Context(), d)
	s.Refused(err, "could not be read in full")
}
