package files

import (
	"strings"

	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// renderer turns rows into text. It has no state of its own, and changes none.
type renderer struct {
	*env
	discussion *discussion
	layout     *layout
	cursor     *cursor
	finder     *finder
	viewed     *viewedMarks
	lister     *lister
	condenser  *condenser
	batch      batch
}

// row asks the host for a comment's Markdown, which may start work, so it is not for Draw to call.
func (r *renderer) row(at row) []ui.Line {
	f := r.layout.fileOf(at)
	switch at.kind {
	case headerRow:
		return []ui.Line{r.header(f)}
	case titleRow:
		return []ui.Line{ui.Text(ui.Accent, " "+r.layout.sectionOf(at).title)}
	case overviewRow:
		return r.overview(int(at.left))
	case foldRow:
		return []ui.Line{r.fold(f, r.layout.sectionOf(at))}
	case codeRow:
		return r.code(f, at)
	case pictureRow:
		return r.pictures(r.layout.sectionOf(at).gallery)
	case noteRow:
		return r.note(f, *r.layout.noteOf(at), at.comment())
	case messageRow:
		return ui.Prefix(ui.Space(1), r.layout.doc.messages[at.left].Wrap(r.layout.width-3))
	default:
		return []ui.Line{{}}
	}
}

func (r *renderer) header(f *file) ui.Line {
	glyph := ui.Text(ui.Faint, "▾ ")
	if f.isFolded {
		glyph = ui.Text(ui.Faint, "▸ ")
	}
	width := r.layout.width - 1 // the cursor has a column
	marks := ui.Join(ui.Space(1), ui.JoinWith("  ", r.headerMarks(f)...), ui.Space(1))
	tags := ui.Text(ui.Faint, " "+strings.Join(f.tags(), ", "))
	room := width - glyph.Width() - marks.Width()
	room = max(room-tags.Width(), room/2)
	path := r.layout.doc.tree.Find(f.index).ShortPath(fitsIn(room))
	name := ui.Text(ui.Bold, path).ClipMiddle(room)
	return ui.Spread(ui.Join(glyph, name, tags), marks, width).On(theme.Panel)
}

func (r *renderer) headerMarks(f *file) []ui.Line {
	var marks []ui.Line
	if f.level >= hidden.Warning {
		marks = append(marks, ui.Text(present.LevelStyle(f.level), "⚠ hidden Unicode"))
	}
	marks = append(marks, f.riskMarks()...)
	if f.Gap != "" {
		marks = append(marks, ui.Text(ui.Warn, "? not read"))
	}
	if threads := r.discussion.threadCounts[f.Path]; threads > 0 && f.isFolded {
		marks = append(marks, ui.Text(ui.Accent, pr.Plural(threads, "thread")))
	}
	if r.lister.isMine(f) {
		marks = append(marks, ui.Text(ui.Merged, mineGlyph+" yours"))
	}
	if r.viewed.has(f) {
		marks = append(marks, ui.Text(ui.Good, "✓ viewed"))
	}
	if f.Added+f.Deleted > 0 && f.lfsTag == "" && !f.isBinary() { // their lines say nothing of the file's size
		marks = append(marks, present.Size(f.Added, f.Deleted))
	}
	return marks
}
