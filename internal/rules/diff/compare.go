package diff

import (
	"strings"
	"time"
)

// interleave lists every line of both sides.
func interleave(before, after []string, found []edit, at numbering) []Line {
	count := len(after)
	for _, e := range found {
		count += e.oldEnd - e.oldStart
	}
	lines := make([]Line, 0, count)
	emit := func(op Op, raws []string) {
		for _, raw := range raws {
			lines = append(lines, at.next(op, raw))
		}
	}
	done := 0
	for _, e := range found {
		emit(Keep, after[done:e.newStart])
		emit(Delete, before[e.oldStart:e.oldEnd])
		emit(Add, after[e.newStart:e.newEnd])
		done = e.newEnd
	}
	emit(Keep, after[done:])
	return lines
}

// Context is the number of unchanged lines that GitHub shows around a change.
const Context = 3

// Compare finds the hunks between two texts.
func Compare(before, after string) []Hunk {
	return group(Align(before, after), Context, numbering{1, 1})
}

// Align lists every line of two texts, changed or not.
func Align(before, after string) []Line {
	oldLines, newLines := splitLines(before), splitLines(after)
	return interleave(oldLines, newLines, edits(oldLines, newLines), numbering{1, 1})
}

// Group cuts consecutive lines, which start at these numbers, into hunks with the usual context.
func Group(lines []Line, oldStart, newStart int) []Hunk {
	return group(lines, Context, numbering{oldStart, newStart})
}

// group cuts consecutive lines into hunks, leaving out what is far from any change.
func group(lines []Line, context int, at numbering) []Hunk {
	var hunks []Hunk
	start, end := 0, 0
	for i, line := range lines {
		if line.Op != Keep {
			if len(hunks) == 0 || i-context > end {
				start = max(i-context, 0)
				hunks = append(hunks, Hunk{OldStart: at.old - (i - start), NewStart: at.new - (i - start)})
			}
			end = min(i+context+1, len(lines))
			hunks[len(hunks)-1].Lines = lines[start:end:end]
		}
		at.next(line.Op, "")
	}
	return hunks
}

// Widen gives the hunks more context, taken from the new side's whole text.
func Widen(hunks []Hunk, after string, context int) []Hunk {
	whole := splitLines(after)
	at := numbering{1, 1}
	var lines []Line
	fill := func(until int) {
		for at.new < until && at.new <= len(whole) {
			lines = append(lines, at.next(Keep, whole[at.new-1]))
		}
	}
	for _, hunk := range hunks {
		fill(hunk.NewStart)
		for _, line := range hunk.Lines {
			lines = append(lines, at.next(line.Op, line.raw()))
		}
	}
	fill(len(whole) + 1)
	return group(lines, context, numbering{1, 1})
}

// IgnoreSpace turns changes of ASCII white space alone into context.
func IgnoreSpace(hunks []Hunk) []Hunk {
	squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "")
	deadline := time.Now().Add(searchTime)
	var kept []Hunk
	for _, hunk := range hunks {
		var before, after, oldKeys, newKeys []string
		for _, line := range hunk.Lines {
			if line.Op != Add {
				before = append(before, line.raw())
				oldKeys = append(oldKeys, squeeze.Replace(line.Text))
			}
			if line.Op != Delete {
				after = append(after, line.raw())
				newKeys = append(newKeys, squeeze.Replace(line.Text))
			}
		}
		if found := editsBy(deadline, oldKeys, newKeys); len(found) > 0 {
			hunk.Lines = interleave(before, after, found, numbering{hunk.OldStart, hunk.NewStart})
			kept = append(kept, hunk)
		}
	}
	return kept
}

// Follow finds where lines first to last of one text are in another. It fails if any was touched,
// or if the lines on both sides of them were replaced, since they may then be mere look-alikes.
func Follow(before, after string, first, last int) (shift int, ok bool) {
	replacedAbove := false
	for _, e := range edits(splitLines(before), splitLines(after)) {
		replaces := e.oldEnd > e.oldStart
		switch {
		case e.oldStart == last && replaces && replacedAbove:
			return 0, false
		case e.oldStart >= last:
			return shift, true
		case e.oldEnd >= first:
			return 0, false
		}
		shift = e.newEnd - e.oldEnd
		replacedAbove = replaces && e.oldEnd == first-1
	}
	return shift, true
}

// Similarity is the share of the larger text that is in lines common to both, from 0 to 1.
func Similarity(a, b string) float64 {
	unmatched := map[string]int{}
	common := 0
	for line := range strings.Lines(a) {
		unmatched[line]++
	}
	for line := range strings.Lines(b) {
		if unmatched[line] > 0 {
			unmatched[line]--
			common += len(line)
		}
	}
	return float64(common) / float64(max(len(a), len(b), 1))
}

// replaceAll deletes every line of one text and adds every line of the other.
func replaceAll(before, after string) []Hunk {
	if before == "" && after == "" {
		return nil
	}
	hunk := Hunk{OldStart: 1, NewStart: 1}
	at := numbering{old: 1, new: 1}
	for line := range strings.Lines(before) {
		hunk.Lines = append(hunk.Lines, at.next(Delete, line))
	}
	for line := range strings.Lines(after) {
		hunk.Lines = append(hunk.Lines, at.next(Add, line))
	}
	return []Hunk{hunk}
}
