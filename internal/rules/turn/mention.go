package turn

import (
	"slices"
	"strings"

	"revq/internal/rules/markup"
)

// Mentions reports whether a Markdown text calls a login, outside code, quotations and links.
func Mentions(text, login string) bool {
	name := "@" + strings.ToLower(login)
	if !strings.Contains(strings.ToLower(text), name) { // few texts get as far as the parser
		return false
	}
	return mentionsIn(markup.Parse(text, markup.Options{}), name)
}

func mentionsIn(block *markup.Block, name string) bool {
	if block.Kind == markup.Quote && block.Alert == "" {
		return false
	}
	isMention := func(run markup.Run) bool { return run.Look.Has(markup.Mention) && strings.EqualFold(run.Text, name) }
	for _, line := range block.Lines {
		if slices.ContainsFunc(line, isMention) {
			return true
		}
	}
	return slices.ContainsFunc(block.Children, func(child *markup.Block) bool { return mentionsIn(child, name) })
}
