package markup

import (
	"slices"
	"strings"
)

// deepestElement bounds what is open at once. Past it an element is left out, and its text is kept.
const deepestElement = 64

// element is something that has been opened: a block, or else a look or a link.
type element struct {
	id    int
	tag   string
	block *Block
	look  Look
	link  string
}

// builder makes the tree. As in a browser, a block that closes ends all that was opened inside it.
// It does not use html.Parse, whose repair of badly nested tags costs more than their size.
type builder struct {
	Options
	links *links
	tags  tagReader
	stack []element // the first is the whole text
	// opened counts the elements so far, and is the id of the last.
	opened int

	paragraph *Block // that is being written, if any
	line      Line
	pending   strings.Builder // the text of the next run
	pre       *Block          // the <pre> that takes all text, if one is open
}

func newBuilder(text string, options Options) *builder {
	return &builder{
		Options: options,
		links:   newLinks(options.URL),
		tags:    tagReader{text: text},
		stack:   []element{{block: &Block{Kind: Group}}},
	}
}

func (b *builder) finish() *Block {
	b.closeAll()
	return b.stack[0].block
}

// container is the innermost block that is open.
func (b *builder) container() *Block {
	at := len(b.stack) - 1
	for b.stack[at].block == nil {
		at--
	}
	return b.stack[at].block
}

// style is how text is written now.
func (b *builder) style() (look Look, link string) {
	for _, open := range b.stack {
		look |= open.look
		if open.link != "" {
			link = open.link
		}
	}
	return look, link
}

// add puts a block after the text so far.
func (b *builder) add(block *Block) {
	if b.pre != nil {
		b.closeTag("pre")
	}
	b.endParagraph()
	parent := b.container()
	parent.Children = append(parent.Children, block)
}

// open returns the id that closes the element.
func (b *builder) open(e element) int {
	b.opened++
	e.id = b.opened
	if len(b.stack) >= deepestElement {
		if e.block != nil {
			b.endParagraph()
		}
		return e.id
	}
	if e.block != nil {
		b.add(e.block)
	}
	b.endRun()
	b.stack = append(b.stack, e)
	return e.id
}

// close does nothing if a tag has closed the element already.
func (b *builder) close(id int) {
	if at := slices.IndexFunc(b.stack, func(e element) bool { return e.id == id }); at > 0 {
		b.closeAt(at)
	}
}

func (b *builder) closeAt(at int) {
	if b.stack[at].block == nil {
		b.endRun()
		b.stack = slices.Delete(b.stack, at, at+1)
		return
	}
	b.closeFrom(at)
}

func (b *builder) closeAll() { b.closeFrom(1) }

func (b *builder) closeFrom(at int) {
	if b.pre != nil { // it holds no block, so it is among those that end
		b.pre.Code = splitLines(strings.TrimPrefix(b.pending.String(), "\n"))
		b.pending.Reset()
		b.pre = nil
	}
	b.endParagraph()
	b.stack = b.stack[:at]
}

// closeLooksAfter closes the looks and links that were opened after an element.
func (b *builder) closeLooksAfter(id int) {
	b.stack = slices.DeleteFunc(b.stack, func(e element) bool { return e.id > id && e.block == nil })
}

// find gives the place in the stack of the innermost element that matches, or 0. It does not look
// outside a block of the given kinds.
func (b *builder) find(matches func(element) bool, bounds ...Kind) int {
	for at, open := range slices.Backward(b.stack) {
		if matches(open) {
			return at
		}
		if open.block != nil && slices.Contains(bounds, open.block.Kind) {
			break
		}
	}
	return 0
}

func ofKind(kind Kind) func(element) bool {
	return func(e element) bool { return e.block != nil && e.block.Kind == kind }
}

// closeKind closes the innermost block of a kind, unless it is outside one of the bounds.
func (b *builder) closeKind(kind Kind, bounds ...Kind) {
	if at := b.find(ofKind(kind), bounds...); at > 0 {
		b.closeAt(at)
	}
}
