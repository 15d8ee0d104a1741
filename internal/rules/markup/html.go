package markup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// mostPieces bounds the tags and blocks of HTML in one text, since each costs a tokenizer of 4 KB.
const mostPieces = 5000

var looks = map[string]Look{
	"b": Bold, "strong": Bold, "mark": Bold,
	"i": Italic, "em": Italic, "var": Italic, "cite": Italic, "dfn": Italic, "q": Italic,
	"s": Deleted, "del": Deleted, "strike": Deleted,
	"u": Underlined, "ins": Underlined,
	"code": Code, "tt": Code, "samp": Code, "kbd": Code | key,
	"small": Small, "sub": subscript, "sup": superscript,
	"a": 0, "span": 0, "font": 0, "abbr": 0, "video": 0, "audio": 0, "picture": 0,
}

var blocks = map[string]Kind{
	"h1": Heading, "h2": Heading, "h3": Heading, "h4": Heading, "h5": Heading, "h6": Heading,
	"ul": List, "ol": List, "li": Item, "blockquote": Quote, "pre": CodeBlock,
	"table": Table, "tr": Row, "td": Cell, "th": Cell, "details": Details, "summary": Summary,
	"div": Group, "dl": Group, "center": Group, "figure": Group, "section": Group, "article": Group,
}

var (
	// These only part paragraphs.
	separators = []string{"p", "dt", "dd", "caption", "figcaption", "thead", "tbody", "tfoot"}
	// These hold nothing, and show nothing.
	silent = []string{"wbr", "col", "colgroup", "input", "track", "meta"}
	// GitHub shows these as they were typed.
	filtered = []string{"script", "style", "textarea", "title", "iframe", "xmp", "noembed", "noframes", "plaintext"}
)

var alignments = map[string]Align{"center": Centre, "right": Right}

// tagReader is what the builder keeps between pieces of HTML.
type tagReader struct {
	text   string
	pieces int
	closed map[string]bool
}

// isClosed reports whether an end tag of this name is anywhere in the text.
func (t *tagReader) isClosed(name string) bool {
	if t.closed == nil {
		t.closed = map[string]bool{}
		for _, rest := range strings.Split(t.text, "</")[1:] {
			if end := strings.IndexAny(rest, ">"+whitespace); end > 0 {
				t.closed[strings.ToLower(rest[:end])] = true
			}
		}
	}
	return t.closed[name]
}

// html reads a block of HTML, or one tag in a paragraph.
func (b *builder) html(piece string) {
	b.tags.pieces++
	if b.tags.pieces > mostPieces {
		b.text(piece)
		return
	}
	tokens := html.NewTokenizer(strings.NewReader(piece))
	for {
		kind := tokens.Next()
		tokens.NextIsNotRawText()
		typed := string(tokens.Raw()) // before Token changes it in place
		token := tokens.Token()
		isTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken || kind == html.EndTagToken
		switch {
		case kind == html.ErrorToken:
			b.text(typed) // a tag that never ends
			return
		case kind == html.TextToken:
			b.text(token.Data)
		case !isTag:
			b.endRun()
		case slices.Contains(filtered, token.Data):
			b.text(typed)
		case kind == html.EndTagToken:
			b.closeTag(token.Data)
		default:
			b.openTag(tag(token), typed)
		}
	}
}

type tag html.Token

func (t tag) lookUp(name string) (value string, ok bool) {
	for _, attribute := range t.Attr {
		if attribute.Key == name {
			return attribute.Val, true
		}
	}
	return "", false
}

func (t tag) attribute(name string) string {
	value, _ := t.lookUp(name)
	return value
}

func (t tag) number(name string) int {
	if number, err := strconv.ParseInt(t.attribute(name), 10, 32); err == nil {
		return int(number)
	}
	return 1
}

func (b *builder) openTag(t tag, typed string) {
	name := t.Data
	if kind, isBlock := blocks[name]; isBlock {
		b.openBlock(t, kind)
		return
	}
	_, isKnown := looks[name]
	isComplete := t.Type == html.SelfClosingTagToken || b.tags.isClosed(name)
	switch {
	case name == "br":
		b.lineBreak()
	case name == "hr":
		b.add(&Block{Kind: Rule})
	case name == "img":
		b.media("image", t.attribute("alt"), b.links.resolve(t.attribute("src")))
	case name == "source":
		b.source(t)
	case slices.Contains(separators, name):
		b.endParagraph()
	case slices.Contains(silent, name):
	case !isComplete && (!isKnown || len(t.Attr) == 0):
		b.text(typed) // GitHub would drop it, but Vec<String> and <your token> are meant as words
	default:
		b.openInline(t)
	}
}

func (b *builder) openInline(t tag) {
	opening := element{tag: t.Data, look: looks[t.Data]}
	switch t.Data {
	case "a":
		b.closeTag("a")
		opening.link = b.links.resolve(t.attribute("href"))
	case "video", "audio":
		if source := t.attribute("src"); source != "" {
			b.media(t.Data, cmp.Or(t.attribute("title"), t.attribute("data-name")), b.links.resolve(source))
		}
	}
	if t.Type != html.SelfClosingTagToken {
		b.open(opening)
	}
}

// source shows a video's file. In a <picture> it is only another version of the <img>.
func (b *builder) source(t tag) {
	if at := b.find(func(e element) bool { return e.tag == "video" || e.tag == "audio" }); at > 0 {
		b.media(b.stack[at].tag, "", b.links.resolve(t.attribute("src")))
	}
}

func (b *builder) openBlock(t tag, kind Kind) {
	block := &Block{Kind: kind}
	switch kind {
	case Heading:
		block.Level = int(t.Data[1] - '0')
	case List:
		block.IsOrdered = t.Data == "ol"
		block.Start = t.number("start")
	case Item:
		b.closeKind(Item, List, Cell)
	case Details:
		_, block.IsOpen = t.lookUp("open")
	case CodeBlock:
		block.Language = t.attribute("lang")
	case Row:
		b.closeKind(Row, Table)
	case Cell:
		b.makeRoomForCell()
		block.IsHeading = t.Data == "th"
		block.Align = alignments[strings.ToLower(t.attribute("align"))]
		block.Columns = t.number("colspan")
		block.Rows = t.number("rowspan")
	}
	b.open(element{tag: t.Data, block: block})
	if kind == CodeBlock && b.container() == block {
		b.pre = block
	}
}

// makeRoomForCell supplies the </td> and the <tr> that HTML lets an author leave out.
func (b *builder) makeRoomForCell() {
	b.closeKind(Cell, Table)
	if b.container().Kind == Table {
		b.open(element{tag: "tr", block: &Block{Kind: Row}})
	}
}

func (b *builder) closeTag(name string) {
	kind, isBlock := blocks[name]
	switch {
	case name == "br":
		b.lineBreak()
	case slices.Contains(separators, name):
		b.endParagraph()
	case isBlock && kind != Group:
		b.closeKind(kind, Table) // nothing in a table closes what is around it
	default:
		if at := b.find(func(e element) bool { return e.tag == name }, Table); at > 0 {
			b.closeAt(at)
		}
	}
}
