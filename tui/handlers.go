package tui

import (
	"fmt"
	"slices"

	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// handlers are all that can be done now: on the top screen, then to the pull requests that it shows,
// then to the program. Keys, the footer, the palette and the help all go by them.
func (m *model) handlers() ui.Handlers {
	return slices.Concat(m.top().Handlers(), m.sharedHandlers())
}

// sharedHandlers take the actions that the top screen leaves.
func (m *model) sharedHandlers() ui.Handlers {
	screen := m.top()
	var handlers ui.Handlers
	if targeter, ok := screen.(ui.Targeter); ok {
		targets := targeter.Targets()
		handlers = slices.Concat(m.actions.Handlers(targets), m.localHandlers(targets))
	}
	if len(m.stack) > 1 {
		handlers = append(handlers, ui.On(keys.Back, func() { m.Pop(screen) }))
	}
	return append(handlers,
		ui.On(keys.Quit, func() { m.Pop(screen) }),
		ui.On(keys.Help, m.openHelp),
		ui.On(keys.Palette, m.openPalette),
		ui.On(keys.ShowOutbox, m.openOutbox),
		ui.On(keys.EditConfig, m.editConfig),
	)
}

// act runs an action, or says why it does nothing.
func (m *model) act(press keys.Press) {
	binding := m.keys.Of(press.Action)
	if m.statusStays() && binding.Effect != keys.Moves {
		m.SetStatus(ui.Plain, "")
	}
	m.keyboard.awaitsScreen = press.Action == keys.ChooseRange
	if m.top().Handlers().Dispatch(m, press) {
		return
	}
	if holder, ok := m.top().(ui.Holder); ok {
		holder.HoldTargets()
	}
	m.actShared(press)
}

func (m *model) actShared(press keys.Press) {
	if m.sharedHandlers().Dispatch(m, press) || m.statusStays() { // a move does not cover an error
		return
	}
	binding := m.keys.Of(press.Action)
	key := binding.Key()
	if press.Index < len(binding.Keys) {
		key = binding.Keys[press.Index]
	}
	m.Flash(fmt.Sprintf("%s (%s) does nothing here.", key, binding.Name()))
}

// listedKeys are those that the help and the palette tell of.
func (m *model) listedKeys() keys.Map {
	if _, isBorrower := m.top().(ui.Borrower); !isBorrower {
		return m.keys
	}
	live := m.top().Scopes()
	handlers := m.handlers()
	return slices.DeleteFunc(slices.Clone(m.keys), func(b keys.Binding) bool {
		_, isHandled := handlers.Find(b.Action)
		return !isHandled && slices.Contains(live, b.Scope)
	})
}

func (m *model) openHelp() {
	live := m.top().Scopes()
	handlers := m.handlers()
	listed := m.listedKeys()
	off := map[keys.Action]error{}
	for _, binding := range m.keys.In(live...) {
		off[binding.Action] = handlers.WhyOff(binding.Action)
	}
	scopes := append(live, keys.Confirmation, keys.Editor)
	dialog.Show(m, "Keys", func(width int) []ui.Line { return dialog.Keys(listed, scopes, off, width) })
}

func (m *model) openPalette() {
	var bindings keys.Map
	listed := m.listedKeys()
	for _, scope := range m.top().Scopes() {
		bindings = append(bindings, listed.In(scope)...)
	}
	bindings = slices.DeleteFunc(bindings, func(b keys.Binding) bool {
		return b.Action == keys.Palette || b.Action == keys.GoToTab
	})
	handlers := m.handlers()
	items := make([]dialog.Item, len(bindings))
	for i, binding := range bindings {
		items[i] = paletteItem(binding, handlers.WhyOff(binding.Action))
	}
	dialog.Pick(m, "Actions", items, func(i int) { m.act(keys.Press{Action: bindings[i].Action}) })
}

func paletteItem(binding keys.Binding, whyOff error) dialog.Item {
	const keyWidth = 9
	key := binding.AllKeys()
	help := binding.Help
	if whyOff != nil {
		key = "off"
		help = whyOff.Error()
	}
	return dialog.Item{Text: binding.Name(), Detail: ui.Text(ui.Plain, key).Fit(keyWidth).String() + " " + help}
}
