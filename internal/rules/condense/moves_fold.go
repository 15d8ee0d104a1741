package condense

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// move is a block of matched lines, perhaps with edits between them.
type move struct {
	news []int // its sites on the new side
	// isInPlace is set for a block that was only indented.
	isInPlace bool
}

// mover covers the lines of moves.
type mover struct {
	*work
	*moves
	isBalanced map[*Line]bool           // the changed lines that a move accounts for
	borrowed   map[*file]map[int][]Line // by the number of the line that they follow
	reordered  map[*file]bool
}

// foldMoves covers both ends of each move, and borrows the old form of the edits inside it.
func (w *work) foldMoves(m *moves) {
	m.matchInsideEdits()
	m.dropWhatDoesNotReplay()
	blocks := m.blocks()
	hasPinned := w.pinMeaningfulShifts(m, blocks)
	if hasPinned {
		blocks = m.blocks()
	}
	c := &mover{
		work: w, moves: m, isBalanced: m.balanced(),
		borrowed: map[*file]map[int][]Line{}, reordered: map[*file]bool{},
	}
	for _, b := range blocks {
		c.cover(b)
	}
	for _, f := range w.files {
		if c.reordered[f] {
			for r := range runsOf(f, c.isOtherFold) {
				r.interleave()
			}
		}
		f.insertAfter(c.borrowed[f])
	}
}

func (c *mover) isOtherFold(line *Line) bool {
	return line.IsFolded() && c.fold(line.Fold).Kind == Layout
}

func (m *moves) unpair(j int) {
	m.olds[m.news[j].match].match = none
	m.news[j].match = none
}

// matchInsideEdits matches the short lines, such as "else:", that stay the same between a block's edits.
func (m *moves) matchInsideEdits() {
	previous := none
	for j := range m.news {
		if m.news[j].match == none {
			continue
		}
		if previous != none && m.continues(previous, j) {
			m.matchBetween(previous, j)
		}
		previous = j
	}
}

func (m *moves) matchBetween(previous, next int) {
	shift := m.news[next].shift
	firstFree := int(m.news[previous].match) + 1
	for j := previous + 1; j < next; j++ {
		for i := firstFree; i < int(m.news[next].match); i++ {
			if m.canFollow(i, j, 0, 0, shift) {
				m.pair(i, j, shift)
				firstFree = i + 1
				break
			}
		}
	}
}

func (m *moves) dropWhatDoesNotReplay() {
	for j := range m.news {
		now := &m.news[j]
		if now.match != none && !replaysMoved(m.olds[now.match].line(), now.line(), now.shift) {
			m.unpair(j)
		}
	}
}

// blocks joins the matched lines into moves, and unpairs those of any that is too short to be one.
func (m *moves) blocks() []move {
	var all []move
	for j := range m.news {
		if m.news[j].match == none {
			continue
		}
		if last := len(all) - 1; last >= 0 && m.continues(all[last].news[len(all[last].news)-1], j) {
			all[last].news = append(all[last].news, j)
		} else {
			all = append(all, move{news: []int{j}})
		}
	}
	var kept []move
	lastInPlace := int32(none) // on the old side
	for _, b := range all {
		if len(b.news) < leastMovedLines {
			for _, j := range b.news {
				m.unpair(j)
			}
			continue
		}
		b.isInPlace = m.news[b.news[0]].match > lastInPlace && m.staysInPlace(b)
		if b.isInPlace {
			lastInPlace = m.news[b.news[len(b.news)-1]].match
		}
		kept = append(kept, b)
	}
	return kept
}

// continues reports whether two matched lines are of one block, with nothing but an edit between them.
func (m *moves) continues(previous, j int) bool {
	first, second := &m.news[previous], &m.news[j]
	oldGap := int(second.match-first.match) - 1
	newGap := j - previous - 1
	if first.shift != second.shift || oldGap < 0 || max(oldGap, newGap) > longestEdit {
		return false
	}
	isSameHunks := first.hunk == second.hunk && m.olds[first.match].hunk == m.olds[second.match].hunk
	return isSameHunks &&
		editableBeside(m.olds, int(first.match), +1, oldGap) == oldGap &&
		editableBeside(m.news, previous, +1, newGap) == newGap
}

// staysInPlace reports whether a block is indented and passes no unchanged line but its own.
func (m *moves) staysInPlace(b move) bool {
	first, last := &m.news[b.news[0]], &m.news[b.news[len(b.news)-1]]
	oldFirst, oldLast := &m.olds[first.match], &m.olds[last.match]
	if first.hunk != oldFirst.hunk || first.shift == (Shift{}) {
		return false
	}
	const farthest = 2000 // lines, so that the look between the two ends is bounded
	from, to := min(oldLast.index, last.index), max(oldFirst.index, first.index)
	if to-from > farthest {
		return false
	}
	return from >= to || !slices.ContainsFunc(first.hunk.Lines[from+1:to], func(line Line) bool {
		return line.Op == diff.Keep && !isBlank(line.Text)
	})
}

