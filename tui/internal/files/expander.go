package files

import (
	"context"
	"errors"

	"revq/tui/internal/ui"
)

const (
	contextStep = 10      // lines
	wholeFile   = 1 << 30 // lines of context
)

// expander changes how much of a file is shown and in which view, and fetches what that takes.
type expander struct {
	*env
	loader *loader
	cursor *cursor
}

func (e *expander) rebuild(f *file) {
	f.buildSections(e.ViewPrefs.hideSpace)
	e.cursor.relayout()
}

func (e *expander) toggleFold() {
	f := e.cursor.file()
	f.isFolded = !f.isFolded
	e.cursor.relayout()
}

func (e *expander) checkRaw() error {
	if e.cursor.file().rich == nil {
		return errors.New("this file has no other view; only notebooks and LFS pointers do")
	}
	return nil
}

func (e *expander) toggleRaw() {
	f := e.cursor.file()
	f.isRaw = !f.isRaw
	e.rebuild(f)
}

func (e *expander) checkContext() error {
	f := e.cursor.file()
	if !f.showsText() || len(f.text.hunks) == 0 || !f.New.Mode.IsFile() {
		return errors.New("there is no more of this file to show")
	}
	return nil
}

func (e *expander) addContext() {
	f := e.cursor.file()
	e.setContext(f, f.text.extraContext+contextStep)
}

func (e *expander) toggleWholeFile() {
	f := e.cursor.file()
	if f.text.extraContext >= wholeFile {
		e.setContext(f, 0)
	} else {
		e.setContext(f, wholeFile)
	}
}

func (e *expander) setContext(f *file, lines int) {
	e.withContent(f, func() {
		wasFolded := f.isFolded
		countBefore := f.lineCount()
		f.text.extraContext = lines
		f.isFolded = false
		e.rebuild(f)
		if !wasFolded && f.lineCount() == countBefore {
			e.host.Flash("There is no more of this file to show.")
		}
	})
}

// withContent calls done once the whole of the file's new side is at hand.
func (e *expander) withContent(f *file, done func()) {
	if f.text.content != nil {
		done()
		return
	}
	blobs := e.loader.blobs()
	read := func(ctx context.Context) ([]string, error) { return blobs(ctx, f.New.ID) }
	ui.Load(e.host, read, func(texts []string, err error) {
		if err != nil {
			e.host.Fail(err)
			return
		}
		f.text.content = &texts[0]
		done()
	})
}

// loadDeferred finishes the view of a file that has come on screen. If that fails, the file is shown as
// text, and going back to the view tries again.
func (e *expander) loadDeferred(f *file) {
	deferred, ok := f.view().(deferredView)
	if !ok || f.isFolded || f.isFetching {
		return
	}
	f.isFetching = true
	blobs := e.loader.blobs()
	read := func(ctx context.Context) (view, error) { return deferred.load(ctx, blobs) }
	ui.Load(e.host, read, func(finished view, err error) {
		f.isFetching = false
		if err != nil {
			f.isRaw = true
			f.problem = deferred.fallback(err)
		} else {
			f.rich = finished
			f.problem = ""
		}
		e.rebuild(f)
	})
}
