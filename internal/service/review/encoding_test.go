package review_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestNothingIsWrittenOnTheLinesOfADecodedFile(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Push("Recode", fakehub.Files{"a.py": "\xff\xfeo\x00n\x00e\x00\n\x00"})
	s.Pull.Review("amy", "COMMENTED", "", suggest(1, 1, "uno"))
	d := s.Detail()
	_, err := s.Reviews.PrepareCommit(t.Context(), d, review.Suggestions(d))
	s.Refused(err, "UTF-16")

	set, err := s.Content.Changes(t.Context(), d.Brief)
	Must(t, err)
	_, err = review.Place(pr.Draft{}, pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1}, set)
	s.Refused(err, "for binary")
}
