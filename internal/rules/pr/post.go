package pr

// PostKind is where on a pull request something was written.
type PostKind string

// The kinds of post.
const (
	DescriptionPost PostKind = "description"
	CommentPost     PostKind = "comment"
	ReviewPost      PostKind = "review"
	ThreadPost      PostKind = "thread"
)

// String is what the post is called in a sentence.
func (k PostKind) String() string {
	if k == ThreadPost {
		return "comment"
	}
	return string(k)
}

// Post is a text that someone wrote on a pull request, which can be edited and reacted to.
type Post struct {
	ID           ID // for the description, the pull request's
	Kind         PostKind
	Author, Body string
	Title        string // of a description's pull request
	Mine         bool
	Reactions    Reactions
	// IsEdited is known only for a post that was read by itself. For a review, it covers its last comment.
	IsEdited bool
}

// Description is the pull request's own post.
func (d *Detail) Description() Post {
	return Post{
		ID: d.ID, Kind: DescriptionPost, Author: d.Author, Body: d.Body, Title: d.Title,
		Mine: d.Mine, Reactions: d.Reactions,
	}
}

// Post reports false unless the event is a comment or a review.
func (e Event) Post() (Post, bool) {
	post := Post{ID: e.ID, Kind: CommentPost, Author: e.Actor, Body: e.Text, Mine: e.Mine, Reactions: e.Reactions}
	if e.Kind == Reviewed {
		post.ID = e.Review
		post.Kind = ReviewPost
	}
	return post, e.Kind == IssueCommented || e.Kind == Reviewed
}

// Post is the comment as something to edit or react to.
func (c Comment) Post() Post {
	return Post{ID: c.ID, Kind: ThreadPost, Author: c.Author, Body: c.Body, Mine: c.Mine, Reactions: c.Reactions}
}

// CheckEditable refuses a post that is not the user's to edit.
func (p Post) CheckEditable() error {
	switch {
	case !p.Mine:
		return Refuse("this %s is not yours", p.Kind)
	case p.Kind == ReviewPost && p.Body == "":
		return Refuse("GitHub cannot add a message to a review that was sent without one; comment instead")
	}
	return nil
}

// CheckDeletable refuses a post that is not the user's to delete, or that GitHub keeps.
func (p Post) CheckDeletable() error {
	switch {
	case !p.Mine:
		return Refuse("this %s is not yours", p.Kind)
	case p.Kind == ReviewPost:
		return Refuse("GitHub never deletes a review that has been sent; edit its message instead")
	case p.Kind == DescriptionPost:
		return Refuse("a description cannot be deleted; edit it instead")
	}
	return nil
}
