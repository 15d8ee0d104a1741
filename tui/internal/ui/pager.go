package ui

import "revq/tui/internal/keys"

// Position is a row of the screen: an item, and a line of it.
type Position struct{ Item, Line int }

func (p Position) before(other Position) bool {
	return p.Item < other.Item || p.Item == other.Item && p.Line < other.Line
}

// Pager is a cursor in a list of items of any height. It asks only about the items near the screen,
// so its cost does not depend on how many there are.
type Pager struct {
	Cursor, Top Position
	Count       int
	HeightOf    func(item int) int // nil if every item is one line
	rows        int
}

func (p *Pager) height(item int) int {
	if p.HeightOf == nil {
		return 1
	}
	return max(p.HeightOf(item), 1)
}

func (p *Pager) clamp(at Position) Position {
	switch {
	case p.Count == 0:
		return Position{}
	case at.Item >= p.Count:
		return Position{p.Count - 1, p.height(p.Count-1) - 1}
	}
	at.Item = max(at.Item, 0)
	return Position{at.Item, min(at.Line, p.height(at.Item)-1)}
}

func (p *Pager) step(at Position, rows int) Position {
	if at = p.clamp(at); p.Count == 0 {
		return at
	}
	for at.Line += rows; at.Line < 0 && at.Item > 0; at.Line += p.height(at.Item) {
		at.Item--
	}
	for ; at.Line >= p.height(at.Item) && at.Item < p.Count-1; at.Item++ {
		at.Line -= p.height(at.Item)
	}
	return p.clamp(Position{at.Item, max(at.Line, 0)})
}

// Move moves the cursor by some rows.
func (p *Pager) Move(rows int) { p.Cursor = p.step(p.Cursor, rows) }

// Scroll moves the view and the cursor together.
func (p *Pager) Scroll(rows int) { p.Top, p.Cursor = p.step(p.Top, rows), p.step(p.Cursor, rows) }

// Show puts the cursor on an item, with room around it if the view has to move.
func (p *Pager) Show(item int) {
	p.Cursor = p.clamp(Position{Item: item})
	if p.Cursor.before(p.Top) || p.step(p.Top, p.rows*3/4).before(p.Cursor) {
		p.Top = p.step(p.Cursor, -p.rows/3)
	}
}

// Follow moves the cursor to where its item now is, without moving it on the screen.
func (p *Pager) Follow(item int) {
	p.Top.Item, p.Cursor.Item = max(p.Top.Item+item-p.Cursor.Item, 0), item
}

// Act deals with the keys that move.
func (p *Pager) Act(press keys.Press) bool {
	switch press.Action {
	case keys.Down:
		p.Move(1)
	case keys.Up:
		p.Move(-1)
	case keys.HalfDown:
		p.Scroll(max(p.rows/2, 1))
	case keys.HalfUp:
		p.Scroll(-max(p.rows/2, 1))
	case keys.PageDown:
		p.Scroll(max(p.rows-1, 1))
	case keys.PageUp:
		p.Scroll(-max(p.rows-1, 1))
	case keys.Top:
		p.Cursor = Position{}
	case keys.Bottom:
		p.Cursor = p.clamp(Position{Item: p.Count})
	default:
		return false
	}
	return true
}

// HandleMouse scrolls, or moves the cursor to a clicked row. It reports a click on the row that had the cursor.
func (p *Pager) HandleMouse(mouse Mouse) (again bool) {
	if mouse.Wheel != 0 {
		p.Scroll(mouse.Wheel)
	} else if visible := p.Visible(p.rows); mouse.Y >= 0 && mouse.Y < len(visible) {
		again, p.Cursor = p.Cursor == visible[mouse.Y], visible[mouse.Y]
	}
	return again
}

// Visible scrolls as little as will show the cursor, and lists what is then on screen.
func (p *Pager) Visible(rows int) []Position {
	if p.rows = rows; p.Count == 0 || rows <= 0 {
		return nil
	}
	margin := min(2, (rows-1)/4)
	p.Cursor, p.Top = p.clamp(p.Cursor), p.clamp(p.Top)
	if latest := p.step(p.Cursor, -margin); latest.before(p.Top) {
		p.Top = latest
	} else if earliest := p.step(p.step(p.Cursor, margin), 1-rows); p.Top.before(earliest) {
		p.Top = earliest
	}
	p.Top = p.step(p.step(p.Top, rows-1), 1-rows) // leave no blank rows at the end
	visible := []Position{p.Top}
	for len(visible) < rows {
		last := visible[len(visible)-1]
		next := p.step(last, 1)
		if next == last {
			break
		}
		visible = append(visible, next)
	}
	return visible
}

// Find returns the nearest item that matches, from one on in a direction, going round the end.
func (p *Pager) Find(from, direction int, matches func(item int) bool) (item int, found bool) {
	for n := range p.Count {
		if item = ((from+n*direction)%p.Count + p.Count) % p.Count; matches(item) {
			return item, true
		}
	}
	return 0, false
}
