package comments

import (
	"errors"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Subject is something that the cursor can be on: a message, a thread, a message of a thread, or a draft.
type Subject struct {
	Thread  *pr.Thread
	Message *Message
	Draft   *pr.Draft
}

// messages are those that an action could mean: the one under the cursor if it fits, or else those of
// its thread that do.
func (s Subject) messages(fits func(*Message) bool) []*Message {
	switch {
	case s.Draft != nil:
		return nil
	case s.Message != nil && fits(s.Message):
		return []*Message{s.Message}
	case s.Thread == nil:
		return nil
	}
	var messages []*Message
	for _, comment := range s.Thread.Comments {
		if m := OfComment(comment); fits(m) {
			messages = append(messages, m)
		}
	}
	return messages
}

func (s Subject) isInThread() bool { return s.Thread != nil }

func (s Subject) isOwn() bool { return s.Draft != nil || len(s.messages(isMine)) > 0 }

func (s Subject) isPosted() bool { return len(s.messages(isPublished)) > 0 }

func isMine(m *Message) bool { return m.Mine }

func isPublished(m *Message) bool { return !m.IsPending }

// Handlers are the actions on what is at the cursor, other than replying, whose key has more meanings.
// Each takes the first of the subjects that it fits.
func (b *Board) Handlers(subjects func() []Subject) ui.Handlers {
	on := func(action keys.Action, fits func(Subject) bool, whyNot string, run func(Subject)) ui.Handler {
		act := func() {
			near := subjects()
			run(near[slices.IndexFunc(near, fits)])
		}
		return ui.On(action, act).Unless(func() error {
			if err := b.detail.Writable(); err != nil {
				return err
			}
			if !slices.ContainsFunc(subjects(), fits) {
				return errors.New(whyNot)
			}
			return nil
		})
	}
	const notOwn = "put the cursor on a draft or a comment of yours"
	const notPosted = "put the cursor on a comment"
	notThread := "put the cursor on a thread; " + b.host.Key(keys.NextThread) + " goes to the next"
	return ui.Handlers{
		on(keys.Resolve, Subject.isInThread, notThread, b.toggleResolved),
		on(keys.EditOwn, Subject.isOwn, notOwn, b.editOwn),
		on(keys.DeleteOwn, Subject.isOwn, notOwn, b.deleteOwn),
		on(keys.React, Subject.isPosted, notPosted, b.react),
		on(keys.Quote, Subject.isPosted, notPosted, b.quote),
	}
}

// Hints are the actions that matter on a subject, for the footer.
func (b *Board) Hints(s Subject) []ui.Hint {
	if s.Draft != nil {
		return ui.Hints(keys.EditOwn, keys.DeleteOwn, keys.SendDrafts)
	}
	var hints []ui.Hint
	if s.Thread != nil {
		resolve := ui.Hint{Action: keys.Resolve}
		if s.Thread.Resolved {
			resolve.Word = "reopen"
		}
		hints = append(hints, ui.Hint{Action: keys.Comment, Word: "reply"}, resolve)
	}
	if s.Message != nil && s.Message.CheckEditable() == nil {
		hints = append(hints, ui.Hint{Action: keys.EditOwn})
	}
	if s.Message != nil && s.Message.CheckDeletable() == nil {
		hints = append(hints, ui.Hint{Action: keys.DeleteOwn})
	}
	return hints
}

// BotHints offers to hide what bots say, if any has spoken, or to show it again.
func (b *Board) BotHints() []ui.Hint {
	isBotsWords := func(e pr.Event) bool { return e.Bot && (e.Kind == pr.IssueCommented || e.Kind == pr.Reviewed) }
	switch {
	case b.IsPeopleOnly():
		return []ui.Hint{{Action: keys.PeopleOnly, Word: "show bots"}}
	case slices.ContainsFunc(b.detail.Events, isBotsWords):
		return ui.Hints(keys.PeopleOnly)
	}
	return nil
}
