package markdown

import (
	"revq/internal/rules/markup"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// styled draws a line of prose. What has no colour of its own takes the base style's.
func styled(line markup.Line, base ui.Style) ui.Line {
	if len(line) == 1 {
		return styledRun(line[0], base)
	}
	parts := make([]ui.Line, len(line))
	for i, run := range line {
		parts[i] = styledRun(run, base)
	}
	return ui.Join(parts...)
}

func styledRun(run markup.Run, base ui.Style) ui.Line {
	text := ui.Text
	if run.Look.Has(markup.Code) {
		text = ui.Code
	}
	line := text(styleOf(run, base), run.Text)
	if run.Link != "" {
		return line.Linked(run.Link)
	}
	return line
}

func styleOf(run markup.Run, style ui.Style) ui.Style {
	look := run.Look
	isLinkText := run.Link != "" && !look.Has(markup.Reference|markup.Mention|markup.Media)
	style.Bold = style.Bold || look.Has(markup.Bold|markup.Mention)
	style.Italic = look.Has(markup.Italic)
	style.CrossedOut = look.Has(markup.Deleted)
	style.Underline = isLinkText || look.Has(markup.Underlined)
	switch {
	case look.Has(markup.Aside):
		style.Foreground = theme.Warn
	case look.Has(markup.Code):
		style.Foreground = theme.Number
	case isLinkText, look.Has(markup.Reference):
		style.Foreground = theme.Accent
	case look.Has(markup.Media | markup.Small | markup.Deleted):
		style.Foreground = theme.Faint
	}
	return style
}

// oneLine sets all the text in a block side by side. The block may be nil.
func oneLine(block *markup.Block, base ui.Style) ui.Line {
	if block == nil {
		return ui.Line{}
	}
	var all markup.Line
	for inner := range block.All() {
		for _, line := range inner.Lines {
			if len(all) > 0 {
				all = append(all, markup.Run{Text: " "})
			}
			all = append(all, line...)
		}
	}
	return styled(all, base)
}
