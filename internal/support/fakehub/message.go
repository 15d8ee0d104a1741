package fakehub

import (
	"cmp"
	"fmt"
)

// mergeMessage is what GitHub offers as the message of a squash, or else of a merge commit.
func (p *Pull) mergeMessage(squash bool) object {
	if squash {
		return object{"headline": fmt.Sprintf("%s (#%d)", p.Title, p.Number), "body": cmp.Or(p.Message, p.Body)}
	}
	return object{"headline": fmt.Sprintf("Merge pull request #%d from %s", p.Number, p.Branch), "body": p.Title}
}
