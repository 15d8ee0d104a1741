package condense

import (
	"strings"

	"revq/internal/rules/diff"
)

const (
	leastMovedLines   = 3  // that are not blank
	leastMovedLetters = 20 // or digits
	longBlock         = 10 // such blocks choose their origin first
	mostOrigins       = 16 // that are tried for one line
	longestEdit       = 12 // inside a block, in lines of either side
)

// none is the index of no line.
const none = -1

// site is a line that is not blank, on one side of the diff.
type site struct {
	file  *file
	hunk  *Hunk
	index int32 // in the hunk
	text  int32 // lines that differ only in indentation have the same number
	twin  int32 // of an unchanged line: its site on the other side
	match int32 // the site on the other side that it moved to or from
	shift Shift // on the new side, of a line with a match
	// isPinned keeps the line out of every block.
	isPinned bool
}

func (s *site) line() *Line { return &s.hunk.Lines[s.index] }

// moves matches the lines of the old side with those of the new.
//
// Unchanged lines take part: git pairs up stray lines such as "}" wherever they fall, and a block
// would otherwise break at each of them.
type moves struct {
	olds, news []site
}

// start is the first three lines of a block, in a file or, with no file, anywhere.
type start struct {
	file  *file
	texts [leastMovedLines]int32
}

func (w *work) findMoves() *moves {
	lines := 0
	for _, f := range w.files {
		for _, hunk := range f.hunks {
			lines += len(hunk.Lines)
		}
	}
	m := &moves{olds: make([]site, 0, lines), news: make([]site, 0, lines)}
	numbers := make(map[string]int32, lines)
	for _, f := range w.files {
		if !f.isClosed {
			m.addSites(f, numbers)
		}
	}
	m.matchBlocks(longBlock)
	m.matchBlocks(leastMovedLines)
	m.matchPastEdits(+1)
	m.matchPastEdits(-1)
	return m
}

func (m *moves) addSites(f *file, numbers map[string]int32) {
	for h := range f.hunks {
		hunk := &f.hunks[h]
		for i, line := range hunk.Lines {
			if isBlank(line.Text) {
				continue
			}
			text := strings.TrimLeft(line.Text, " \t")
			if numbers[text] == 0 {
				numbers[text] = int32(len(numbers) + 1)
			}
			old := site{file: f, hunk: hunk, index: int32(i), text: numbers[text], twin: none, match: none}
			now := old
			if line.Op == diff.Keep {
				old.twin = int32(len(m.news))
				now.twin = int32(len(m.olds))
			}
			if line.Op != diff.Add {
				m.olds = append(m.olds, old)
			}
			if line.Op != diff.Delete {
				m.news = append(m.news, now)
			}
		}
	}
}

// startAt fails if there are not three lines in the hunk from this one on.
func startAt(sites []site, at int) (s start, ok bool) {
	last := at + leastMovedLines - 1
	if last >= len(sites) || sites[last].hunk != sites[at].hunk {
		return s, false
	}
	s.file = sites[at].file
	for i := range s.texts {
		s.texts[i] = sites[at+i].text
	}
	return s, true
}

func (s *site) isFree() bool {
	return s.match == none && !s.isPinned && !s.line().IsFolded() && !s.line().NoEOL
}

// matchBlocks gives each stretch of added lines the longest origin that it can find, in its own file if it can.
func (m *moves) matchBlocks(leastLines int) {
	origins := make(map[start][]int32, len(m.olds))
	for i := range m.olds {
		if s, ok := startAt(m.olds, i); ok && m.olds[i].isFree() && m.olds[i].twin == none {
			origins[s] = append(origins[s], int32(i))
			s.file = nil
			origins[s] = append(origins[s], int32(i))
		}
	}
	for j := range m.news {
		s, ok := startAt(m.news, j)
		if !ok || !m.news[j].isFree() || m.news[j].twin != none {
			continue
		}
		var best block
		for _, key := range []start{s, {texts: s.texts}} {
			for _, i := range m.freeOrigins(origins, key) {
				if b := m.blockFrom(int(i), j); b.length > best.length {
					best = b
				}
			}
		}
		if best.changed >= leastLines && best.letters >= leastMovedLetters {
			for k := range best.length {
				m.pair(best.old+k, j+k, best.shift)
			}
		}
	}
}

// freeOrigins drops the used ones from the front of a list, and gives the next few.
func (m *moves) freeOrigins(origins map[start][]int32, key start) []int32 {
	list := origins[key]
	if len(list) > 0 && !m.olds[list[0]].isFree() {
		for len(list) > 0 && !m.olds[list[0]].isFree() {
			list = list[1:]
		}
		origins[key] = list
	}
	return list[:min(len(list), mostOrigins)]
}

