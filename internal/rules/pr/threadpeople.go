package pr

import "slices"

// IsBotsOnly reports whether no person has written in the thread.
func (t *Thread) IsBotsOnly() bool {
	return !slices.ContainsFunc(t.Comments, func(c Comment) bool { return !c.Bot })
}

// IsMine reports whether the user began the thread.
func (t *Thread) IsMine() bool { return t.Comments[0].Mine }

// MyOpenThreads lists the published threads that the user began, and that are not resolved.
func (d *Detail) MyOpenThreads() []Thread {
	return slices.DeleteFunc(slices.Clone(d.Threads), func(t Thread) bool {
		return t.Resolved || !t.IsMine() || t.Comments[0].Pending
	})
}
