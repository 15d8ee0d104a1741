package content

import (
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// StoredListing returns GitHub's own listing of a pull request's change, or else its whole diff, if
// either has been read.
func (s *Service) StoredListing(b pr.Brief) (*diff.Set, bool) {
	if listing, ok := fileListTable.Get(s.store, Key(b)); ok && !listing.Cut {
		return listing, true
	}
	return changeTable.Get(s.store, Key(b))
}
