package files

import (
	"context"
	"fmt"

	"revq/internal/rules/diff"
	"revq/tui/internal/ui"
)

// mostFetching keeps a held key from asking for every image that it scrolls past.
const mostFetching = 4

// fetcher finishes the views that need more than a patch, and holds a jump until they have their lines.
type fetcher struct {
	*env
	loader *loader
	cursor *cursor

	inFlight int
	jump     *heldJump
}

// heldJump is tried again as each view is finished, unless the user has moved on.
type heldJump struct {
	doc   *document
	from  place
	again func()
}

// isUnread reports whether the file's view has yet to be fetched.
func (f *file) isUnread() bool {
	_, isDeferred := f.view().(deferredView)
	return isDeferred
}

// lacksLines reports whether the file will have lines that it has not yet.
func (f *file) lacksLines() bool { return f.kind != diff.Image && f.isUnread() }

// hold puts off a jump that has come to a file which lacks its lines, and fetches from there on.
func (ft *fetcher) hold(at *file, direction int, again func()) {
	doc := ft.loader.doc
	ft.jump = &heldJump{doc: doc, from: ft.cursor.place, again: again}
	ft.host.Flash(fmt.Sprintf("Reading %s…", at.Path))
	for n := range doc.files {
		if f := doc.files[(at.index+n*direction+len(doc.files))%len(doc.files)]; f.lacksLines() {
			ft.fetch(f)
		}
	}
}

// fetch finishes a file's view, unless too many are under way: the next frame, or the jump, asks again.
// If it fails, the file is shown as text, and going back to the view tries once more.
func (ft *fetcher) fetch(f *file) {
	deferred, ok := f.view().(deferredView)
	if !ok || f.isFetching || ft.inFlight == mostFetching {
		return
	}
	f.isFetching = true
	ft.inFlight++
	blobs := ft.loader.blobs()
	read := func(ctx context.Context) (view, error) { return deferred.load(ctx, blobs) }
	ui.Load(ft.host, read, func(finished view, err error) {
		f.isFetching = false
		ft.inFlight--
		switch {
		case f.rich != deferred: // another view was asked for meanwhile
		case err != nil:
			f.isRaw = true
			f.problem = deferred.fallback(err)
		default:
			f.rich = finished
			f.problem = ""
		}
		ft.show(f)
	})
}

func (ft *fetcher) show(f *file) {
	jump := ft.jump
	ft.jump = nil
	isAwaited := jump != nil && jump.doc == ft.loader.doc && jump.from == ft.cursor.place
	f.buildSections(ft.ViewPrefs.hideSpace)
	ft.cursor.relayout()
	if ft.cursor.file() == f && f.showsPicture() && !f.isFolded {
		ft.cursor.showFile(f.index)
	} else if ft.cursor.file() == f && f.returnTo.path != "" {
		ft.cursor.goTo(f.returnTo)
	}
	f.returnTo = place{}
	if isAwaited {
		ft.host.Flash("")
		jump.again()
	}
}
