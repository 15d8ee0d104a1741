package files

import (
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/ui"
)

// piece draws a piece of a Markdown file behind its numbers, with its sign on every row.
func (r *renderer) piece(f *file, s *section, index int32, numbers string) []ui.Line {
	op := s.lines[index].Op
	colours := tints[op]
	width := r.layout.codeWidth(f)
	lines := r.drawPiece(f, s, int(index))
	if other, isEdit := s.versionOf(int(index)); isEdit {
		lines = markChanges(lines, r.drawPiece(f, s, other), op)
	}
	rows := make([]ui.Line, len(lines))
	gutter := ui.Text(ui.Faint, numbers).Add(colours.sign, string(op)+" ")
	nextGutter := ui.Space(len(numbers)).Add(colours.sign, string(op)+" ")
	for i, line := range lines {
		rows[i] = ui.Join(gutter, line.Highlight(r.finder.query).Fit(width)).On(colours.line)
		gutter = nextGutter
	}
	if s.endsWithGap(int(index)) {
		rows = append(rows, ui.Line{})
	}
	return rows
}

// drawPiece shows as typed what would draw as nothing, such as a comment.
func (r *renderer) drawPiece(f *file, s *section, index int) []ui.Line {
	detail := r.discussion.detail
	page := pr.Permalink{RepoURL: detail.RepoURL(), Commit: detail.Head, Path: f.Path}
	width := r.layout.codeWidth(f)
	doc := ui.Document{Text: s.rendered[index], Open: true, IsFile: true, URL: page.URL()}
	if lines := r.host.Document(doc, width).Lines; len(lines) > 0 {
		return lines
	}
	var lines []ui.Line
	for typed := range strings.SplitSeq(s.lines[index].Text, "\n") {
		lines = append(lines, ui.Text(ui.Faint, typed).Wrap(width)...)
	}
	return lines
}

// versionOf finds the line that an edited one was, or has become.
func (s *section) versionOf(index int) (other int, isEdit bool) {
	if s.lines[index].Op == diff.Keep {
		return 0, false
	}
	for _, pair := range s.sideBySide() {
		switch {
		case pair.Old == index:
			return pair.New, pair.IsEdit
		case pair.New == index:
			return pair.Old, pair.IsEdit
		}
	}
	return 0, false
}

// markChanges tints the words that the other version lacks. It runs in each frame, so it leaves long pieces.
func markChanges(lines, other []ui.Line, op diff.Op) []ui.Line {
	const mostRows = 12
	if max(len(lines), len(other)) > mostRows {
		return lines
	}
	var words []diff.Span
	if op == diff.Delete {
		words, _ = diff.Words(joinRows(lines), joinRows(other))
	} else {
		_, words = diff.Words(joinRows(other), joinRows(lines))
	}
	marked := slices.Clone(lines)
	start := 0
	for i, line := range lines {
		text := line.String()
		for _, word := range words {
			from, to := max(word.Start-start, 0), min(word.End-start, len(text))
			if from < to {
				head, rest := marked[i].Split(safetext.Width(text[:from]))
				changed, tail := rest.Split(safetext.Width(text[from:to]))
				marked[i] = ui.Join(head, changed.On(tints[op].word), tail)
			}
		}
		start += len(text) + len(" ")
	}
	return marked
}

// joinRows joins rows with the spaces at which they were wrapped.
func joinRows(lines []ui.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.String()
	}
	return strings.Join(texts, " ")
}

// endsWithGap reports whether a blank row follows a piece: it does unless the next is an item of the same list.
func (s *section) endsWithGap(index int) bool {
	isLast := index+1 == len(s.lines)
	return !isLast && (!itemStart.MatchString(s.lines[index].Text) || !itemStart.MatchString(s.lines[index+1].Text))
}

var itemStart = regexp.MustCompile(`^ *([-*+]|\d+[.)]) `)
