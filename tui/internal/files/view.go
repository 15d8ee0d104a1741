package files

import (
	"context"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// view is one way to show a file. Every file has a textView, and some have a richer one in front of it.
type view interface {
	// sections are what to show.
	sections(hideSpace bool) []*section
	// remarks say in words what these sections do not.
	remarks(shown []*section) []remark
	// anchor is where a comment on some lines of the sections goes in the file. It has no path.
	anchor(lines []diff.Line) pr.Anchor
	// checkSuggestion refuses if a suggestion cannot be written from the lines as they are shown.
	checkSuggestion(rawKey string) error
}

// deferredView stands in for a view that needs more than the patch, until its file comes on screen.
type deferredView interface {
	view
	// load makes the finished view. It runs off the UI's goroutine.
	load(context.Context, blobReader) (view, error)
	// fallback explains why the file is shown as text, once load has failed.
	fallback(error) string
}

// switchingView has a second state, to which the key for a file's other view leads in place of its text.
type switchingView interface{ switched() view }

// richViewOf picks the view for a kind of file that has more to show than its text. It is nil for any other.
func richViewOf(f *file) view {
	switch f.kind {
	case diff.Pointer:
		return lfsView{}
	case diff.Image:
		return &unreadImage{source: f.File}
	case diff.Cells:
		return &unreadNotebook{source: f.File}
	case diff.Markdown:
		return &unreadMarkdown{source: f.File, text: &f.text}
	default:
		return nil
	}
}

// noLines is what the views that show none have in common.
type noLines struct{ fileNumbering }

func (noLines) sections(bool) []*section { return nil }

func (noLines) checkSuggestion(string) error { return pr.Refuse("no lines of this file are shown") }

// section is a run of lines under a title, such as a hunk or a notebook's cell.
type section struct {
	title    string
	language string // if it is not the file's
	lines    []diff.Line
	footer   []remark
	paints   map[int][]paint // by chunk
	pairs    []diff.Pair

	rendered []string // for each of the lines, Markdown that is drawn in its place
	gallery  *gallery // it stands in place of any lines

	// These are set in a condensed file.
	fold   *foldMark       // it stands in place of the title
	marks  []condense.Line // one for each of the lines
	hidden []condense.Line // what is folded here
}

// sideBySide pairs the lines, once.
func (s *section) sideBySide() []diff.Pair {
	if s.pairs == nil {
		s.pairs = diff.Pairs(s.lines)
	}
	return s.pairs
}

// noLine is the index of the blank side of a row, side by side.
const noLine = -1

// line gives the zero Line for noLine.
func (s *section) line(index int32) diff.Line {
	if index == noLine {
		return diff.Line{}
	}
	return s.lines[index]
}

// remark is something that revq says about a file.
type remark struct {
	text      string
	isWarning bool
}

// fileNumbering gives the anchors of a view whose lines carry the file's own line numbers.
type fileNumbering struct{}

func (fileNumbering) anchor(lines []diff.Line) pr.Anchor {
	if len(lines) == 0 {
		return pr.Anchor{}
	}
	first := keyOf(lines[0])
	last := keyOf(lines[len(lines)-1])
	anchor := pr.Anchor{Side: last.side, Line: last.number}
	if first != last {
		anchor.StartSide = first.side
		anchor.StartLine = first.number
	}
	return anchor
}

// lineKey names a line of a file as GitHub does.
type lineKey struct {
	side   pr.Side
	number int
}

func keyOf(line diff.Line) lineKey {
	side, number := pr.SideAndNumber(line)
	return lineKey{side, number}
}