// block is lines that are the same in two places.
type block struct {
	old, length int
	shift       Shift
	changed     int // the lines that are deleted in one place and added in the other
	letters     int // in those, up to what is needed
}

func (m *moves) blockFrom(i, j int) block {
	const longestUnchanged = 2 * diff.Context
	b := block{old: i, shift: shiftBetween(m.olds[i].line().Text, m.news[j].line().Text)}
	for k := 0; k-b.length <= longestUnchanged && m.canFollow(i, j, k, k, b.shift); k++ {
		if m.olds[i+k].twin == none && m.news[j+k].twin == none {
			b.length = k + 1
			b.changed++
			if b.letters < leastMovedLetters {
				b.letters += countLetters(m.news[j+k].line().Text)
			}
		}
	}
	return b
}

// canFollow reports whether the lines at some distance from two others, in the same hunks, can be matched.
func (m *moves) canFollow(i, j, oldStep, newStep int, shift Shift) bool {
	if !isBeside(m.olds, i, oldStep) || !isBeside(m.news, j, newStep) {
		return false
	}
	old, now := &m.olds[i+oldStep], &m.news[j+newStep]
	if old.text != now.text || !old.isFree() || !now.isFree() || old.line() == now.line() {
		return false
	}
	return shiftBetween(old.line().Text, now.line().Text) == shift
}

func isBeside(sites []site, at, step int) bool {
	return at+step >= 0 && at+step < len(sites) && sites[at+step].hunk == sites[at].hunk
}

// shiftBetween is how the indentation of one line becomes that of another. Where no shift does that, as
// from tabs to spaces, it gives one that fails to replay.
func shiftBetween(before, after string) Shift {
	oldIndent, newIndent := indentOf(before), indentOf(after)
	if len(newIndent) >= len(oldIndent) {
		return Shift{Add: newIndent[:len(newIndent)-len(oldIndent)]}
	}
	return Shift{Remove: oldIndent[:len(oldIndent)-len(newIndent)]}
}

func countLetters(text string) (count int) {
	for _, b := range []byte(text) {
		if isWordByte(b) && b != '_' {
			count++
		}
	}
	return count
}

func (m *moves) pair(i, j int, shift Shift) {
	m.olds[i].match = int32(j)
	m.news[j].match = int32(i)
	m.news[j].shift = shift
}

// matchPastEdits carries each block on, forwards or backwards, over an edit to the lines beyond it.
func (m *moves) matchPastEdits(direction int) {
	for n := range m.news {
		j := n
		if direction < 0 {
			j = len(m.news) - 1 - n
		}
		if i := int(m.news[j].match); i != none {
			m.matchNext(i, j, direction)
		}
	}
}

// matchNext matches the nearest pair of equal lines past a matched pair. It steps only over changed lines,
// and then only to a line with some words in it.
func (m *moves) matchNext(i, j, direction int) {
	const reach, leastLetters = 4, 6
	shift := m.news[j].shift
	oldReach := min(editableBeside(m.olds, i, direction, reach)+1, reach)
	newReach := min(editableBeside(m.news, j, direction, reach)+1, reach)
	for distance := 2; distance <= oldReach+newReach; distance++ {
		for a := max(1, distance-newReach); a <= min(oldReach, distance-1); a++ {
			oldStep, newStep := a*direction, (distance-a)*direction
			if !m.canFollow(i, j, oldStep, newStep, shift) {
				continue
			}
			old, now := &m.olds[i+oldStep], &m.news[j+newStep]
			isChanged := old.twin == none && now.twin == none
			if isChanged && (distance == 2 || countLetters(now.line().Text) >= leastLetters) {
				m.pair(i+oldStep, j+newStep, shift)
				return
			}
		}
	}
}

// editableBeside counts the changed lines with no match that directly follow one, up to a limit.
func editableBeside(sites []site, at, direction, limit int) (count int) {
	for count < limit && isBeside(sites, at, (count+1)*direction) {
		if next := &sites[at+(count+1)*direction]; !next.isFree() || next.twin != none {
			break
		}
		count++
	}
	return count
}

// forget drops the matches that end in a file.
func (m *moves) forget(isForgotten func(*file) bool) {
	for j := range m.news {
		if now := &m.news[j]; now.match != none && isForgotten(now.file) {
			m.olds[now.match].match = none
			now.match = none
		}
	}
}

// movedInto counts, by file, the added lines that have an origin.
func (m *moves) movedInto() map[*file]int {
	counts := map[*file]int{}
	for _, now := range m.news {
		if now.match != none {
			counts[now.file]++
		}
	}
	return counts
}
