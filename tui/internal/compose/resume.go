package compose

import (
	"context"
	"errors"

	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/tui/internal/ui"
)

// Drafts is where a draft is kept between keystrokes, and between runs.
type Drafts interface {
	Resume(pr.Draft) (pr.Draft, error)
	Replace(draft pr.Draft, was string) error
}

// draftFile is one draft of an editor's.
type draftFile struct {
	drafts Drafts
	begun  pr.Draft // as the editor got it; only the UI's goroutine uses this
	draft  pr.Draft // as it was last read or saved; only saves use this, and they run in order
}

// withBody does not take what the editor drops from the original for a change.
func withBody(draft pr.Draft, text string) pr.Draft {
	draft.Body = text
	if text == asHeld(draft.Original) {
		draft.Body = draft.Original
	}
	return draft
}

func (f *draftFile) save(text string) error {
	changed := withBody(f.draft, text)
	err := f.drafts.Replace(changed, f.draft.Body)
	var conflict *review.ConflictError
	switch {
	case errors.As(err, &conflict):
		f.draft.Body = conflict.Theirs // the editor takes it in
	case err == nil:
		f.draft = changed
	}
	return err
}

// Resume opens the editor on what was typed before for the same purpose, or on the fresh draft.
func Resume(host ui.Host, drafts Drafts, fresh pr.Draft, title, verb string, done func(draft pr.Draft, finished bool)) {
	newDraftFile(drafts, fresh).resume(host, Task{Title: title, Verb: verb}, done)
}

func newDraftFile(drafts Drafts, fresh pr.Draft) *draftFile {
	return &draftFile{drafts: drafts, begun: fresh, draft: fresh}
}

func (f *draftFile) resume(host ui.Host, task Task, done func(draft pr.Draft, finished bool)) {
	task.Keep = f.save
	task.Done = func(text string, finished bool) { done(withBody(f.begun, text), finished) }
	// The editor opens at once, so that no key typed ahead lands on the screen behind it.
	e := open(host, task)
	e.resuming = true
	host.Save(func(context.Context) func() {
		stored, err := f.drafts.Resume(f.draft)
		f.draft.Body = stored.Body
		f.draft.Original = stored.Original
		return func() {
			if err != nil {
				host.Fail(err)
			}
			f.begun.Original = stored.Original
			e.resume(stored.Body)
		}
	})
}

func (e *editor) resume(stored string) {
	typed := e.text()
	e.resuming = false
	e.opened = stored
	if !e.set(stored + typed) {
		e.host.Pop(e) // or finishing would replace a text that was never shown
		return
	}
	if typed != "" || e.afterResume != nil {
		e.keep(e.afterResume)
	}
}
