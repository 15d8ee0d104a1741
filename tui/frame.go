package tui

import (
	"fmt"
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const leastWidth, leastHeight = 30, 8

// render lays out and draws the frame at the end of each Update, so that View only returns it.
func (m *model) render() {
	defer m.markdown.trim()
	if m.width < leastWidth || m.height < leastHeight {
		warning := ui.Text(ui.Warn, fmt.Sprintf("Too small: revq needs %dx%d.", leastWidth, leastHeight))
		m.frame = ui.Render(ui.Fill(warning.Wrap(m.width), m.height), m.width, m.theme)
		return
	}
	const footerRows = 1
	notes := slices.Concat(m.wrapNote(m.status), m.wrapNote(m.drawDelay()))
	screens := m.renderStack(len(m.stack)-1, m.height-len(notes)-footerRows)
	m.frame = ui.Render(slices.Concat(screens, notes, []ui.Line{m.drawFooter()}), m.width, m.theme)
}

// wrapNote gives a note above the footer at most a quarter of the screen.
func (m *model) wrapNote(note ui.Line) []ui.Line {
	if note.Width() == 0 {
		return nil
	}
	wrapped := note.Wrap(m.width - 2)
	return ui.Prefix(ui.Space(1), wrapped[:min(len(wrapped), m.height/4)])
}

// drawDelay says what holds back work that the user is waiting for. The inbox tells of the rest.
func (m *model) drawDelay() ui.Line {
	delay := m.Inbox.Delay()
	if delay.Background {
		return ui.Line{}
	}
	return ui.Text(ui.Warn, "● "+delay.String())
}

// renderStack gives a sheet the rows that it wants, and the rest to the screen that it was opened from.
func (m *model) renderStack(at, height int) []ui.Line {
	m.topRow = 0
	if screen, ok := m.stack[at].(ui.Layouter); ok {
		screen.Layout(m.width, height)
	}
	lines := m.stack[at].Draw(m.width, height)
	if !isSheet(m.stack[at]) || len(lines) >= height {
		return ui.Fill(lines, height)
	}
	for isSheet(m.stack[at]) {
		at--
	}
	behind := m.renderStack(at, height-len(lines))
	m.topRow = len(behind)
	return append(behind, lines...)
}

func isSheet(screen ui.Screen) bool {
	_, is := screen.(ui.Sheet)
	return is
}

// drawFooter leaves out the hints that are off or do not fit, but never the one for help.
func (m *model) drawFooter() ui.Line {
	hint := func(h ui.Hint) ui.Line {
		binding := m.keys.Of(h.Action)
		if h.Word == "" {
			h.Word = binding.Hint
		}
		return ui.Text(ui.Accent, " "+binding.Key()).Add(ui.Faint, " "+h.Word+" ")
	}
	var left, right ui.Line
	if len(m.unsent) > 0 {
		right = ui.Text(ui.Warn, fmt.Sprintf(" %s %d unsent ", m.Key(keys.ShowOutbox), len(m.unsent)))
	}
	if scopes := m.top().Scopes(); scopes[len(scopes)-1] == keys.Everywhere {
		right = ui.Join(right, hint(ui.Hint{Action: keys.Help}))
	}
	handlers := m.handlers()
	for _, h := range m.top().Hints() {
		if handlers.WhyOff(h.Action) != nil {
			continue
		}
		if longer := ui.Join(left, hint(h)); longer.Width()+right.Width() <= m.width {
			left = longer
		}
	}
	return ui.Spread(left, right, m.width)
}
