package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/hidden"
	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

func (t *Tab) suggestionsIn(thread *pr.Thread) []review.Suggestion {
	return review.Suggestions(&pr.Detail{Threads: []pr.Thread{*thread}})
}

// suggestionsHere are those of the thread at the cursor.
func (t *Tab) suggestionsHere() []review.Suggestion {
	if n := t.near(func(n note) bool { return n.thread != nil && t.suggesting[n.thread.ID] }); n != nil {
		return t.suggestionsIn(n.thread)
	}
	return nil
}

func (t *Tab) inBatch(comment pr.ID) bool {
	for id := range t.batch {
		if id.Comment == comment {
			return true
		}
	}
	return false
}

// addToBatch steps through a thread's suggestions, which are alternatives, and then to none.
func (t *Tab) addToBatch() error {
	here := t.suggestionsHere()
	if len(here) == 0 {
		return errors.New("put the cursor on a suggestion to add it to the batch")
	}
	at := slices.IndexFunc(here, func(s review.Suggestion) bool { return t.batch[s.ID] })
	if at >= 0 {
		delete(t.batch, here[at].ID)
	}
	if at++; at == len(here) {
		return nil
	}
	if err := here[at].Applicable(); err != nil {
		return err
	}
	if t.batch[here[at].ID] = true; len(here) > 1 {
		t.host.Flash(fmt.Sprintf("Suggestion %d of this thread's %d is in the batch.", at+1, len(here)))
	}
	return nil
}

// applySuggestions takes the batch, else the suggestion at the cursor, else asks which.
func (t *Tab) applySuggestions() error {
	all := review.Suggestions(t.detail)
	batch := slices.DeleteFunc(slices.Clone(all), func(s review.Suggestion) bool { return !t.batch[s.ID] })
	here := t.suggestionsHere()
	switch {
	case !t.span.isWhole() || t.set.Cut:
		return pr.Refuse("only part of the changes is in view; show all changes before applying suggestions")
	case len(all) == 0:
		return errors.New("nobody has suggested a change here")
	case len(batch) > 0:
		t.confirmCommit(batch)
	case len(here) == 1:
		t.confirmCommit(here)
	case len(here) > 1:
		t.pickSuggestions(here)
	default:
		t.pickSuggestions(all)
	}
	return nil
}

func (t *Tab) pickSuggestions(all []review.Suggestion) {
	items := make([]dialog.Item, len(all))
	for i, s := range all {
		items[i] = dialog.Item{Text: s.Thread.Anchor.String(), Detail: s.Comment.Author + ": " + strings.TrimSpace(strings.Join(s.Lines, " "))}
		if err := s.Applicable(); err != nil {
			items[i].Detail = err.Error()
		}
	}
	dialog.PickMany(t.host, "Apply which suggestions?", items, false, func(items []dialog.Item) {
		var batch []review.Suggestion
		for i, item := range items {
			if item.Marked {
				batch = append(batch, all[i])
			}
		}
		if len(batch) > 0 {
			t.confirmCommit(batch)
		}
	})
}

func (t *Tab) confirmCommit(batch []review.Suggestion) {
	d := t.detail
	dialog.Confirm(t.host, dialog.Question{
		Title:   "Apply " + pr.Plural(len(batch), "suggestion") + " as one commit",
		Subject: present.Subject(d.Brief),
		Prepare: func(ctx context.Context, _ dialog.Options) (dialog.Offer, error) {
			commit, err := t.Reviews.PrepareCommit(ctx, d, batch)
			offer := dialog.Offer{Message: commit.Message, NeedsForce: commit.Scan.Level() == hidden.Danger, NoTypeAhead: true}
			for _, s := range batch {
				offer.Lines = append(offer.Lines, ui.Text(ui.Plain, "• "+s.Thread.Anchor.String()).Add(ui.Faint, " by "+s.Comment.Author))
			}
			if commit.SignOff.IsGuess {
				const caution = "! the sign-off's address is a guess, and a DCO check fails unless GitHub commits with the same; signoff_as in the config sets it"
				offer.Lines = append(offer.Lines, ui.Text(ui.Warn, caution))
			}
			if len(commit.Scan.Alarms()) > 0 {
				offer.Lines = append(offer.Lines, present.Scan(commit.Scan, len(batch)+2)...)
			}
			offer.Send = func(ctx context.Context, _ string) (string, error) {
				caveats, err := t.Reviews.Apply(ctx, commit)
				return strings.Join(caveats, "; "), err
			}
			return offer, err
		},
		Sent: func(caveats string, err error) { t.committed(batch, caveats, err) },
	})
}

func (t *Tab) committed(batch []review.Suggestion, caveats string, err error) {
	if err != nil {
		for _, s := range batch {
			if !errors.As(err, new(pr.Refusal)) { // keep it for another try
				t.batch[s.ID] = true
			}
		}
		t.host.Fail(err)
		return
	}
	clear(t.batch)
	t.Pushed()
	if t.host.Flash("Applied " + pr.Plural(len(batch), "suggestion") + "."); caveats != "" {
		t.host.SetStatus(ui.Warn, "Applied, but "+caveats+".")
	}
}
