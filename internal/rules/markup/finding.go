package markup

import (
	"slices"
	"strings"
)

// FindingGist is the Gist of a review bot's comment, from its headline on. Such bots put labels first, and
// then what they found as a paragraph in bold or a heading.
func FindingGist(markdown string) string {
	const mostLabels = 4
	root := Parse(markdown, Options{})
	opening := root.Children[:min(len(root.Children), mostLabels+1)]
	if at := slices.IndexFunc(opening, isHeadline); at > 0 {
		root.Children = root.Children[at:]
	}
	return gistOf(root)
}

func isHeadline(block *Block) bool {
	if block.Kind != Paragraph || len(block.Lines) == 0 {
		return block.Kind == Heading
	}
	isPlain := func(run Run) bool { return !run.Look.Has(Bold) && strings.TrimSpace(run.Text) != "" }
	return !slices.ContainsFunc(block.Lines[0], isPlain)
}
