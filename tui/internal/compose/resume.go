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

// draftFile is one draft as an editor last read or saved it. Only saves use it, and they run in order.
type draftFile struct {
	drafts Drafts
	draft  pr.Draft
}

func withBody(draft pr.Draft, text string) pr.Draft {
	draft.Body = text
	return draft
}

func (f *draftFile) save(text string) error {
	err := f.drafts.Replace(withBody(f.draft, text), f.draft.Body)
	var conflict *review.ConflictError
	switch {
	case errors.As(err, &conflict):
		f.draft.Body = conflict.Theirs // the editor takes it in
	case err == nil:
		f.draft.Body = text
	}
	return err
}

// Resume opens the editor on what was typed before for the same purpose, or on the fresh draft.
func Resume(host ui.Host, drafts Drafts, fresh pr.Draft, title, verb string, done func(draft pr.Draft, finished bool)) {
	file := &draftFile{drafts: drafts, draft: fresh}
	// The editor opens at once, so that no key typed ahead lands on the screen behind it.
	e := open(host, Task{
		Title: title, Verb: verb, Keep: file.save,
		Done: func(text string, finished bool) { done(withBody(fresh, text), finished) },
	})
	e.resuming = true
	host.Save(func(context.Context) func() {
		stored, err := drafts.Resume(fresh)
		file.draft.Body = stored.Body
		return func() {
			if err != nil {
				host.Fail(err)
			}
			e.resume(stored.Body)
		}
	})
}

func (e *editor) resume(stored string) {
	typed := e.text()
	e.resuming = false
	e.opened = stored
	e.set(stored + typed)
	if typed != "" || e.afterResume != nil {
		e.keep(e.afterResume)
	}
}
