// Package markup reads GitHub's Markdown, with the HTML in it, as a tree of what a reader sees.
//
// goldmark parses the Markdown, and x/net/html the tags that it passes through. Both feed one builder,
// since an element such as <details> may open in one piece of HTML and close in another, with
// Markdown between them. The tree's text is a stranger's, and may hold any character.
package markup

import (
	"iter"
	"slices"
	"strings"
)

// Kind is the sort of a Block.
type Kind uint8

// The first four hold no other blocks.
const (
	Paragraph Kind = iota
	CodeBlock
	Suggestion
	Rule
	Group // the whole text, or a <div>
	Heading
	Quote
	List
	Item
	Table
	Row
	Cell
	Details
	Summary
)

// Alert is the label of a quote that starts with one, such as [!NOTE].
type Alert string

// The alerts that GitHub knows.
const (
	Note      Alert = "Note"
	Tip       Alert = "Tip"
	Important Alert = "Important"
	Warning   Alert = "Warning"
	Caution   Alert = "Caution"
)

// Task is the box of a list's item.
type Task uint8

// An item has no box, an empty one or a ticked one.
const (
	NoTask Task = iota
	ToDo
	Done
)

// Align is where a cell's text stands in its column.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Centre
	Right
)

// Block is a part of a text that starts on a new line.
type Block struct {
	Kind     Kind
	Children []*Block

	Lines    []Line   // of a Paragraph
	Code     []string // the lines of a CodeBlock or a Suggestion
	Language string   // of a CodeBlock
	Alert    Alert    // of a Quote

	Level         int // of a Heading, from 1
	Start         int // of an ordered List
	Columns, Rows int // that a Cell spans

	Task      Task  // of an Item
	Align     Align // of a Cell
	IsHeading bool  // a Cell
	IsOrdered bool  // a List
	IsLoose   bool  // a List, whose items are set apart
	IsOpen    bool  // Details
}

// Line is a paragraph's text up to a break.
type Line []Run

// Run is text with one look.
type Run struct {
	Text string
	Link string // an address for a browser, or ""
	Look Look
}

// Look is a set of ways in which text stands out.
type Look uint16

// The looks.
const (
	Bold Look = 1 << iota
	Italic
	Deleted
	Underlined
	Code
	Small
	Reference // to an issue or a footnote
	Mention
	Media   // stands for an image or a video
	Aside   // is not the author's: the host that a link leads to
	Address // was written bare, and so is its own link

	// These say how text is read, and are spent by the time that it is in a Run.
	verbatim
	key
	subscript
	superscript
)

// Has reports whether any of the given looks is in the set.
func (l Look) Has(looks Look) bool { return l&looks != 0 }

// Options say where a text is from.
type Options struct {
	// URL is the page that the text is on. Without it, relative links and #12 lead nowhere.
	URL string
	// IsFile reads the text as GitHub reads a file, and not a comment: a single line break is a space,
	// and there are no suggestions, references or mentions.
	IsFile bool
}

// Parse never fails. What is past a limit is kept as it was typed, and the rest is still read.
func Parse(text string, options Options) *Block {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	b := newBuilder(text, options)
	if len(text) > longestText {
		b.asTyped(text)
		return b.finish()
	}
	source := []byte(text)
	tree := parseMarkdown(source)
	reader := markdownReader{builder: b, source: source, unread: tree.unread}
	reader.children(tree.root)
	return b.finish()
}

// All yields a block and those inside it, in reading order.
func (b *Block) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) { b.walk(yield) }
}

func (b *Block) walk(yield func(*Block) bool) bool {
	if !yield(b) {
		return false
	}
	for _, child := range b.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// SplitSummary parts the first summary of some Details, which may be nil, from the rest.
func (b *Block) SplitSummary() (summary *Block, content []*Block) {
	at := slices.IndexFunc(b.Children, func(child *Block) bool { return child.Kind == Summary })
	if at < 0 || !b.Children[at].HoldsOnlyText() { // one that is never closed takes in all the rest
		return nil, b.Children
	}
	return b.Children[at], slices.Concat(b.Children[:at], b.Children[at+1:])
}

// HoldsOnlyText reports whether a block has nothing in it but paragraphs and headings.
func (b *Block) HoldsOnlyText() bool {
	for _, child := range b.Children {
		isText := child.Kind == Paragraph || child.Kind == Group || child.Kind == Heading
		if !isText || !child.HoldsOnlyText() {
			return false
		}
	}
	return true
}

// HasShutDetails reports whether a block has a <details> in it that its author did not open.
func (b *Block) HasShutDetails() bool {
	for block := range b.All() {
		if block.Kind == Details && !block.IsOpen {
			return true
		}
	}
	return false
}

// String is the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, run := range l {
		text.WriteString(run.Text)
	}
	return text.String()
}
