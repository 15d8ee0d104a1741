package tui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const leastWidth, leastHeight = 30, 8

// draw makes the frame at the end of each Update, so that View only returns it.
func (m *model) draw() {
	defer m.markdown.trim()
	if m.width < leastWidth || m.height < leastHeight {
		lines := ui.Text(ui.Warn, fmt.Sprintf("Too small: revq needs %dx%d.", leastWidth, leastHeight)).Wrap(m.width)
		m.frame = ui.Render(ui.Fill(lines, m.height), m.width, m.theme)
		return
	}
	foot := []ui.Line{m.drawFooter()}
	for _, line := range []ui.Line{m.drawDelay(), m.status} {
		if line.Width() > 0 {
			wrapped := line.Wrap(m.width - 2)
			foot = append(ui.Prefix(ui.Space(1), wrapped[:min(len(wrapped), m.height/4)]), foot...)
		}
	}
	m.frame = ui.Render(append(m.drawStack(len(m.stack)-1, m.height-len(foot)), foot...), m.width, m.theme)
}

// drawDelay says what holds back work that the user is waiting for. The inbox tells of the rest.
func (m *model) drawDelay() ui.Line {
	delay := m.Inbox.Delay()
	if delay.Background {
		return ui.Line{}
	}
	return ui.Text(ui.Warn, "● "+delay.String())
}

// drawStack gives a sheet the rows that it wants, and the rest to the screen that it was opened from.
func (m *model) drawStack(at, height int) []ui.Line {
	m.topRow = 0
	lines := m.stack[at].Draw(m.width, height)
	if !isSheet(m.stack[at]) || len(lines) >= height {
		return ui.Fill(lines, height)
	}
	for isSheet(m.stack[at]) {
		at--
	}
	behind := m.drawStack(at, height-len(lines))
	m.topRow = len(behind)
	return append(behind, lines...)
}

func isSheet(screen ui.Screen) bool {
	_, is := screen.(ui.Sheet)
	return is
}

// drawFooter drops whole hints to fit, and keeps the way to the rest.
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
	for _, h := range m.top().Hints() {
		if m.forbidden(h.Action) != nil {
			continue
		}
		if longer := ui.Join(left, hint(h)); longer.Width()+right.Width() <= m.width {
			left = longer
		}
	}
	return ui.Spread(left, right, m.width)
}

// Flash implements ui.Host.
func (m *model) Flash(text string) {
	m.status, m.fadesAt = ui.Text(ui.Plain, text), time.Now().Add(noteLife)
}

// SetStatus implements ui.Host.
func (m *model) SetStatus(style ui.Style, text string) {
	m.status, m.fadesAt = ui.Text(style, text), time.Time{}
}

// Fail implements ui.Host.
func (m *model) Fail(err error) {
	text := strings.ReplaceAll(err.Error(), "\n", "; ")
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "/#.:-") && word != "revq" {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	m.SetStatus(ui.Bad, "✗ "+text)
}
