package files

import (
	"context"
	"maps"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
)

// viewedMarks says which files the user has viewed, and tells GitHub.
type viewedMarks struct {
	*env
	discussion *discussion
	cursor     *cursor

	local    map[string]bool // by path; set here, and perhaps not yet on GitHub
	onChange func()
}

func (v *viewedMarks) reset() { clear(v.local) }

func (v *viewedMarks) has(f *file) bool {
	if viewed, ok := v.local[f.Path]; ok {
		return viewed
	}
	return v.discussion.detail.Viewed[f.Path]
}

// byPath is a copy of all the marks.
func (v *viewedMarks) byPath() map[string]bool {
	marks := map[string]bool{}
	maps.Copy(marks, v.discussion.detail.Viewed)
	maps.Copy(marks, v.local)
	return marks
}

func (v *viewedMarks) foldViewed(files []*file) {
	for _, f := range files {
		if v.has(f) {
			f.isFolded = true
		}
	}
}

func (v *viewedMarks) checkToggle() error { return checkMarkable(v.cursor.file()) }

func checkMarkable(f *file) error {
	if !f.isInOwn || !f.isOwnNew {
		return pr.Refuse("this is not the pull request's present version of %s, so it cannot be marked", f.Path)
	}
	return nil
}

// toggle marks the cursor's file, folds it and moves on; or takes the mark off and unfolds it.
func (v *viewedMarks) toggle() {
	f := v.cursor.file()
	viewed := !v.has(f)
	v.set([]*file{f}, viewed)
	if viewed {
		v.cursor.showNextFile()
	}
}

// mostMarks can be changed by one key. Each is a request of its own, of which GitHub takes about 400 a minute.
const mostMarks = 300

// toggleAll marks those of the files that lack a mark. If none does, it takes the marks off.
// It passes over those that cannot be marked, unless that is all of them.
func (v *viewedMarks) toggleAll(files []*file) (viewed bool, err error) {
	markable := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return checkMarkable(f) != nil })
	if len(markable) == 0 {
		return false, checkMarkable(files[0])
	}
	changed := slices.DeleteFunc(slices.Clone(markable), v.has)
	viewed = len(changed) > 0
	if !viewed {
		changed = markable
	}
	if len(changed) > mostMarks {
		return false, pr.Refuse("that is %d files, and GitHub takes a request for each; "+
			"choose a folder or a filter with at most %d", len(changed), mostMarks)
	}
	v.set(changed, viewed)
	if len(files) > 1 && viewed {
		v.host.Flash("Marked " + pr.Plural(len(changed), "file") + " viewed.")
	} else if len(files) > 1 {
		v.host.Flash("Took the mark off " + pr.Plural(len(changed), "file") + ".")
	}
	return viewed, nil
}

func (v *viewedMarks) set(files []*file, viewed bool) {
	marks := make([]mark, len(files))
	for i, f := range files {
		v.local[f.Path] = viewed
		f.isFolded = viewed
		marks[i].path = f.Path
	}
	v.cursor.relayout()
	v.onChange()
	v.send(marks, viewed)
}

// mark is on its way to GitHub.
type mark struct {
	path    string
	deliver func(context.Context) error
	err     error
}

// send queues the marks in a save, since saves run in the order of the keys and writes do not.
func (v *viewedMarks) send(marks []mark, viewed bool) {
	brief := v.discussion.detail.Brief
	v.host.Save(func(context.Context) func() {
		for i := range marks {
			marks[i].deliver, marks[i].err = v.Reviews.SetViewed(brief, marks[i].path, viewed)
		}
		return nil
	})
	v.host.Write(func(ctx context.Context) func() {
		if hasArrived := deliverMarks(ctx, marks); hasArrived {
			_, _ = v.Pulls.Refresh(ctx, brief.Ref) // so that the stored copy has the marks
		}
		return func() { v.takeBackFailed(marks) }
	})
}

// deliverMarks reports whether any mark has reached GitHub. Once one has to wait, it leaves the rest to the outbox.
func deliverMarks(ctx context.Context, marks []mark) (hasArrived bool) {
	for i := range marks {
		if marks[i].err != nil {
			continue
		}
		err := marks[i].deliver(ctx)
		if outbox.IsWaiting(err) {
			break
		}
		marks[i].err = err
		hasArrived = hasArrived || err == nil
	}
	return hasArrived
}

func (v *viewedMarks) takeBackFailed(marks []mark) {
	for _, m := range marks {
		if m.err != nil {
			delete(v.local, m.path)
			v.host.Fail(m.err)
			v.onChange()
		}
	}
}
