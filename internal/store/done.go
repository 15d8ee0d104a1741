package store

import (
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
)

// Dones are filed under the pull request's node id.
const Dones Records[DoneMark] = "done"

// DoneMark is a pull request that the user has put aside until someone acts again.
type DoneMark struct {
	Pull pr.ID `json:"pull"`
	turn.Mark
}
