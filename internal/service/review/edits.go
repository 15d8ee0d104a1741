package review

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
)

// NewEdit begins a new text for a post. The draft remembers the text that it was begun from.
func NewEdit(pull pr.ID, post pr.Post) pr.Draft {
	draft := NewDraft(pull, pr.EditDraft, post.ID)
	draft.Original = pr.WithPlainLineEnds(post.Body)
	draft.Body = draft.Original
	return draft
}

// NewerEditError says that a text was edited on GitHub after the user began their own edit, so nothing
// was sent. Their stored draft now has both edits, and starts from the newer text.
type NewerEditError struct {
	What  string
	Draft pr.Draft
}

func (e *NewerEditError) Error() string {
	return "the " + e.What + " was edited on GitHub in the meantime, so nothing was sent; your draft has both edits"
}

var errEditMarkers = pr.RefusalError("the text still has both edits; keep what you want, and remove the " +
	"<<<<<<<, ======= and >>>>>>> lines")

// CheckEdit refuses a new text that is not ready to be sent.
func CheckEdit(draft pr.Draft) error {
	if pr.HasEditMarkers(draft.Body) && !pr.HasEditMarkers(draft.Original) {
		return errEditMarkers
	}
	return CheckBody(draft.Body)
}

// EditComment replaces the text of one of the user's comments or reviews, now or once GitHub can be reached.
// If the text has been edited since the draft was begun, the error is a *NewerEditError.
func (s *Service) EditComment(ctx context.Context, b pr.Brief, draft pr.Draft) error {
	if strings.TrimSpace(draft.Body) == "" {
		return pr.Refuse("GitHub takes no empty comment, so it was left as it is")
	}
	if err := cmp.Or(b.Writable(), CheckEdit(draft)); err != nil {
		return err
	}
	return s.takeInNewerEdit(s.outbox.Edit(ctx, b, draft.Target, draft))
}

// takeInNewerEdit passes on an edit's error. If it met a newer text, its draft now starts from that one.
func (s *Service) takeInNewerEdit(err error) error {
	var edited *outbox.EditedError
	if !errors.As(err, &edited) {
		return err
	}
	draft := edited.Draft
	now := edited.Now
	if draft.Kind == pr.TitleDraft {
		return s.takeInNewerTitle(draft, now.Title)
	}
	combined := draft
	combined.Body = pr.CombineEdits(draft.Original, draft.Body, now.Body)
	combined.Original = pr.WithPlainLineEnds(now.Body)
	if err := s.Replace(combined, draft.Body); err != nil {
		return err
	}
	return &NewerEditError{What: now.Kind.String(), Draft: combined}
}

// DeleteComment removes one of the user's comments, provided that it still has the text that was shown.
func (s *Service) DeleteComment(ctx context.Context, b pr.Brief, shown pr.Post) error {
	if err := cmp.Or(b.Writable(), shown.CheckDeletable()); err != nil {
		return err
	}
	post, err := s.outbox.ReadPost(ctx, shown.ID)
	switch {
	case errors.Is(err, outbox.ErrDeleted):
		return nil
	case err != nil:
		return err
	case !pr.SameText(post.Body, shown.Body):
		return pr.Refuse("the %s was edited on GitHub in the meantime, so it was not deleted; read it again", post.Kind)
	}
	send := func() error { return s.github.DeletePost(ctx, post) }
	return s.outbox.Once(ctx, b.Ref, "deleting a "+post.Kind.String(), send, func() bool {
		_, err := s.outbox.ReadPost(ctx, post.ID)
		return errors.Is(err, outbox.ErrDeleted)
	})
}

// SetReaction adds or removes the user's reaction to a post.
func (s *Service) SetReaction(ctx context.Context, b pr.Brief, id pr.ID, emoji pr.Emoji, present bool) error {
	if err := b.Writable(); err != nil {
		return err
	}
	isDone := func(now pr.Post) bool { return now.Reactions.Of(emoji).Mine == present }
	post, err := s.outbox.ReadPost(ctx, id)
	if err != nil || isDone(post) {
		return err
	}
	send := func() error { return s.github.SetReaction(ctx, id, emoji, present) }
	return s.outbox.Once(ctx, b.Ref, "changing your "+emoji.Name()+" on a "+post.Kind.String(), send, func() bool {
		now, err := s.outbox.ReadPost(ctx, id)
		return err == nil && isDone(now)
	})
}
