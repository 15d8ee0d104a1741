package markup

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark is quadratic in several things. Each of its parts is wrapped here so that it declines to
// go past a limit, which leaves the text that it would have read as it was typed.
const (
	longestText     = 256 << 10 // GitHub's 65,536 characters, in any script
	deepestMarkdown = 16        // quotes and lists in each other
	mostSteps       = 100_000   // each line and each block counts once for every block around it
	mostMarks       = 2000      // in one paragraph: each may send the parser to its end and back
	mostDefinitions = 1000      // lines in one paragraph of link definitions
	mostFootnotes   = 500       // each reference looks through them all
	mostCells       = 10_000    // in all tables: every row is padded to its header's width
)

// parsed is a text's tree, with the blocks in it that were too much to read.
type parsed struct {
	root      ast.Node
	unread    map[ast.Node]bool
	marks     map[ast.Node]int
	cells     int
	steps     int
	footnotes int
}

func parseMarkdown(source []byte) *parsed {
	p := &parsed{unread: map[ast.Node]bool{}, marks: map[ast.Node]int{}}
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		blocks[i].Value = shallowBlocks{block.Value.(parser.BlockParser), p}
	}
	blocks = append(blocks, util.Prioritized(fewFootnotes{extension.NewFootnoteBlockParser(), p}, 999))
	inlines := append(parser.DefaultInlineParsers(),
		util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
		util.Prioritized(extension.NewFootnoteParser(), 101),
		util.Prioritized(formulaParser{}, 150),
		util.Prioritized(extension.NewStrikethroughParser(), 500),
		util.Prioritized(extension.NewLinkifyParser(extension.WithLinkifyURLRegexp(bareAddress)), 999),
	)
	for i, inline := range inlines {
		inlines[i].Value = countedMarks{inline.Value.(parser.InlineParser), p}
	}
	p.root = parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(
			util.Prioritized(fewDefinitions{}, 100),
			util.Prioritized(countedCells{p}, 200),
		),
		parser.WithASTTransformers(
			util.Prioritized(extension.NewTableASTTransformer(), 0),
			util.Prioritized(extension.NewFootnoteASTTransformer(), 999),
		),
	).Parse(text.NewReader(source))
	return p
}

type shallowBlocks struct {
	parser.BlockParser
	*parsed
}

func (s shallowBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindBlockquote || node.Kind() == ast.KindListItem {
			depth++
		}
	}
	s.steps += depth
	tooDeep := depth >= deepestMarkdown || (depth > 0 && s.steps > mostSteps)
	takesAnyLine := s.Trigger() == nil // paragraphs and indented code, in which nothing nests
	if tooDeep && !takesAnyLine {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

func (s shallowBlocks) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	s.steps++
	if s.steps > mostSteps && node.Kind() == ast.KindList { // unlike a quote, it stays open over blank lines
		return parser.Close
	}
	return s.BlockParser.Continue(node, reader, pc)
}

type fewFootnotes struct {
	parser.BlockParser
	*parsed
}

// Open takes footnotes at the top level only, since goldmark loses the text of one that is inside another.
func (f fewFootnotes) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if parent.Kind() != ast.KindDocument || f.footnotes >= mostFootnotes {
		return nil, parser.NoChildren
	}
	node, state := f.BlockParser.Open(parent, reader, pc)
	if node != nil {
		f.footnotes++
	}
	return node, state
}

type countedMarks struct {
	parser.InlineParser
	*parsed
}

func (c countedMarks) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	switch line, _ := reader.PeekLine(); {
	case bytes.HasPrefix(line, []byte("<!")), bytes.HasPrefix(line, []byte("<?")):
		c.marks[parent] += parent.Lines().Len() // it keeps a note of each line as it looks for its end
	case util.IsPunct(reader.Peek()): // every space is offered too, in case an address follows
		c.marks[parent]++
	}
	if c.marks[parent] > mostMarks {
		c.unread[parent] = true
		return nil
	}
	return c.InlineParser.Parse(parent, reader, pc)
}

func (c countedMarks) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := c.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, reader, pc)
	}
}

type fewDefinitions struct{}

func (fewDefinitions) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if paragraph.Lines().Len() <= mostDefinitions {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

type countedCells struct{ *parsed }

func (c countedCells) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	cells := cellsAtMost(paragraph.Lines(), reader.Source())
	if c.cells+cells > mostCells {
		c.unread[paragraph] = true
		return
	}
	c.cells += cells
	extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
}

// cellsAtMost is the size of the largest table that these lines could make.
func cellsAtMost(lines *text.Segments, source []byte) int {
	columns, bars := 0, 0
	for _, segment := range lines.Sliced(0, lines.Len()) {
		line := bytes.TrimSpace(segment.Value(source))
		inner := bytes.Count(bytes.Trim(line, "|"), []byte("|"))
		bars += inner
		if len(bytes.Trim(line, "|-: \t")) == 0 {
			columns = max(columns, inner+1)
		}
	}
	if columns == 0 {
		return 0
	}
	return max(columns*lines.Len(), bars)
}

// bareAddress also matches a host that is one word or a number, as a company's own GitHub may be.
// goldmark's pattern wants a top-level domain.
var bareAddress = regexp.MustCompile(`^(?:https?|ftp)://(?:[-\w@:%.+~#=]{1,256}\.[a-z]+|[-\w]+(?:\.[-\w]+)*)` +
	`(?::\d+)?(?:[/#?][-\w@:%+.~#$!?&/=();,'">^{}\[\]` + "`" + `]*)?`)
