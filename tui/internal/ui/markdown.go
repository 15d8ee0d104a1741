package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/glamour"
	"github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/muesli/termenv"

	"revq/internal/safetext"
	"revq/tui/internal/theme"
)

// Past these, Markdown is shown as it was typed: rendering it would take seconds.
const (
	longestMarkdown = 128 << 10
	deepestMarkdown = 16
)

var (
	tooDeep   = regexp.MustCompile(fmt.Sprintf(`(?m)^[ \t]*((>|[-*+] |\d+[.)] )[ \t]*){%d}|^[ \t]{%d}[ \t]*([-*+>]|\d+[.)]) |[\[*_]{100}`, deepestMarkdown+1, 4*deepestMarkdown))
	htmlImage = regexp.MustCompile(`(?i)<img\b[^>]*\bsrc="([^"\s]+)"[^>]*>`)
)

// glamour takes only real colours, so each role goes in as a shade of red and is read back out.
var markdownRoles = []string{theme.Faint, theme.Accent, theme.Keyword, theme.String, theme.Comment, theme.Number, theme.Function, theme.Good, theme.Bad}

func inRole(role string) ansi.StylePrimitive {
	return ansi.StylePrimitive{Color: new(fmt.Sprintf("#%x80000", slices.Index(markdownRoles, role)))}
}

func roleOf(colour string) string {
	if len(colour) == len("#rrggbb") {
		if i, err := strconv.Atoi(colour[1:2]); err == nil && i < len(markdownRoles) {
			return markdownRoles[i]
		}
	}
	return ""
}

func markdownStyle() ansi.StyleConfig {
	style := styles.ASCIIStyleConfig
	heading, link := inRole(theme.Accent), inRole(theme.Faint)
	heading.Bold, heading.BlockSuffix, link.Underline = new(true), "\n", new(true)
	style.Document, style.Heading = ansi.StyleBlock{}, ansi.StyleBlock{StylePrimitive: heading}
	style.H1, style.H2 = ansi.StyleBlock{}, ansi.StyleBlock{}
	style.BlockQuote = ansi.StyleBlock{StylePrimitive: inRole(theme.Faint), Indent: new(uint(1)), IndentToken: new("│ ")}
	style.Emph, style.Strong = ansi.StylePrimitive{Italic: new(true)}, ansi.StylePrimitive{Bold: new(true)}
	style.Strikethrough, style.Link, style.Image, style.LinkText = ansi.StylePrimitive{CrossedOut: new(true)}, link, link, inRole(theme.Accent)
	style.List.LevelIndent, style.Code = 2, ansi.StyleBlock{StylePrimitive: inRole(theme.Number)}
	style.Table = ansi.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")}
	style.CodeBlock.Chroma = &ansi.Chroma{
		Keyword: inRole(theme.Keyword), LiteralString: inRole(theme.String), Comment: inRole(theme.Comment), LiteralNumber: inRole(theme.Number),
		NameFunction: inRole(theme.Function), GenericInserted: inRole(theme.Good), GenericDeleted: inRole(theme.Bad),
	}
	return style
}

// AsTyped wraps text without reading it as Markdown.
func AsTyped(text string, width int) (lines []Line) {
	const longestParagraph = 4096 // wrapping one is quadratic
	for line := range strings.Lines(strings.TrimSpace(text)) {
		for paragraph := range slices.Chunk([]rune(strings.TrimRight(line, "\r\n")+" "), longestParagraph) {
			lines = append(lines, Text(Plain, strings.TrimSuffix(string(paragraph), " ")).Wrap(width)...)
		}
	}
	return lines
}

// RenderMarkdown is slow: keep it off the UI's goroutine.
func RenderMarkdown(text string, width int) []Line {
	if len(text) > longestMarkdown || tooDeep.MatchString(text) {
		return AsTyped(text, width)
	}
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(markdownStyle()), glamour.WithWordWrap(width), glamour.WithPreservedNewLines(),
		glamour.WithEmoji(), glamour.WithColorProfile(termenv.TrueColor), glamour.WithChromaFormatter("terminal16m"))
	if err != nil {
		return AsTyped(text, width)
	}
	rendered, err := renderer.Render(safetext.Markdown(htmlImage.ReplaceAllString(text, "(image: $1)")))
	if err != nil {
		return AsTyped(text, width)
	}
	var lines []Line
	for row := range strings.SplitSeq(rendered, "\n") {
		line := Coloured(row).each(func(s *span) { s.style.Foreground, s.style.Background = roleOf(s.style.Foreground), "" })
		line, _ = line.Split(safetext.Width(strings.TrimRight(line.String(), " ")))
		if blank := line.Width() == 0; !blank || len(lines) > 0 && lines[len(lines)-1].Width() > 0 {
			lines = append(lines, line.Break(width)...)
		}
	}
	if last := len(lines) - 1; last >= 0 && lines[last].Width() == 0 {
		lines = lines[:last]
	}
	return lines
}
