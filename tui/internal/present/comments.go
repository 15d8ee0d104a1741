package present

import (
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// Prose is wrapped at this width at most, past which it is hard to read.
const Prose = 110

// Each suggestion repeats the lines that it would replace, and is drawn anew in every frame. Past
// any of these, the rest of a comment's suggestions are shown as the blocks of code that were typed.
const (
	mostSuggestions    = 10
	mostSuggestedLines = 2000
	mostSuggestedBytes = 128 << 10
)

// Document draws a description or a comment, with its details shut or open, and its suggestions as diffs.
func Document(host ui.Host, doc ui.Document, width int) ui.Drawn {
	return ui.Drawn{
		Lines:      Body(host, doc.Text, doc.Replaced, width),
		HasDetails: strings.Contains(doc.Text, "<details"),
	}
}

// Body draws a comment's text. A suggestion is a small diff against the lines that it would replace.
func Body(host ui.Host, text string, replaced []string, width int) []ui.Line {
	width = min(width, Prose)
	var lines []ui.Line
	count, size := 0, 0
	for range mostSuggestions {
		suggested, before, after, ok := pr.Suggestion(text)
		if !ok {
			break
		}
		count += len(replaced) + len(suggested)
		size += sizeOf(replaced) + sizeOf(suggested)
		if count > mostSuggestedLines || size > mostSuggestedBytes {
			break
		}
		lines = append(lines, host.Markdown(before, width)...)
		lines = append(lines, ui.Text(ui.Faint, "suggested change"))
		lines = append(lines, suggestionSide(ui.Text(ui.Bad, "- "), theme.Deleted, replaced, width)...)
		lines = append(lines, suggestionSide(ui.Text(ui.Good, "+ "), theme.Added, suggested, width)...)
		text = after
	}
	return append(lines, host.Markdown(text, width)...)
}

func sizeOf(lines []string) (size int) {
	for _, line := range lines {
		size += len(line)
	}
	return size
}

func suggestionSide(sign ui.Line, tint string, texts []string, width int) (lines []ui.Line) {
	for _, text := range texts {
		for _, row := range ui.Hang(sign, ui.Code(ui.Plain, strings.TrimSuffix(text, "\r")), width) {
			lines = append(lines, row.Fit(width).On(tint))
		}
	}
	return lines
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

// FoldedThread is a thread in one line.
func FoldedThread(thread pr.Thread) ui.Line {
	first := thread.Comments[0]
	text := pr.Plural(len(thread.Comments), "comment") + " · " + first.Author + ": " + Gist(first.Body)
	if state := ThreadState(thread); state != "" {
		text = state + " · " + text
	}
	return ui.Text(ui.Faint, "▸ "+text)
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
	if lines, _, _, ok := pr.Suggestion(body); ok {
		body = "suggestion: " + strings.TrimSpace(strings.Join(lines, " "))
	}
	line := pr.FirstLine(body)
	if len(line) > enough {
		line = strings.ToValidUTF8(line[:enough], "") + "…"
	}
	return ui.Text(ui.Plain, line).Clip(longest).String()
}
