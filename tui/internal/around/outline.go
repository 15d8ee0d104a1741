package around

import (
	"context"
	"fmt"
	"path"

	"revq/internal/rules/diff"
	"revq/internal/rules/outline"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Shown is a diff that is on screen.
type Shown struct {
	Name  string       // such as "this commit"; empty for all of the pull request
	Files []*diff.File // in their order
	IsCut bool
	// The cursor is on this file, and this line. A deleted one has the New number of the line beside it.
	Path string
	Line diff.Line
	GoTo func(path string, side pr.Side, line int)
}

// outliner fills an index with the definitions that a diff touches.
type outliner struct {
	*index
	shown   Shown
	changes []*outline.Change
	mover   outline.Mover
	unknown int // files in other languages
	outside int // files whose changes are in no definition
	gaps    gaps
}

// Outline lists the functions and classes that a diff adds, changes or removes.
func (b *Browser) Outline(d *pr.Detail, shown Shown) {
	o := &outliner{shown: shown}
	o.index = &index{host: b.host, title: "Outline", ifEmpty: "No function or class was found among the changes."}
	if shown.Name != "" {
		o.title += " of " + shown.Name
	}
	var files []*diff.File
	for _, file := range shown.Files {
		hasLines := file.Patch != "" || file.Gap != "" || file.Binary
		switch {
		case !outline.Supports(file.Path):
			o.unknown++
		case hasLines:
			files = append(files, file)
		}
	}
	o.describe()
	b.host.Push(o.index)
	o.readInBatches(files, func(ctx context.Context, batch []*diff.File) func() bool {
		outlines := b.Content.Outlines(ctx, d.Ref.Repo, batch)
		return func() bool {
			isReachable := false
			for _, file := range outlines {
				o.add(file)
				isReachable = isReachable || !content.IsUnreachable(file.Err)
			}
			o.describe()
			return isReachable
		}
	})
}

func (o *outliner) add(file content.FileOutline) {
	if file.Err != nil {
		o.gaps.add(file.File, file.Err)
	} else if len(file.Changes) == 0 {
		o.outside++
	}
	path := file.File.Path
	g := &group{title: ui.Text(ui.Bold, path)}
	if file.IsUnsure {
		g.title = g.title.Add(ui.Warn, "  ? its brackets do not pair up")
	}
	for i := range file.Changes {
		change := &file.Changes[i]
		side, line := pr.SideAndNumber(change.At)
		g.entries = append(g.entries, &entry{
			draw:  func(width int) ui.Line { return drawChange(change, width) },
			words: func() string { return fmt.Sprintln(change.Status, change.Kind, change.FullName(), path) },
			open:  func() { o.shown.GoTo(path, side, line) },
		})
		o.changes = append(o.changes, change)
		o.mover.Add(outline.Place{Path: path, Change: change})
	}
	if here := changeAt(file.Changes, o.shown.Line); path == o.shown.Path && here >= 0 {
		g.entries[here].isHere = true
	}
	o.groups = append(o.groups, g)
}

var statusSigns = map[outline.Status]ui.Line{
	outline.Added:   ui.Text(ui.Good, "+ "),
	outline.Changed: ui.Text(ui.Warn, "~ "),
	outline.Moved:   ui.Text(ui.Faint, "= "),
	outline.Removed: ui.Text(ui.Bad, "- "),
}

func (o *outliner) describe() {
	counts := map[outline.Status]int{}
	for _, change := range o.changes {
		if change.MovedTo == "" { // a move counts once
			counts[change.Status]++
		}
	}
	var parts []ui.Line
	for _, status := range []outline.Status{outline.Added, outline.Changed, outline.Moved, outline.Removed} {
		if count := counts[status]; count > 0 {
			parts = append(parts, statusSigns[status].Add(ui.Plain, fmt.Sprint(count, " ", status)))
		}
	}
	o.summary = ui.JoinWith(" · ", parts...)
	o.notes = o.gaps.note("Not read:")
	if o.gaps.count > 0 {
		o.ifEmpty = "Not all of the changes could be read."
	}
	if o.shown.IsCut {
		o.notes = append(o.notes, "GitHub does not list every changed file.")
	}
	if o.outside > 0 {
		o.notes = append(o.notes, "Changed only outside functions and classes: "+pr.Plural(o.outside, "file")+".")
	}
	if o.unknown > 0 {
		o.notes = append(o.notes, "Left out: "+pr.Plural(o.unknown, "file")+" not in "+outline.Languages+".")
	}
}

func drawChange(change *outline.Change, width int) ui.Line {
	const widest = 100 // past this, the eye cannot follow a row to its right edge
	width = min(width, widest)
	right := present.Size(change.Added, change.Deleted)
	if change.MovedFrom != "" {
		right = ui.Text(ui.Faint, "from "+path.Base(change.MovedFrom))
	} else if change.MovedTo != "" {
		right = ui.Text(ui.Faint, "to "+path.Base(change.MovedTo))
	}
	right = right.ClipMiddle(width / 3)
	kind := statusSigns[change.Status].Add(ui.Faint, fmt.Sprintf("%-9s", change.Kind))
	return ui.Spread(ui.Join(kind, scopedName(change, width-kind.Width()-right.Width()-1)), right, width)
}

// scopedName cuts the scope, which many rows share, before it cuts the name.
func scopedName(change *outline.Change, width int) ui.Line {
	const leastScope = 8
	name := ui.Code(ui.Plain, change.Name)
	scope := ui.Code(ui.Faint, change.Scope).ClipMiddle(max(width-name.Width(), min(leastScope, width/2)))
	return ui.Join(scope, name.ClipMiddle(width-scope.Width()))
}

// changeAt finds the change that a line is in, or gives -1. Of two, it takes the later, which is the inner one.
func changeAt(changes []outline.Change, line diff.Line) int {
	found := -1
	for i, change := range changes {
		number := line.New
		if change.Status == outline.Removed || change.MovedTo != "" {
			number = line.Old
		}
		if line.Op == diff.Delete && change.At.Old == line.Old {
			return i
		}
		if change.First <= number && number <= change.Last {
			found = i
		}
	}
	return found
}
