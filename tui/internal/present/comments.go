package present

import (
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/ui"
)

// Prose is wrapped at this width at most, past which it is hard to read.
const Prose = 110

// Document draws a description or a comment, no wider than is easy to read.
func Document(host ui.Host, doc ui.Document, width int) ui.Drawn {
	return host.Document(doc, min(width, Prose))
}

// Body draws all of a comment's text. A suggestion is a small diff against the lines that it would replace.
func Body(host ui.Host, text string, replaced []string, width int) []ui.Line {
	return Document(host, ui.Document{Text: text, Open: true, Replaced: replaced}, width).Lines
}

// ThreadState says why a thread is folded, or is empty.
func ThreadState(thread pr.Thread) string {
	var words []string
	if thread.Resolved {
		words = append(words, "resolved")
	}
	if thread.Outdated {
		words = append(words, "outdated")
	}
	return strings.Join(words, ", ")
}

// Byline says who wrote a comment, and when.
func Byline(comment pr.Comment) ui.Line {
	line := ui.Text(ui.Bold, comment.Author).Add(ui.Faint, " · "+Ago(comment.At))
	if comment.Pending {
		line = line.Add(ui.Warn, " · pending: your next review publishes it")
	}
	return line
}

// Hunk draws the lines that a thread was made on.
func Hunk(hunk string) (lines []ui.Line) {
	const longest = 500
	for line := range strings.Lines(hunk) {
		line = strings.TrimRight(line, "\r\n")
		lines = append(lines, ui.Code(ui.Faint, strings.ToValidUTF8(line[:min(len(line), longest)], "")))
	}
	return lines
}

// Gist is a comment in a few words.
func Gist(body string) string {
	const longest = 100
	const enough = 10 * longest // bytes; the rest need not be made safe and measured
	if all := pr.Suggestions(body); len(all) > 0 {
		body = "suggestion: " + strings.TrimSpace(strings.Join(all[0], " "))
	}
	line := safetext.Truncate(pr.FirstLine(body), enough)
	return ui.Text(ui.Plain, line).Clip(longest).String()
}
