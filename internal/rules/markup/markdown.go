package markup

import (
	"bufio"
	"bytes"
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	htmlwriter "github.com/yuin/goldmark/renderer/html"
)

// markdownReader hands goldmark's tree to the builder, as the elements that GitHub would make of it.
type markdownReader struct {
	*builder
	source []byte
	unread map[ast.Node]bool

	escaped bytes.Buffer
	escaper *bufio.Writer
}

func (r *markdownReader) children(parent ast.Node) { r.from(parent.FirstChild()) }

// from reads a node and the siblings after it.
func (r *markdownReader) from(node ast.Node) {
	for ; node != nil; node = node.NextSibling() {
		if node.Type() == ast.TypeInline {
			r.inline(node)
		} else {
			r.block(node)
		}
	}
}

func (r *markdownReader) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		r.prose(node, node.FirstChild())
	case *ast.Heading:
		r.within(node, "h1", &Block{Kind: Heading, Level: node.Level})
	case *ast.Blockquote:
		r.quote(node)
	case *ast.List:
		r.within(node, "ul", &Block{Kind: List, IsOrdered: node.IsOrdered(), Start: node.Start, IsLoose: !node.IsTight})
	case *ast.ListItem, *east.Footnote:
		r.within(node, "li", &Block{Kind: Item})
	case *east.FootnoteList:
		r.closeAll() // they are the page's, whatever the text left open
		r.add(&Block{Kind: Rule})
		r.within(node, "ol", &Block{Kind: List, IsOrdered: true, Start: 1})
	case *ast.ThematicBreak:
		r.add(&Block{Kind: Rule})
	case *ast.FencedCodeBlock:
		r.code(node, r.unescape(node.Language(r.source)))
	case *ast.CodeBlock:
		r.code(node, "")
	case *ast.HTMLBlock:
		r.htmlBlock(node)
	case *east.Table:
		r.within(node, "table", &Block{Kind: Table})
	case *east.TableHeader, *east.TableRow:
		r.within(node, "tr", &Block{Kind: Row})
	case *east.TableCell:
		isHeading := node.Parent().Kind() == east.KindTableHeader
		r.within(node, "td", &Block{Kind: Cell, IsHeading: isHeading, Align: alignments[node.Alignment.String()]})
	}
}

// within reads a node's content into a block.
func (r *markdownReader) within(node ast.Node, tag string, block *Block) {
	opened := r.open(element{tag: tag, block: block})
	if first := node.FirstChild(); first != nil && first.Type() == ast.TypeInline {
		r.prose(node, first)
	} else {
		r.children(node)
	}
	r.close(opened)
}

// prose reads a block's text from one of its children on. A look that a tag starts in it ends with it.
func (r *markdownReader) prose(block, first ast.Node) {
	r.endParagraph()
	before := r.opened
	if r.unread[block] {
		r.asTyped(string(block.Lines().Value(r.source)))
	} else {
		r.from(first)
	}
	r.endParagraph()
	r.closeLooksAfter(before)
}

var alerts = map[string]Alert{
	"[!NOTE]": Note, "[!TIP]": Tip, "[!IMPORTANT]": Important, "[!WARNING]": Warning, "[!CAUTION]": Caution,
}

func (r *markdownReader) quote(node *ast.Blockquote) {
	first, _ := node.FirstChild().(*ast.Paragraph)
	var alert Alert
	if first != nil && first.Lines().Len() > 0 && !r.unread[first] {
		label := first.Lines().At(0)
		alert = alerts[strings.ToUpper(string(bytes.TrimSpace(label.Value(r.source))))]
	}
	if alert == "" {
		r.within(node, "blockquote", &Block{Kind: Quote})
		return
	}
	opened := r.open(element{tag: "blockquote", block: &Block{Kind: Quote, Alert: alert}})
	r.prose(first, afterFirstLine(first))
	r.from(first.NextSibling())
	r.close(opened)
}

