package files

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// The tree shows these by themselves, and the summary beside their words.
const (
	threadGlyph = "●"
	draftGlyph  = "○"
	mineGlyph   = "◆"
)

// tally sums up some files.
type tally struct {
	files, viewed, mine  int
	added, deleted       int
	threads, openThreads int
	drafts               int
	level                hidden.Level
}

func (t tally) isAllViewed() bool { return t.viewed == t.files }

func (t tally) threadStyle() ui.Style {
	if t.openThreads > 0 {
		return ui.Accent
	}
	return ui.Faint
}

func (r *renderer) tally(files []*file) tally {
	drafts := map[string]int{}
	for _, draft := range r.discussion.drafts {
		drafts[draft.Anchor.Path]++
	}
	sum := tally{files: len(files)}
	for _, f := range files {
		added, deleted := f.size()
		sum.added += added
		sum.deleted += deleted
		sum.threads += r.discussion.threadCounts[f.Path]
		sum.openThreads += r.discussion.openThreadCounts[f.Path]
		sum.drafts += drafts[f.Path]
		sum.level = max(sum.level, f.level)
		if r.viewed.has(f) {
			sum.viewed++
		}
		if r.lister.isMine(f) {
			sum.mine++
		}
	}
	return sum
}

// summary is always in view. It counts every file, whatever the filter, so that nothing looks done too soon.
func (r *renderer) summary(width int) ui.Line {
	sum := r.tally(r.layout.doc.all)
	parts := []ui.Line{
		ui.Text(ui.Faint, fmt.Sprintf(" %d of %s viewed", sum.viewed, pr.Plural(sum.files, "file"))),
		present.Size(sum.added, sum.deleted),
	}
	addIf := func(applies bool, style ui.Style, text string) {
		if applies {
			parts = append(parts, ui.Text(style, text))
		}
	}
	drafts := len(r.discussion.drafts)
	hasFolds := len(r.layout.doc.overview) > 0
	if hasFolds && r.layout.doc.isCondensed {
		parts = append(parts, ui.Text(foldStyle, humanize.Comma(int64(r.condenser.reading().Shown))+" to read"))
	}
	addIf(hasFolds && r.ViewPrefs.showsAll, foldStyle, "nothing folded")
	addIf(r.ViewPrefs.hideSpace, ui.Warn, "whitespace changes hidden")
	addIf(len(r.batch) > 0, ui.Accent, pr.Plural(len(r.batch), "suggestion")+" in the batch")
	addIf(drafts > 0, ui.Warn, draftGlyph+" "+pr.Plural(drafts, "draft"))
	addIf(sum.threads > 0, sum.threadStyle(), threadGlyph+" "+pr.Plural(sum.threads, "thread"))
	addIf(sum.mine > 0, ui.Merged, fmt.Sprintf("%s %d yours", mineGlyph, sum.mine))
	addIf(r.lister.isReadingOrder, ui.Faint, "reading order")
	return ui.Spread(ui.JoinWith(" · ", parts...), r.position(), width)
}

// position gives the cursor's file among those that are listed, and how far down the rows it is.
func (r *renderer) position() ui.Line {
	percent := 100 * r.cursor.index() / max(len(r.layout.rows)-1, 1)
	text := fmt.Sprintf(" %d%% ", percent)
	if r.cursor.file() != nil {
		text = fmt.Sprintf(" file %d/%d ·%s", r.cursor.row().file+1, len(r.layout.doc.files), text)
	}
	return ui.Text(ui.Faint, text)
}
