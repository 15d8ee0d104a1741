package markup

import (
	"strings"

	"revq/internal/rules/safetext"
)

// longestGist is more than any row shows, in bytes.
const longestGist = 1000

// Gist is the start of a text's prose, on one line: what is outside details, comments, quotes, tables,
// images and blocks of code. It may be empty. It parses the text, so keep the result from frame to frame.
func Gist(markdown string) string { return gistOf(Parse(markdown, Options{})) }

func gistOf(root *Block) string {
	var prose strings.Builder
	writeProse(&prose, root)
	gist := safetext.Truncate(prose.String(), longestGist)
	return strings.Join(strings.Fields(gist), " ")
}

func writeProse(prose *strings.Builder, block *Block) {
	isQuoted := block.Kind == Quote && block.Alert == ""
	if isQuoted || block.Kind == Details || block.Kind == Table || prose.Len() > longestGist {
		return
	}
	for _, line := range block.Lines {
		for _, run := range line {
			if !run.Look.Has(Media | Aside | Deleted) {
				prose.WriteString(run.Text)
			}
		}
		prose.WriteByte(' ')
	}
	for _, child := range block.Children {
		writeProse(prose, child)
	}
}

// Plain is all the words of a text as they are drawn with its details open, for a search to match.
func Plain(markdown string) string {
	var text strings.Builder
	for block := range Parse(markdown, Options{}).All() {
		if block.Alert != "" {
			text.WriteString(string(block.Alert) + "\n")
		}
		for _, line := range block.Lines {
			text.WriteString(line.String() + "\n")
		}
		for _, line := range block.Code {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// Suggestions gives the lines of each suggestion in a comment: just those that are drawn as one.
func Suggestions(markdown string) (all [][]string) {
	hasFence := strings.Contains(markdown, "```") || strings.Contains(markdown, "~~~")
	maySuggest := strings.Contains(markdown, "suggestion") || strings.Contains(markdown, "&#")
	if !hasFence || !maySuggest { // most comments need not be parsed
		return nil
	}
	for block := range Parse(markdown, Options{}).All() {
		if block.Kind == Suggestion {
			all = append(all, block.Code)
		}
	}
	return all
}
