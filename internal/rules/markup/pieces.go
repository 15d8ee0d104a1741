package markup

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Piece is a part of a file that can be drawn by itself: a block, or an item of a list.
type Piece struct {
	Text        string // as it was typed, without the blank lines after it
	First, Last int    // its lines, from 1, with those blank ones
}

// File is a Markdown file in pieces. Every line that is not blank is in one.
type File struct {
	Pieces      []Piece
	definitions map[string]string // of links, as they were typed, by label
	spent       int               // bytes of those that Alone has given out
}

var frontMatter = regexp.MustCompile(`^---\r?\n(?s:.*?)\n---\r?(\n|$)`)

// Split reads only the blocks of a text, which is quick, so it takes a longer one than Parse does.
func Split(markdown string) *File {
	markdown = strings.TrimPrefix(markdown, "\uFEFF")
	file := &File{definitions: map[string]string{}}
	front := len(frontMatter.FindString(markdown))
	source := []byte(markdown[front:])
	start, line := 0, 1
	cutAt := func(end int) {
		if end <= start {
			return
		}
		typed := markdown[start:end]
		piece := Piece{Text: strings.TrimRight(strings.ReplaceAll(typed, "\r\n", "\n"), " \t\n"), First: line}
		line += strings.Count(typed, "\n")
		piece.Last = piece.First + strings.Count(strings.TrimSuffix(typed, "\n"), "\n")
		if piece.Text != "" {
			file.Pieces = append(file.Pieces, piece)
		}
		start = end
	}
	cutBefore := func(node ast.Node) {
		if at := node.Pos(); at >= 0 && at <= len(source) {
			cutAt(front + bytes.LastIndexByte(source[:at], '\n') + 1)
		}
	}
	for node := parseBlocks(source).FirstChild(); node != nil; node = node.NextSibling() {
		cutBefore(node)
		switch node := node.(type) {
		case *ast.List:
			if isRenumbered(node, source) {
				continue
			}
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				cutBefore(item)
			}
		case *ast.LinkReferenceDefinition:
			if label := util.ToLinkReference(node.Label); file.definitions[label] == "" {
				file.definitions[label] = "[" + string(node.Label) + "]: <" + string(node.Destination) + ">"
			}
		}
	}
	cutAt(len(markdown))
	return file
}

// isRenumbered reports whether a list's items are drawn with other numbers than they were typed with.
func isRenumbered(list *ast.List, source []byte) bool {
	number := list.Start
	for item := list.FirstChild(); item != nil && list.IsOrdered(); item = item.NextSibling() {
		typed := source[min(max(item.Pos(), 0), len(source)):]
		if !bytes.HasPrefix(typed, fmt.Appendf(nil, "%d%c", number, list.Marker)) {
			return true
		}
		number++
	}
	return false
}

func parseBlocks(source []byte) ast.Node {
	p := &parsed{}
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		blocks[i].Value = shallowBlocks{block.Value.(parser.BlockParser), p}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithParagraphTransformers(util.Prioritized(fewDefinitions{}, 100)),
	).Parse(text.NewReader(source))
}

// EndsInCode reports whether a text's last block is one of code.
func EndsInCode(markdown string) bool {
	last := parseBlocks([]byte(markdown))
	for last.LastChild() != nil && last.LastChild().Type() == ast.TypeBlock {
		last = last.LastChild()
	}
	return last.Kind() == ast.KindFencedCodeBlock || last.Kind() == ast.KindCodeBlock
}

var bracketed = regexp.MustCompile(`\[([^\[\]]{1,999})\]`)

// Standalone gives what to parse for a piece: its text, after the definitions of the links that it uses.
// One definition may serve any number of pieces, so past mostAddresses in all they get none.
func (f *File) Standalone(piece Piece) string {
	const mostLinks = 100
	piece.Text = shortened(piece.Text)
	if piece.First == 1 && frontMatter.MatchString(piece.Text) {
		return "````yaml\n" + piece.Text + "\n````"
	}
	var used strings.Builder
	for _, match := range bracketed.FindAllStringSubmatch(piece.Text, mostLinks) {
		definition := f.definitions[util.ToLinkReference([]byte(match[1]))]
		if definition != "" && f.spent+len(definition) <= mostAddresses {
			f.spent += len(definition)
			used.WriteString(definition + "\n\n")
		}
	}
	return used.String() + piece.Text
}

// shortened bounds the rows of a piece, all of which a frame has to go through.
func shortened(piece string) string {
	const mostLines, mostBytes = 1000, 64 << 10
	end, lines := 0, 0
	for line := range strings.Lines(piece) {
		end += len(line)
		lines++
		if end > mostBytes || lines > mostLines {
			kept := strings.ToValidUTF8(piece[:min(end, mostBytes)], "")
			return kept + "\n\n… This block is cut here; the source has the rest."
		}
	}
	return piece
}
