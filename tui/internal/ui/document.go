package ui

import (
	"strings"

	"revq/internal/rules/pr"
)

// Document is a text in Markdown, and what decides how it is drawn.
type Document struct {
	Text string
	// Open shows the inside of every <details>. Otherwise each is one line, unless its author opened it.
	Open bool
	// Replaced are the lines that a suggestion in the text would replace, if they are at hand.
	Replaced []string
	// URL is the page that the text is on. Relative links and references such as #12 start from it.
	URL string
	// IsFile is for a file in a repo, in which lines run on, and nothing is a suggestion or a mention.
	IsFile bool
	// Excerpts are the lines of its permalinks. The Host reads them.
	Excerpts map[pr.Permalink]Excerpt
}

// Excerpt is the code that a permalink names, or why it is not known.
type Excerpt struct {
	Lines []string
	Err   error
}

// Drawn is a Document as rows of the screen.
type Drawn struct {
	Lines []Line
	// HasDetails reports whether Document.Open makes a difference, whichever way it was set.
	HasDetails bool
	// Permalinks are those whose lines it shows, once they are among Document.Excerpts.
	Permalinks []pr.Permalink
}

// AsTyped wraps text without reading it as Markdown.
func AsTyped(text string, width int) []Line {
	var lines []Line
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, Text(Plain, strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return lines
}
