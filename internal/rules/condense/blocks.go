package condense

import (
	"slices"

	"revq/internal/rules/diff"
)

// Piece is what opens as one: a fold within a file, or one end of a move.
type Piece struct {
	Fold  FoldID
	IsOld bool // the end that moved lines left
}

// BlockKind is what a block is.
type BlockKind uint8

// The kinds of block.
const (
	Title BlockKind = iota // of some lines that do not follow those before
	Code
	Collapsed // folded lines, behind one row
	Open      // the row above the lines of a piece that has been opened
)

// Block is a part of a file as it is drawn.
type Block struct {
	Kind BlockKind
	// Lines are those of Code, where one that is still folded stands as context. Of Collapsed, they are
	// what it hides. A Title and an Open have the line that follows them.
	Lines   []Line
	Hidden  []Line  // of Code: the old forms of its folded lines
	Pieces  []Piece // of Collapsed and Open
	Section string  // of a Title
}

// View says how a file is to be drawn.
type View struct {
	IsOpen  map[Piece]bool
	Context int // the lines around what is shown
}

// PieceOf names the piece that a folded line is in.
func (d *Diff) PieceOf(line *Line) Piece {
	return Piece{Fold: line.Fold, IsOld: line.Op == diff.Delete && d.Fold(line.Fold).Kind == Moved}
}

// Blocks cuts one of the diff's files into what is drawn and what is folded.
func (d *Diff) Blocks(f *File, view View) []Block {
	c := &cutter{diff: d, view: view, isAnnounced: map[Piece]bool{}}
	for _, hunk := range f.Hunks {
		c.addHunk(hunk)
	}
	return c.blocks
}

// cutter makes blocks.
type cutter struct {
	diff        *Diff
	view        View
	blocks      []Block
	isAnnounced map[Piece]bool // the open pieces that have had their row
}

func (c *cutter) addHunk(hunk Hunk) {
	lines := c.withOpenPieces(hunk.Lines)
	isDrawn := c.drawnLines(lines)
	isContext := map[int32]bool{}
	for i, line := range lines {
		if isDrawn[i] && line.IsFolded() && line.Group != 0 {
			isContext[line.Group] = true
		}
	}
	needsTitle := true
	for i := range lines {
		line := &lines[i]
		switch {
		case isDrawn[i]:
			if needsTitle {
				c.blocks = append(c.blocks, Block{Kind: Title, Lines: lines[i : i+1], Section: hunk.Section})
			}
			needsTitle = false
			c.draw(line)
		case line.Op == diff.Delete && isContext[line.Group] && !needsTitle && c.last().Kind == Code:
			c.last().Hidden = append(c.last().Hidden, *line)
		case line.IsFolded():
			c.hide(line)
		default:
			needsTitle = needsTitle || !isBlank(line.Text)
		}
	}
}

// withOpenPieces leaves out what a copy or a reading brought in, once that is open: the file's own diff is then shown.
func (c *cutter) withOpenPieces(lines []Line) []Line {
	if len(c.view.IsOpen) == 0 {
		return lines
	}
	kept := make([]Line, 0, len(lines))
	for _, line := range lines {
		if !line.IsOwn() && c.view.IsOpen[Piece{Fold: line.Origin.Fold}] && c.diff.Fold(line.Origin.Fold).isOfWholeFile() {
			if line.Op == diff.Delete {
				continue
			}
			line = Line{Line: line.Line}
			line.Op = diff.Keep
		}
		kept = append(kept, line)
	}
	return kept
}

func (f *Fold) isOfWholeFile() bool { return f.Kind == Copy || f.Kind == Read }

// IsBlock reports whether the fold is of lines that moved or were indented.
func (f *Fold) IsBlock() bool { return f.Kind == Moved || f.Kind == Indented }

func (c *cutter) isOpen(line *Line) bool {
	return line.IsFolded() && c.view.IsOpen[c.diff.PieceOf(line)]
}

// drawnLines finds what is shown, what is open, and the context of those and of each block's new place.
func (c *cutter) drawnLines(lines []Line) []bool {
	isDrawn := make([]bool, len(lines))
	for i := range lines {
		line := &lines[i]
		if line.IsShown() || c.isOpen(line) {
			isDrawn[i] = true
			c.addContext(lines, isDrawn, i, -1)
			c.addContext(lines, isDrawn, i, +1)
		}
	}
	c.addBlockContext(lines, isDrawn)
	c.addOriginContext(lines, isDrawn)
	c.addLoneLines(lines, isDrawn)
	return isDrawn
}

// addOriginContext shows what each moved block has left, which may be a guard or a class.
func (c *cutter) addOriginContext(lines []Line, isDrawn []bool) {
	isSeen := map[FoldID]bool{}
	for i := range lines {
		if line := &lines[i]; line.IsFolded() && c.diff.PieceOf(line).IsOld && !isSeen[line.Fold] {
			isSeen[line.Fold] = true
			drawUnchanged(lines, isDrawn, i, -1)
		}
	}
}

// addLoneLines draws a line of a copy or a reading that would have a row to itself.
func (c *cutter) addLoneLines(lines []Line, isDrawn []bool) {
	for i := 1; i+1 < len(lines); i++ {
		line := &lines[i]
		isLone := line.IsFolded() && line.Op == diff.Add && isDrawn[i-1] && isDrawn[i+1]
		if isLone && c.diff.Fold(line.Fold).isOfWholeFile() {
			isDrawn[i] = true
		}
	}
}

