package tui

import (
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// textInput is the top screen, while it takes text.
func (m *model) textInput() (ui.TextInput, bool) {
	textInput, ok := m.top().(ui.TextInput)
	scope := m.top().Scopes()[0]
	return textInput, ok && (scope == keys.Editor || scope == keys.Prompt)
}

var onlyMoves = []keys.Action{keys.Down, keys.Up, keys.Left, keys.Right, keys.HalfDown, keys.HalfUp, keys.PageDown, keys.PageUp, keys.Top, keys.Bottom, keys.NextTab, keys.PreviousTab}

// act offers an action to the top screen, then to the pull requests that it shows, then to the program.
func (m *model) act(press keys.Press) {
	if m.fadesAt.IsZero() && !slices.Contains(onlyMoves, press.Action) { // an error stays until the user does something else
		m.SetStatus(ui.Plain, "")
	}
	m.keyboard.awaitsScreen = press.Action == keys.ChooseRange
	screen := m.top()
	if screen.Act(press) {
		return
	}
	if targeter, ok := screen.(ui.Targeter); ok {
		if targets := targeter.Targets(); m.actions.Act(press.Action, targets) || len(targets) > 0 && m.actLocally(press.Action, targets[0]) {
			return
		}
	}
	switch press.Action {
	case keys.Quit:
		m.Pop(screen)
	case keys.Back:
		if len(m.stack) > 1 {
			m.Pop(screen)
		}
	case keys.Help:
		scopes := append(screen.Scopes(), keys.Confirmation, keys.Editor)
		dialog.Show(m, "Keys", func(width int) []ui.Line { return dialog.Keys(m.keys, scopes, width) })
	case keys.Palette:
		m.openPalette()
	case keys.ShowOutbox:
		m.openOutbox()
	case keys.EditConfig:
		m.editConfig()
	default:
		if strings.HasPrefix(string(press.Action), commandPrefix) {
			m.Fail(errors.New("a command is for a pull request, and none is selected"))
		}
	}
}

// forbidden says why the user's rights rule out an action on the pull request that is shown.
func (m *model) forbidden(action keys.Action) error {
	targeter, ok := m.top().(ui.Targeter)
	if !ok {
		return nil
	}
	targets := targeter.Targets()
	if len(targets) != 1 {
		return nil
	}
	return m.actions.Forbidden(action, targets[0].Pull)
}

func (m *model) openPalette() {
	var bindings keys.Map
	for _, scope := range m.top().Scopes() {
		bindings = append(bindings, m.keys.In(scope)...)
	}
	bindings = slices.DeleteFunc(bindings, func(b keys.Binding) bool { return b.Action == keys.Palette || b.Action == keys.GoToTab })
	items := make([]dialog.Item, len(bindings))
	for i, binding := range bindings {
		items[i] = dialog.Item{Text: string(binding.Action), Detail: ui.Text(ui.Plain, binding.AllKeys()).Fit(9).String() + " " + binding.Help}
		if err := m.forbidden(binding.Action); err != nil {
			items[i].Detail = ui.Text(ui.Plain, "off").Fit(9).String() + " " + err.Error()
		}
	}
	dialog.Pick(m, "Actions", items, func(i int) { m.act(keys.Press{Action: bindings[i].Action}) })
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
