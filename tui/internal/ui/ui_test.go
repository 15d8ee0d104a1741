package ui

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/muesli/termenv"

	"revq/tui/internal/keys"
	"revq/tui/internal/theme"
)

func TestCuttingKeepsWidthsAndLosesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		var line Line
		for range r.IntN(12) {
			line = line.Add(Bold, []string{"word", "分词", "👩‍💻", "e\u0301", "\t", "\x1b", "⚠️"}[r.IntN(7)])
		}
		width, whole := 2+r.IntN(20), ""
		for _, row := range line.Break(width) {
			whole += row.String()
			if row.Width() > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		if whole != line.String() || line.Fit(width).Width() != width || line.ClipMiddle(width).Width() > width {
			t.Fatalf("%q at %d came back as %q and %q", line, width, whole, line.Fit(width))
		}
	}
	if got := Steady("⚠️ 👩🏽‍💻 \u0645\u06cc\u200c\u0631"); got != "⚠ 👩 \u0645\u06cc\u200c\u0631" {
		t.Errorf("got %q", got)
	}
}

func TestThePagerAlwaysShowsItsCursor(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	moves := []keys.Action{keys.Down, keys.Up, keys.HalfDown, keys.PageUp, keys.Top, keys.Bottom}
	p := Pager{HeightOf: func(item int) int { return 1 + item%3*4 }}
	for range 5000 {
		if r.IntN(10) == 0 {
			p.Count = 1 + r.IntN(30)
		}
		p.Act(keys.Press{Action: moves[r.IntN(len(moves))]})
		if visible := p.Visible(1 + r.IntN(20)); p.Count > 0 && !slices.Contains(visible, p.Cursor) {
			t.Fatalf("%+v is not among %v", p.Cursor, visible)
		}
	}
}

var colour = regexp.MustCompile(`\x1b\[[\d;]*m`)

func FuzzOnlyColoursComeOut(f *testing.F) {
	f.Add("# a &#27;[5m `&#x202e;` <b>&amp;#7;</b>\n```\n\x1b[8m&#155;\n```\n[x](http://a/&#27;]0;)")
	f.Add(strings.Repeat("> ", 500) + "deep")
	f.Fuzz(func(t *testing.T, text string) {
		lines := append(AsTyped(text, 40), Text(Plain, text), Coloured(text))
		frame := Render(lines, 40, &theme.Theme{Profile: termenv.ANSI})
		obeyed := func(r rune) bool { return unicode.IsControl(r) && r != '\n' || unicode.Is(unicode.Bidi_Control, r) }
		if strings.ContainsFunc(colour.ReplaceAllString(frame, ""), obeyed) || regexp.MustCompile(`[\[;][58][;m]`).MatchString(strings.Join(colour.FindAllString(frame, -1), "")) {
			t.Fatalf("%q came out as %q", text, frame)
		}
	})
}
