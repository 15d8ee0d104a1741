package condense

import (
	"math"
	"slices"
	"strings"
)

// A shift that replays may still change what a program does. The lines where it may are pinned: they
// are taken out of their block, and left to read at both ends.

// pinMeaningfulShifts reports whether it pinned any line.
func (w *work) pinMeaningfulShifts(m *moves, blocks []move) bool {
	isOldOpened, isNewOpened := underChangedOpeners(m.olds), underChangedOpeners(m.news)
	inStrings := map[*file]map[int]bool{}
	var pinned []int
	for _, b := range blocks {
		first := &m.news[b.news[0]]
		f := first.file
		if indentHasMeaning(f.Path) && m.changesShiftAt(b.news[0]) {
			pinned = append(pinned, b.news[0])
		}
		if first.shift == (Shift{}) {
			continue
		}
		if inStrings[f] == nil {
			inStrings[f] = w.linesInStrings(f)
		}
		needsOpener := b.isInPlace && indentHasMeaning(f.Path)
		for _, j := range b.news {
			now := &m.news[j]
			hasOpener := isNewOpened[j]
			if now.shift.Remove != "" {
				hasOpener = isOldOpened[now.match]
			}
			if inStrings[f][now.line().New] || (needsOpener && !hasOpener) {
				pinned = append(pinned, j)
			}
		}
	}
	for _, j := range pinned {
		m.pin(j)
	}
	return len(pinned) > 0
}

func (m *moves) pin(j int) {
	if now := &m.news[j]; now.match != none {
		now.isPinned = true
		m.olds[now.match].isPinned = true
		m.unpair(j)
	}
}

func indentHasMeaning(path string) bool {
	syntax := languageOf(path)
	return syntax == nil || syntax.lines == opensAStatement
}

// changesShiftAt reports whether a line still follows the one before it, but at another depth.
func (m *moves) changesShiftAt(j int) bool {
	now := &m.news[j]
	if !isBeside(m.news, j, -1) || !isBeside(m.olds, int(now.match), -1) {
		return false
	}
	previous := &m.news[j-1]
	return previous.match == now.match-1 && previous.shift != now.shift
}

// underChangedOpeners finds the lines that are nested in a changed line, with only changed lines between.
// Such a line, as an "if" that is added, is the reason for their shift. With none, the shift is the edit.
func underChangedOpeners(sites []site) []bool {
	isOpened := make([]bool, len(sites))
	least := math.MaxInt // of the indents since the last line that stayed
	for i := range sites {
		s := &sites[i]
		if !isBeside(sites, i, -1) {
			least = math.MaxInt
		}
		text := s.line().Text
		hasStayed := s.twin != none && s.match == none
		switch {
		case hasStayed && hasLetter(text): // git also pairs up stray brackets
			least = math.MaxInt
		case !hasStayed && !s.line().IsFolded():
			isOpened[i] = len(indentOf(text)) > least
			least = min(least, len(indentOf(text)))
		}
	}
	return isOpened
}

// linesInStrings finds, by number, the lines of a file's new side whose indentation is part of a string.
// A docstring is not counted. Without the whole file, each hunk is taken to start in code.
func (w *work) linesInStrings(f *file) map[int]bool {
	found := map[int]bool{}
	reader := lexer{language: languageOf(f.Path)}
	if reader.language == nil {
		return found
	}
	head := w.headOf(f)
	if !mayHaveLongStrings(head.text) {
		return found
	}
	index, previous := 0, 0
	isDocstring := false
	for text := range strings.Lines(head.text) {
		number := head.numberOf(index)
		if reader.isLost || number != previous+1 {
			reader.lexState = lexState{}
		}
		if reader.closer == "" {
			isDocstring = reader.opensDocstring(text)
		} else if !isDocstring {
			found[number] = true
		}
		reader.advance(strings.TrimSuffix(text, "\n"))
		index++
		previous = number
	}
	return found
}

// mayHaveLongStrings is a quick look that spares most files the lexer.
func mayHaveLongStrings(text string) bool {
	signs := []string{`"""`, "'''", "`", `R"`, "\\\n", "\\\r\n"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// opensDocstring reports whether the next line is a statement that starts with a long string.
func (l *lexer) opensDocstring(text string) bool {
	if l.lines != opensAStatement || l.brackets > 0 || l.isContinued {
		return false
	}
	text = strings.TrimLeft(text, " \trRuU")
	return strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, `'''`)
}
