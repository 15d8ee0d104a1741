// Package ui is what every screen is made of: lines that hold only safe text, a pager, a text
// input, and the host through which a screen does anything slow.
package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/hidden"
	"revq/internal/rules/safetext"
	"revq/tui/internal/picture"
	"revq/tui/internal/theme"
)

// Style is a look whose colours are roles of the theme, or literal ones from a log.
type Style = safetext.Style

// The common styles. Red, yellow and green each keep one meaning.
var (
	Plain  = Style{}
	Bold   = Style{Bold: true}
	Faint  = Style{Foreground: theme.Faint}
	Accent = Style{Foreground: theme.Accent}
	Title  = Style{Foreground: theme.Accent, Bold: true}
	Good   = Style{Foreground: theme.Good}
	Warn   = Style{Foreground: theme.Warn}
	Bad    = Style{Foreground: theme.Bad}
	Alarm  = Style{Foreground: theme.Bad, Bold: true}
	Merged = Style{Foreground: theme.Merged}
	Border = Style{Foreground: theme.Border}
)

// Line is one row of the screen. Text gets into one only through safetext, and a screen can return
// nothing else, so no text can drive the terminal. The zero value is empty; values never change.
type Line struct{ spans []span }

type span struct {
	text   string
	style  Style
	width  int
	link   string
	code   bool         // its glyphs are the author's, and ASCII mode must leave them
	pixels *picture.Row // drawn in place of the text
}

// Text starts a line.
func Text(style Style, text string) Line { return Line{}.Add(style, text) }

// Code is Text for a piece of a file.
func Code(style Style, text string) Line {
	line := Text(style, text)
	for i := range line.spans {
		line.spans[i].code = true
	}
	return line
}

// Space is a blank of this width.
func Space(width int) Line { return Text(Plain, strings.Repeat(" ", max(width, 0))) }

// Add appends text. A character that cannot be shown becomes a marker in reverse, which no typed text can imitate.
func (l Line) Add(style Style, text string) Line {
	return Line{appendText(slices.Clip(l.spans), style, text)}
}

// appendText is Add without the copy, for a line that is built from many pieces.
func appendText(spans []span, style Style, text string) []span {
	add := func(style Style, safe string) {
		if safe == "" {
			return
		}
		if len(spans) == cap(spans) { // append grows a long slice by a quarter, and so copies it five times
			spans = slices.Grow(spans, len(spans))
		}
		safe = strings.ReplaceAll(safe, "\t", "    ")
		spans = append(spans, span{text: safe, style: style, width: safetext.Width(safe)})
	}
	if hidden.Plain(text) {
		add(style, text)
		return spans
	}
	for piece := range safetext.Pieces(text) {
		if piece.Marker {
			add(Style{Foreground: theme.Warn, Reverse: true}, piece.Text)
		} else {
			add(style, piece.Text)
		}
	}
	return spans
}

// Coloured reads text that has colours of its own, and drops its other escape sequences.
func Coloured(text string) Line {
	var parts []Line
	for look, piece := range safetext.Coloured(text) {
		parts = append(parts, Text(look, piece))
	}
	return Join(parts...)
}

// Join sets lines one after another.
func Join(lines ...Line) Line {
	count := 0
	for _, line := range lines {
		count += len(line.spans)
	}
	spans := make([]span, 0, count)
	for _, line := range lines {
		spans = append(spans, line.spans...)
	}
	return Line{spans}
}

// JoinWith puts a separator between those lines that are not empty.
func JoinWith(separator string, lines ...Line) (joined Line) {
	for _, line := range lines {
		if joined.Width() > 0 && line.Width() > 0 {
			joined = joined.Add(Faint, separator)
		}
		joined = Join(joined, line)
	}
	return joined
}

// Width is in cells.
func (l Line) Width() (width int) {
	for _, s := range l.spans {
		width += s.width
	}
	return width
}

// String is the text without its looks.
func (l Line) String() string {
	var out strings.Builder
	for _, s := range l.spans {
		out.WriteString(s.text)
	}
	return out.String()
}

func (l Line) each(change func(*span)) Line {
	spans := slices.Clone(l.spans)
	for i := range spans {
		change(&spans[i])
	}
	return Line{spans}
}

// On gives a background to the parts that have none.
func (l Line) On(background string) Line {
	return l.each(func(s *span) {
		if s.style.Background == "" {
			s.style.Background = background
		}
	})
}

// Linked makes the line clickable, if the address is one for a browser.
func (l Line) Linked(address string) Line {
	address = safetext.WebURL(address)
	return l.each(func(s *span) { s.link = address })
}

// Split cuts between graphemes, so that the head is at most this wide and nothing is lost.
func (l Line) Split(width int) (head, tail Line) {
	at, left, right := cutSpans(l.spans, width)
	if at == len(l.spans) {
		return l, Line{}
	}
	return Line{append(slices.Clip(l.spans[:at]), left)}, Line{append([]span{right}, l.spans[at+1:]...)}
}

// cutSpans finds the first span that does not fit in a width, and parts it. It looks no further.
func cutSpans(spans []span, width int) (at int, left, right span) {
	for i, s := range spans {
		if s.width > width {
			left, right = s.cut(max(width, 0))
			return i, left, right
		}
		width -= s.width
	}
	return len(spans), span{}, span{}
}

func (s span) cut(width int) (left, right span) {
	size, cells := width, width
	if isASCII := s.width == len(s.text); !isASCII {
		size, cells = 0, 0
		for size < len(s.text) {
			cluster, wide := ansi.FirstGraphemeCluster(s.text[size:], ansi.GraphemeWidth)
			if cells+wide > width {
				break
			}
			size += len(cluster)
			cells += wide
		}
	}
	left, right = s, s
	left.text, left.width = s.text[:size], cells
	right.text, right.width = s.text[size:], s.width-cells
	return withPixelsCut(left, right)
}

