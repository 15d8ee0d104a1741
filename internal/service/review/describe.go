package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/service/pulls"
)

// longestTitle is GitHub's limit, in characters.
const longestTitle = 256

// MayDescribe refuses a user who cannot edit a pull request's title and description.
func MayDescribe(p *pr.Pull) error {
	if !p.Mine && p.Permission.Lacks(pr.Write) {
		return pr.Refuse("editing someone else's pull request needs write access to %s", p.Ref.Repo)
	}
	return p.Writable()
}

// NewTitle begins a new title for a pull request.
func NewTitle(b pr.Brief) pr.Draft {
	draft := NewDraft(b.ID, pr.TitleDraft, "")
	draft.Original = b.Title
	draft.Body = b.Title
	return draft
}

// CheckTitle refuses a title that GitHub would.
func CheckTitle(title string) error {
	if strings.TrimSpace(title) == "" {
		return errors.New("a pull request needs a title")
	}
	if length := utf8.RuneCountInString(title); length > longestTitle {
		return fmt.Errorf("the title has %d characters and GitHub takes %d; shorten it", length, longestTitle)
	}
	return nil
}

// Description gives the text to edit for a row: the stored one, unless that is known to be older.
func (s *Service) Description(ctx context.Context, b pr.Brief) (pr.Post, error) {
	stored := s.pulls.Snapshot(b.Ref)
	hasStored := stored.Extent == pulls.Details
	if hasStored && !stored.Detail.Updated.Before(b.Updated) {
		return stored.Detail.Description(), nil
	}
	post, err := s.outbox.ReadPost(ctx, b.ID)
	if hasStored && ghclient.IsTransient(err) {
		return stored.Detail.Description(), nil
	}
	return post, err
}

// Describe sends whichever of a pull request's title and description were changed, as EditComment does.
// It sends neither if one of them would overwrite a newer edit: for the description, the error is a
// *NewerEditError.
func (s *Service) Describe(ctx context.Context, p *pr.Pull, title, description pr.Draft) error {
	if err := cmp.Or(MayDescribe(p), CheckTitle(title.Body), CheckEdit(description)); err != nil {
		return err
	}
	return s.takeInNewerEdit(s.outbox.Edit(ctx, p.Brief, p.ID, title, description))
}

// takeInNewerTitle has the draft start from the newer title, which its error shows.
func (s *Service) takeInNewerTitle(draft pr.Draft, now string) error {
	draft.Original = now
	if err := s.Replace(draft, draft.Body); err != nil {
		return err
	}
	return pr.Refuse(`the title was changed to "%s" in the meantime, so yours, "%s", was not sent`, now, draft.Body)
}
