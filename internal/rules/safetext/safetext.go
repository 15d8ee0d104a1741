// Package safetext makes a stranger's text fit for a terminal.
//
// The model keeps text exactly as GitHub sent it. The two ways out, a command's printer and the
// UI's line, accept only what has been through this package.
package safetext

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/hidden"
)

// Piece is a part of a line: ordinary text, or a marker such as <U+202E> in place of a character.
type Piece struct {
	Text   string
	Marker bool
}

// Pieces splits one line at the characters that a terminal would obey or hide. Tabs are kept.
func Pieces(line string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		done := 0
		// The rules forgive a trailing CR, and a terminal does not, so none is left trailing.
		for run := range Runs(unprintable(hidden.Drawn(line+" ", hidden.Text))) {
			if run.Offset > done && !yield(Piece{Text: line[done:run.Offset]}) {
				return
			}
			if !yield(Piece{Text: run.Label(), Marker: true}) {
				return
			}
			done = run.End
		}
		if done < len(line) {
			yield(Piece{Text: line[done:]})
		}
	}
}

func unprintable(marks iter.Seq[hidden.Mark]) iter.Seq[hidden.Mark] {
	return func(yield func(hidden.Mark) bool) {
		for mark := range marks {
			if mark.Class != hidden.LookAlike && mark.Class != hidden.Space && !yield(mark) {
				return
			}
		}
	}
}

// Run is a mark and the invisible characters that directly follow it, drawn as one marker.
type Run struct {
	hidden.Mark
	End  int // byte offset
	More int
}

// Label draws the run, as <U+202E> or <U+E0068 +11>.
func (r Run) Label() string {
	if r.More > 0 {
		return fmt.Sprintf("<%s +%d>", r.Codepoint(), r.More)
	}
	return "<" + r.Codepoint() + ">"
}

// Runs joins adjacent invisible characters.
func Runs(marks iter.Seq[hidden.Mark]) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		var run Run
		for mark := range marks {
			if run.Class == hidden.Invisible && mark.Class == hidden.Invisible && mark.Offset == run.End {
				run.End += mark.Size
				run.More++
				run.Level = max(run.Level, mark.Level)
				continue
			}
			if run.End > 0 && !yield(run) {
				return
			}
			run = Run{Mark: mark, End: mark.Offset + mark.Size}
		}
		if run.End > 0 {
			yield(run)
		}
	}
}

// Code makes one line safe and keeps its tabs.
func Code(line string) string {
	if hidden.Plain(line) {
		return line
	}
	var out strings.Builder
	for piece := range Pieces(line) {
		out.WriteString(piece.Text)
	}
	return out.String()
}

// Line makes text safe and keeps it to one line and one column.
func Line(text string) string { return strings.ReplaceAll(Code(text), "\t", " ") }

// Block makes text of several lines safe. CRLF becomes LF.
func Block(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Code(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// JSON rewrites the hidden characters of an encoded document as \u escapes, which decode to the same text.
func JSON(document string) string {
	var out strings.Builder
	for line := range strings.Lines(document) {
		done := 0
		for mark := range unprintable(hidden.Marks(strings.TrimSuffix(line, "\n"), hidden.Text)) {
			out.WriteString(line[done:mark.Offset])
			r, _ := utf8.DecodeRuneInString(line[mark.Offset:])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
			done = mark.Offset + mark.Size
		}
		out.WriteString(line[done:])
	}
	return out.String()
}

// Width is the number of cells that safe text takes.
func Width(safe string) int {
	if hidden.Plain(safe) {
		return len(safe)
	}
	return ansi.StringWidth(safe)
}
