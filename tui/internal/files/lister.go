package files

import (
	"cmp"
	"fmt"
	"strings"

	"revq/internal/rules/filetree"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// lister chooses which of the document's files are listed, and in what order.
type lister struct {
	*env
	loader *loader
	cursor *cursor
	viewed *viewedMarks

	isReadingOrder bool
	filter         filetree.Filter
	isOnlyMine     bool
	mine           ownFiles
}

func (l *lister) keeps(f *file) bool { return (!l.isOnlyMine || l.isMine(f)) && l.filter.Keeps(f.Path) }

func (l *lister) isFiltered() bool { return l.isOnlyMine || !l.filter.IsEmpty() }

// prepare arranges a document that has just been read.
func (l *lister) prepare(doc *document) {
	if l.isReadingOrder {
		l.foldDeleted(doc)
	}
	doc.arrange(l.isReadingOrder, l.keeps)
}

// relist keeps the cursor's place if its file is still listed, and otherwise goes to the top.
func (l *lister) relist() {
	doc := l.loader.doc
	before := l.cursor.place
	doc.arrange(l.isReadingOrder, l.keeps)
	l.cursor.clearSelection()
	l.cursor.relayout()
	if l.cursor.place.path != before.path {
		l.cursor.showRow(0)
	}
}

// foldDeleted folds the deleted files in the reading order, and unfolds them in that of paths.
// Generated files start folded in either.
func (l *lister) foldDeleted(doc *document) {
	for _, f := range doc.all {
		if f.group == filetree.Deleted && f.bulk == "" && f.level < hidden.Warning && !l.viewed.has(f) {
			f.isFolded = l.isReadingOrder
		}
	}
}

// toggleOrder stays on the cursor's line, unless the user has yet to leave the top.
func (l *lister) toggleOrder() {
	wasAtTop := l.cursor.index() == 0
	l.isReadingOrder = !l.isReadingOrder
	l.ViewPrefs.readingOrder = l.isReadingOrder
	l.foldDeleted(l.loader.doc)
	l.relist()
	if wasAtTop {
		l.cursor.showRow(0)
	}
	if l.isReadingOrder {
		l.host.Flash("Reading order: source, tests and docs, then generated and deleted files.")
	} else {
		l.host.Flash("In the order of paths.")
	}
}

// askForFilter filters as the user types.
func (l *lister) askForFilter() {
	start := l.cursor.place
	const example = "as in: gpu  *.py  docs/**  !tests"
	dialog.AskLive(l.host, "Filter files:", l.filter.String(), example, func(text string) error {
		filter, err := filetree.ParseFilter(text)
		if err != nil {
			return err
		}
		l.filter = filter
		l.relist()
		if l.cursor.place != start {
			l.cursor.goTo(start)
		}
		return nil
	})
}

func (l *lister) clearFilter() {
	l.filter = filetree.Filter{}
	l.isOnlyMine = false
	l.relist()
}

// include drops a filter that hides a file which the user has asked for.
func (l *lister) include(f *file) {
	if !l.keeps(f) {
		l.clearFilter()
		l.host.Flash("The filter is off, since it hid " + f.Path + ".")
	}
}

// scope says in words what the filter keeps.
func (l *lister) scope() string {
	var parts []string
	if l.isOnlyMine {
		parts = append(parts, "your files")
	}
	if !l.filter.IsEmpty() {
		parts = append(parts, "'"+l.filter.String()+"'")
	}
	return strings.Join(parts, " and ")
}

// banner says that the list is filtered, if it is.
func (l *lister) banner() []ui.Line {
	if !l.isFiltered() {
		return nil
	}
	doc := l.loader.doc
	text := fmt.Sprintf(" Filtered: %d of %s, by %s", len(doc.files), pr.Plural(len(doc.all), "file"), l.scope())
	lines := []ui.Line{ui.Text(ui.Warn, text).Add(ui.Faint, " · "+l.host.Key(keys.Back)+" shows all")}
	if doubt := l.doubt(); doubt != "" {
		lines = append(lines, ui.Text(ui.Warn, " ! "+doubt))
	}
	return lines
}

// emptyNotice is the loader's, unless it is the filter that leaves nothing.
func (l *lister) emptyNotice() notice {
	count := len(l.loader.doc.all)
	if count == 0 {
		return l.loader.emptyNotice()
	}
	text := fmt.Sprintf("No match for %s in %s.", l.scope(), pr.Plural(count, "file"))
	return notice{ui.Plain, cmp.Or(l.doubt(), text), l.host.Key(keys.Back) + " clears the filter."}
}
