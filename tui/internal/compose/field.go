package compose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/ui"
)

// A text area holds this many lines and drops the rest.
const mostLines = 9999

// field is a text area that keeps tabs.
type field struct {
	area textarea.Model
	tab  string // stands for a tab, which the text area would turn into spaces
}

func newField() *field {
	f := &field{area: textarea.New(), tab: "⇥"}
	f.area.FocusedStyle = textarea.Style{}
	f.area.BlurredStyle = textarea.Style{}
	f.area.Prompt = ""
	f.area.ShowLineNumbers = false
	f.area.MaxHeight = 0
	f.area.MaxWidth = 0
	f.area.Cursor.SetMode(cursor.CursorStatic)
	return f
}

func (f *field) text() string { return strings.ReplaceAll(f.area.Value(), f.tab, "\t") }

func (f *field) set(text string) {
	f.tab = tabFor(text)
	f.area.SetValue(f.disguise(text))
}

// tabFor picks a sign that the text does not use.
func tabFor(text string) string {
	sign := '⇥'
	for strings.ContainsRune(text, sign) {
		sign++
	}
	return string(sign)
}

func (f *field) disguise(text string) string {
	return strings.NewReplacer("\t", f.tab, "\r\n", "\n").Replace(text)
}

func (f *field) column() int {
	place := f.area.LineInfo()
	return place.StartColumn + place.ColumnOffset
}

// insert types text as text, or a burst that spells "end" would be that key.
func (f *field) insert(text string) {
	if strings.Contains(text, f.tab) {
		before := f.text()
		row := f.area.Line()
		column := f.column()
		f.tab = tabFor(before + text)
		f.area.SetValue(f.disguise(before))
		for f.area.Line() > row {
			f.area.CursorStart()
			f.area.CursorUp()
		}
		f.area.SetCursor(column)
	}
	f.area.InsertString(f.disguise(text))
}

func (f *field) press(key tea.KeyMsg) { f.area, _ = f.area.Update(key) }

func (f *field) beforeCursor() string {
	lines := strings.Split(f.text(), "\n")
	row := f.area.Line()
	line := []rune(lines[row])
	lines[row] = string(line[:min(f.column(), len(line))])
	return strings.Join(lines[:row+1], "\n")
}

// replaceWord changes the word that ends at the cursor.
func (f *field) replaceWord(word, with string) {
	for range utf8.RuneCountInString(word) {
		f.press(tea.KeyMsg{Type: tea.KeyBackspace})
	}
	f.insert(with)
}

func (f *field) layOut(width, rows int) (lines []ui.Line) {
	if f.area.Width() != width || f.area.Height() != rows {
		f.area.SetWidth(width)
		f.area.SetHeight(rows)
	}
	f.area.View() // it scrolls to the cursor only within what it last drew
	f.press(tea.KeyMsg{Type: tea.KeyNull})
	for row := range strings.SplitSeq(f.area.View(), "\n") {
		lines = append(lines, ui.Coloured(row))
	}
	return ui.Fill(lines, rows)
}

// WouldDrop reports whether the text has a character that the editor cannot hold.
func WouldDrop(text string) bool { return strings.ContainsFunc(text, isDropped) }

func isDropped(r rune) bool {
	return r == utf8.RuneError || (unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r))
}

// asHeld is a text as the editor gives it back if nothing is typed.
func asHeld(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.Map(func(r rune) rune {
		if isDropped(r) {
			return -1
		}
		return r
	}, text)
}