// addContext draws the lines beside one that are in the intermediate text, as far as they may stand as context.
func (c *cutter) addContext(lines []Line, isDrawn []bool, from, direction int) {
	inside := c.blockAround(lines, from)
	left := c.view.Context
	for at := from + direction; at >= 0 && at < len(lines) && left > 0; at += direction {
		line := &lines[at]
		if line.IsShown() || c.isOpen(line) {
			return
		}
		if line.IsFolded() && !c.mayBeContext(line, inside) {
			return
		}
		if line.Op != diff.Delete {
			isDrawn[at] = true
			left--
		}
	}
}

// blockAround is the moved or indented block whose line comes before this run of shown lines, if the run is in it.
func (c *cutter) blockAround(lines []Line, at int) FoldID {
	line := &lines[at]
	if !line.IsOwn() {
		return line.Origin.Fold
	}
	for _, before := range slices.Backward(lines[max(at-2*longestEdit, 0):at]) {
		if !before.IsFolded() || before.Op != diff.Add {
			continue
		}
		if fold := c.diff.Fold(before.Fold); fold.IsBlock() && line.New != 0 && line.New < fold.At.Line+fold.Length {
			return before.Fold
		}
		break
	}
	return 0
}

// mayBeContext is false where a row must tell of the fold: for a repeat, and for a block's start and outside.
func (c *cutter) mayBeContext(line *Line, inside FoldID) bool {
	fold := c.diff.Fold(line.Fold)
	if fold.IsBlock() {
		return line.Fold == inside && (line.Op == diff.Delete || line.New > fold.At.Line)
	}
	return fold.Kind != Repeat && (line.Op == diff.Add || line.Group != 0)
}

// addBlockContext shows where each block has landed, and of one that was indented, how far that goes.
func (c *cutter) addBlockContext(lines []Line, isDrawn []bool) {
	const tail = 2
	ends := map[FoldID][2]int{}
	for i := range lines {
		line := &lines[i]
		if !line.IsFolded() || line.Op != diff.Add || !c.diff.Fold(line.Fold).IsBlock() {
			continue
		}
		first, isKnown := ends[line.Fold]
		if !isKnown {
			first[0] = i
		}
		ends[line.Fold] = [2]int{first[0], i}
		fold := c.diff.Fold(line.Fold)
		isInTail := line.New > fold.At.Line && line.New >= fold.At.Line+fold.Length-tail
		isDrawn[i] = isDrawn[i] || (fold.Kind == Indented && isInTail)
	}
	for _, end := range ends {
		drawUnchanged(lines, isDrawn, end[0], -1)
		drawUnchanged(lines, isDrawn, end[1], +1)
	}
}

// drawUnchanged draws the nearest unchanged lines beside one, past any folded deletions.
func drawUnchanged(lines []Line, isDrawn []bool, from, direction int) {
	const wanted, farthest = 2, 1000
	count := 0
	for step := 1; step < farthest && count < wanted; step++ {
		at := from + step*direction
		if at < 0 || at == len(lines) || lines[at].Op == diff.Add || lines[at].IsShown() {
			return
		}
		if lines[at].Op == diff.Keep {
			isDrawn[at] = true
			count++
		}
	}
}

func (c *cutter) last() *Block { return &c.blocks[len(c.blocks)-1] }

func (c *cutter) draw(line *Line) {
	drawn := *line
	if c.isOpen(line) {
		piece := c.diff.PieceOf(line)
		if !c.isAnnounced[piece] {
			c.isAnnounced[piece] = true
			c.blocks = append(c.blocks, Block{Kind: Open, Lines: []Line{*line}, Pieces: []Piece{piece}})
		}
		drawn.Fold = 0
	}
	if c.last().Kind != Code {
		c.blocks = append(c.blocks, Block{Kind: Code})
	}
	c.last().Lines = append(c.last().Lines, drawn)
}

// hide puts a line behind the row before it, unless either is of a block, which has a row of its own.
func (c *cutter) hide(line *Line) {
	piece := c.diff.PieceOf(line)
	if len(c.blocks) == 0 || !c.mayJoin(c.last(), piece) {
		c.blocks = append(c.blocks, Block{Kind: Collapsed})
	}
	row := c.last()
	row.Lines = append(row.Lines, *line)
	if !slices.Contains(row.Pieces, piece) {
		row.Pieces = append(row.Pieces, piece)
	}
}

func (c *cutter) mayJoin(row *Block, piece Piece) bool {
	const mostPieces = 20
	if row.Kind != Collapsed {
		return false
	}
	if slices.Contains(row.Pieces, piece) {
		return true
	}
	hasBlock := c.diff.Fold(piece.Fold).IsBlock() || c.diff.Fold(row.Pieces[0].Fold).IsBlock()
	return !hasBlock && len(row.Pieces) < mostPieces
}

// Expand gives a file as one hunk, with all its unchanged lines, taken from its new side.
func (f *File) Expand(head string) *File {
	var lines []Line
	unchanged := diff.Align(head, head)
	next, offset := 1, 0 // the next line of the new side, and how far the old side's numbers are ahead
	fill := func(until int) {
		for ; next < until && next <= len(unchanged); next++ {
			line := unchanged[next-1]
			line.Old = next + offset
			lines = append(lines, Line{Line: line})
		}
	}
	for _, hunk := range f.Hunks {
		fill(hunk.NewStart)
		lastOld := hunk.OldStart - 1
		for _, line := range hunk.Lines {
			lastOld = max(lastOld, line.Old)
			next = max(next, line.New+1)
		}
		lines = append(lines, hunk.Lines...)
		offset = lastOld + 1 - next
	}
	fill(len(unchanged) + 1)
	return &File{Reading: f.Reading, Hunks: []Hunk{{OldStart: 1, NewStart: 1, Lines: lines}}}
}
