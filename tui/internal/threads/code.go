package threads

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

const (
	longestLine   = 1000 // bytes; the rest of one is left to the Files tab
	gutterMarks   = 4    // columns, beside the number
	colouringTime = 200 * time.Millisecond
)

// code is the lines that a thread is about, ready to draw.
type code struct {
	caption   ui.Line
	rows      []codeRow
	omitted   int       // changed lines next to the rows, that are not among them
	now       pr.Anchor // what stands at the head in the place of the lines, if they were followed
	isTrace   bool      // the rows are what changed since the comment, and not the pull request's own diff
	hasFailed bool
}

type codeRow struct {
	diff.Line
	text     ui.Line
	isOwn    bool // the thread is on it
	distance int  // from what matters most; the farthest rows are left out first
}

// newCode takes the lines' texts in colour, or nil.
func newCode(caption ui.Line, lines []diff.Line, anchor pr.Anchor, coloured []ui.Line) *code {
	c := &code{caption: caption, rows: make([]codeRow, len(lines))}
	for i, line := range lines {
		c.rows[i] = codeRow{Line: line, isOwn: anchor.Covers(line)}
		if coloured != nil {
			c.rows[i].text = coloured[i]
		} else {
			c.rows[i].text = ui.Code(ui.Plain, shortened(line.Text))
		}
	}
	c.measure()
	return c
}

func shortened(text string) string {
	return safetext.Truncate(strings.TrimSuffix(text, "\r"), longestLine)
}

// measure counts rows from the thread's last line, and from the start of what replaced it.
func (c *code) measure() {
	last := len(c.rows) - 1
	for last > 0 && !c.rows[last].isOwn {
		last--
	}
	replacement := last
	for replacement < len(c.rows) && replacement >= 0 && c.rows[replacement].Op == diff.Delete {
		replacement++
	}
	for i := range c.rows {
		row := &c.rows[i]
		row.distance = 2 * max(i-last, last-i)
		if row.Op == diff.Add && i >= replacement {
			row.distance = min(row.distance, 2*(i-replacement))
		}
		if row.Op == diff.Keep && !row.isOwn {
			row.distance += 3
		}
	}
}

// fit draws as many of the lines as some rows have room for, with the caption and what wraps.
func (c *code) fit(width, height int) (lines []ui.Line, isCut bool) {
	const leastLines = 2 // the thread's own, and what replaced it
	for count := max(min(height, len(c.rows)), leastLines); ; count-- {
		lines, isCut = c.draw(width, count, false)
		if len(lines) <= height || count == leastLines {
			return lines, isCut
		}
	}
}

// draw shows a number of the lines, and reports whether a higher one would show more of a change.
func (c *code) draw(width, count int, wraps bool) (lines []ui.Line, isCut bool) {
	if c.caption.Width() > 0 {
		lines = c.caption.Wrap(width)
	}
	kept, omitted := c.nearest(count)
	digits := 1
	for _, row := range kept {
		digits = max(digits, len(strconv.Itoa(row.number())))
	}
	isCut = c.isTrace && omitted > c.omitted
	for _, row := range kept {
		isTheChange := c.isTrace && row.Op != diff.Keep && row.distance == 0
		isCut = isCut || (!isTheChange && row.text.Width() > width-digits-gutterMarks)
		lines = append(lines, row.draw(digits, width, wraps || isTheChange)...)
	}
	if omitted > 0 && c.isTrace {
		lines = append(lines, ui.Text(ui.Faint, "  … "+pr.Plural(omitted, "more changed line")))
	}
	return lines, isCut
}

// nearest keeps some of the rows, in their order, and counts the changed lines that it leaves out.
func (c *code) nearest(count int) (kept []codeRow, omitted int) {
	order := make([]int, len(c.rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.rows[a].distance, c.rows[b].distance) })
	count = min(count, len(order))
	for _, i := range slices.Sorted(slices.Values(order[:count])) {
		kept = append(kept, c.rows[i])
	}
	omitted = c.omitted
	for _, i := range order[count:] {
		if c.rows[i].Op != diff.Keep {
			omitted++
		}
	}
	return kept, omitted
}

// number is 0 for a deleted line other than the thread's own, since it would be out of step with the rest.
func (r codeRow) number() int {
	if r.isOwn {
		return cmp.Or(r.New, r.Old)
	}
	return r.New
}

var (
	signStyles = map[diff.Op]ui.Style{diff.Add: ui.Good, diff.Delete: ui.Bad}
	lineTints  = map[diff.Op]string{diff.Add: theme.Added, diff.Delete: theme.Deleted}
	wordTints  = map[diff.Op]string{diff.Add: theme.AddedWord, diff.Delete: theme.DeletedWord}
)

func (r codeRow) draw(digits, width int, wraps bool) []ui.Line {
	number := strings.Repeat(" ", digits)
	if r.number() > 0 {
		number = fmt.Sprintf("%*d", digits, r.number())
	}
	gutter := ui.Text(ui.Faint, " "+number)
	if r.isOwn {
		gutter = ui.Text(ui.Title, "▸"+number)
	}
	gutter = gutter.Add(signStyles[r.Op], " "+string(r.Op)+" ")
	room := width - gutter.Width()
	lines := []ui.Line{r.text.Clip(room)}
	if wraps {
		lines = r.text.Break(room)
	}
	for i, part := range lines {
		lines[i] = ui.Join(gutter, part)
		if r.Op != diff.Keep {
			lines[i] = lines[i].Fit(width).On(lineTints[r.Op])
		}
		gutter = ui.Text(ui.Faint, "↪ ").FitRight(gutter.Width())
	}
	return lines
}

// colour gives each line its syntax colours, and tints the words that differ from its other version's.
func colour(path string, lines []diff.Line) []ui.Line {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = shortened(line.Text)
	}
	words := make([][]diff.Span, len(lines))
	for _, pair := range diff.Pairs(lines) {
		if pair.Old >= 0 && pair.New >= 0 && pair.Old != pair.New {
			words[pair.Old], words[pair.New] = diff.Words(texts[pair.Old], texts[pair.New])
		}
	}
	coloured := make([]ui.Line, len(lines))
	for i, tokens := range syntax.Colour(syntax.ForFile(path), texts, time.Now().Add(colouringTime)) {
		coloured[i] = painted(texts[i], tokens, words[i], wordTints[lines[i].Op])
	}
	return coloured
}

// painted cuts a text wherever a token or a changed word ends, and styles each piece.
func painted(text string, tokens []syntax.Token, words []diff.Span, wordTint string) ui.Line {
	if !hidden.Plain(text) { // a joiner or a variation selector must stay with its letter
		return ui.Code(ui.Plain, text)
	}
	cuts := []int{0, len(text)}
	for _, token := range tokens {
		cuts = append(cuts, min(token.End, len(text)))
	}
	for _, word := range words {
		cuts = append(cuts, word.Start, word.End)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var pieces []ui.Line
	for i, start := range cuts[:len(cuts)-1] {
		var style ui.Style
		if at := slices.IndexFunc(tokens, func(token syntax.Token) bool { return token.End > start }); at >= 0 {
			style.Foreground = tokens[at].Role
		}
		if slices.ContainsFunc(words, func(word diff.Span) bool { return word.Start <= start && start < word.End }) {
			style.Background = wordTint
		}
		pieces = append(pieces, ui.Code(style, text[start:cuts[i+1]]))
	}
	return ui.Join(pieces...)
}
