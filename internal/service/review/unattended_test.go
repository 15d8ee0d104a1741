package review_test

import (
	"net/http"
	"testing"

	"revq/ghclient"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	. "revq/internal/support/testrig"
)

func TestTextIsKeptOnA401(t *testing.T) {
	for name, wasRead := range map[string]bool{"a stored pull request": true, "one never read": false} {
		s := NewScene(t, "a/b")
		_, err := s.GitHub.Login(t.Context())
		Must(t, err)
		if wasRead {
			s.Detail()
		}
		expired := s.Again()
		expired.Network.Break(Answer(http.StatusUnauthorized, `{"message": "Bad credentials"}`))
		_, reviewErr := expired.Reviews.Post(t.Context(), review.Order{Ref: s.Ref, Verdict: pr.Approved, Message: "review"})
		commentErr := expired.Reviews.CommentOn(t.Context(), s.Ref, "comment", "")
		if !ghclient.Is(reviewErr, ghclient.SignedOut) || !ghclient.Is(commentErr, ghclient.SignedOut) {
			t.Errorf("%s: got %v and %v", name, reviewErr, commentErr)
		}
		drafts, err := s.Reviews.Drafts(t.Context(), s.Detail().Brief)
		if err != nil || len(drafts) != 2 || drafts[0].Body != "review" || drafts[1].Body != "comment" {
			t.Errorf("%s: the drafts are %+v (%v)", name, drafts, err)
		}
	}
}

func TestTextWithNowhereToGoIsLeftToPrint(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Network.Break(Answer(http.StatusUnauthorized, "{}"))
	Says(t, s.Reviews.CommentOn(t.Context(), s.Ref, "words", ""), "401")
	if got := s.Store.Unsaved(); len(got) != 1 || got[0] != "words" {
		t.Errorf("got %q", got)
	}
}

func TestAnApprovalsCommandNamesNoJobs(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Conventions.Use([]conventions.Convention{{Repo: "a/b", Actions: []conventions.Action{{Kind: conventions.Approve, Comment: "/lgtm {jobs}"}}}})
	_, err := s.Reviews.Post(t.Context(), review.Order{Ref: s.Ref, Verdict: pr.Approved})
	s.Refused(err, "take {jobs} out")
}
