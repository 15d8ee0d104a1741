package around

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"revq/internal/rules/diff"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Of a longer line, only a window of this many bytes is drawn.
const longLine = 2000

// Layout implements ui.Layouter.
func (v *viewer) Layout(width, height int) {
	v.width = width
	clear(v.drawn)
	v.pager.Layout(height - 1)
	for _, at := range v.pager.Shown() {
		v.colours.request(at.Item)
	}
}

// rowsOf draws a line once a frame, since the pager asks for its height many times.
func (v *viewer) rowsOf(index int) []ui.Line {
	if v.drawn[index] == nil {
		v.drawn[index] = v.drawLine(index)
	}
	return v.drawn[index]
}

// Draw implements ui.Screen.
func (v *viewer) Draw(width, height int) []ui.Line {
	lines := []ui.Line{v.drawTitle(width)}
	switch {
	case v.isLoading:
		return append(lines, ui.Notice(ui.Faint, "Reading the file…", "", width, height-1)...)
	case v.err != nil:
		next := v.host.Key(keys.AnyFile) + " chooses another."
		if v.entry.Exists() {
			next = v.host.Key(keys.Browse) + " opens it in the browser."
		}
		return append(lines, ui.Notice(ui.Warn, "It is not shown: "+v.err.Error()+".", next, width, height-1)...)
	case len(v.lines) == 0:
		return append(lines, ui.Notice(ui.Faint, "The file is empty.", "", width, height-1)...)
	}
	for _, at := range v.pager.Shown() {
		isSelected := v.anchor != noAnchor && v.isSelected(at.Item)
		lines = append(lines, ui.Cursor(v.drawn[at.Item][at.Line], isSelected || at == v.pager.Cursor, width))
	}
	return lines
}

func (v *viewer) drawTitle(width int) ui.Line {
	about := ui.Text(ui.Faint, "  at "+v.link.Commit.Short())
	if v.link.Commit != v.detail.Head {
		about = about.Add(ui.Warn, ", the base")
	}
	if v.entry.Mode == diff.Symlink {
		about = about.Add(ui.Warn, " · a link, to this path")
	}
	var position ui.Line
	if len(v.lines) > 0 {
		position = ui.Text(ui.Faint, fmt.Sprintf(" %d/%d ", v.pager.Cursor.Item+1, len(v.lines)))
	}
	const ruleRoom = 4
	name := ui.Text(ui.Title, v.link.Path).ClipMiddle(width - about.Width() - position.Width() - ruleRoom)
	return ui.Join(ui.Rule(ui.Join(name, about), width-position.Width()), position)
}

var signs = map[diff.Op]ui.Line{diff.Add: ui.Text(ui.Good, "+ "), diff.Delete: ui.Text(ui.Bad, "- ")}

// signOf is blank for a line that is not changed.
func signOf(op diff.Op) ui.Line { return signs[op].Fit(2) }

var tints = map[diff.Op]string{diff.Add: theme.Added, diff.Delete: theme.Deleted}

func (v *viewer) drawLine(index int) []ui.Line {
	const leastDigits = 3
	digits := max(len(strconv.Itoa(len(v.lines))), leastDigits)
	op := v.changed[index+1]
	gutter := ui.Join(ui.Text(ui.Faint, fmt.Sprintf("%*d ", digits, index+1)), signOf(op))
	wrap := ui.Line.Break
	if file := (diff.File{Path: v.link.Path}); file.IsProse() {
		wrap = ui.Line.Wrap
	}
	rows := wrap(v.drawText(index), v.width-gutter.Width()-1)
	for i, row := range rows {
		rows[i] = ui.Join(gutter, row)
		if op != 0 && !v.isSelected(index) {
			rows[i] = rows[i].Fit(v.width - 1).On(tints[op])
		}
		gutter = ui.Space(digits+1).Add(ui.Faint, "↪ ")
	}
	return rows
}

func (v *viewer) drawText(index int) ui.Line {
	line := v.lines[index]
	from := 0
	if index == v.search.line {
		from = v.search.offset
	}
	shown, start := present.Window(line, from, longLine)
	text := present.Source(v.link.Path, shown, v.colours.of(index)).Highlight(v.search.query)
	if start > 0 {
		text = ui.Join(ui.Text(ui.Warn, "["+diff.FormatSize(int64(start))+" before] "), text)
	}
	if rest := len(line) - start - len(shown); rest > 0 {
		text = text.Add(ui.Warn, " ["+diff.FormatSize(int64(rest))+" more]")
	}
	return text
}

const (
	chunkLines     = 200
	chunkTime      = time.Second
	mostLinesWhole = 20_000
	wholeFileTime  = 3 * time.Second
)

// colours paints what is on screen first, a chunk at a time. A chunk may start inside a string or a
// comment, so it then paints the file from its top, for as long as it may.
type colours struct {
	host       ui.Host
	path       string
	lines      []string
	tokens     map[int][][]syntax.Token // by chunk
	fromTop    [][]syntax.Token
	isBusy     bool
	hasDoneTop bool
}

func newColours(host ui.Host, path string, lines []string) colours {
	return colours{host: host, path: path, lines: lines, tokens: map[int][][]syntax.Token{}}
}

func (c *colours) of(index int) []syntax.Token {
	if index < len(c.fromTop) && c.fromTop[index] != nil {
		return c.fromTop[index]
	}
	if chunk := c.tokens[index/chunkLines]; chunk != nil {
		return chunk[index%chunkLines]
	}
	return nil
}

// request starts on a line's chunk, unless that is done or another is under way. The next frame asks again.
func (c *colours) request(index int) {
	chunk := index / chunkLines
	if c.isBusy || c.tokens[chunk] != nil {
		return
	}
	c.isBusy = true
	start := chunk * chunkLines
	c.paint(c.lines[start:min(start+chunkLines, len(c.lines))], chunkTime, func(tokens [][]syntax.Token) {
		c.tokens[chunk] = tokens
		c.isBusy = false
		if chunk > 0 && !c.hasDoneTop {
			c.hasDoneTop = true
			top := c.lines[:min(len(c.lines), mostLinesWhole)]
			c.paint(top, wholeFileTime, func(tokens [][]syntax.Token) { c.fromTop = tokens })
		}
	})
}

func (c *colours) paint(lines []string, limit time.Duration, done func([][]syntax.Token)) {
	path := c.path
	c.host.Go(func(context.Context) func() {
		tokens := syntax.Colour(syntax.ForFile(path), lines, time.Now().Add(limit))
		return func() { done(tokens) }
	})
}
