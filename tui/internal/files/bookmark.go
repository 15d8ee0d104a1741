package files

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"revq/internal/service/marks"
)

// bookmark keeps the cursor's place in the whole diff on disk, for when the user comes back.
type bookmark struct {
	*env
	discussion *discussion
	cursor     *cursor
	lister     *lister

	last      marks.Place                 // as it was last noted
	unwritten atomic.Pointer[marks.Place] // a key that is held down replaces it, and so queues one write
	hasFailed bool
}

func (b *bookmark) current() marks.Place {
	at := b.cursor.place
	return marks.Place{
		Head: b.discussion.detail.Head, Path: at.path, Side: at.line.side, Line: at.line.number,
		IsReadingOrder: b.lister.isReadingOrder,
	}
}

// start takes the present place for one that need not be written.
func (b *bookmark) start() { b.last = b.current() }

// note writes the place, if it has changed.
func (b *bookmark) note() {
	current := b.current()
	if current == b.last || current.Path == "" {
		return
	}
	b.last = current
	if isQueued := b.unwritten.Swap(&current) != nil; isQueued {
		return
	}
	id := b.discussion.detail.ID
	b.host.Save(func(context.Context) func() {
		if err := b.Marks.SavePlace(id, *b.unwritten.Swap(nil)); err != nil {
			return func() { b.fail(err) }
		}
		return nil
	})
}

// fail tells of the first failure only, or every move would.
func (b *bookmark) fail(err error) {
	if !b.hasFailed {
		b.host.Fail(fmt.Errorf("your place will not be kept: %w", err))
	}
	b.hasFailed = true
}

// resume goes to a place that was stored. After a push its line may be gone, and the nearest will do.
func (t *Tab) resume(stored marks.Place) {
	f := t.loader.doc.fileAt(stored.Path)
	if f == nil || !t.lister.keeps(f) {
		return
	}
	p := place{path: stored.Path, line: lineKey{stored.Side, stored.Line}}
	// A fold's row is stored as its first line, to which a destination would open it.
	p.isFold = slices.ContainsFunc(f.sections, func(s *section) bool {
		return s.fold != nil && keyOf(s.fold.first) == p.line
	})
	t.cursor.goTo(p)
	wasInside := stored.Line > 0 && stored.Head == t.discussion.detail.Head
	if wasInside && !p.isFold && !t.viewed.has(f) && t.destination == nil {
		t.destination = &destination{place: p}
	}
}
