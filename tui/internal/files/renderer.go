package files

import (
	"fmt"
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
	case codeRow:
		return r.code(f, at)
	case noteRow:
		return r.note(f, *r.layout.noteOf(at), at.comment())
	default:
		return []ui.Line{{}}
	}
}

// sticky keeps the header of the top row's file in view, or sums up when that header is in view itself.
func (r *renderer) sticky(top row) ui.Line {
	if f := r.layout.fileOf(top); f != nil && top.kind != headerRow {
		return ui.Join(ui.Space(1), r.header(f))
	}
	return r.summary()
}

func (r *renderer) summary() ui.Line {
	files := r.layout.doc.files
	var viewed, added, deleted int
	for _, f := range files {
		added += f.Added
		deleted += f.Deleted
		if r.viewed.has(f) {
			viewed++
		}
	}
	parts := []ui.Line{
		ui.Text(ui.Faint, fmt.Sprintf(" %d of %s viewed", viewed, pr.Plural(len(files), "file"))),
		present.Size(added, deleted),
	}
	if drafts := len(r.discussion.drafts); drafts > 0 {
		parts = append(parts, ui.Text(ui.Warn, pr.Plural(drafts, "draft")))
	}
	if len(r.batch) > 0 {
		parts = append(parts, ui.Text(ui.Accent, pr.Plural(len(r.batch), "suggestion")+" in the batch"))
	}
	if r.ViewPrefs.hideSpace {
		parts = append(parts, ui.Text(ui.Warn, "whitespace changes hidden"))
	}
	return ui.JoinWith(" · ", parts...)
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
	name := ui.Text(ui.Bold, f.Path).ClipMiddle(max(room-tags.Width(), room/2))
	return ui.Spread(ui.Join(glyph, name, tags), marks, width).On(theme.Panel)
}

func (r *renderer) headerMarks(f *file) []ui.Line {
	var marks []ui.Line
	if f.level >= hidden.Warning {
		marks = append(marks, ui.Text(present.LevelStyle(f.level), "⚠ hidden Unicode"))
	}
	if f.IsPickle() {
		marks = append(marks, ui.Text(ui.Warn, "⚠ pickle"))
	}
	if f.Gap != "" {
		marks = append(marks, ui.Text(ui.Warn, "? not read"))
	}
	if threads := r.discussion.threadCounts[f.Path]; threads > 0 && f.isFolded {
		marks = append(marks, ui.Text(ui.Accent, pr.Plural(threads, "thread")))
	}
	if r.viewed.has(f) {
		marks = append(marks, ui.Text(ui.Good, "✓ viewed"))
	}
	if f.Added+f.Deleted > 0 && f.lfsTag == "" { // a pointer's lines say nothing of the file's size
		marks = append(marks, present.Size(f.Added, f.Deleted))
	}
	return marks
}
