// Package theme turns colours named by role into what the terminal at hand can show.
package theme

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"revq/internal/rules/safetext"
)

// The roles. They stand where a safetext.Style has a colour.
const (
	Faint       = "faint"
	Accent      = "accent"
	Good        = "success"
	Warn        = "warning"
	Bad         = "error"
	Merged      = "merged"
	Border      = "border"
	Selected    = "selected"
	Panel       = "panel"
	Added       = "added"
	Deleted     = "deleted"
	AddedWord   = "added_word"
	DeletedWord = "deleted_word"
	Keyword     = "keyword"
	String      = "string"
	Comment     = "comment"
	Number      = "number"
	Function    = "function"
)

// shades is a colour in 16 million, 256 and 16 colours. The last has no tint faint enough for a background.
type shades [3]string

var palette = map[string]struct{ dark, light shades }{
	Faint:       {shades{"#8b949e", "246", "8"}, shades{"#656d76", "242", "8"}},
	Accent:      {shades{"#6cb6ff", "75", "12"}, shades{"#0860ca", "26", "4"}},
	Good:        {shades{"#57c26a", "77", "2"}, shades{"#1a7f37", "28", "2"}},
	Warn:        {shades{"#e0af3c", "179", "3"}, shades{"#946200", "130", "3"}},
	Bad:         {shades{"#ff7b72", "210", "9"}, shades{"#cf222e", "160", "1"}},
	Merged:      {shades{"#bc8cff", "141", "5"}, shades{"#8250df", "92", "5"}},
	Border:      {shades{"#444c56", "239", "8"}, shades{"#c2c9d1", "251", "8"}},
	Selected:    {shades{"#2a3545", "237", ""}, shades{"#dbe8f8", "253", ""}},
	Panel:       {shades{"#22272e", "235", ""}, shades{"#eef1f4", "255", ""}},
	Added:       {shades{"#15301f", "22", ""}, shades{"#e2f9e8", "194", ""}},
	Deleted:     {shades{"#3a1d20", "52", ""}, shades{"#ffebe9", "224", ""}},
	AddedWord:   {shades{"#1f5a32", "28", ""}, shades{"#a6ecb7", "157", ""}},
	DeletedWord: {shades{"#7a2d31", "88", ""}, shades{"#ffc0bf", "217", ""}},
	Keyword:     {shades{"#d9a7ff", "183", "5"}, shades{"#7a3fc4", "91", "5"}},
	String:      {shades{"#9ad0ff", "153", "6"}, shades{"#0a4a8f", "24", "6"}},
	Comment:     {shades{"#939daa", "248", "8"}, shades{"#656d76", "242", "8"}},
	Number:      {shades{"#ffb87a", "216", "3"}, shades{"#a24c00", "130", "3"}},
	Function:    {shades{"#7cd5d0", "116", "4"}, shades{"#0b7078", "30", "4"}},
}

var literal = regexp.MustCompile(`^(#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|1?\d?\d|2[0-4]\d|25[0-5])$`)

// Check refuses an unknown role or a colour that is none.
func Check(role, colour string) error {
	if _, known := palette[role]; !known {
		roles := strings.Join(slices.Sorted(maps.Keys(palette)), ", ")
		return fmt.Errorf("%q is not a role; the roles are %s", role, roles)
	}
	if !literal.MatchString(colour) {
		return fmt.Errorf("%q is not a colour: write '#rrggbb', in quotes, or a number from 0 to 255", colour)
	}
	return nil
}

// Theme is used by the UI's goroutine alone.
type Theme struct {
	Profile termenv.Profile
	Dark    bool
	ASCII   bool
	Colors  map[string]string // the user's, by role

	renderer *lipgloss.Renderer
	opening  map[safetext.Style]string
}

func (t *Theme) colour(name string) string {
	pair, isRole := palette[name]
	switch {
	case t.Profile == termenv.Ascii:
		return ""
	case !isRole:
		return name
	case t.Colors[name] != "":
		return t.Colors[name]
	case t.Dark:
		return pair.dark[t.Profile]
	}
	return pair.light[t.Profile]
}

// Opening is the escape sequence that starts a look.
func (t *Theme) Opening(look safetext.Style) string {
	if sequence, known := t.opening[look]; known {
		return sequence
	}
	const mostLooks = 4096 // a log may bring any number of colours
	if t.renderer == nil || len(t.opening) > mostLooks {
		t.renderer = lipgloss.NewRenderer(io.Discard)
		t.opening = map[safetext.Style]string{}
		t.renderer.SetColorProfile(min(t.Profile, termenv.ANSI)) // without colour there is still bold
	}
	foreground, background := t.colour(look.Foreground), t.colour(look.Background)
	// Where a colour cannot be shown, an attribute stands in for it.
	isChangedWord := look.Background == AddedWord || look.Background == DeletedWord
	bold := look.Bold || (background == "" && look.Background == Selected)
	faint := look.Faint || (foreground == "" && look.Foreground == Faint)
	underline := look.Underline || (background == "" && isChangedWord)
	style := t.renderer.NewStyle().Foreground(lipgloss.Color(foreground)).Background(lipgloss.Color(background)).
		Bold(bold).Faint(faint).Underline(underline).
		Italic(look.Italic).Strikethrough(look.CrossedOut).Reverse(look.Reverse)
	t.opening[look], _, _ = strings.Cut(style.Render("x"), "x")
	return t.opening[look]
}

var asciiGlyphs = strings.NewReplacer(
	"✓", "+", "✗", "x", "●", "*", "○", "o", "…", "~", "│", "|", "┃", "|",
	"─", "-", "▌", ">", "↻", "=", "⚠", "!", "←", "<", "→", ">", "−", "-",
	"·", ".", "▸", ">", "▾", "v", "•", "*", "◆", "#",
	"┌", "/", "├", "|", "└", `\`, "┼", "+", "⇥", ">", "↪", ">", "⊘", "/", "×", "x",
)

// Glyphs swaps revq's own symbols for ASCII ones of the same width, if the config or the locale asks for that.
func (t *Theme) Glyphs(text string) string {
	if t.ASCII {
		return asciiGlyphs.Replace(text)
	}
	return text
}
