package files

import (
	"errors"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// HasLocation implements ui.Locator.
func (t *Tab) HasLocation() bool { return t.cursor.file() != nil }

// Location implements ui.Locator. Lines are those of the new side, unless all are deleted ones.
func (t *Tab) Location() (ui.Location, error) {
	if t.cursor.checkSelection() != nil {
		return ui.Location{}, errors.New("keep the selection within one file")
	}
	f := t.cursor.file()
	lines := t.cursor.linesAtHand()
	side := pr.Right
	if kept := slices.DeleteFunc(slices.Clone(lines), isDeleted); len(kept) > 0 {
		lines = f.withFoldedLines(kept)
	} else if len(lines) > 0 || !f.New.Exists() {
		side = pr.Left
	}
	location, isInCommit := t.locate(f, side)
	if f.showsText() && slices.ContainsFunc(lines, isBorrowed) {
		location, _ = t.locate(f, pr.Right)
		isInCommit = false
	}
	for _, line := range lines {
		location.Lines = append(location.Lines, strings.TrimSuffix(line.Text, "\r"))
	}
	switch {
	case t.tree.hasFocus && t.tree.isOnFolder() && !t.tree.row().isGroup():
		location.Path = strings.TrimSuffix(t.tree.row().node.Path, "/")
		location.Entry = diff.Entry{Mode: diff.Directory}
	case len(lines) > 0 && isInCommit:
		location.First = side.Number(lines[0])
		location.Last = side.Number(lines[len(lines)-1])
	case len(lines) > 0 && f.New.Exists():
		location.First = f.newLineNear(lines[0])
	}
	return location, nil
}

func isDeleted(line diff.Line) bool { return line.Op == diff.Delete }

// withFoldedLines adds to some lines of the new side those between them that folds leave out.
func (f *file) withFoldedLines(lines []diff.Line) []diff.Line {
	if !f.showsText() || !f.text.isCondensed {
		return lines
	}
	first, last := lines[0].New, lines[len(lines)-1].New
	for line := range f.text.folds.found.Lines() {
		if line.New > first && line.New < last {
			lines = append(lines, line.Line)
		}
	}
	slices.SortFunc(lines, func(a, b diff.Line) int { return a.New - b.New })
	return slices.CompactFunc(lines, func(a, b diff.Line) bool { return a.New == b.New })
}

// locate names a side of a file. Since a review, the old side may be a replayed text that is in no
// commit. The nearest thing that is in one then stands for it, and its line numbers differ.
func (t *Tab) locate(f *file, side pr.Side) (location ui.Location, isInCommit bool) {
	doc := t.loader.doc
	detail := t.discussion.detail
	at := func(commit diff.OID, path string, entry diff.Entry) ui.Location {
		link := pr.Permalink{RepoURL: detail.RepoURL(), Commit: commit, Path: path}
		return ui.Location{Permalink: link, Repo: detail.Ref.Repo, Entry: entry}
	}
	span := t.loader.span
	isOfHead := span.kind != someCommits || (f.isInOwn && f.isOwnNew)
	switch {
	case side == pr.Right && isOfHead:
		return at(detail.Head, f.Path, f.New), true
	case side == pr.Right:
		return at(doc.to, f.Path, f.New), true
	case !span.isReplayed():
		return at(doc.from, f.OldPath, f.Old), true
	case f.New.Exists():
		return at(detail.Head, f.Path, f.New), false
	}
	return at(span.from.Head, f.OldPath, f.Old), false
}

// newLineNear gives the number of the line that has taken a deleted one's place, or else of the one before.
func (f *file) newLineNear(deleted diff.Line) int {
	number := 0
	hasPassed := false
	for _, s := range f.sections {
		for _, line := range s.lines {
			number = max(number, line.New)
			hasPassed = hasPassed || line == deleted
			if hasPassed && line.New > 0 {
				return number
			}
		}
		if hasPassed {
			break
		}
	}
	return number
}

// linesAtHand are the selected lines; or the one that a note is on; or the first under a title.
func (c *cursor) linesAtHand() []diff.Line {
	if lines := c.selectedLines(); len(lines) > 0 {
		return lines
	}
	rows := c.layout.rows
	index := c.index()
	if rows[index].kind == titleRow && index+1 < len(rows) {
		index++
	}
	for index > 0 && (rows[index].kind == noteRow || rows[index].kind == gapRow) {
		index--
	}
	if rows[index].kind == foldRow {
		return []diff.Line{c.layout.sectionOf(rows[index]).fold.first}
	}
	if rows[index].kind != codeRow {
		return nil
	}
	return []diff.Line{c.layout.lineOf(rows[index], c.onOldSide)}
}
