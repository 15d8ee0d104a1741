package around

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// largestFile is the most that the viewer reads, in bytes.
const largestFile = 10_000_000

const noAnchor = -1

// viewer shows one file of a commit, read-only.
type viewer struct {
	*Browser
	detail *pr.Detail
	link   pr.Permalink // its line is where the cursor starts
	repoFile
	err       error
	isLoading bool

	pager   ui.Pager
	anchor  int // the line at which a selection began
	width   int
	drawn   map[int][]ui.Line // by index, since the last Layout
	colours colours
	search  search
}

// repoFile is what a viewer reads.
type repoFile struct {
	entry   diff.Entry
	lines   []string
	change  *diff.File      // nil unless this is a side of one of the pull request's
	side    pr.Side         // which one
	changed map[int]diff.Op // by line number
}

// OpenFile shows a file at the head, with the cursor on a line if that is not 0.
func (b *Browser) OpenFile(d *pr.Detail, path string, line int) {
	b.open(d, linkTo(d, d.Head, path, line), diff.Entry{}, "")
}

// open looks the entry up unless it is given. A query is marked, as if it had been searched for.
func (b *Browser) open(d *pr.Detail, link pr.Permalink, entry diff.Entry, query string) {
	v := &viewer{Browser: b, detail: d, link: link, anchor: noAnchor, search: search{query: query}}
	v.entry = entry
	v.drawn = map[int][]ui.Line{}
	v.pager.HeightOf = func(index int) int { return len(v.rowsOf(index)) }
	b.host.Push(v)
	v.load()
}

func (v *viewer) load() {
	v.isLoading = true
	v.err = nil
	entry := v.entry
	read := func(ctx context.Context) (repoFile, error) { return v.readFile(ctx, v.detail, v.link, entry) }
	ui.Load(v.host, read, func(file repoFile, err error) {
		v.isLoading = false
		v.repoFile = file
		v.err = err
		v.colours = newColours(v.host, v.link.Path, file.lines)
		v.pager.Count = len(file.lines)
		v.pager.Show(max(v.link.First-1, 0))
		if err == nil && v.link.First > len(file.lines) {
			v.host.Fail(fmt.Errorf("%s has no line %d at %s", v.link.Path, v.link.First, v.link.Commit.Short()))
		}
	})
}

// readFile gives what it has learnt beside an error.
func (b *Browser) readFile(ctx context.Context, d *pr.Detail, link pr.Permalink, entry diff.Entry) (repoFile, error) {
	file := repoFile{entry: entry}
	var err error
	if !entry.Exists() {
		file.entry, err = b.Content.Entry(ctx, d.Ref.Repo, link.Commit, link.Path)
	}
	if err != nil {
		return file, err
	}
	if own, _ := b.Content.Changes(ctx, d.Brief); own != nil { // without it, no line is marked
		file.markChanges(own, link.Path)
	}
	text, err := b.Content.TextUpTo(ctx, d.Ref.Repo, file.entry, largestFile)
	for line := range strings.Lines(text) {
		file.lines = append(file.lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return file, err
}

func (f *repoFile) markChanges(own *diff.Set, path string) {
	for i := range own.Files {
		switch change := &own.Files[i]; {
		case change.Path == path && change.New.ID == f.entry.ID:
			f.change = change
			f.side = pr.Right
		case change.OldPath == path && change.Old.ID == f.entry.ID && !change.Copied:
			f.change = change
			f.side = pr.Left
		}
	}
	if f.change == nil {
		return
	}
	f.changed = map[int]diff.Op{}
	hunks, _ := diff.Parse(f.change.Patch) // the diff tells of one that cannot be read
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if side, number := pr.SideAndNumber(line); side == f.side && line.Op != diff.Keep {
				f.changed[number] = line.Op
			}
		}
	}
}

// selection is the lines from the anchor to the cursor, or else the cursor's, as indexes.
func (v *viewer) selection() (first, last int) {
	at := v.pager.Cursor.Item
	if v.anchor == noAnchor {
		return at, at
	}
	return min(at, v.anchor), max(at, v.anchor)
}

func (v *viewer) isSelected(index int) bool {
	first, last := v.selection()
	return first <= index && index <= last
}

// Targets implements ui.Targeter.
func (v *viewer) Targets() []ui.Target { return v.Options.Targets() }

// HasLocation implements ui.Locator. A file that cannot be shown can still be opened in the browser.
func (v *viewer) HasLocation() bool { return true }

// Location implements ui.Locator.
func (v *viewer) Location() (ui.Location, error) {
	if !v.entry.Exists() {
		return ui.Location{}, fmt.Errorf("%s has not been found", v.link.Path)
	}
	location := ui.Location{Permalink: v.link, Repo: v.detail.Ref.Repo, Entry: v.entry}
	if len(v.lines) > 0 {
		first, last := v.selection()
		location.First = first + 1
		location.Last = last + 1
		location.Lines = v.lines[first : last+1]
	}
	return location, nil
}
