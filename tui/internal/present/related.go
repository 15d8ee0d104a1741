package present

import (
	"fmt"
	"strings"

	"revq/internal/rules/related"
	"revq/tui/internal/ui"
)

// Original says how a backport stands to a pull request that it names.
func Original(o related.Original) ui.Line {
	style := OriginalStyle(o)
	glyph := "! "
	switch {
	case o.Likeness == related.NotCompared:
		glyph = "? "
	case style == ui.Good:
		glyph = "✓ "
	}
	return ui.Text(style, glyph).Add(ui.Plain, o.Sentence())
}

// OriginalStyle is green only for the same change as one that has been merged, or that the user approved.
func OriginalStyle(o related.Original) ui.Style {
	if o.IsVouchedFor() {
		return ui.Good
	}
	return ui.Warn
}

// OriginalMark is Original in a few words.
func OriginalMark(o related.Original) ui.Line {
	words := "maybe from"
	switch o.Likeness {
	case related.Same:
		words = "same as"
	case related.Differs:
		words = "differs from"
	}
	return ui.Text(OriginalStyle(o), fmt.Sprintf("%s #%d", words, o.Ref.Number))
}

// Rivals names the first few.
func Rivals(rivals []related.Rival) ui.Line {
	const named = 3
	var names []string
	for _, rival := range rivals[:min(named, len(rivals))] {
		names = append(names, fmt.Sprintf("#%d by %s", rival.Ref.Number, rival.Author))
	}
	text := strings.Join(names, ", ")
	if len(rivals) > named {
		text += fmt.Sprintf(" and %d more", len(rivals)-named)
	}
	return ui.Text(ui.Plain, text)
}

// Bracket joins the rows of a stack, given whether there is a layer in the row before and in the one after.
func Bracket(hasPrevious, hasNext bool) string {
	switch {
	case hasPrevious && hasNext:
		return "├"
	case hasPrevious:
		return "└"
	case hasNext:
		return "┌"
	}
	return ""
}
