package tui

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"revq/tui/internal/ui"
)

// Flash implements ui.Host.
func (m *model) Flash(text string) {
	m.status = ui.Text(ui.Plain, text)
	m.fadesAt = new(time.Now().Add(noteLife))
}

// SetStatus implements ui.Host.
func (m *model) SetStatus(style ui.Style, text string) {
	m.status = ui.Text(style, text)
	m.fadesAt = nil
}

// Fail implements ui.Host.
func (m *model) Fail(err error) {
	text := strings.ReplaceAll(err.Error(), "\n", "; ")
	word, _, _ := strings.Cut(text, " ")
	startsWithName := strings.ContainsAny(word, "/#.:-") || word == "revq"
	if !startsWithName {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	m.SetStatus(ui.Bad, "✗ "+text)
}

// statusStays reports a status, such as an error, that is shown until the user does more than move.
func (m *model) statusStays() bool { return m.fadesAt == nil && m.status.Width() > 0 }
