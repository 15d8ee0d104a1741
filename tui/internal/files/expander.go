package files

import (
	"context"
	"errors"

	"revq/internal/rules/diff"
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
		return errors.New("this file has no other view; only images, Markdown, notebooks and LFS pointers do")
	}
	return nil
}

func (e *expander) toggleRaw() {
	f := e.cursor.file()
	if switching, ok := f.view().(switchingView); ok {
		f.rich = switching.switched()
	} else {
		f.isRaw = !f.isRaw
	}
	f.returnTo = place{}
	if f.lacksLines() {
		f.returnTo = e.cursor.place
	}
	f.isFolded = false
	e.rebuild(f)
}

// otherViewWord says what toggleRaw leads to.
func (f *file) otherViewWord() string {
	switch {
	case f.kind == diff.Image && f.showsPicture():
		return "hide picture"
	case f.kind == diff.Image:
		return "picture"
	case f.kind == diff.Markdown && f.isRaw:
		return "rendered"
	case f.kind == diff.Markdown:
		return "source"
	case f.kind == diff.Cells && f.isRaw:
		return "cells"
	}
	return "raw"
}

func (e *expander) checkContext() error {
	f := e.cursor.file()
	_, isRendered := f.view().(*markdownView)
	hasContext := isRendered || (f.showsText() && len(f.text.hunks) > 0)
	if !hasContext || !f.New.Mode.IsFile() {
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
	read := func(ctx context.Context) ([]string, error) { return blobs.texts(ctx, f.New.ID) }
	ui.Load(e.host, read, func(texts []string, err error) {
		if err != nil {
			e.host.Fail(err)
			return
		}
		f.text.content = &texts[0]
		done()
	})
}
