package review_test

import (
	"errors"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// withOwnPosts has a comment, a review and a thread's comment by the user, each of which says which it is.
func withOwnPosts(t *testing.T) *Scene {
	s := NewScene(t, "a/b")
	s.Pull.Comment("me", "my comment\r\n\r\nmiddle\r\n\r\nend").Comment("dev", "their comment")
	s.Pull.Review("me", "COMMENTED", "my review", fakehub.Place{Path: "a.py", Line: 1, Body: "my thread"})
	return s
}

func postSaying(t *testing.T, d *pr.Detail, text string) pr.Post {
	t.Helper()
	posts := []pr.Post{d.Description()}
	for _, event := range d.Events {
		if post, ok := event.Post(); ok {
			posts = append(posts, post)
		}
	}
	for _, thread := range d.Threads {
		posts = append(posts, thread.Comments[0].Post())
	}
	for _, post := range posts {
		if strings.Contains(post.Body, text) {
			return post
		}
	}
	t.Fatalf("no post says %q", text)
	return pr.Post{}
}

// typeEdit saves a draft that replaces some of a post's text.
func typeEdit(t *testing.T, s *Scene, d *pr.Detail, old, with string) pr.Draft {
	t.Helper()
	draft := review.NewEdit(d.ID, postSaying(t, d, old))
	draft.Body = strings.Replace(draft.Body, old, with, 1)
	Must(t, s.Reviews.Save(draft))
	return draft
}

func TestEveryKindOfOwnPostCanBeEdited(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	for _, text := range []string{"my comment", "my review", "my thread"} {
		Must(t, s.Reviews.EditComment(t.Context(), d.Brief, typeEdit(t, s, d, text, "mended")))
	}
	s.Wrote("EditIssueComment mended\n\nmiddle\n\nend", "EditReview mended", "EditComment mended")
}

func TestAnothersCommentIsNeitherEditedNorDeleted(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	s.Refused(s.Reviews.EditComment(t.Context(), d.Brief, typeEdit(t, s, d, "their", "our")), "not yours")
	s.Refused(s.Reviews.DeleteComment(t.Context(), d.Brief, postSaying(t, d, "their")), "not yours")
	s.Refused(s.Reviews.DeleteComment(t.Context(), d.Brief, postSaying(t, d, "my review")), "never deletes")
}

func TestAnEditNeverOverwritesANewerOne(t *testing.T) {
	for name, c := range map[string]struct{ theirs, want string }{
		"elsewhere in the text": {"my comment\r\n\r\nmiddle\r\n\r\ntheirs", "mine\n\nmiddle\n\ntheirs"},
		"on the same line": {
			"theirs\n\nmiddle\n\nend",
			"<<<<<<< on GitHub now\ntheirs\n=======\nmine\n>>>>>>> yours\n\nmiddle\n\nend",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withOwnPosts(t)
			d := s.Detail()
			draft := typeEdit(t, s, d, "my comment", "mine")
			s.Pull.Edit("my comment", c.theirs)
			if err := s.Reviews.EditComment(t.Context(), d.Brief, draft); !errors.As(err, new(*review.NewerEditError)) {
				t.Fatalf("the edit gave %v", err)
			}
			s.Wrote()

			kept, err := s.Reviews.Resume(draft)
			Must(t, err)
			if kept.Body != c.want {
				t.Fatalf("the draft is %q, want %q", kept.Body, c.want)
			}
			if pr.HasEditMarkers(kept.Body) {
				s.Refused(s.Reviews.EditComment(t.Context(), d.Brief, kept), "still has both")
				kept.Body = "settled"
			}
			Must(t, s.Reviews.EditComment(t.Context(), d.Brief, kept))
			s.Wrote("EditIssueComment " + kept.Body)
		})
	}
}

func TestACommentThatWasEditedSinceItWasShownIsNotDeleted(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	s.Pull.Edit("my comment", "worth keeping")
	s.Refused(s.Reviews.DeleteComment(t.Context(), d.Brief, postSaying(t, d, "my comment")), "was edited")

	Must(t, s.Reviews.DeleteComment(t.Context(), d.Brief, postSaying(t, s.Detail(), "worth keeping")))
	s.Wrote("DeleteIssueComment")
}

func TestAnEditOfADeletedCommentKeepsItsText(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	draft := typeEdit(t, s, d, "my thread", "second thoughts")
	Must(t, s.Reviews.DeleteComment(t.Context(), d.Brief, postSaying(t, d, "my thread")))
	IsRefusal(t, s.Reviews.EditComment(t.Context(), d.Brief, draft), "has been deleted")
	if kept, _ := s.Reviews.Resume(review.NewDraft(d.ID, pr.EditDraft, draft.Target)); kept.Body != "second thoughts" {
		t.Errorf("the draft is %q", kept.Body)
	}
}

