package conversation

import (
	"slices"
	"strings"

	"revq/tui/internal/ui"
)

const (
	forward  = 1
	backward = -1
)

// search is what was last looked for.
type search struct {
	needle string
	// match is where it put the cursor. A text is drawn in the background, so its lines may yet move.
	match *ui.Position
}

func (t *Tab) searchFor(needle string) {
	t.search = search{needle: needle}
	t.findBlock(0, forward)
}

// searchOn goes to the next match: in the cursor's block if it has another, or else in a later one.
func (t *Tab) searchOn(direction int) {
	cursor := t.pager.Cursor
	lines := t.lines(cursor.Item)
	for line := cursor.Line + direction; line >= 0 && line < len(lines); line += direction {
		if t.matches(lines[line]) {
			t.pager.Cursor.Line = line
			return
		}
	}
	t.findBlock(cursor.Item+direction, direction)
}

func (t *Tab) matches(line ui.Line) bool {
	return t.search.needle != "" && ui.Holds(line.String(), t.search.needle)
}

func (t *Tab) findBlock(from, direction int) {
	needle := t.search.needle
	item, found := t.pager.Find(from, direction, func(i int) bool { return needle != "" && t.holds(i, needle) })
	if !found {
		t.host.Flash("No match for '" + needle + "'.")
		return
	}
	t.pager.Show(item)
	if t.uncover(item) {
		t.findBlock(item, forward)
		return
	}
	t.moveToMatch(direction)
}

// holds looks at what a block shows, and at what it would once it was opened.
func (t *Tab) holds(item int, needle string) bool {
	b := t.blocks[item]
	if b.text == "" && b.subject.Message == nil && b.shut == nil {
		return slices.ContainsFunc(t.lines(item), t.matches)
	}
	if ui.Holds(b.text, needle) || (b.subject.Message != nil && t.Board.Holds(b.subject.Message, needle)) {
		return true
	}
	return b.shut != nil && slices.ContainsFunc(b.shut(), func(inner block) bool {
		message := inner.subject.Message
		return ui.Holds(inner.text, needle) || (message != nil && t.Board.Holds(message, needle))
	})
}

// uncover opens whatever hides a block's match. It reports whether the match is then in a block of its own.
func (t *Tab) uncover(item int) bool {
	b := t.blocks[item]
	switch {
	case b.shut != nil && b.subject.Thread != nil:
		t.Board.SetFolded(b.subject.Thread, false)
		return true
	case b.shut != nil:
		t.setUnfolded(b.key, true)
		return true
	case slices.ContainsFunc(t.lines(item), t.matches):
	case b.subject.Message != nil:
		t.Board.Open(b.subject.Message)
	case b.folds:
		t.setUnfolded(b.key, true)
	}
	return false
}

// moveToMatch moves within the cursor's block to its first or last line that matches.
func (t *Tab) moveToMatch(direction int) {
	lines := t.lines(t.pager.Cursor.Item)
	var matching []int
	for i := range lines {
		if t.matches(lines[i]) || t.wrapsMatch(lines[i:]) {
			matching = append(matching, i)
		}
	}
	if direction == backward {
		slices.Reverse(matching)
	}
	if len(matching) > 0 {
		t.pager.Cursor.Line = matching[0]
	}
	t.search.match = new(t.pager.Cursor)
}

// wrapsMatch reports whether a match begins on the first of some lines, and ends on the second.
func (t *Tab) wrapsMatch(lines []ui.Line) bool {
	if len(lines) < 2 || t.matches(lines[1]) {
		return false
	}
	joined := strings.TrimRight(lines[0].String(), " ") + " " + strings.TrimLeft(lines[1].String(), " │")
	return ui.Holds(joined, t.search.needle)
}

// stayOnMatch finds the match again if its block is now drawn otherwise, until the user moves on.
func (t *Tab) stayOnMatch() {
	cursor := t.pager.Cursor
	if t.search.match == nil || *t.search.match != cursor {
		t.search.match = nil
		return
	}
	if lines := t.lines(cursor.Item); cursor.Line >= len(lines) || !t.matches(lines[cursor.Line]) {
		t.pager.Cursor.Line = 0
		t.moveToMatch(forward)
	}
}
