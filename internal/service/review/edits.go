package review

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/pr"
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

// EditComment replaces the text of one of the user's comments or reviews, and drops the draft of it.
// If the text has been edited since the draft was begun, the error is a *NewerEditError.
func (s *Service) EditComment(ctx context.Context, b pr.Brief, draft pr.Draft) error {
	if strings.TrimSpace(draft.Body) == "" {
		return pr.Refuse("GitHub takes no empty comment, so it was left as it is")
	}
	if err := cmp.Or(b.Writable(), CheckEdit(draft)); err != nil {
		return err
	}
	post, err := s.readPost(ctx, draft.Target)
	if err != nil {
		return err
	}
	if err := cmp.Or(post.CheckEditable(), s.checkNoNewerEdit(draft, post)); err != nil {
		return err
	}
	if !pr.SameText(post.Body, draft.Body) {
		send := func() error { return s.github.EditPost(ctx, post, draft.Body) }
		hasText := func(now pr.Post) bool { return pr.SameText(now.Body, draft.Body) }
		if err := s.changePost(ctx, b, post.ID, "editing a "+post.Kind.String(), send, hasText); err != nil {
			return err
		}
	}
	return s.discardSent(draft)
}

var errDeleted = pr.RefusalError("it has been deleted on GitHub")

func (s *Service) readPost(ctx context.Context, id pr.ID) (pr.Post, error) {
	post, err := s.github.ReadPost(ctx, id)
	if ghclient.Is(err, ghclient.Missing) {
		return post, errDeleted
	}
	return post, err
}

// checkNoNewerEdit stands in for the conditional write that GitHub lacks.
func (s *Service) checkNoNewerEdit(draft pr.Draft, now pr.Post) error {
	if pr.SameText(now.Body, draft.Original) || pr.SameText(now.Body, draft.Body) {
		return nil
	}
	combined := draft
	combined.Body = pr.CombineEdits(draft.Original, draft.Body, now.Body)
	combined.Original = pr.WithPlainLineEnds(now.Body)
	if err := s.Replace(combined, draft.Body); err != nil {
		return err
	}
	return &NewerEditError{What: now.Kind.String(), Draft: combined}
}

// changePost sends a write. If its reply is lost, isDone tells from the post whether it arrived.
func (s *Service) changePost(
	ctx context.Context, b pr.Brief, id pr.ID, what string, send func() error, isDone func(pr.Post) bool,
) error {
	return s.outbox.Once(ctx, b.Ref, what, send, func() bool {
		now, err := s.readPost(ctx, id)
		return err == nil && isDone(now)
	})
}

// discardSent drops a draft that is on GitHub, unless the user has gone on typing in it.
func (s *Service) discardSent(draft pr.Draft) error {
	emptied := draft
	emptied.Body = ""
	if err := s.Replace(emptied, draft.Body); !errors.As(err, new(*ConflictError)) {
		return err
	}
	return nil
}

// DeleteComment removes one of the user's comments, provided that it still has the text that was shown.
func (s *Service) DeleteComment(ctx context.Context, b pr.Brief, shown pr.Post) error {
	if err := cmp.Or(b.Writable(), shown.CheckDeletable()); err != nil {
		return err
	}
	post, err := s.readPost(ctx, shown.ID)
	switch {
	case errors.Is(err, errDeleted):
		return nil
	case err != nil:
		return err
	case !pr.SameText(post.Body, shown.Body):
		return pr.Refuse("the %s was edited on GitHub in the meantime, so it was not deleted; read it again", post.Kind)
	}
	send := func() error { return s.github.DeletePost(ctx, post) }
	return s.outbox.Once(ctx, b.Ref, "deleting a "+post.Kind.String(), send, func() bool {
		_, err := s.readPost(ctx, post.ID)
		return errors.Is(err, errDeleted)
	})
}

// SetReaction adds or removes the user's reaction to a post.
func (s *Service) SetReaction(ctx context.Context, b pr.Brief, id pr.ID, emoji pr.Emoji, present bool) error {
	if err := b.Writable(); err != nil {
		return err
	}
	isDone := func(now pr.Post) bool { return now.Reactions.Of(emoji).Mine == present }
	post, err := s.readPost(ctx, id)
	if err != nil || isDone(post) {
		return err
	}
	send := func() error { return s.github.SetReaction(ctx, id, emoji, present) }
	return s.changePost(ctx, b, id, "changing your "+emoji.Name()+" on a "+post.Kind.String(), send, isDone)
}
