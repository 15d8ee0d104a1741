package diff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// edit replaces before[oldStart:oldEnd] with after[newStart:newEnd].
type edit struct{ oldStart, oldEnd, newStart, newEnd int }

// Past this, the search for the shortest edit script settles for a longer one that is just as true.
const searchTime = 2 * time.Second

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// edits finds what differs between two lists, each placed as late as it can be, as git places it.
func edits(before, after []string) []edit { return editsBy(time.Now().Add(searchTime), before, after) }

// editsBy is edits for one of many pairs of lists, which share a deadline.
func editsBy(deadline time.Time, before, after []string) []edit {
	oldRunes, oldAt, newRunes, newAt := sharedRunes(before, after)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = max(time.Until(deadline), 1) // zero would mean no limit
	var found []edit
	var i, j, oldDone, newDone int
	match := func(oldIndex, newIndex int) {
		if oldIndex > oldDone || newIndex > newDone {
			found = append(found, edit{oldDone, oldIndex, newDone, newIndex})
		}
		oldDone, newDone = oldIndex+1, newIndex+1
	}
	for _, part := range differ.DiffMainRunes(oldRunes, newRunes, false) {
		switch count := utf8.RuneCountInString(part.Text); part.Type {
		case diffmatchpatch.DiffDelete:
			i += count
		case diffmatchpatch.DiffInsert:
			j += count
		case diffmatchpatch.DiffEqual:
			for range count {
				match(oldAt[i], newAt[j])
				i, j = i+1, j+1
			}
		}
	}
	match(len(before), len(after))
	return slideDown(found, before, after)
}

// sharedRunes spells each list with one rune per distinct item. Items on one side only can match
// nothing and are left out, which makes a rewrite as cheap as a small change.
func sharedRunes(before, after []string) (oldRunes []rune, oldAt []int, newRunes []rune, newAt []int) {
	const unshared = 0
	runes := make(map[string]rune, len(before))
	for _, item := range before {
		runes[item] = unshared
	}
	next := rune(1)
	for j, item := range after {
		r, shared := runes[item]
		if shared && r == unshared && next <= utf8.MaxRune {
			r, runes[item] = next, next
			for next++; utf16.IsSurrogate(next); next++ { //nolint:revive // only counts
			}
		}
		if r != unshared {
			newRunes, newAt = append(newRunes, r), append(newAt, j)
		}
	}
	for i, item := range before {
		if r := runes[item]; r != unshared {
			oldRunes, oldAt = append(oldRunes, r), append(oldAt, i)
		}
	}
	return oldRunes, oldAt, newRunes, newAt
}

func slideDown(found []edit, before, after []string) []edit {
	var slid []edit
	for k := 0; k < len(found); k++ {
		e := found[k]
		for e.oldEnd < len(before) && e.newEnd < len(after) && e.slides(before, after) {
			e = edit{e.oldStart + 1, e.oldEnd + 1, e.newStart + 1, e.newEnd + 1}
			if k+1 < len(found) && e.oldEnd == found[k+1].oldStart {
				k++
				e.oldEnd, e.newEnd = found[k].oldEnd, found[k].newEnd
			}
		}
		slid = append(slid, e)
	}
	return slid
}

func (e edit) slides(before, after []string) bool {
	return e.oldStart == e.oldEnd && after[e.newStart] == after[e.newEnd] ||
		e.newStart == e.newEnd && before[e.oldStart] == before[e.oldEnd]
}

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
	whole, at := splitLines(after), numbering{1, 1}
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
				before, oldKeys = append(before, line.raw()), append(oldKeys, squeeze.Replace(line.Text))
			}
			if line.Op != Delete {
				after, newKeys = append(after, line.raw()), append(newKeys, squeeze.Replace(line.Text))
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
		shift, replacedAbove = e.newEnd-e.oldEnd, replaces && e.oldEnd == first-1
	}
	return shift, true
}

// Similarity is the share of the larger text that is in lines common to both, from 0 to 1.
func Similarity(a, b string) float64 {
	unmatched, common := map[string]int{}, 0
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
