package ui

import (
	"slices"

	"revq/tui/internal/keys"
)

// Position is a row of the screen: an item, and a line of it.
type Position struct{ Item, Line int }

func (p Position) before(other Position) bool {
	return p.Item < other.Item || (p.Item == other.Item && p.Line < other.Line)
}

// Pager is a cursor in a list of items of any height. It asks only about the items near the screen,
// so its cost does not depend on how many there are.
type Pager struct {
	Cursor, Top Position
	Count       int
	HeightOf    func(item int) int // nil if every item is one line
	rows        int
	shown       []Position
	pinned      *Position // a Top that may leave blank rows at the end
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

// step gives the position some rows further on, or the nearest end.
func (p *Pager) step(at Position, rows int) Position {
	if p.Count == 0 {
		return Position{}
	}
	at = p.clamp(at)
	at.Line += rows
	for at.Line < 0 && at.Item > 0 {
		at.Item--
		at.Line += p.height(at.Item)
	}
	for at.Line >= p.height(at.Item) && at.Item < p.Count-1 {
		at.Line -= p.height(at.Item)
		at.Item++
	}
	return p.clamp(Position{at.Item, max(at.Line, 0)})
}

// Move moves the cursor by some rows.
func (p *Pager) Move(rows int) { p.Cursor = p.step(p.Cursor, rows) }

// Scroll moves the view and the cursor together.
func (p *Pager) Scroll(rows int) {
	p.Top = p.step(p.Top, rows)
	p.Cursor = p.step(p.Cursor, rows)
}

// Show puts the cursor on an item, with room around it if the view has to move.
func (p *Pager) Show(item int) {
	p.Cursor = p.clamp(Position{Item: item})
	if p.Cursor.before(p.Top) || p.step(p.Top, p.rows*3/4).before(p.Cursor) {
		p.Top = p.step(p.Cursor, -p.rows/3)
	}
}

// Follow moves the cursor to where its item now is, without moving it on the screen.
func (p *Pager) Follow(item int) {
	p.Top.Item = max(p.Top.Item+item-p.Cursor.Item, 0)
	p.Cursor.Item = item
}

// CursorY is the row of the screen that the cursor is on.
func (p *Pager) CursorY() int { return max(slices.Index(p.Visible(p.rows), p.Cursor), 0) }

// InView lists what is on screen, at the height that it last had.
func (p *Pager) InView() []Position { return p.Visible(p.rows) }

// Pin scrolls so that the cursor is on a row of the screen, even if that leaves blank rows at the end.
func (p *Pager) Pin(y int) {
	p.Top = p.step(p.Cursor, -y)
	p.pinned = new(p.Top)
}

var pagerActions = []keys.Action{
	keys.Down, keys.Up, keys.HalfDown, keys.HalfUp, keys.PageDown, keys.PageUp, keys.Top, keys.Bottom,
}

// Handlers are those of the keys that move.
func (p *Pager) Handlers() Handlers {
	move := func(press keys.Press) { p.Act(press) }
	handlers := make(Handlers, len(pagerActions))
	for i, action := range pagerActions {
		handlers[i] = Handler{Action: action, Run: move}
	}
	return handlers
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
		again = p.Cursor == visible[mouse.Y]
		p.Cursor = visible[mouse.Y]
	}
	return again
}

// Layout scrolls as Visible does, and keeps the result for Shown.
func (p *Pager) Layout(rows int) { p.shown = p.Visible(rows) }

// Shown lists what the last Layout put on screen.
func (p *Pager) Shown() []Position { return p.shown }

// Visible scrolls as little as will show the cursor, and lists what is then on screen.
func (p *Pager) Visible(rows int) []Position {
	p.rows = rows
	if p.Count == 0 || rows <= 0 {
		return nil
	}
	margin := min(2, (rows-1)/4)
	p.Cursor = p.clamp(p.Cursor)
	p.Top = p.clamp(p.Top)
	if latest := p.step(p.Cursor, -margin); latest.before(p.Top) {
		p.Top = latest
	} else if earliest := p.step(p.step(p.Cursor, margin), 1-rows); p.Top.before(earliest) {
		p.Top = earliest
	}
	if p.pinned == nil || *p.pinned != p.Top {
		p.pinned = nil
		p.Top = p.step(p.step(p.Top, rows-1), 1-rows) // leave no blank rows at the end
	}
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
		item = ((from+n*direction)%p.Count + p.Count) % p.Count
		if matches(item) {
			return item, true
		}
	}
	return 0, false
}