// Clip shortens a line that is too wide, and says so with an ellipsis.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	head, _ := l.Split(width - 1)
	if width < 1 {
		return Line{}
	}
	return head.Add(Faint, "…")
}

// ClipMiddle keeps both ends, as a path wants.
func (l Line) ClipMiddle(width int) Line {
	if l.Width() <= width || width < 5 {
		return l.Clip(width)
	}
	head, _ := l.Split(width / 3)
	_, tail := l.Split(l.Width() - (width - head.Width() - 1))
	return Join(head.Add(Faint, "…"), tail).Clip(width)
}

// Fit makes the line exactly this wide.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return Join(l, Space(width-l.Width()))
}

// FitRight is Fit for numbers.
func (l Line) FitRight(width int) Line {
	l = l.Clip(width)
	return Join(Space(width-l.Width()), l)
}

// Spread sets one line at each edge. The left one gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return Join(left.Fit(width-right.Width()), right)
}

// Break cuts a line into rows of this width, anywhere.
func (l Line) Break(width int) []Line { return l.rows(width, false) }

// Wrap cuts a line into rows of this width, between words where it can.
func (l Line) Wrap(width int) []Line { return l.rows(width, true) }

// rows looks at a row's worth of the line at a time, so that its cost is linear.
func (l Line) rows(width int, atSpaces bool) []Line {
	width = max(width, 2)
	if l.Width() <= width {
		return []Line{l}
	}
	var rows []Line
	rest := slices.Clone(l.spans) // its first span is shortened in place
	for {
		at, left, right := cutSpans(rest, width)
		if at == len(rest) {
			break
		}
		if atSpaces && !strings.HasPrefix(right.text, " ") {
			text := Line{rest[:at]}.String() + left.text
			space := strings.LastIndexByte(text, ' ')
			if space > len(text)/3 || (space > 0 && wordFits(rest, text[:space], width)) {
				at, left, right = cutSpans(rest, min(safetext.Width(text[:space]), width))
			}
		}
		row := Join(Line{rest[:at]}, Line{[]span{left}})
		if row.Width() == 0 { // one grapheme is wider than the row
			break
		}
		if atSpaces && strings.HasPrefix(right.text, " ") {
			_, right = right.cut(1)
		}
		rows = append(rows, row)
		rest = rest[at:]
		rest[0] = right
	}
	return append(rows, Line{rest})
}

// wordFits reports whether the word after some others and a space would be whole on a row of its own.
func wordFits(spans []span, before string, width int) bool {
	if strings.TrimSpace(before) == "" {
		return false
	}
	at, left, right := cutSpans(spans, safetext.Width(before)+1+width)
	text := Line{spans[:at]}.String() + left.text
	isLast := at == len(spans)
	return isLast || strings.HasPrefix(right.text, " ") || strings.LastIndexByte(text, ' ') > len(before)
}

// Prefix puts a margin before each line.
func Prefix(margin Line, lines []Line) []Line {
	prefixed := make([]Line, len(lines))
	for i, line := range lines {
		prefixed[i] = Join(margin, line)
	}
	return prefixed
}

// Hang wraps a line beside a label, and indents the rest to match.
func Hang(label, text Line, width int) []Line {
	rows := text.Wrap(width - label.Width())
	return append([]Line{Join(label, rows[0])}, Prefix(Space(label.Width()), rows[1:])...)
}

// Rule is a line across the screen, with a title in it if one is given.
func Rule(title Line, width int) Line {
	if title.Width() > 0 {
		title = Join(Text(Border, "─ "), title.Clip(width-4), Space(1))
	}
	return title.Add(Border, strings.Repeat("─", max(width-title.Width(), 0)))
}

// Cursor draws a row with the bar and tint of the selection, or with a blank in the bar's place.
func Cursor(line Line, selected bool, width int) Line {
	if !selected {
		return Join(Space(1), line)
	}
	return Join(Text(Accent, "▌"), line).Fit(width).On(theme.Selected)
}

// Steady drops the parts of emoji on whose width terminals disagree, for text in a column.
func Steady(text string) string {
	if hidden.Plain(text) {
		return text
	}
	var out strings.Builder
	for text = safetext.Line(text); text != ""; {
		cluster, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		mayBeEmoji := cluster[0] >= 0xE2 || strings.Contains(cluster, "\uFE0F") // 0xE2 starts U+2000 in UTF-8
		if at := strings.IndexFunc(cluster, isEmojiPart); at > 0 && mayBeEmoji {
			cluster = cluster[:at]
		}
		out.WriteString(cluster)
	}
	return out.String()
}

func isEmojiPart(r rune) bool {
	const emojiStyle, joiner = 0xFE0F, 0x200D
	isSkinTone := r >= 0x1F3FB && r <= 0x1F3FF
	return r == emojiStyle || r == joiner || isSkinTone
}

// Render writes a screen. It is the only way by which escape sequences are made.
func Render(lines []Line, width int, colours *theme.Theme) string {
	var out strings.Builder
	out.Grow(len(lines) * width * 2)
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range line.Clip(width).spans {
			if s.pixels != nil {
				s.pixels.Write(&out, terminalOf(colours))
				continue
			}
			if !s.code {
				s.text = colours.Glyphs(s.text)
			}
			if s.link != "" {
				s.text = ansi.SetHyperlink(s.link) + s.text + ansi.ResetHyperlink()
			}
			opening := colours.Opening(s.style)
			out.WriteString(opening)
			out.WriteString(s.text)
			if opening != "" {
				out.WriteString(ansi.ResetStyle)
			}
		}
	}
	return out.String()
}
