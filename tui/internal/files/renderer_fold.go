package files

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// foldedSign stands for a line's sign where a fold covers the line, and it is drawn as context.
const foldedSign = "~"

// foldStyle is the colour of all that revq says about folds.
var foldStyle = ui.Merged

// fold draws the row that stands for folded lines.
func (r *renderer) fold(f *file, s *section) ui.Line {
	mark, folds := s.fold, f.text.folds.diff
	first := folds.Fold(mark.pieces[0].Fold)
	glyph := "▸ "
	if mark.isOpen {
		glyph = "▾ "
	}
	margin := 2 * (f.digits + 1)
	if r.layout.splits(f) {
		margin = f.digits + 1
	}
	line := ui.Space(margin).Add(foldStyle, glyph)
	count := countHidden(s.hidden, first)
	switch {
	case mark.isOpen:
		line = line.Add(foldStyle, first.Claim(mark.pieces[0].IsOld))
	case mark.isSequel && (first.IsBlock() || first.Kind == condense.Copy || first.Kind == condense.Read):
		line = line.Add(ui.Faint, pr.PluralWithCommas(count, "more line")+" "+sequelWords(first))
	case first.IsBlock():
		line = line.Add(foldStyle, pr.PluralWithCommas(first.Length, "line")+" "+first.Claim(mark.pieces[0].IsOld))
		line = ui.Join(line.Add(ui.Faint, " · "), ui.Code(ui.Faint, first.Text))
	default:
		all := make([]*condense.Fold, len(mark.pieces))
		for i, piece := range mark.pieces {
			all[i] = folds.Fold(piece.Fold)
		}
		line = ui.Join(line.Add(foldStyle, pr.PluralWithCommas(count, "line")+": "), ui.Code(ui.Faint, claimsOf(all)))
	}
	return line.Clip(r.layout.width - 2)
}

// countHidden counts a block's lines once, though one that was indented has both its sides here.
func countHidden(lines []condense.Line, fold *condense.Fold) (count int) {
	for _, line := range lines {
		if line.IsOwn() && (fold.Kind != condense.Indented || line.Op == diff.Add) {
			count++
		}
	}
	return count
}

func sequelWords(fold *condense.Fold) string {
	switch fold.Kind {
	case condense.Copy:
		return "of the copy"
	case condense.Read:
		return "that you viewed"
	}
	return "of that block"
}

// claimsOf says what some folds claim, each once.
func claimsOf(folds []*condense.Fold) string {
	var claims []string
	for _, fold := range folds {
		if claim := fold.Claim(false); !slices.Contains(claims, claim) {
			claims = append(claims, claim)
		}
	}
	return strings.Join(claims, "; ")
}

// labelWidth is that of the overview's first column.
const labelWidth = 12

// overview draws a row of the overview.
func (r *renderer) overview(index int) []ui.Line {
	doc := r.layout.doc
	width := r.layout.width - 2
	switch index {
	case overviewTitle:
		return r.overviewTitle(width)
	case overviewRisks:
		return []ui.Line{r.overviewRisks(width)}
	case overviewMore:
		if doc.listsAllFolds {
			return []ui.Line{ui.Text(ui.Faint, " ▾ list fewer")}
		}
		rest := doc.overview[doc.listedFolds():]
		lines := 0
		for _, item := range rest {
			lines += item.Lines
		}
		more := ui.Text(ui.Faint, " ▸ "+pr.PluralWithCommas(len(rest), "more rule"))
		return []ui.Line{ui.Spread(more, foldedCount(lines), width)}
	}
	return overviewItem(doc.overview[index], doc.folds, width)
}

func (r *renderer) overviewTitle(width int) []ui.Line {
	doc := r.layout.doc
	title := ui.Text(ui.Bold, " "+r.condenser.reading().String())
	hint := ui.Text(ui.Faint, r.host.Key(keys.Condense)+" shows everything ")
	lines := []ui.Line{ui.Spread(title, hint, width+1)}
	if doc.foldErr != nil {
		const text = "Less is folded than could be, since some files could not be read: "
		lines = append(lines, ui.Hang(ui.Space(1), ui.Text(ui.Faint, text+doc.foldErr.Error()), width)...)
	}
	return lines
}

// foldedCount is empty for a rule whose lines are all counted under others.
func foldedCount(lines int) ui.Line {
	if lines == 0 {
		return ui.Line{}
	}
	return ui.Text(ui.Faint, "  "+humanize.Comma(int64(lines))+" folded")
}

// overviewItem has one line if that fits, and otherwise puts the details below.
func overviewItem(item condense.Item, folds *condense.Diff, width int) []ui.Line {
	label := ui.Text(foldStyle, " "+item.Kind.String()).Fit(labelWidth)
	count := foldedCount(item.Lines)
	if item.IsOdd {
		label = ui.Text(ui.Style{Foreground: ui.Warn.Foreground, Bold: true}, " ⚠ odd one").Fit(labelWidth)
		count = ui.Text(ui.Warn, "  "+item.Detail)
		item.Detail = ""
	}
	claim := ui.Code(ui.Plain, item.Text)
	if item.Kind == condense.Substitution {
		before, after := folds.Fold(item.Folds[0]).Rule.Sides()
		claim = ui.Join(ui.Code(ui.Bad, before), ui.Text(ui.Faint, " → "), ui.Code(ui.Good, after))
	}
	details := ui.JoinWith(", ", ui.Text(ui.Faint, item.Detail), ui.Text(ui.Warn, item.Caveat))
	room := width - labelWidth - count.Width()
	if whole := ui.JoinWith("  ", claim, details); whole.Width() <= room {
		return []ui.Line{ui.Spread(ui.Join(label, whole), count, width)}
	}
	if item.Kind == condense.Moved || item.Kind == condense.Copy || item.Kind == condense.Repeat {
		claim = claim.ClipMiddle(room)
	}
	// A rule is wrapped, since the part that a clip drops may be the edit.
	lines := ui.Hang(label, claim, labelWidth+room)
	lines[0] = ui.Spread(lines[0], count, width)
	if details.Width() == 0 {
		return lines
	}
	return append(lines, ui.Hang(ui.Space(labelWidth), details, width)...)
}
