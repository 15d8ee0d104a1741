package files

import (
	"context"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
)

// viewedMarks says which files the user has viewed, and tells GitHub.
type viewedMarks struct {
	*env
	discussion *discussion
	cursor     *cursor

	local map[string]bool // by path; set here, and perhaps not yet on GitHub
}

func (v *viewedMarks) reset() { clear(v.local) }

func (v *viewedMarks) has(f *file) bool {
	if viewed, ok := v.local[f.Path]; ok {
		return viewed
	}
	return v.discussion.detail.Viewed[f.Path]
}

func (v *viewedMarks) foldViewed(files []*file) {
	for _, f := range files {
		if v.has(f) {
			f.isFolded = true
		}
	}
}

func (v *viewedMarks) checkToggle() error {
	f := v.cursor.file()
	if v.cursor.layout.doc.own.File(f.Path) == nil || !f.isOwnNew {
		return pr.Refuse("this is not the pull request's present version of %s, so it cannot be marked", f.Path)
	}
	return nil
}

// toggle marks the cursor's file, folds it and moves on; or takes the mark off and unfolds it.
func (v *viewedMarks) toggle() {
	f := v.cursor.file()
	viewed := !v.has(f)
	v.local[f.Path] = viewed
	f.isFolded = viewed
	v.cursor.relayout()
	if viewed {
		v.cursor.showNextFile()
	}
	v.send(f.Path, viewed)
}

// send queues the mark in a save, since saves run in the order of the keys and writes do not.
func (v *viewedMarks) send(path string, viewed bool) {
	brief := v.discussion.detail.Brief
	var deliver func(context.Context) error
	var err error
	v.host.Save(func(context.Context) func() {
		deliver, err = v.Reviews.SetViewed(brief, path, viewed)
		return nil
	})
	v.host.Write(func(ctx context.Context) func() {
		if err == nil {
			err = deliver(ctx)
		}
		if err == nil {
			_, _ = v.Pulls.Refresh(ctx, brief.Ref) // so that the stored copy has the mark
			return nil
		}
		if outbox.IsWaiting(err) {
			return nil
		}
		return func() {
			delete(v.local, path)
			v.host.Fail(err)
		}
	})
}
