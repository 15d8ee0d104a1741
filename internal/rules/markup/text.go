// Package markup reads GitHub's Markdown, with the HTML in it, as a tree of what a reader sees.
package markup

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Gist is the start of a text's prose, on one line: what is outside details, comments, quotes, images
// and blocks of code. It may be empty. It parses the text, so keep the result from frame to frame.
func Gist(markdown string) string { return strings.Join(strings.Fields(words(markdown, false)), " ") }

// Plain is all the words of a text as they are drawn with its details open, for a search to match.
func Plain(markdown string) string { return words(markdown, true) }

func words(markdown string, withDetails bool) string {
	source := []byte(markdown)
	var out strings.Builder
	depth := 0
	root := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.HTMLBlock:
			html := string(node.Lines().Value(source))
			depth += strings.Count(html, "<details") - strings.Count(html, "</details")
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			out.WriteByte('\n')
		case *ast.Text:
			if withDetails || depth <= 0 {
				out.Write(node.Value(source))
			}
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}
