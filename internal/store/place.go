package store

import (
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// Places are filed under the pull request's node id.
const Places Records[Place] = "place"

// Place is where the user was in a pull request's diff. Its JSON is part of the state file's format.
type Place struct {
	Head           diff.OID `json:"head"`
	Path           string   `json:"path"`
	Side           pr.Side  `json:"side,omitempty"`
	Line           int      `json:"line,omitempty"` // 0 on the file's header
	IsReadingOrder bool     `json:"reading_order,omitempty"`
}
