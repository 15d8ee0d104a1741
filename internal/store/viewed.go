package store

import (
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// ViewedFiles are filed under the repository's name in lower case, since another pull request may have the same change.
const ViewedFiles Records[ViewedFile] = "viewed-file"

// ViewedFile is the change to a file that the user last marked viewed. GitHub forgets that at the next push.
type ViewedFile struct {
	Pull   pr.ID    `json:"pull"`
	Number int      `json:"number"`
	Head   diff.OID `json:"head"`
	Path   string   `json:"path"`
	Old    diff.OID `json:"old,omitempty"`
	New    diff.OID `json:"new,omitempty"`
	Digest string   `json:"digest"` // of its hunks

	NotedAt time.Time `json:"noted_at"`
}
