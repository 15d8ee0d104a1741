package diff

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// An output can be a training log of any length.
const (
	mostComparedLines = 5000 // of each side, from the first that differs
	mostShownLines    = 200
)

// passage is a text in an output, with its place in the notebook's JSON.
type passage struct {
	text  string
	value jsonValue // that it was read from
	line  int       // on which that starts
}

// compareLines gives the lines that differ, with some context, and reports whether it left any out.
func compareLines(was, now passage, deadline time.Time) (hunks [][]Line, isCut bool) {
	start, skipped := commonStart(was.text, now.text)
	before, isOldCut := firstLines(was.text[start:], mostComparedLines)
	after, isNewCut := firstLines(now.text[start:], mostComparedLines)
	at := numbering{skipped + 1, skipped + 1}
	lines := interleave(before, after, editsBy(deadline, withoutAddresses(before), withoutAddresses(after)), at)
	isCut = isOldCut || isNewCut
	// Half of the room is for each side, or a rewritten output would show only what it was.
	room := map[Op]int{Delete: mostShownLines / 2, Add: mostShownLines / 2}
	oldLines, newLines := was.newFinder(), now.newFinder()
	for _, hunk := range group(lines, Context, at) {
		if room[Delete] == 0 && room[Add] == 0 {
			return hunks, true
		}
		var shown []Line
		for _, line := range hunk.Lines {
			if line.Op != Keep && room[line.Op] == 0 {
				isCut = true
				continue
			}
			room[line.Op]--
			shown = append(shown, Line{
				Op: line.Op, Text: asPrinted(line.Text), Old: oldLines.find(line.Old), New: newLines.find(line.New),
			})
		}
		if slices.ContainsFunc(shown, func(line Line) bool { return line.Op != Keep }) {
			hunks = append(hunks, shown)
		}
	}
	return hunks, isCut
}

// commonStart measures the lines with which both texts start, less those that are wanted as context.
func commonStart(a, b string) (size, lines int) {
	for size < min(len(a), len(b)) && a[size] == b[size] {
		size++
	}
	for range Context + 1 {
		size = max(strings.LastIndexByte(a[:size], '\n'), 0)
	}
	if size == 0 {
		return 0, 0
	}
	return size + 1, strings.Count(a[:size+1], "\n")
}

// firstLines gives lines without their ends, so that the last is like any other.
func firstLines(text string, most int) (lines []string, isCut bool) {
	for line := range strings.Lines(text) {
		if len(lines) == most {
			return lines, true
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines, false
}

func withoutAddresses(lines []string) []string {
	masked := slices.Clone(lines)
	for i, line := range lines {
		if len(line) < longestMasked && strings.Contains(line, "0x") {
			masked[i] = address.ReplaceAllLiteralString(line, "0x")
		}
	}
	return masked
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// asPrinted drops colours, and all but the last state of a progress bar, as Jupyter does.
func asPrinted(line string) string {
	line = strings.TrimRight(line, "\r")
	line = line[strings.LastIndexByte(line, '\r')+1:]
	if !strings.Contains(line, "\x1b") {
		return line
	}
	return colourCode.ReplaceAllLiteralString(line, "")
}

// lineFinder tells which line of the JSON holds each line of a passage. It must be asked in rising order.
type lineFinder struct {
	list     jsonValue // zero unless the passage is a list of strings
	item     jsonValue // the last that was read
	line     int       // of that item in the JSON
	finished int       // lines of the passage that end in it or before it
}

func (p passage) newFinder() *lineFinder {
	finder := &lineFinder{line: p.line}
	if p.value.raw != "" && p.value.isList() {
		finder.list = p.value
		finder.item = jsonValue{raw: "[", offset: p.value.offset}
	}
	return finder
}

// find gives 0 for 0, which is a line's number on the side that lacks it.
func (f *lineFinder) find(number int) int {
	if number == 0 {
		return 0
	}
	for f.list.raw != "" && f.finished < number {
		from := f.item.offset - f.list.offset
		end := from + len(f.item.raw)
		next := firstValue(f.list.raw[end:], f.list.offset+end)
		if next.raw == "" {
			break
		}
		f.line += strings.Count(f.list.raw[from:next.offset-f.list.offset], "\n")
		f.finished += strings.Count(next.raw, `\n`) - strings.Count(next.raw, `\\n`)
		f.item = next
	}
	return f.line
}
