package content_test

import (
	"fmt"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestACutListingGivesWayToTheWholeDiff(t *testing.T) {
	const mostCompared = 300
	files := fakehub.Files{}
	for n := range mostCompared {
		files[fmt.Sprint(n, ".py")] = "1\n"
	}
	s := NewScene(t, "a/b")
	s.Pull.Push("More", files)
	d := s.Detail()
	_, err := s.Content.Changes(t.Context(), d.Brief)
	Must(t, err)
	if listing, ok := s.Content.StoredListing(d.Brief); !ok || len(listing.Files) != d.FileCount {
		t.Errorf("what is stored is not all %d files", d.FileCount)
	}
}
