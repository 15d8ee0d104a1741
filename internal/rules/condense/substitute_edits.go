package condense

import (
	"slices"
	"strings"
)

const (
	mostEditTokens  = 8   // on either side of one edit, spaces aside
	mostLineTokens  = 128 // between the first and the last edit of a line
	longestEditLine = 2000
	mostNeighbours  = 4 // the tokens that an edit may take along to reach a word
)

// edit replaces some of a line's tokens.
type edit struct{ oldStart, oldEnd, newStart, newEnd int }

// editFinder finds the edits between two lines. It keeps its memory from one pair to the next.
type editFinder struct {
	before, after tokenized
	common        []uint8
}

// rulesFor lists, for each edit between two lines, the rules that would make it and touch nothing
// else in the line. It gives nil if the lines differ in some other way than a substitution could.
func (f *editFinder) rulesFor(before, after string) [][]Rule {
	// A change of indentation is a matter for other kinds of fold, which say so.
	if indentOf(before) != indentOf(after) || max(len(before), len(after)) > longestEditLine {
		return nil
	}
	f.before.set(strings.TrimLeft(before, " \t") + lineEnd)
	f.after.set(strings.TrimLeft(after, " \t") + lineEnd)
	var all [][]Rule
	for _, e := range f.edits() {
		if !f.isSmall(e) || f.isOnlySpace(e) || f.isRewrite(e) {
			return nil
		}
		all = append(all, f.rulesAround(e))
	}
	return f.dropOverreaching(all)
}

func (f *editFinder) isSmall(e edit) bool {
	return max(f.before.weight(e.oldStart, e.oldEnd), f.after.weight(e.newStart, e.newEnd)) <= mostEditTokens
}

// isRewrite is true of an edit of more than a name that leaves no word of the line.
func (f *editFinder) isRewrite(e edit) bool {
	const longestName = 3 // as in a.b
	keepsAWord := hasLetter(f.before.slice(0, e.oldStart)) || hasLetter(f.before.slice(e.oldEnd, f.before.count()))
	return !keepsAWord && f.before.weight(e.oldStart, e.oldEnd) > longestName
}

// isOnlySpace is true of an edit to spaces inside a line, which may be in a string and is hard to see in a rule.
func (f *editFinder) isOnlySpace(e edit) bool {
	isAtEnd := e.oldEnd == f.before.count()-1
	return !isAtEnd && f.before.weight(e.oldStart, e.oldEnd)+f.after.weight(e.newStart, e.newEnd) == 0
}

// edits aligns the tokens. Edits with only a space between them are one.
func (f *editFinder) edits() (found []edit) {
	before, after := f.before.hashes, f.after.hashes
	start := 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	oldEnd, newEnd := len(before), len(after)
	for oldEnd > start && newEnd > start && before[oldEnd-1] == after[newEnd-1] {
		oldEnd--
		newEnd--
	}
	if max(oldEnd, newEnd)-start > mostLineTokens {
		return nil
	}
	common := f.commonLengths(before[start:oldEnd], after[start:newEnd])
	for i, j := start, start; i < oldEnd || j < newEnd; {
		step := edit{i, i, j, j}
		switch {
		case i < oldEnd && j < newEnd && before[i] == after[j]:
			i++
			j++
			continue
		case j == newEnd || (i < oldEnd && common(i+1-start, j-start) >= common(i-start, j+1-start)):
			i++
		default:
			j++
		}
		step.oldEnd = i
		step.newEnd = j
		found = f.appendEdit(found, step)
	}
	return found
}

func (f *editFinder) appendEdit(found []edit, next edit) []edit {
	last := len(found) - 1
	if last < 0 || f.before.weight(found[last].oldEnd, next.oldStart) > 0 {
		return append(found, next)
	}
	found[last].oldEnd = next.oldEnd
	found[last].newEnd = next.newEnd
	return found
}

// commonLengths tabulates how many tokens two lists have in common, in order, from each pair of indexes on.
func (f *editFinder) commonLengths(before, after []uint32) func(i, j int) uint8 {
	width := len(after) + 1
	size := (len(before) + 1) * width
	f.common = slices.Grow(f.common[:0], size)[:size]
	table := f.common
	clear(table)
	for i := len(before) - 1; i >= 0; i-- {
		row, below := table[i*width:], table[(i+1)*width:]
		for j := len(after) - 1; j >= 0; j-- {
			if before[i] == after[j] {
				row[j] = below[j+1] + 1
			} else {
				row[j] = max(below[j], row[j+1])
			}
		}
	}
	return func(i, j int) uint8 { return table[i*width+j] }
}

// rulesAround writes an edit as rules: alone, and with some of its neighbours. The one that tells a
// reader the most comes first, which is the shortest that has a word in it.
func (f *editFinder) rulesAround(e edit) []Rule {
	const mostForms = 6
	var forms [mostForms]Rule
	rules := forms[:0]
	add := func(left, right int) {
		if e.oldStart < left || e.oldEnd+right > f.before.count() {
			return
		}
		prefix := f.before.slice(e.oldStart-left, e.oldStart)
		suffix := f.before.slice(e.oldEnd, e.oldEnd+right)
		rule := Rule{
			Old: f.before.slice(e.oldStart-left, e.oldEnd+right),
			New: prefix + f.after.slice(e.newStart, e.newEnd) + suffix,
		}
		if strings.Trim(rule.Old, " \t") != "" && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	if hasLetter(f.before.slice(e.oldStart, e.oldEnd)) {
		add(0, 0)
	}
	add(f.distanceToWord(e.oldStart-1, -1), 0)
	add(0, f.distanceToWord(e.oldEnd, +1))
	add(0, 0)
	add(1, 0)
	add(0, 1)
	return slices.Clone(rules)
}

// distanceToWord counts the tokens up to and with the nearest word in one direction. It is 1 if none is near.
func (f *editFinder) distanceToWord(from, step int) int {
	for distance := range mostNeighbours {
		index := from + distance*step
		if index >= 0 && index < f.before.count() && hasLetter(f.before.slice(index, index+1)) {
			return distance + 1
		}
	}
	return 1
}

// dropOverreaching drops each rule that fits the line in more places than it was made in.
func (f *editFinder) dropOverreaching(all [][]Rule) [][]Rule {
	timesMade := func(rule Rule) (count int) {
		for _, rules := range all {
			if slices.Contains(rules, rule) {
				count++
			}
		}
		return count
	}
	kept := make([][]Rule, len(all))
	for i, rules := range all {
		kept[i] = make([]Rule, 0, len(rules))
		for _, rule := range rules {
			if countTokens(f.before.text, rule.Old) == timesMade(rule) {
				kept[i] = append(kept[i], rule)
			}
		}
	}
	return kept
}
