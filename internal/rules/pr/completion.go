package pr

// Completion is something that a comment can name: a person, a team, an issue or a pull request.
type Completion struct {
	Text   string // as it is typed, with its @ or #
	Detail string `json:",omitempty"` // a full name, or a title
}

// SavedReply is a text that the user keeps on GitHub, to use again.
type SavedReply struct{ Title, Body string }
