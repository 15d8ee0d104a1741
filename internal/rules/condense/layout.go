package condense

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// foldLayout covers the lines whose tokens stay the same. It needs a file's whole text, since a patch
// does not tell whether it starts inside a string or a comment.
func (w *work) foldLayout() {
	for _, f := range w.files {
		syntax := languageOf(f.Path)
		if f.isClosed || syntax == nil || syntax != languageOf(f.OldPath) || !mayHaveLayout(f) {
			continue
		}
		after, ok := w.head(f)
		if !ok || !f.New.Exists() || isNew(f.File) {
			continue
		}
		before := oldText(f, after)
		if interpreterOf(before) != interpreterOf(after) {
			continue
		}
		folder := layoutFolder{work: w, file: f, old: newSideLexer(syntax, before), now: newSideLexer(syntax, after)}
		for r := range f.openRuns() {
			folder.foldRun(r)
		}
	}
}

// interpreterOf gives a script's "#!" line, which works only as the very start of the file.
func interpreterOf(text string) string {
	if !strings.HasPrefix(text, "#!") {
		return ""
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// oldText undoes a file's hunks on its new side.
func oldText(f *file, head string) string {
	var text strings.Builder
	text.Grow(len(head))
	number := 1 // of the line that head starts with
	skipLine := func() (line string) {
		line, head, _ = strings.Cut(head, "\n")
		number++
		return line
	}
	for _, hunk := range f.hunks {
		for number < hunk.NewStart && head != "" {
			text.WriteString(skipLine())
			text.WriteByte('\n')
		}
		for _, line := range hunk.Lines {
			if line.Op != diff.Delete {
				skipLine()
			}
			if line.Op != diff.Add {
				text.WriteString(rawText(line.Line))
			}
		}
	}
	return text.String() + head
}

// mayHaveLayout is a quick look that spares most files the lexer: some run is all blank, or one of its
// added lines starts like one of its deleted lines.
func mayHaveLayout(f *file) bool {
	for r := range f.openRuns() {
		starts := map[string]bool{}
		isAllBlank := true
		for _, line := range r.lines {
			text := strings.TrimSpace(line.Text)
			if text == "" {
				continue
			}
			isAllBlank = false
			start := text[:tokenEnd(text, 0)]
			if line.Op == diff.Add && starts[start] {
				return true
			}
			starts[start] = starts[start] || line.Op == diff.Delete
		}
		if isAllBlank {
			return true
		}
	}
	return false
}

// sideLexer reads one side of a file, only as far as it is asked to.
type sideLexer struct {
	lexer
	unread string
	number int // of the last line read
}

func newSideLexer(syntax *language, text string) *sideLexer {
	return &sideLexer{lexer: lexer{language: syntax}, unread: text}
}

// line lexes the line with a number, which is past the last one asked for.
func (s *sideLexer) line(number int) lexedLine {
	for {
		var text string
		text, s.unread, _ = strings.Cut(s.unread, "\n")
		s.number++
		if s.number >= number {
			return s.lex(text)
		}
		s.advance(text)
	}
}

// side lexes the deleted or the added lines of a run.
func (s *sideLexer) side(lines []*Line) layoutSide {
	lexed := make([]lexedLine, len(lines))
	for i, line := range lines {
		lexed[i] = s.line(max(line.Old, line.New)) // a changed line has only one of the two
	}
	return layoutSide{lines, lexed}
}

// layoutFolder folds the layout of one file.
type layoutFolder struct {
	*work
	file     *file
	old, now *sideLexer
	id       FoldID // once it has covered something
}

// layoutSide is one side of a run.
type layoutSide struct {
	lines []*Line
	lexed []lexedLine
}

func (l *layoutFolder) foldRun(r run) {
	old := l.old.side(r.shown(diff.Delete))
	now := l.now.side(r.shown(diff.Add))
	isShifted := l.old.lines == opensAStatement && shiftsAStatement(old, now)
	oldDone, newDone := 0, 0
	for _, same := range sameTokens(old.lexed, now.lexed) {
		// Such lines shift with their statement, and to take them would cut its block into bits.
		if isShifted && old.lexed[same.oldStart].start.brackets > 0 && same.isOnlyIndented(old, now) {
			continue
		}
		l.coverIfEmpty(old.slice(oldDone, same.oldStart), now.slice(newDone, same.newStart))
		l.cover(slices.Concat(old.lines[same.oldStart:same.oldEnd], now.lines[same.newStart:same.newEnd]))
		oldDone = same.oldEnd
		newDone = same.newEnd
	}
	l.coverIfEmpty(old.slice(oldDone, len(old.lines)), now.slice(newDone, len(now.lines)))
	r.interleave()
}

// shiftsAStatement reports whether a line that starts a statement is on both sides, at different depths.
func shiftsAStatement(old, now layoutSide) bool {
	indents := map[string]string{}
	for i, line := range old.lines {
		if old.lexed[i].start == (lexState{}) && old.lexed[i].tokens != "" {
			indents[strings.TrimSpace(line.Text)] = indentOf(line.Text)
		}
	}
	return slices.ContainsFunc(now.lines, func(line *Line) bool {
		indent, isOnBoth := indents[strings.TrimSpace(line.Text)]
		return isOnBoth && indent != indentOf(line.Text)
	})
}

func (e edit) isOnlyIndented(old, now layoutSide) bool {
	return slices.EqualFunc(old.lines[e.oldStart:e.oldEnd], now.lines[e.newStart:e.newEnd], func(a, b *Line) bool {
		return strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text)
	})
}

func (s layoutSide) slice(from, to int) layoutSide {
	return layoutSide{s.lines[from:to], s.lexed[from:to]}
}

// coverIfEmpty covers a stretch that has nothing but blank lines that mean nothing. Those beside a real
// edit stay with it.
func (l *layoutFolder) coverIfEmpty(old, now layoutSide) {
	hasMeaning := func(line lexedLine) bool { return line.tokens != "" || line.start != line.end || line.end.isLost }
	if !slices.ContainsFunc(old.lexed, hasMeaning) && !slices.ContainsFunc(now.lexed, hasMeaning) {
		l.cover(slices.Concat(old.lines, now.lines))
	}
}

func (l *layoutFolder) cover(lines []*Line) {
	if len(lines) == 0 {
		return
	}
	if l.id == 0 {
		fold := Fold{Kind: Layout}
		fold.setExample(l.file, lines)
		l.id = l.addFold(fold)
	}
	l.coverTogether(l.id, lines...)
}

// sameTokens finds, in order, the stretches of lines that have the same tokens on both sides.
func sameTokens(old, now []lexedLine) (found []edit) {
	const tries = 8
	starts := map[string][]int{}
	for j, line := range now {
		if line.tokens != "" {
			starts[firstWord(line)] = append(starts[firstWord(line)], j)
		}
	}
	oldDone, newDone := 0, 0
	for i := 0; i < len(old); i = max(i+1, oldDone) {
		candidates := starts[firstWord(old[i])]
		from, _ := slices.BinarySearch(candidates, newDone)
		for _, j := range candidates[from:min(from+tries, len(candidates))] {
			same, ok := stretchFrom(old, now, i, j)
			// A lone brace far ahead is no reason to skip the lines before it.
			isWorthTheJump := j-newDone <= i-oldDone+2 || countLetters(old[i].tokens) > 3
			if ok && isWorthTheJump && replaysLayout(old[i:same.oldEnd], now[j:same.newEnd]) {
				found = append(found, same)
				oldDone = same.oldEnd
				newDone = same.newEnd
				break
			}
		}
	}
	return found
}

// firstWord is a line's tokens up to the first that is not the start of a statement.
func firstWord(line lexedLine) string {
	end := 0
	for token := range strings.SplitAfterSeq(line.tokens, "\x00") {
		end += len(token)
		if !strings.HasPrefix(token, "\n") {
			break
		}
	}
	return line.tokens[:end]
}

// stretchFrom takes lines from whichever side is behind, until both end at the same token.
func stretchFrom(old, now []lexedLine, i, j int) (stretch edit, ok bool) {
	const longest = 200 // lines, so that a failure costs little
	stretch = edit{i, i + 1, j, j + 1}
	oldRest, newRest := old[i].tokens, now[j].tokens
	for range longest {
		common := min(len(oldRest), len(newRest))
		if oldRest[:common] != newRest[:common] {
			break
		}
		oldRest = oldRest[common:]
		newRest = newRest[common:]
		switch {
		case oldRest == "" && newRest == "":
			return stretch, true
		case oldRest == "" && stretch.oldEnd < len(old):
			oldRest = old[stretch.oldEnd].tokens
			stretch.oldEnd++
		case newRest == "" && stretch.newEnd < len(now):
			newRest = now[stretch.newEnd].tokens
			stretch.newEnd++
		default:
			return stretch, false
		}
	}
	return stretch, false
}
