package pr

// Association is GitHub's word, in lower case, for what the author is to the repository. It is empty until read.
type Association string

// The associations of someone who has had nothing merged there.
const (
	FirstTimeContributor Association = "first_time_contributor"
	FirstTimer           Association = "first_timer" // nor anywhere else
)

// IsNewcomer reports whether this would be the author's first contribution.
func (a Association) IsNewcomer() bool { return a == FirstTimeContributor || a == FirstTimer }
