package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// longestFormula bounds the search for a closing dollar sign, in bytes.
const longestFormula = 1000

// formula is maths between dollar signs. It is kept as typed, since TeX is full of what Markdown
// takes for escapes and emphasis.
type formula struct {
	ast.BaseInline
	typed []byte
}

var formulaKind = ast.NewNodeKind("Formula")

func (*formula) Kind() ast.NodeKind { return formulaKind }

func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

func (formulaParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if isASCIIWord(reader.PrecendingCharacter()) {
		return nil
	}
	line, _ := reader.PeekLine()
	if bytes.HasPrefix(line, []byte("$$")) {
		return readDisplayed(reader)
	}
	length := inlineLength(line[:min(len(line), longestFormula)])
	if length == 0 {
		return nil
	}
	reader.Advance(length)
	return &formula{typed: line[:length]}
}

// inlineLength measures the formula that a line starts with. It is 0 for "$5 and $6", and for "$HOME/$USER".
func inlineLength(line []byte) int {
	end := bytes.IndexByte(line[1:], '$') + 1
	if end < 2 || util.IsSpace(line[1]) || util.IsSpace(line[end-1]) || bytes.ContainsRune(line[:end], '`') {
		return 0
	}
	if end+1 < len(line) && util.IsAlphaNumeric(line[end+1]) {
		return 0
	}
	return end + 1
}

// readDisplayed reads from $$ to the next, which may be on a later line of the paragraph.
func readDisplayed(reader text.Reader) ast.Node {
	const sign = "$$"
	startLine, start := reader.Position()
	typed := []byte(sign)
	reader.Advance(len(sign))
	for {
		line, _ := reader.PeekLine()
		line = line[:min(len(line), longestFormula)]
		before, _, isClosed := bytes.Cut(line, []byte(sign))
		if line == nil || len(typed)+len(before) > longestFormula || bytes.ContainsRune(before, '`') {
			reader.SetPosition(startLine, start)
			return nil
		}
		typed = append(typed, before...)
		if isClosed {
			reader.Advance(len(before) + len(sign))
			return &formula{typed: append(typed, sign...)}
		}
		reader.AdvanceLine()
	}
}

func (r *markdownReader) formula(node *formula) {
	for line := range bytes.Lines(node.typed) {
		content, endsLine := bytes.CutSuffix(line, []byte("\n"))
		r.write(string(content), verbatim)
		if endsLine {
			r.endLine()
		}
	}
}
