package actions

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
)

// mergeDrafts keeps a merge's message. Only one that the user has changed is stored, so one that is
// left alone is never sent, and follows the method.
//
// There are two drafts because a missing body can mean two things. Deleted from GitHub's message, it
// is not wanted. If GitHub's was never in the editor, the body and its trailers are left to GitHub.
type mergeDrafts struct {
	reviews *review.Service
	pull    pr.Brief
}

func (m mergeDrafts) fromGitHubs() pr.Draft {
	return review.NewDraft(m.pull.ID, pr.MergeDraft, m.pull.ID)
}
func (m mergeDrafts) fromScratch() pr.Draft { return review.NewDraft(m.pull.ID, pr.MergeDraft, "") }

// stored gives the user's text, or "", and whether it began as GitHub's.
func (m mergeDrafts) stored() (text string, wasGitHubs bool, err error) {
	draft, err := m.reviews.Resume(m.fromGitHubs())
	if err != nil || draft.Body != "" {
		return draft.Body, true, err
	}
	draft, err = m.reviews.Resume(m.fromScratch())
	untouchedTemplate := fmt.Sprintf("%s (#%d)\n\n", m.pull.Title, m.pull.Ref.Number) // as older releases stored it
	if draft.Body == untouchedTemplate {
		return "", false, err
	}
	return draft.Body, false, err
}

// message is the user's text as landing.MergeOptions takes it.
func (m mergeDrafts) message() (string, error) {
	text, wasGitHubs, err := m.stored()
	text = strings.TrimSpace(text)
	if wasGitHubs && isTitleAlone(text) {
		text += "\n\n"
	}
	return text, err
}

func (m mergeDrafts) discard() error {
	return errors.Join(m.reviews.Discard(m.fromGitHubs()), m.reviews.Discard(m.fromScratch()))
}

func isTitleAlone(message string) bool {
	message = strings.TrimSpace(message)
	return message != "" && !strings.Contains(message, "\n")
}

// mergeEditing is the compose.Drafts of one visit to the editor.
type mergeEditing struct {
	mergeDrafts
	readGitHubs func() (string, error)
	githubs     string
	isGitHubs   bool   // the text began as GitHub's
	known       string // the stored text, as it was last read or saved here
}

// Resume gives the user's text, or else GitHub's.
func (e *mergeEditing) Resume(draft pr.Draft) (pr.Draft, error) {
	text, wasGitHubs, err := e.stored()
	if err != nil {
		return draft, err
	}
	draft.Body = text
	e.known = text
	e.isGitHubs = wasGitHubs
	githubs, err := e.readGitHubs()
	if err != nil {
		const problem = "GitHub's own message could not be read, and a body that you write replaces it"
		return draft, fmt.Errorf("%s: %w", problem, err)
	}
	e.githubs = asEdited(githubs)
	if !wasGitHubs && isTitleAlone(text) {
		_, body, _ := strings.Cut(e.githubs, "\n")
		text = strings.TrimSpace(text) + "\n" + body
	}
	draft.Body = cmp.Or(text, e.githubs)
	e.isGitHubs = true
	return draft, nil
}

// Replace goes by what is stored, which is not always what the editor was given.
func (e *mergeEditing) Replace(draft pr.Draft, _ string) error {
	stored, _, _ := e.stored() // if the state cannot be read, saving fails too
	if stored != "" && stored != e.known {
		e.known = stored
		return &review.ConflictError{Theirs: stored}
	}
	err := e.save(draft)
	e.known, _, _ = e.stored()
	return err
}

// save keeps a text only if it differs from GitHub's.
func (e *mergeEditing) save(draft pr.Draft) error {
	if strings.TrimSpace(draft.Body) == e.githubs {
		return e.discard()
	}
	kept, other := e.fromScratch(), e.fromGitHubs()
	if e.isGitHubs {
		kept, other = other, kept
	}
	kept.Body = draft.Body
	if err := e.reviews.Save(kept); err != nil {
		return err
	}
	return e.reviews.Discard(other)
}

// asEdited is a text as the editor would give it back, so that opening it does not count as a change.
func asEdited(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == utf8.RuneError || (unicode.IsControl(r) && r != '\n' && r != '\t') {
			return -1
		}
		return r
	}, text))
}
