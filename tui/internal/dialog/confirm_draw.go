package dialog

import (
	"fmt"
	"slices"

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
		hints = append(hints, ui.Hint{Action: keys.Message})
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

func (c *confirmation) body(width int) []ui.Line {
	lines := append([]ui.Line{}, c.offer.Lines...)
	switch {
	case !c.ready && c.early != "":
		lines = []ui.Line{ui.Text(ui.Faint, "Checking, and sending if nothing is at stake…")}
	case !c.ready:
		lines = []ui.Line{ui.Text(ui.Faint, "Checking what is at stake…")}
	case c.refusal != nil:
		lines = []ui.Line{ui.Text(ui.Bad, "✗ "+c.refusal.Error())}
	}
	if len(c.offer.Choices) > 1 {
		choices := make([]ui.Line, len(c.offer.Choices))
		for i, choice := range c.offer.Choices {
			choices[i] = ui.Text(ui.Faint, "○ "+choice)
			if i == c.options.Choice {
				choices[i] = ui.Text(ui.Title, "● "+choice)
			}
		}
		lines = append(lines, ui.JoinWith("  ", choices...))
	}
	var wrapped []ui.Line
	for _, line := range lines {
		mark, text := line.Split(2)
		wrapped = append(wrapped, ui.Hang(mark, text, width)...)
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

func (c *confirmation) Layout(width, height int) {
	furthest := len(c.body(width-2)) - c.room(width, height) + 1
	c.scroll = max(min(c.scroll, furthest), 0)
}

func (c *confirmation) Draw(width, height int) []ui.Line {
	body := c.body(width - 2)
	if room := c.room(width, height); len(body) > room {
		end := c.scroll + room - 1
		more := fmt.Sprintf("… %d more lines below (%s scrolls)", len(body)-end, c.host.Key(keys.ScrollDown))
		body = append(body[c.scroll:end], ui.Text(ui.Warn, more))
	}
	lines := []ui.Line{ui.Rule(ui.Text(ui.Title, c.Title), width)}
	lines = append(lines, ui.Prefix(ui.Space(1), slices.Concat(c.Subject, body, c.drawRemark(width)))...)
	return append(lines, ui.Line{})
}
