package store

import "revq/internal/rules/pr"

// Methods are filed under the repository's name, in lower case.
const Methods Records[UsualMethod] = "merge_method"

// UsualMethod is how the user last chose to merge in a repository.
type UsualMethod struct {
	Method pr.MergeMethod `json:"method"`
}
