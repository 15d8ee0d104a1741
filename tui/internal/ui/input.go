package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
)

// Input is one line of typed text.
type Input struct{ model textinput.Model }

// NewInput starts with the cursor after the text.
func NewInput(text string) *Input {
	const longest = 16 << 10
	input := &Input{textinput.New()}
	input.model.CharLimit = longest
	input.model.Focus()
	input.model.SetValue(text)
	return input
}

// Type takes a key.
func (i *Input) Type(key tea.KeyMsg) { i.model, _ = i.model.Update(key) }

// Value is the text.
func (i *Input) Value() string { return i.model.Value() }

// Draw keeps the cursor in view.
func (i *Input) Draw(width int) Line {
	text := []rune(i.Value() + " ")
	at := i.model.Position()
	before := Text(Plain, string(text[:at]))
	_, before = before.Split(before.Width() - width + 3)
	return before.Add(Style{Reverse: true}, string(text[at])).Add(Plain, string(text[at+1:])).Clip(width)
}

// Holds reports whether text has the needle in it. A needle in lower case matches either case.
func Holds(text, needle string) bool {
	if strings.Contains(text, needle) {
		return true
	}
	return needle == strings.ToLower(needle) && strings.Contains(strings.ToLower(text), needle)
}

// Highlight underlines the matches of a search.
func (l Line) Highlight(needle string) Line {
	if needle == "" {
		return l
	}
	var parts []Line
	for range 50 {
		text := l.String()
		if lower := strings.ToLower(text); needle == strings.ToLower(needle) && len(lower) == len(text) {
			text = lower
		}
		before, _, found := strings.Cut(text, needle)
		if !found {
			break
		}
		head, rest := l.Split(Text(Plain, before).Width())
		match, tail := rest.Split(Text(Plain, needle).Width())
		match = match.each(func(s *span) {
			s.style.Underline = true
			s.style.Bold = true
		})
		parts = append(parts, head, match)
		l = tail
	}
	return Join(append(parts, l)...)
}