func TestAReactionIsAddedOnceAndRemoved(t *testing.T) {
	for _, text := range []string{"the description", "their comment", "my review", "my thread"} {
		s := withOwnPosts(t)
		s.Pull.Body = "the description"
		s.Pull.React(text, "HEART", "dev")
		d := s.Detail()
		id := postSaying(t, d, text).ID
		s.Network.Break(OnWrites(LoseReply))
		for _, step := range []pr.Reaction{{Count: 2, Mine: true}, {Count: 2, Mine: true}, {Count: 1}} {
			Must(t, s.Reviews.SetReaction(t.Context(), d.Brief, id, pr.Heart, step.Mine))
			step.Emoji = pr.Heart
			if got := postSaying(t, s.Detail(), text).Reactions; len(got) != 1 || got[0] != step {
				t.Errorf("%s has %+v, want %+v", text, got, step)
			}
		}
		s.Wrote("AddReaction HEART", "RemoveReaction HEART")
	}
}

// editOffline leaves an edit in the outbox, and brings the network back.
func editOffline(t *testing.T, s *Scene, d *pr.Detail, draft pr.Draft) {
	t.Helper()
	Must(t, s.Reviews.Save(draft))
	s.Network.Break(Offline)
	if err := s.Reviews.EditComment(t.Context(), d.Brief, draft); !outbox.IsWaiting(err) {
		t.Fatalf("the edit is not waiting: %v", err)
	}
	s.Network.Break(nil)
}

func flushEdits(t *testing.T, s *Scene) (left []outbox.Action) {
	t.Helper()
	_, err := s.Outbox.Flush(t.Context(), false)
	Must(t, err)
	left, err = s.Outbox.List()
	Must(t, err)
	return left
}

func storedEdit(t *testing.T, s *Scene, of pr.Draft) pr.Draft {
	t.Helper()
	stored, err := s.Reviews.Resume(review.NewDraft(of.Pull, pr.EditDraft, of.Target))
	Must(t, err)
	return stored
}

func TestOfTwoEditsMadeOfflineTheLastIsSent(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	first := typeEdit(t, s, d, "my thread", "first")
	editOffline(t, s, d, first)
	second := storedEdit(t, s, first)
	second.Body += " and second"
	editOffline(t, s, d, second)
	left := flushEdits(t, s)
	s.Wrote("EditComment first and second")
	if kept := storedEdit(t, s, first); kept.Body != "" || len(left) > 0 {
		t.Errorf("it left the draft %q and the actions %v", kept.Body, left)
	}
}

func TestWhatIsTypedWhileAnEditWaitsGoesOnFromIt(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	draft := typeEdit(t, s, d, "my thread", "first")
	editOffline(t, s, d, draft)
	draft.Body = "second"
	Must(t, s.Reviews.Save(draft))
	flushEdits(t, s)
	Must(t, s.Reviews.EditComment(t.Context(), d.Brief, storedEdit(t, s, draft)))
	s.Wrote("EditComment first", "EditComment second")
}

func TestAnEditThatWaitedIsHeldByANewerOneEvenIfReleased(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	draft := typeEdit(t, s, d, "my comment", "mine")
	editOffline(t, s, d, draft)
	s.Pull.Edit("my comment", "my comment\n\nmiddle\n\ntheirs")
	Must(t, s.Outbox.Release(flushEdits(t, s)[0]))
	if left := flushEdits(t, s); !left[0].NeedsUser() || !strings.Contains(left[0].Problem, "was edited on GitHub") {
		t.Fatalf("the outbox has %+v", left)
	}
	s.Wrote()

	err := s.Reviews.EditComment(t.Context(), d.Brief, storedEdit(t, s, draft))
	if !errors.As(err, new(*review.NewerEditError)) {
		t.Fatalf("the edit gave %v", err)
	}
	Must(t, s.Reviews.EditComment(t.Context(), d.Brief, storedEdit(t, s, draft)))
	s.Wrote("EditIssueComment mine\n\nmiddle\n\ntheirs")
	if left := flushEdits(t, s); len(left) > 0 {
		t.Errorf("the outbox has %+v", left)
	}
}

func TestACancelledEditIsNeverSentAndStaysADraft(t *testing.T) {
	s := withOwnPosts(t)
	d := s.Detail()
	draft := typeEdit(t, s, d, "my thread", "mended")
	editOffline(t, s, d, draft)
	waiting, err := s.Outbox.List()
	Must(t, err)
	_, err = s.Outbox.Cancel(waiting[0])
	Must(t, err)
	flushEdits(t, s)
	s.Wrote()
	if kept := storedEdit(t, s, draft); kept.Body != "mended" {
		t.Errorf("the draft is %q", kept.Body)
	}
}
