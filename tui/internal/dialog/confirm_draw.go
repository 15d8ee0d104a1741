package dialog

import (
	"fmt"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

func (c *confirmation) Hints() (hints []ui.Hint) {
	switch {
	case c.refusal != nil, !c.ready:
	case c.offer.NeedsForce:
		hints = ui.Hints(keys.ForceYes)
	default:
		hints = ui.Hints(keys.Yes)
	}
	if c.takesMessage() && c.refusal == nil {
		hints = append(hints, c.messageHint())
	}
	if len(c.offer.Choices) > 1 {
		hints = append(hints, ui.Hint{Action: keys.NextChoice})
	}
	if c.Toggle != "" && c.refusal == nil {
		hints = append(hints, ui.Hint{Action: keys.Toggle, Word: c.Toggle})
	}
	if c.hasPlaces() {
		hints = append(hints, ui.Hint{Action: keys.GoToPlace})
	}
	return append(hints, ui.Hint{Action: keys.Cancel})
}

func (c *confirmation) messageHint() ui.Hint {
	if c.offer.Message != "" {
		return ui.Hint{Action: keys.Message, Word: "edit the message"}
	}
	return ui.Hint{Action: keys.Message}
}

func (c *confirmation) rows() []Row {
	switch {
	case !c.ready && c.early != "":
		return RowsOf(ui.Text(ui.Faint, "Checking, and sending if nothing is at stake…"))
	case !c.ready:
		return RowsOf(ui.Text(ui.Faint, "Checking what is at stake…"))
	case c.refusal != nil:
		return RowsOf(ui.Text(ui.Bad, "✗ "+c.refusal.Error()))
	}
	return append(RowsOf(c.offer.Lines...), c.offer.Rows...)
}

func (c *confirmation) body(width int) []ui.Line {
	rows := c.rows()
	if len(c.offer.Choices) > 1 {
		choices := make([]ui.Line, len(c.offer.Choices))
		for i, choice := range c.offer.Choices {
			choices[i] = ui.Text(ui.Faint, "○ "+choice)
			if i == c.options.Choice {
				choices[i] = ui.Text(ui.Title, "● "+choice)
			}
		}
		rows = append(rows, RowsOf(ui.JoinWith("  ", choices...))...)
	}
	var wrapped []ui.Line
	for _, row := range rows {
		if row.Lead.Width() > width*2/3 { // too narrow to wrap beside it
			row = RowsOf(ui.Join(row.Lead, row.Text))[0]
		}
		wrapped = append(wrapped, ui.Hang(row.Lead, row.Text, width)...)
	}
	if c.ready && c.refusal == nil {
		wrapped = append(wrapped, ui.Prefix(ui.Text(ui.Accent, "┃ "), ui.AsTyped(c.offer.Message, width-2))...)
	}
	return wrapped
}

func (c *confirmation) drawRemark(width int) []ui.Line {
	if c.remark == "" {
		return nil
	}
	return ui.Text(ui.Alarm, c.remark).Wrap(width - 2)
}

// room is the rows that are left for the body.
func (c *confirmation) room(width, height int) int {
	const titleAndGap = 2
	return max(height-titleAndGap-len(c.Subject)-len(c.drawRemark(width)), 2)
}

// Layout keeps the place while another offer is prepared, since the choices are at the end.
func (c *confirmation) Layout(width, height int) {
	if !c.ready {
		return
	}
	furthest := 0
	if hidden := len(c.body(width-2)) - c.room(width, height); hidden > 0 {
		furthest = hidden + 1 // one row says what is out of view
	}
	c.scroll = max(min(c.scroll, furthest), 0)
	if c.scroll == furthest {
		c.isRead = true
	}
	if c.isRead && c.remark == readOnRemark {
		c.remark = ""
	}
}

// window is the part of a body that is too tall, with a row to say so.
func (c *confirmation) window(body []ui.Line, room int) []ui.Line {
	start := max(min(c.scroll, len(body)-room+1), 0)
	end := start + room - 1
	if end == len(body) {
		above := fmt.Sprintf("… %s above (%s scrolls)", pr.Plural(start, "line"), c.host.Key(keys.ScrollUp))
		return append([]ui.Line{ui.Text(ui.Faint, above)}, body[start:]...)
	}
	rest := pr.Plural(len(body)-end, "more line")
	below := fmt.Sprintf("… %s below (%s scrolls)", rest, c.host.Key(keys.ScrollDown))
	return append(body[start:end], ui.Text(ui.Warn, below))
}

func (c *confirmation) Draw(width, height int) []ui.Line {
	body := c.body(width - 2)
	if room := c.room(width, height); len(body) > room {
		body = c.window(body, room)
	}
	lines := []ui.Line{ui.Rule(ui.Text(ui.Title, c.Title), width)}
	lines = append(lines, ui.Prefix(ui.Space(1), slices.Concat(c.Subject, body, c.drawRemark(width)))...)
	return append(lines, ui.Line{})
}
