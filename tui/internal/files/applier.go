package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// batch is the suggestions that the user has put aside, to be applied as one commit.
type batch map[review.SuggestionID]bool

func (b batch) has(s review.Suggestion) bool { return b[s.ID] }

func (b batch) hasComment(comment pr.ID) bool {
	for id := range b {
		if id.Comment == comment {
			return true
		}
	}
	return false
}

// applier commits the changes that reviewers have suggested.
type applier struct {
	*env
	discussion *discussion
	loader     *loader
	cursor     *cursor

	batch batch
}

// atCursor gives the suggestions of the nearest thread that has any.
func (a *applier) atCursor() []review.Suggestion {
	n := a.cursor.nearestNote(func(n note) bool { return n.isThread() && a.discussion.hasSuggestion[n.thread.ID] })
	if n == nil {
		return nil
	}
	return review.Suggestions(&pr.Detail{Threads: []pr.Thread{*n.thread}})
}

func (a *applier) checkAddToBatch() error {
	if len(a.atCursor()) == 0 {
		return errors.New("put the cursor on a suggestion to add it to the batch")
	}
	return nil
}

// addToBatch steps through a thread's suggestions, which are alternatives, and then to none.
func (a *applier) addToBatch() error {
	choices := a.atCursor()
	next := 0
	if current := slices.IndexFunc(choices, a.batch.has); current >= 0 {
		delete(a.batch, choices[current].ID)
		next = current + 1
	}
	if next == len(choices) {
		return nil
	}
	if err := choices[next].Applicable(); err != nil {
		return err
	}
	a.batch[choices[next].ID] = true
	if len(choices) > 1 {
		a.host.Flash(fmt.Sprintf("Suggestion %d of this thread's %d is in the batch.", next+1, len(choices)))
	}
	return nil
}

func (a *applier) checkApply() error {
	if doc := a.loader.doc; !doc.isOwn || doc.isCut {
		return pr.Refuse("only part of the changes is in view; show all changes before applying suggestions")
	}
	if len(review.Suggestions(a.discussion.detail)) == 0 {
		return errors.New("nobody has suggested a change here")
	}
	return nil
}

// apply takes the batch, else the suggestion at the cursor, else asks which.
func (a *applier) apply() {
	all := review.Suggestions(a.discussion.detail)
	batched := slices.DeleteFunc(slices.Clone(all), func(s review.Suggestion) bool { return !a.batch.has(s) })
	here := a.atCursor()
	switch {
	case len(batched) > 0:
		a.confirm(batched)
	case len(here) == 1:
		a.confirm(here)
	case len(here) > 1:
		a.pick(here)
	default:
		a.pick(all)
	}
}

// applyIn is for the other tabs, which show neither the cursor nor the batch.
func (a *applier) applyIn(thread *pr.Thread) {
	choices := review.Suggestions(&pr.Detail{Threads: []pr.Thread{*thread}})
	if len(choices) == 1 {
		a.confirm(choices)
	} else {
		a.pick(choices)
	}
}

func (a *applier) pick(choices []review.Suggestion) {
	items := make([]dialog.Item, len(choices))
	for i, s := range choices {
		detail := s.Comment.Author + ": " + strings.TrimSpace(strings.Join(s.Lines, " "))
		if err := s.Applicable(); err != nil {
			detail = err.Error()
		}
		items[i] = dialog.Item{Text: s.Thread.Anchor.String(), Detail: detail}
	}
	dialog.PickMany(a.host, "Apply which suggestions?", items, false, func(items []dialog.Item) {
		var chosen []review.Suggestion
		for i, item := range items {
			if item.Marked {
				chosen = append(chosen, choices[i])
			}
		}
		if len(chosen) > 0 {
			a.confirm(chosen)
		}
	})
}

func (a *applier) confirm(chosen []review.Suggestion) {
	detail := a.discussion.detail
	dialog.Confirm(a.host, dialog.Question{
		Title:   "Apply " + pr.Plural(len(chosen), "suggestion") + " as one commit",
		Subject: present.Subject(detail.Brief),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			commit, err := a.Reviews.PrepareCommit(ctx, detail, chosen)
			return a.offer(commit, chosen), err
		},
		OnResult: func(caveats string, err error) {
			if err != nil {
				a.failed(chosen, err)
			} else {
				a.applied(chosen, caveats)
			}
		},
	})
}

func (a *applier) offer(commit review.Commit, chosen []review.Suggestion) dialog.Offer {
	return dialog.Offer{
		Message:     commit.Message,
		Lines:       describeCommit(commit, chosen),
		NeedsForce:  commit.Scan.Level() == hidden.Danger,
		NoTypeAhead: true,
		Send: func(ctx context.Context, _ string) (string, error) {
			caveats, err := a.Reviews.Apply(ctx, commit)
			return strings.Join(caveats, "; "), err
		},
	}
}

func describeCommit(commit review.Commit, chosen []review.Suggestion) []ui.Line {
	var lines []ui.Line
	for _, s := range chosen {
		lines = append(lines, ui.Text(ui.Plain, "• "+s.Thread.Anchor.String()).Add(ui.Faint, " by "+s.Comment.Author))
	}
	if commit.SignOff.IsGuess {
		const caution = "! the sign-off's address is a guess, and a DCO check fails unless GitHub commits " +
			"with the same; signoff_as in the config sets it"
		lines = append(lines, ui.Text(ui.Warn, caution))
	}
	if len(commit.Scan.Alarms()) > 0 {
		lines = append(lines, present.Scan(commit.Scan, len(chosen)+2)...)
	}
	return lines
}

// failed keeps the suggestions for another try, unless that would be refused too.
func (a *applier) failed(chosen []review.Suggestion, err error) {
	if !errors.As(err, new(pr.RefusalError)) {
		for _, s := range chosen {
			a.batch[s.ID] = true
		}
	}
	a.host.Fail(err)
}

func (a *applier) applied(chosen []review.Suggestion, caveats string) {
	clear(a.batch)
	a.Pushed()
	if caveats != "" {
		a.host.SetStatus(ui.Warn, "Applied, but "+caveats+".")
		return
	}
	a.host.Flash("Applied " + pr.Plural(len(chosen), "suggestion") + ".")
}
