package markdown

import (
	"fmt"
	"strconv"
	"time"

	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/syntax"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Past these, a permalink is only a link, or its other lines are only counted.
const (
	mostExcerpts     = 5
	mostExcerptLines = 20
)

// paragraphLine draws a line of prose, and under it the code of the permalinks that it spells out.
// GitHub does the same in a comment, and not in a file.
func (p *page) paragraphLine(line markup.Line, style ui.Style) {
	var links []pr.Permalink
	for _, run := range line {
		if p.IsFile || !run.Look.Has(markup.Address) || len(p.permalinks) == mostExcerpts {
			continue
		}
		if link, ok := pr.ParsePermalink(run.Link, p.URL); ok {
			p.permalinks = append(p.permalinks, link)
			links = append(links, link)
		}
	}
	if len(links) == 0 || len(line) > 1 { // by itself, the link is the code's heading
		p.add(styled(line, style).Wrap(p.room())...)
	}
	for _, link := range links {
		p.excerpt(link)
	}
}

// excerpt keeps a blank row for each line that has yet to be read, so that nothing moves when it comes.
func (p *page) excerpt(link pr.Permalink) {
	row := func(line ui.Line) { p.add(ui.Join(ui.Space(1), line).Fit(p.room()).On(theme.Panel)) }
	commit := ui.Text(ui.Faint, " in "+link.Commit.Short())
	place := ui.Text(ui.Accent, link.Place()).ClipMiddle(p.room() - commit.Width() - 1)
	row(ui.Join(place.Linked(link.URL()), commit))

	excerpt, isRead := p.Excerpts[link]
	if excerpt.Err != nil {
		for _, line := range ui.Text(ui.Warn, "Not shown: "+excerpt.Err.Error()+".").Wrap(p.room() - 1) {
			row(line)
		}
		return
	}
	count := len(excerpt.Lines)
	if !isRead {
		count = link.Last - link.First + 1
	}
	code := p.excerptCode(link.Path, excerpt.Lines[:min(len(excerpt.Lines), mostExcerptLines)])
	shown := min(count, mostExcerptLines)
	digits := len(strconv.Itoa(link.First + shown - 1))
	for i, line := range ui.Fill(code, shown) {
		if !isRead && i == 0 {
			line = ui.Text(ui.Faint, "Reading…")
		}
		row(ui.Join(ui.Text(ui.Faint, fmt.Sprintf("%*d  ", digits, link.First+i)), line))
	}
	if count > shown {
		row(ui.Text(ui.Faint, "… "+pr.Plural(count-shown, "more line")))
	}
}

func (p *page) excerptCode(path string, lines []string) []ui.Line {
	const longest = 1000 // bytes, which is more than a row holds
	if len(lines) == 0 {
		return nil
	}
	tokens := syntax.Colour(syntax.ForFile(path), lines, time.Now().Add(colouringTime/mostExcerpts))
	code := make([]ui.Line, len(lines))
	for i, line := range lines {
		line, _ = present.Window(line, 0, longest)
		code[i] = present.Source(path, line, tokens[i])
	}
	return code
}
