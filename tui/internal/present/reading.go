package present

import (
	"github.com/dustin/go-humanize"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// SizeCell is the lines that a row adds and deletes. It is empty until they are known.
func SizeCell(p *pr.Pull) ui.Line {
	if !p.Loaded() {
		return ui.Line{}
	}
	return Size(p.Additions, p.Deletions)
}

// ReadingCell is how many lines are left to read. It stands out where that is fewer than were changed.
func ReadingCell(r *diff.Reading) ui.Line {
	switch {
	case r == nil:
		return ui.Text(ui.Faint, "·")
	case r.Shown < r.Changed:
		return ui.Text(ui.Merged, humanize.Comma(int64(r.Shown)))
	}
	return ui.Text(ui.Faint, humanize.Comma(int64(r.Shown)))
}

// reading is empty if the diff is not stored, or has no lines.
func reading(r *diff.Reading) []ui.Line {
	switch {
	case r == nil || r.Changed == 0:
		return nil
	case r.Shown >= r.Changed:
		return []ui.Line{ui.Text(ui.Plain, pr.PluralWithCommas(r.Changed, "changed line"))}
	case r.IsRough:
		return []ui.Line{ui.Text(ui.Merged, r.String()).Add(ui.Faint, ", before copies and layout")}
	}
	return []ui.Line{ui.Text(ui.Merged, r.String())}
}
