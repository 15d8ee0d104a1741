package tui

import (
	"slices"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Keys that come closer together than burstGap are a burst: a paste that the terminal did not mark,
// or typing that a slow link has bunched up. A burst moves and types, but never commits to anything.
// Its first key looks like any other, so a key that would commit waits until no other has followed it.
const burstGap = 30 * time.Millisecond

// keysPaused comes burstGap after a key. It queues with the keys, so a slow frame cannot split a
// burst, as it would if the gap were read from a clock.
type keysPaused struct{ after int }

// keyboard is what the keys so far mean for the next one.
type keyboard struct {
	escapeReadsAsAlt bool // not on Windows, whose console reports each key by itself

	received int
	inBurst  bool
	previous tea.KeyType
	held     *heldKey

	awaitsScreen bool // the last key asked for a screen that has yet to open
}

type heldKey struct {
	key    tea.KeyMsg
	press  keys.Press
	screen ui.Screen
}

// onKeys takes apart what the terminal delivered at once.
func (m *model) onKeys(msg tea.KeyMsg) {
	if msg.Type == tea.KeyRunes && slices.Equal(msg.Runes, []rune{0}) {
		return // Windows reports ctrl and AltGr themselves
	}
	switch {
	case msg.Type == tea.KeyCtrlC:
		m.commands = append(m.commands, tea.Quit)
		return
	case msg.Type == tea.KeyCtrlZ:
		m.commands = append(m.commands, tea.Suspend)
		return
	case msg.Type == tea.KeyRunes && !msg.Paste && len(msg.Runes) > 1:
		m.onLetters(msg.Runes)
	case msg.Alt:
		m.onAlt(msg)
	default:
		m.onKey(msg)
	}
	m.keyboard.received++
	pause := keysPaused{after: m.keyboard.received}
	m.commands = append(m.commands, tea.Tick(burstGap, func(time.Time) tea.Msg { return pause }))
}

func (m *model) onLetters(letters []rune) {
	for i, letter := range letters {
		if _, typing := m.textInput(); typing {
			m.onKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: letters[i:], Paste: true})
			return
		}
		m.onKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{letter}})
	}
}

// wordKeys edit text by the word. Terminals also send alt+b and alt+f for option and an arrow.
var wordKeys = []string{"alt+b", "alt+f", "alt+d", "alt+left", "alt+right", "alt+backspace", "alt+delete"}

// onAlt tells apart three things that arrive alike: a chord, an AltGr character, and esc with the next key.
func (m *model) onAlt(key tea.KeyMsg) {
	_, typing := m.textInput()
	_, bound := m.keys.Lookup(key.String(), m.top().Scopes()...)
	editsWord := typing && slices.Contains(wordKeys, key.String())
	bare := key
	bare.Alt = false
	switch {
	case bound || editsWord:
		m.onKey(key)
	case key.Type == tea.KeyEnter && m.top().Scopes()[0] == keys.Editor: // some terminals' shift+enter
		m.onKey(bare)
	case m.keyboard.escapeReadsAsAlt:
		m.onKey(tea.KeyMsg{Type: tea.KeyEsc})
		m.onKey(bare)
	case key.Type == tea.KeyRunes && mayNeedAltGr(key.Runes[0]):
		m.onKey(bare)
	}
}

func mayNeedAltGr(r rune) bool {
	return r > unicode.MaxASCII || unicode.IsPunct(r) || unicode.IsSymbol(r)
}

func (m *model) onKey(key tea.KeyMsg) {
	if held := m.takeHeldKey(); held != nil {
		m.decline(held.key)
	}
	m.keyboard.awaitsScreen = false
	_, typing := m.textInput()
	press, bound := m.keys.Lookup(key.String(), m.top().Scopes()...)
	isLetter := key.Type == tea.KeyRunes && !key.Alt
	mayBeText := typing && whitespace[key.Type] != 0
	switch {
	case key.Paste && !typing:
		m.Flash("Pasted text is not taken as keys.")
	case typing && (isLetter || !bound):
		m.typeKey(key)
	case !bound:
	case !mayBeText && !m.commits(press.Action):
		m.act(press)
	case m.keyboard.inBurst:
		m.decline(key)
	default:
		m.keyboard.held = &heldKey{key: key, press: press, screen: m.top()}
	}
	m.keyboard.inBurst = true
	m.keyboard.previous = key.Type
}

// onPause ends a burst, and reports whether a key that was held has acted.
func (m *model) onPause(pause keysPaused) bool {
	if pause.after != m.keyboard.received {
		return false
	}
	m.keyboard.inBurst = false
	held := m.takeHeldKey()
	if held == nil {
		return false
	}
	m.act(held.press)
	return true
}

// takeHeldKey gives nil if the screen that the key was meant for has gone.
func (m *model) takeHeldKey() *heldKey {
	held := m.keyboard.held
	m.keyboard.held = nil
	if held == nil || held.screen != m.top() {
		return nil
	}
	return held
}

// commits reports whether an action is one that no key of a burst may do.
func (m *model) commits(action keys.Action) bool {
	effect := m.keys.Of(action).Effect
	switch {
	case effect == keys.Quits: // the rest of a paste would go to the shell
		return len(m.stack) == 1
	case m.top().Scopes()[0] == keys.Outbox: // nothing there asks first
		return action != keys.Back && effect != keys.Moves
	}
	return effect == keys.Commits
}

// whitespace is the text of the keys that a paste can hold beside its letters.
var whitespace = map[tea.KeyType]rune{tea.KeyEnter: '\n', tea.KeyCtrlJ: '\n', tea.KeyTab: '\t'}

// decline deals with a key of a burst that by itself would commit.
func (m *model) decline(key tea.KeyMsg) {
	if _, typing := m.textInput(); typing && whitespace[key.Type] != 0 {
		m.typeKey(key)
		return
	}
	m.Flash("Keys came at once, as in a paste, so " + key.String() + " was not taken. Press it by itself.")
}

func (m *model) typeKey(key tea.KeyMsg) {
	endsCRLF := key.Type == tea.KeyCtrlJ && m.keyboard.inBurst && m.keyboard.previous == tea.KeyEnter
	if endsCRLF {
		return
	}
	if space := whitespace[key.Type]; space != 0 {
		key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{space}}
	}
	textInput, _ := m.textInput()
	textInput.Type(key)
}
