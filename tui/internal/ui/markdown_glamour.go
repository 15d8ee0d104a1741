package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"revq/internal/rules/safetext"
	"revq/tui/internal/theme"
)

// glamour draws the inside of paragraphs, and tables. It cannot be stopped, so each is priced first,
// in about the bytes that it allocates, and drawn only if the text can still afford it.
const (
	markdownBudget = 24 << 20

	bytePrice      = 16
	nodePrice      = 600
	htmlPrice      = 6 << 10
	imagePrice     = 12 << 10
	framePrice     = 64 << 10 // of a table
	cellPrice      = 3 << 10
	tableBytePrice = 100

	narrowestColumn = 4 // with its margins and its bar
)

// inlinePrice is what drawing a node's content costs. It is past any budget if that nests too deep.
func inlinePrice(node ast.Node, source []byte, depth int) int {
	if depth > deepestMarkdown {
		return markdownBudget + 1
	}
	price := nodePrice
	switch node := node.(type) {
	case *ast.Text:
		price += node.Segment.Len() * bytePrice
	case *ast.AutoLink:
		price += len(node.Label(source)) * bytePrice
	case *ast.Link: // one definition may give its address to any number of links
		price += (len(node.Destination) + len(node.Title)) * bytePrice
	case *ast.Image:
		price += imagePrice + (len(node.Destination)+len(node.Title))*bytePrice
	case *ast.RawHTML, *ast.HTMLBlock:
		price += htmlPrice
	}
	for child := node.FirstChild(); child != nil && price <= markdownBudget; child = child.NextSibling() {
		price += inlinePrice(child, source, depth+1)
	}
	return price
}

// tablePrice counts each row as if all its cells were as long as its longest, since they are as tall.
func tablePrice(table *east.Table, source []byte) int {
	price := framePrice
	for row := table.FirstChild(); row != nil && price <= markdownBudget; row = row.NextSibling() {
		longest := 0
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			longest = max(longest, len(cell.Lines().Value(source)))
			price += cellPrice + inlinePrice(cell, source, 0)
		}
		price += longest * row.ChildCount() * tableBytePrice
	}
	return price
}

// glamour takes only real colours, so each role goes in as a shade of red and is read back out.
var markdownRoles = []string{theme.Faint, theme.Accent, theme.Number}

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

func glamourOptions(width int) ansi.Options {
	link := inRole(theme.Faint)
	link.Underline = new(true)
	style := styles.ASCIIStyleConfig
	style.Document = ansi.StyleBlock{}
	style.Emph = ansi.StylePrimitive{Italic: new(true)}
	style.Strong = ansi.StylePrimitive{Bold: new(true)}
	style.Strikethrough = ansi.StylePrimitive{CrossedOut: new(true)}
	style.Link, style.Image = link, link
	style.LinkText = inRole(theme.Accent)
	style.Code = ansi.StyleBlock{StylePrimitive: inRole(theme.Number)}
	style.Table = ansi.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")}
	return ansi.Options{Styles: style, WordWrap: width, ColorProfile: termenv.TrueColor}
}

// inlineDrawer draws text with no wrapping or padding, which is where glamour's time goes.
type inlineDrawer struct {
	elements *ansi.ANSIRenderer
	context  ansi.RenderContext
}

func newInlineDrawer() inlineDrawer {
	options := glamourOptions(0)
	return inlineDrawer{ansi.NewRenderer(options), ansi.NewRenderContext(options)}
}

// draw takes a paragraph, a heading or a block of HTML.
func (d inlineDrawer) draw(block ast.Node, source []byte) (string, error) {
	var out strings.Builder
	if block.Kind() == ast.KindHTMLBlock {
		err := d.elements.NewElement(block, source).Renderer.Render(&out, d.context)
		return out.String(), err
	}
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		element := d.elements.NewElement(node, source).Renderer
		if element == nil { // a task's box, which is drawn with its item
			continue
		}
		if err := element.Render(&out, d.context); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// drawTable takes the table out of its tree.
func drawTable(table *east.Table, source []byte, width int) (string, error) {
	document := ast.NewDocument()
	document.AppendChild(document, table)
	nodes := util.Prioritized(ansi.NewRenderer(glamourOptions(width)), 0)
	var out strings.Builder
	err := renderer.NewRenderer(renderer.WithNodeRenderers(nodes)).Render(&out, source, document)
	return out.String(), err
}

// fromGlamour reads one row of its output. What has no colour of its own takes the base style's.
func fromGlamour(row string, base Style) Line {
	var spans []span
	for look, piece := range safetext.Coloured(strings.TrimRight(row, " ")) {
		look.Foreground, look.Background = roleOf(look.Foreground), ""
		if look.Foreground == "" {
			look.Foreground = base.Foreground
		}
		look.Bold = look.Bold || base.Bold
		spans = appendText(spans, look, piece)
	}
	return Line{spans}
}
