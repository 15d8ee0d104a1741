package files

import (
	"context"
	"image"

	"revq/tui/internal/ui"
)

// gallery is the pictures of an image's sides, next to each other, as they were last fitted to the screen.
type gallery struct {
	sides     []imageSide
	room      image.Point // that each had
	rows      [][]ui.Line // by side
	isFitting bool
}

// pictures keeps the room that they will take while they are being fitted, so that nothing jumps.
func (r *renderer) pictures(g *gallery) []ui.Line {
	const margin, gap, otherRows = 2, 2, 4 // the header, a remark, the captions and the gap below
	room := image.Pt((r.layout.width-1-margin)/len(g.sides)-gap, r.layout.height-otherRows)
	g.request(r.host, room)
	height := 0
	for _, side := range g.sides {
		if side.thumbnail != nil {
			height = max(height, side.thumbnail.Height(room))
		}
	}
	lines := make([]ui.Line, 1+height)
	for i, side := range g.sides {
		column := []ui.Line{ui.Text(ui.Accent, side.label).Add(ui.Faint, " "+side.facts)}
		if g.room == room && g.rows != nil {
			column = append(column, g.rows[i]...)
		}
		for y, line := range ui.Fill(column, len(lines)) {
			lines[y] = ui.Join(lines[y], line.Fit(max(room.X, 1)), ui.Space(gap))
		}
	}
	return ui.Prefix(ui.Space(margin), lines)
}

// request fits the pictures off the UI's goroutine, unless that is done or under way.
func (g *gallery) request(host ui.Host, room image.Point) {
	if g.isFitting || (g.room == room && g.rows != nil) {
		return
	}
	g.isFitting = true
	host.Go(func(context.Context) func() {
		rows := make([][]ui.Line, len(g.sides))
		for i, side := range g.sides {
			if side.thumbnail == nil {
				continue
			}
			for _, row := range side.thumbnail.Fit(room) {
				rows[i] = append(rows[i], ui.Picture(row))
			}
		}
		return func() {
			g.isFitting = false
			g.room = room
			g.rows = rows
		}
	})
}
