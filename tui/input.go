package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// textInput is the top screen, while it takes text.
func (m *model) textInput() (ui.TextInput, bool) {
	textInput, ok := m.top().(ui.TextInput)
	scope := m.top().Scopes()[0]
	return textInput, ok && (scope == keys.Editor || scope == keys.Prompt)
}

func (m *model) onMouse(msg tea.MouseMsg) {
	const wheelRows = 3
	mouse := ui.Mouse{X: msg.X, Y: msg.Y - m.topRow}
	pointer, ok := m.top().(ui.MouseHandler)
	switch {
	case !ok || msg.Action != tea.MouseActionPress:
		return
	case msg.Button == tea.MouseButtonWheelUp:
		mouse.Wheel = -wheelRows
	case msg.Button == tea.MouseButtonWheelDown:
		mouse.Wheel = wheelRows
	case msg.Button != tea.MouseButtonLeft:
		return
	}
	m.keyboard.awaitsScreen = false
	pointer.HandleMouse(mouse)
}