// balanced finds the deleted lines that reach an added one. A line may match an unchanged line instead,
// which must then have moved on itself; if it has not, there is one line fewer than before.
func (m *moves) balanced() map[*Line]bool {
	isBalanced := map[*Line]bool{}
	for i := range m.olds {
		if m.olds[i].twin != none {
			continue
		}
		j := m.olds[i].match
		for j != none && m.news[j].twin != none {
			j = m.olds[m.news[j].twin].match
		}
		if j != none {
			isBalanced[m.olds[i].line()] = true
			isBalanced[m.news[j].line()] = true
		}
	}
	return isBalanced
}

func (c *mover) cover(b move) {
	first, last := &c.news[b.news[0]], &c.news[b.news[len(b.news)-1]]
	origin := &c.olds[first.match]
	fold := Fold{
		Kind:   Moved,
		At:     Place{first.file.Path, first.line().New},
		From:   Place{origin.file.Path, origin.line().Old},
		Shift:  first.shift,
		Length: last.line().New - first.line().New + 1,
		Text:   strings.TrimSpace(first.line().Text),
	}
	if b.isInPlace {
		fold.Kind = Indented
		c.reordered[first.file] = true
	}
	id := c.addFold(fold)
	for n, j := range b.news {
		now := &c.news[j]
		old := &c.olds[now.match]
		c.coverPair(id, old.line(), now.line(), func(line *Line) bool { return c.isBalanced[line] })
		if n > 0 {
			c.coverBetween(id, &c.news[b.news[n-1]], now)
		}
	}
	c.coverBlanks(id, sideFrom(origin, diff.Add, -1), sideFrom(first, diff.Delete, -1))
	c.coverBlanks(id, sideFrom(&c.olds[last.match], diff.Add, +1), sideFrom(last, diff.Delete, +1))
}

func (c *mover) coverPair(id FoldID, before, after *Line, mayCover func(*Line) bool) {
	var lines []*Line
	for _, line := range []*Line{before, after} {
		if line.Op != diff.Keep && mayCover(line) {
			line.Fold = id
			lines = append(lines, line)
		}
	}
	if len(lines) == 2 && c.fold(id).Kind == Indented {
		c.coverTogether(id, lines...)
	}
}

// sideFrom lists the blank lines next to a site on its side, which lacks the lines of one operation.
func sideFrom(s *site, absent diff.Op, direction int) (blanks []*Line) {
	const farthest = 8
	lines := s.hunk.Lines
	for at := int(s.index) + direction; at >= 0 && at < len(lines) && len(blanks) < farthest; at += direction {
		if lines[at].Op == absent || lines[at].Op == diff.Keep || !isBlank(lines[at].Text) {
			break
		}
		blanks = append(blanks, &lines[at])
	}
	return blanks
}

// coverBlanks covers as many blank lines as both lists start with, and counts them.
func (c *mover) coverBlanks(id FoldID, before, after []*Line) (count int) {
	for count < min(len(before), len(after)) {
		old, now := before[count], after[count]
		if !isBlank(old.Text) || old.IsFolded() || now.IsFolded() || !replaysMoved(old, now, c.fold(id).Shift) {
			break
		}
		c.coverPair(id, old, now, func(*Line) bool { return true })
		count++
	}
	return count
}

// coverBetween takes what lies between two lines of a block. What differs there is an edit, whose old
// lines are borrowed, so that they stand beside the new ones.
func (c *mover) coverBetween(id FoldID, previous, next *site) {
	origin := &c.olds[previous.match]
	before := between(origin, &c.olds[next.match], diff.Add)
	after := between(previous, next, diff.Delete)
	leading := c.coverBlanks(id, before, after)
	follows := previous.line().New + leading
	before = reversed(before[leading:])
	after = reversed(after[leading:])
	trailing := c.coverBlanks(id, before, after)

	isEdited := slices.ContainsFunc(after[trailing:], (*Line).IsShown)
	for _, old := range reversed(before[trailing:]) {
		if !old.IsShown() {
			continue
		}
		isEdited = true
		old.Fold = id
		borrowed := borrow(old.Line, Origin{id, Place{origin.file.Path, old.Old}})
		if shifted, ok := c.fold(id).Shift.apply(old.Text); ok && !isBlank(old.Text) {
			borrowed.Text = shifted
		}
		if c.borrowed[next.file] == nil {
			c.borrowed[next.file] = map[int][]Line{}
		}
		c.borrowed[next.file][follows] = append(c.borrowed[next.file][follows], borrowed)
	}
	if isEdited {
		c.fold(id).Edits++
	}
}

// between lists the lines between two sites on their side, which lacks the lines of one operation.
func between(from, to *site, absent diff.Op) (lines []*Line) {
	for at := from.index + 1; at < to.index; at++ {
		if line := &from.hunk.Lines[at]; line.Op != absent {
			lines = append(lines, line)
		}
	}
	return lines
}

func reversed(lines []*Line) []*Line {
	slices.Reverse(lines)
	return lines
}

// insertAfter puts lines in, each list after the line of the new side that has its number.
func (f *file) insertAfter(inserted map[int][]Line) {
	if len(inserted) == 0 {
		return
	}
	for h := range f.hunks {
		lines := make([]Line, 0, len(f.hunks[h].Lines))
		for _, line := range f.hunks[h].Lines {
			lines = append(lines, line)
			lines = append(lines, inserted[line.New]...)
		}
		f.hunks[h].Lines = lines
	}
}
