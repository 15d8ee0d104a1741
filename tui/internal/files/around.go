package files

import (
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/around"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// aroundHandlers lead from the diff's rows to the code around it.
func (t *Tab) aroundHandlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.Outline, t.showOutline),
		on(keys.FindName, t.findName, t.checkOnLine),
		on(keys.Blame, t.blame, t.checkOnLine, t.checkBlame),
	}
}

func (t *Tab) pickAnyFile() { t.Around.PickFile(t.discussion.detail) }

func (t *Tab) showOutline() {
	doc := t.loader.doc
	shown := around.Shown{
		Name:  t.loader.span.name(),
		IsCut: doc.isCut,
		GoTo: func(path string, side pr.Side, line int) {
			if doc == t.loader.doc { // another may have loaded while the list was open
				t.goToLine(path, side, line)
			}
		},
	}
	if line, ok := t.cursor.lineAtHand(); ok {
		shown.Path = t.cursor.file().Path
		shown.Line = line
		shown.Line.New = t.cursor.file().newLineNear(line)
	}
	// Those that a filter hides come last.
	for _, f := range slices.Concat(doc.files, slices.DeleteFunc(slices.Clone(doc.all), isListed)) {
		shown.Files = append(shown.Files, f.File)
	}
	t.Around.Outline(t.discussion.detail, shown)
}

func isListed(f *file) bool { return f.index != noFile }

// name is empty for all changes.
func (s span) name() string {
	switch {
	case s.isAll():
		return ""
	case s.kind == againstAnother:
		return "how it differs from " + s.otherName()
	case s.kind == someCommits && len(s.commits) == 1:
		return "commit " + s.commits[0].Commit.Short()
	case s.kind == someCommits:
		return pr.Plural(len(s.commits), "commit")
	}
	return "the changes since " + s.start()
}

// goToLine is ShowLine within the span that is shown.
func (t *Tab) goToLine(path string, side pr.Side, line int) {
	t.destination = &destination{place: place{path: path, line: lineKey{side, line}}}
	t.goToDestination()
}

// lineAtHand is the cursor's, or the one that its note is on.
func (c *cursor) lineAtHand() (line diff.Line, ok bool) {
	if line, ok := c.line(); ok {
		return line, true
	}
	if c.file() == nil || c.isSelecting {
		return diff.Line{}, false
	}
	lines := c.linesAtHand()
	if len(lines) == 0 {
		return diff.Line{}, false
	}
	return lines[0], true
}

func (t *Tab) checkOnLine() error {
	if _, ok := t.cursor.lineAtHand(); !ok {
		return errors.New("put the cursor on a line of code")
	}
	return nil
}

// linkTo names a line in the commit of its side. Where the old side is replayed, the commit is empty.
func (t *Tab) linkTo(f *file, line diff.Line) pr.Permalink {
	number := keyOf(line).number
	link := pr.Permalink{RepoURL: t.discussion.detail.RepoURL(), Path: f.Path, First: number, Last: number}
	span := t.loader.span
	switch {
	case isDeleted(line) && span.isReplayed():
		link.Path = f.OldPath
	case isDeleted(line):
		link.Path = f.OldPath
		link.Commit = t.loader.doc.from
	case span.kind == someCommits:
		link.Commit = t.loader.doc.to
	default:
		link.Commit = t.discussion.detail.Head
	}
	return link
}

func (t *Tab) findName() {
	f := t.cursor.file()
	line, _ := t.cursor.lineAtHand()
	from := around.Origin{Permalink: t.linkTo(f, line), Text: line.Text, Entry: f.New}
	if doc := t.loader.doc; doc.isOwn {
		from.GoTo = func(path string, side pr.Side, line int) {
			if doc == t.loader.doc {
				t.trail = append(t.trail, t.cursor.place)
				t.goToLine(path, side, line)
				t.host.Flash(t.host.Key(keys.Back) + " goes back to where you were.")
			}
		}
	}
	t.Around.FindName(t.discussion.detail, from)
}

// goBackOnTrail goes back to where a name was last followed from.
func (t *Tab) goBackOnTrail() {
	last := len(t.trail) - 1
	t.destination = &destination{place: t.trail[last]}
	t.trail = t.trail[:last]
	t.goToDestination()
}

func (t *Tab) checkBlame() error {
	line, _ := t.cursor.lineAtHand()
	switch {
	case isBorrowed(line) && t.cursor.file().showsText():
		return fmt.Errorf("a fold has brought this line from elsewhere; %s shows it there", t.host.Key(keys.Condense))
	case keyOf(line).number == 0:
		return fmt.Errorf("this is no line of the file; %s shows its text", t.host.Key(keys.Raw))
	}
	return nil
}

// blame also asks about the line that an added one replaces, whose history is the one that is not on screen.
func (t *Tab) blame() {
	line, _ := t.cursor.lineAtHand()
	lines := []around.BlameLine{t.blameLine(line, "This line")}
	if old, ok := t.cursor.file().replacedBy(line); ok {
		lines = append(lines, t.blameLine(old, fmt.Sprint("Old line ", old.Old)))
	}
	t.Around.Blame(t.discussion.detail, lines...)
}

func (t *Tab) blameLine(line diff.Line, label string) around.BlameLine {
	f := t.cursor.file()
	asked := around.BlameLine{Permalink: t.linkTo(f, line), Label: label}
	if asked.Commit == "" {
		asked.Replayed = f.File
		asked.Among = []diff.OID{t.loader.span.from.Head, t.loader.doc.own.From}
	}
	return asked
}

// replacedBy finds the deleted line that stands opposite an added one, side by side.
func (f *file) replacedBy(added diff.Line) (old diff.Line, ok bool) {
	if added.Op != diff.Add {
		return old, false
	}
	for _, s := range f.sections {
		at := slices.Index(s.lines, added)
		if at < 0 {
			continue
		}
		for _, pair := range s.sideBySide() {
			if pair.New == at && pair.Old != noLine {
				return s.lines[pair.Old], s.lines[pair.Old].Old > 0
			}
		}
	}
	return old, false
}
