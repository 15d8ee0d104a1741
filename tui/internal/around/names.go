package around

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/outline"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// mostUses is where a search for a name stops.
const mostUses = 2000

// Origin is the line whose names are asked about.
type Origin struct {
	pr.Permalink
	Text  string
	Entry diff.Entry // of its file, which is searched too if the pull request leaves it alone
	// GoTo shows a line of the pull request's hunks in place. Without it, every use opens in a viewer.
	GoTo func(path string, side pr.Side, line int)
}

// FindName asks for a name on a line, and lists its definitions and its other uses in the changed files.
func (b *Browser) FindName(d *pr.Detail, from Origin) {
	words := outline.Words(from.Text)
	switch len(words) {
	case 0:
		b.host.Fail(errors.New("this line has no name on it"))
		return
	case 1:
		b.listUses(d, words[0], from)
		return
	}
	load := func(context.Context) (list dialog.List, err error) {
		for _, name := range outline.Names(from.Path, from.Text, time.Now().Add(time.Second)) {
			list.Items = append(list.Items, dialog.Item{Text: name})
		}
		return list, nil
	}
	dialog.LoadAndPick(b.host, "Find which name?", load, func(_ int, name dialog.Item) {
		b.listUses(d, name.Text, from)
	})
}

// usesFinder fills an index with the lines that have a name.
type usesFinder struct {
	*index
	browser *Browser
	detail  *pr.Detail
	name    string
	from    Origin
	own     *diff.Set

	found     int
	isDefined bool
	gaps      gaps
}

func (b *Browser) listUses(d *pr.Detail, name string, from Origin) {
	f := &usesFinder{browser: b, detail: d, name: name, from: from}
	f.index = &index{host: b.host, title: name, total: 1, ifEmpty: "No other line of the changed files has this name."}
	b.host.Push(f.index)
	read := func(ctx context.Context) (*diff.Set, error) { return b.Content.Changes(ctx, d.Brief) }
	ui.Load(b.host, read, func(own *diff.Set, err error) {
		if own == nil {
			f.total = 0
			f.ifEmpty = "The changed files could not be read: " + err.Error() + "."
			return
		}
		f.own = own
		f.readInBatches(f.filesToSearch(), f.read)
	})
}

// filesToSearch starts with the one that the name is in.
func (f *usesFinder) filesToSearch() []*diff.File {
	var first, rest []*diff.File
	for i := range f.own.Files {
		switch file := &f.own.Files[i]; {
		case file.Path == f.from.Path || file.OldPath == f.from.Path:
			first = append(first, file)
		case !file.Binary:
			rest = append(rest, file)
		}
	}
	if len(first) == 0 && f.from.Commit == f.detail.Head {
		first = append(first, &diff.File{Path: f.from.Path, OldPath: f.from.Path, Old: f.from.Entry, New: f.from.Entry})
	}
	return append(first, rest...)
}

func (f *usesFinder) read(ctx context.Context, batch []*diff.File) func() bool {
	files := f.browser.Content.Uses(ctx, f.detail.Ref.Repo, f.name, batch)
	return func() bool {
		isReachable := false
		for _, file := range files {
			f.add(file)
			isReachable = isReachable || !content.IsUnreachable(file.Err)
		}
		f.describe()
		return isReachable && f.found < mostUses
	}
}

func (f *usesFinder) add(file content.FileUses) {
	if file.Err != nil {
		f.gaps.add(file.File, file.Err)
	}
	title := ui.Text(ui.Bold, file.File.Path)
	definitions := &group{title: ui.Join(ui.Text(ui.Title, "Defined in "), title), isFirst: true}
	former := &group{title: ui.Join(ui.Text(ui.Faint, "Was defined in "), title)}
	uses := &group{title: title}
	for _, use := range file.Uses {
		f.isDefined = f.isDefined || use.Defines != ""
		switch {
		case f.linkTo(file.File, use) == f.from.Permalink:
		case use.Defines != "" && use.Op == diff.Delete:
			former.entries = append(former.entries, f.entryOf(file.File, use))
		case use.Defines != "":
			definitions.entries = append(definitions.entries, f.entryOf(file.File, use))
		case f.found < mostUses:
			f.found++
			uses.entries = append(uses.entries, f.entryOf(file.File, use))
		}
	}
	f.groups = append(f.groups, definitions, former, uses)
}

func (f *usesFinder) describe() {
	count := pr.Plural(f.found, "use")
	if f.found >= mostUses {
		count = fmt.Sprintf("the first %d uses", f.found)
	}
	f.summary = ui.Text(ui.Plain, count).Add(ui.Faint, " in the changed files")
	f.notes = f.gaps.note("Not read in full:")
	if f.gaps.count > 0 {
		f.ifEmpty = "No other line with this name was found, but not all could be read."
	}
	if f.own.Cut {
		f.notes = append(f.notes, "GitHub does not list every changed file.")
	}
	if !f.isDefined && !f.isLoading() {
		f.notes = append(f.notes, "No function or class of this name was found in them. "+
			f.host.Key(keys.AnyFile)+", in the diff, opens any other file.")
	}
}

func (f *usesFinder) linkTo(file *diff.File, use outline.Use) pr.Permalink {
	if use.Op == diff.Delete {
		return linkTo(f.detail, f.own.From, file.OldPath, use.Old)
	}
	return linkTo(f.detail, f.detail.Head, file.Path, use.New)
}

func (f *usesFinder) entryOf(file *diff.File, use outline.Use) *entry {
	side, number := pr.SideAndNumber(use.Line)
	use.Text = strings.Clone(use.Text) // or it would keep its whole file in memory
	e := &entry{
		draw:        func(width int) ui.Line { return drawUse(file.Path, f.name, use.Line, width) },
		words:       func() string { return use.Text + " " + file.Path },
		opensViewer: !use.IsInHunk || f.from.GoTo == nil,
	}
	e.open = func() {
		switch {
		case !e.opensViewer:
			f.from.GoTo(file.Path, side, number)
		case side == pr.Left:
			f.browser.open(f.detail, f.linkTo(file, use), file.Old, f.name)
		default:
			f.browser.open(f.detail, f.linkTo(file, use), file.New, f.name)
		}
	}
	return e
}

// drawUse leaves out the start of a line whose name would be out of view.
func drawUse(path, name string, line diff.Line, width int) ui.Line {
	_, number := pr.SideAndNumber(line)
	gutter := ui.Join(ui.Text(ui.Faint, fmt.Sprintf("%5d ", number)), signOf(line.Op))
	room := width - gutter.Width()
	text := strings.TrimSpace(line.Text)
	at := strings.Index(text, name)
	from := 0
	if at+len(name) >= room {
		from = max(at-room/3, 0)
	}
	text, from = present.Window(text, from, longLine)
	if from > 0 {
		gutter = gutter.Add(ui.Faint, "…")
	}
	return ui.Join(gutter, present.Source(path, text, nil).Highlight(name))
}