func afterFirstLine(paragraph ast.Node) ast.Node {
	for node := paragraph.FirstChild(); node != nil; node = node.NextSibling() {
		if text, ok := node.(*ast.Text); ok && (text.SoftLineBreak() || text.HardLineBreak()) {
			return node.NextSibling()
		}
	}
	return nil
}

func (r *markdownReader) code(node ast.Node, language string) {
	block := &Block{Kind: CodeBlock, Language: language, Code: splitLines(string(node.Lines().Value(r.source)))}
	if language == "suggestion" && !r.IsFile {
		block.Kind = Suggestion
	}
	r.add(block)
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func (r *markdownReader) htmlBlock(node *ast.HTMLBlock) {
	piece := string(node.Lines().Value(r.source))
	if node.HasClosure() {
		piece += string(node.ClosureLine.Value(r.source))
	}
	r.html(piece)
}

func (r *markdownReader) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		r.textAndBreak(node)
	case *ast.CodeSpan:
		r.write(strings.ReplaceAll(r.textOf(node), "\n", " "), Code|verbatim)
	case *formula:
		r.formula(node)
	case *ast.Emphasis:
		look := Italic
		if node.Level > 1 {
			look = Bold
		}
		r.styled(node, element{look: look})
	case *east.Strikethrough:
		r.styled(node, element{look: Deleted})
	case *ast.Link:
		r.styled(node, element{link: r.address(node.Destination)})
	case *ast.AutoLink:
		r.autoLink(node)
	case *ast.Image:
		r.media("image", r.textOf(node), r.address(node.Destination))
	case *ast.RawHTML:
		r.html(string(node.Segments.Value(r.source)))
	case *east.TaskCheckBox:
		r.container().Task = ToDo
		if node.IsChecked {
			r.container().Task = Done
		}
	case *east.FootnoteLink:
		r.write("["+strconv.Itoa(node.Index)+"]", Reference|verbatim)
	}
}

func (r *markdownReader) textAndBreak(node *ast.Text) {
	r.text(r.unescape(node.Value(r.source)))
	switch {
	case node.SoftLineBreak() && r.IsFile && !node.HardLineBreak():
		r.text(" ")
	case node.SoftLineBreak(), node.HardLineBreak():
		r.endLine()
	}
}

func (r *markdownReader) styled(node ast.Node, style element) {
	opened := r.open(style)
	r.children(node)
	r.close(opened)
}

func (r *markdownReader) autoLink(node *ast.AutoLink) {
	_, link := r.style()
	label := string(node.Label(r.source))
	look := verbatim
	if link == "" && node.AutoLinkType == ast.AutoLinkURL {
		look |= Address
		link = r.links.resolve(string(node.URL(r.source)))
		if !r.IsFile {
			label = r.links.shortened(label)
		}
	}
	opened := r.open(element{link: link})
	r.write(label, look)
	r.close(opened)
}

func (r *markdownReader) address(destination []byte) string {
	if len(destination) > longestAddress { // one definition may give it to any number of links
		return ""
	}
	return r.links.resolve(r.unescape(destination))
}

// textOf is the text inside a span of code, or in an image's description.
func (r *markdownReader) textOf(parent ast.Node) string {
	var all strings.Builder
	_ = ast.Walk(parent, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if maths, isFormula := node.(*formula); isFormula && entering {
			all.Write(maths.typed)
		}
		text, isText := node.(*ast.Text)
		switch {
		case !isText || !entering:
		case text.IsRaw():
			all.Write(text.Value(r.source))
		default:
			all.WriteString(r.unescape(text.Value(r.source)))
			if text.SoftLineBreak() {
				all.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return all.String()
}

// unescape resolves backslashes and entities. goldmark does both in one pass only as it writes HTML.
func (r *markdownReader) unescape(text []byte) string {
	if !bytes.ContainsAny(text, `\&`) {
		return string(text)
	}
	if r.escaper == nil {
		r.escaper = bufio.NewWriter(&r.escaped)
	}
	r.escaped.Reset()
	htmlwriter.DefaultWriter.Write(r.escaper, text)
	_ = r.escaper.Flush() // a buffer takes anything
	return html.UnescapeString(r.escaped.String())
}
