package outbox

import (
	"context"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// An edit needs no list of earlier posts: the text on GitHub tells whether it has arrived. Its drafts
// stay until then, so that the editor opens on the text that waits.

// EditedError says that a text was changed on GitHub after the user began their own edit of it.
type EditedError struct {
	Draft pr.Draft // the user's
	Now   pr.Post
}

func (e *EditedError) Error() string { return e.Unwrap().Error() }

// Unwrap makes it a refusal.
func (e *EditedError) Unwrap() error {
	what := e.Now.Kind.String()
	if e.Draft.Kind == pr.TitleDraft {
		what = "title"
	}
	return pr.Refuse("the %s was edited on GitHub in the meantime; edit it again to see both texts", what)
}

// Edit sends new texts for one post: its body, a description's title, or both. If one would overwrite a
// newer text, none is sent, and the error is an *EditedError.
func (o *Outbox) Edit(ctx context.Context, b pr.Brief, post pr.ID, drafts ...pr.Draft) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(draft pr.Draft) bool { return !draft.IsChanged() })
	if len(drafts) == 0 {
		return nil
	}
	texts := make([]string, len(drafts))
	for i, draft := range drafts {
		texts[i] = draft.Body
	}
	action := Action{Kind: store.EditAction, Ref: b.Ref, Pull: b.ID, Post: post, Edits: drafts}
	action.Body = strings.Join(texts, "\n\n")
	return o.Submit(ctx, Request{Action: action})
}

func describeEdit(a Action) string {
	parts := make([]string, len(a.Edits))
	for i, draft := range a.Edits {
		switch {
		case draft.Kind == pr.TitleDraft:
			parts[i] = "the title"
		case a.Post == a.Pull:
			parts[i] = "the description"
		default:
			parts[i] = "a comment"
		}
	}
	return "edit of " + strings.Join(parts, " and ")
}

func (d *delivery) deliverEdit(ctx context.Context) error {
	post, err := d.ReadPost(ctx, d.Post)
	if err != nil || d.isApplied(post) {
		return err
	}
	if d.State == store.Uncertain {
		if doubtEnds := d.doubts.end(d.Action); time.Now().Before(doubtEnds) {
			return &WaitingError{Cause: errStillApplying, RetryAt: doubtEnds}
		}
		d.State = store.Waiting
	}
	if d.Withdrawn != "" {
		return errWithdrawn
	}
	sendErr := d.sendEdit(ctx, post)
	if d.State != store.Uncertain {
		return sendErr
	}
	post, err = d.ReadPost(ctx, d.Post)
	if err == nil && d.isApplied(post) {
		return nil
	}
	return &WaitingError{Cause: sendErr, RetryAt: d.doubts.end(d.Action)}
}

// ErrDeleted is for a post that is no longer on GitHub.
var ErrDeleted = pr.RefusalError("it has been deleted on GitHub")

// ReadPost reads a post as it is now.
func (o *Outbox) ReadPost(ctx context.Context, id pr.ID) (pr.Post, error) {
	post, err := o.github.ReadPost(ctx, id)
	if ghclient.Is(err, ghclient.Missing) {
		return post, ErrDeleted
	}
	return post, err
}

// editedText is the part of a post that a draft replaces.
func editedText(draft pr.Draft, post pr.Post) string {
	if draft.Kind == pr.TitleDraft {
		return post.Title
	}
	return post.Body
}

func (d *delivery) isApplied(post pr.Post) bool {
	isSame := pr.SameText
	if d.Attempts > 0 {
		isSame = sameTrimmedText // GitHub may trim what it is sent
	}
	isLacking := func(draft pr.Draft) bool { return !isSame(editedText(draft, post), draft.Body) }
	return !slices.ContainsFunc(d.Edits, isLacking)
}

// sendEdit compares with the post as it was just read, since GitHub has no conditional write.
func (d *delivery) sendEdit(ctx context.Context, post pr.Post) error {
	isDescription := post.Kind == pr.DescriptionPost // which writers may edit too
	if err := post.CheckEditable(); err != nil && !isDescription {
		return err
	}
	var edit pr.Edit
	for _, draft := range d.Edits {
		switch now := editedText(draft, post); {
		case pr.SameText(now, draft.Body):
		case !pr.SameText(now, draft.Original):
			return &EditedError{Draft: draft, Now: post}
		case draft.Kind == pr.TitleDraft:
			edit.Title = new(strings.TrimSpace(draft.Body))
		default:
			edit.Body = &draft.Body
		}
	}
	return d.sendRecorded(func() error {
		if isDescription {
			return d.github.EditPull(ctx, post.ID, edit)
		}
		return d.github.EditPost(ctx, post, *edit.Body)
	})
}

// dropSentEdits removes the drafts of an edit that is on GitHub. One that the user has gone on typing in
// now starts from what was sent.
func (q *queue) dropSentEdits(a Action) {
	key := store.DraftKey(a.Pull, a.Ref)
	for _, stored := range store.Drafts.In(q.tx, key) {
		at := slices.IndexFunc(a.Edits, func(sent pr.Draft) bool { return sent.ID == stored.ID })
		if at < 0 {
			continue
		}
		stored.Original = a.Edits[at].Body
		if stored.IsChanged() {
			store.Drafts.Put(q.tx, key, stored.ID, stored)
		} else {
			store.Drafts.Delete(q.tx, key, stored.ID)
		}
	}
}
