package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/muesli/termenv"

	"revq/internal/rules/pr"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

func rows(lines ...string) string { return strings.Join(lines, "\n") }

// painted is a text with its escape sequences, in 16 colours.
func painted(doc ui.Document, width int) string {
	return ui.Render(Render(doc, width).Lines, width, &theme.Theme{Profile: termenv.ANSI})
}

func TestBlocks(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"headings": {"### Three\nText\n\n<h4>Four</h4>", "Three\n\nText\n\nFour"},
		"margins": {
			"9. one two three four five six\n   - [x] done\n   - [ ] due\n10. ten\n\n> a\n>\n> > b",
			"9. one two three four\n   five six\n   [✓] done\n   [ ] due\n10. ten\n\n│ a\n│\n│ │ b",
		},
		"loose list":   {"- a\n\n  b\n- c", "• a\n\n  b\n\n• c"},
		"html lists":   {"<ol start=3><li>a<ul><li>b<li>c</ul><li>d</ol>", "3. a\n   • b\n   • c\n4. d"},
		"alert":        {"> [!warning]\n> It *breaks*.\n>\n> Badly.", "┃ Warning\n┃ It breaks.\n┃\n┃ Badly."},
		"no alert":     {"> [!NOTE] or so", "│ [!NOTE] or so"},
		"footnote":     {"a[^x]\n\n[^x]: b\n\nc", rows("a[1]", "", "c", "", strings.Repeat("─", 24), "", "1. b")},
		"code":         {"~~~\n*c* \\* &lt;\n\n\td\n~~~", "  *c* \\* &lt;\n\n      d"},
		"long code":    {"    " + strings.Repeat("ab ", 9), "  ab ab ab ab ab ab ab a\n↪ b ab"},
		"pre":          {"<pre>\n a  <b>b</b>\n&lt;c<br>d</pre>e", "   a  b\n  <c\n  d\n\ne"},
		"whole words":  {"a " + strings.Repeat("b", 24), "a\n" + strings.Repeat("b", 24)},
		"only comment": {"<!-- a\n\nb -->", ""},
		"html table": {
			"<table><tr><th>old<th align=right>new<tr><td>12<td align=right>34</table>",
			rows("old │ new", "────┼────", "12  │  34"),
		},
		"spans": {
			"<table><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
			rows("a │ b │", "  │ c │ d"),
		},
		"wrapped cells": {
			"|a|b|\n|-|-|\n|1|one two three four five|\n|2|six<br>seven|",
			rows("a │ b", "──┼───────────────────", "1 │ one two three four", "  │ five",
				"──┼───────────────────", "2 │ six", "  │ seven"),
		},
		"bands": {
			"|id|latency_old|latency_new|\n|-|-|-|\n|m|1|2|",
			rows("id │ latency_old", "───┼────────────", "m  │ 1", "",
				"id │ latency_new", "───┼────────────", "m  │ 2"),
		},
		"blocks in cells": {
			"<table><tr><th>id<th>code<tr><td>1<td>\n\n```\nx\n```\n\n</table>",
			rows("id: 1", "code:", "    x"),
		},
	} {
		if got := rendered(test.text, 24); got != test.want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestDetailsAreOneLineUntilOpened(t *testing.T) {
	text := rows("Before", "<details open><summary>Outer</summary>", "", "a", "",
		"<details>", "<summary><b>Inner</b> log</summary>", "", fence, "b", "c", fence, "</details>",
		"<details>", "", pr.Suggest("d"), "</details></details>", "", "After")
	shut := Render(ui.Document{Text: text}, 40)
	want := rows("Before", "", "▾ Outer", "  a", "", "  ▸ Inner log · 2 lines", "  ▸ Details · 1 line, 1 suggestion",
		"", "After")
	if got := textOf(shut.Lines); got != want || !shut.HasDetails {
		t.Errorf("shut:\n%s", got)
	}
	open := Render(ui.Document{Text: text, Open: true}, 40)
	if got := textOf(open.Lines); !strings.Contains(got, "  ▾ Inner log\n      b\n      c\n") || !open.HasDetails {
		t.Errorf("open:\n%s", got)
	}
	for _, text := range []string{"<details open>a</details>", "`<details>`"} {
		if Render(ui.Document{Text: text}, 40).HasDetails {
			t.Errorf("%q has nothing to open", text)
		}
	}
}

func TestLooksAndLinksReachTheTerminal(t *testing.T) {
	doc := ui.Document{Text: "<del>gone</del> #12\n\n|a|\n|-|\n|[docs](https://example.com/d)|", URL: pageURL}
	got := painted(doc, 40)
	for _, want := range []string{
		`[\[;]9[;m][^g]*gone`,
		`\]8;;https://github.com/acme/tools/issues/12\a#12`,
		`\]8;;https://example.com/d\adocs`,
	} {
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("no %s in %q", want, got)
		}
	}
}

func TestASuggestionShowsBothSidesAndMarksTheWords(t *testing.T) {
	doc := ui.Document{
		Text:     "- So:\n  ~~~suggestion\n  # new\n  keep\n  size = 20\n  ~~~",
		Replaced: []string{"keep\r", "size = 10\r"},
	}
	want := rows("• So:", "  suggested change", "  - keep", "  - size = 10", "  + # new", "  + keep", "  + size = 20")
	if got := textOf(Render(doc, 40).Lines); got != want {
		t.Errorf("got:\n%s", got)
	}
	underlined := regexp.MustCompile(`\x1b\[4[;\d]*m([^\x1b]+)`) // which stands in for a tint
	var marked []string
	for _, match := range underlined.FindAllStringSubmatch(painted(doc, 40), -1) {
		marked = append(marked, match[1])
	}
	if got := strings.Join(marked, " "); got != "10 20" {
		t.Errorf("marked %q", got)
	}
}

func TestASketchSaysWhetherItIsAll(t *testing.T) {
	for text, want := range map[string]bool{
		"**a**\n\n" + tableHead(2):                    true,
		fence + "go\nreturn":                          false,
		tableHead(2) + strings.Repeat("|a|b|\n", 500): false,
	} {
		if _, isComplete := Sketch(ui.Document{Text: text}, 80); isComplete != want {
			t.Errorf("%.20q: %v", text, isComplete)
		}
	}
}

func TestATableFitsAndKeepsEveryWord(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 150 {
		columns, width := 1+r.IntN(10), 30+r.IntN(80)
		var words []string
		row := func() (text string) {
			for range columns {
				text += "|"
				for range r.IntN(4) {
					word := fmt.Sprintf("%s%d.", strings.Repeat([]string{"x", "分"}[r.IntN(2)], r.IntN(4)), len(words))
					words = append(words, word)
					text += " " + word
				}
			}
			return text + " |\n"
		}
		text := row() + strings.Repeat([]string{"|-", "|-:", "|:-:"}[r.IntN(3)], columns) + "|\n" + row() + row()
		lines := Render(ui.Document{Text: text}, width).Lines
		got := textOf(lines)
		for _, line := range lines {
			if line.Width() > width || strings.Contains(got, ":") {
				t.Fatalf("at %d, it is too wide or no grid:\n%s", width, got)
			}
		}
		for _, word := range words {
			if !strings.Contains(got, word) {
				t.Fatalf("at %d, %s is lost:\n%s", width, word, got)
			}
		}
	}
}

var (
	colour    = regexp.MustCompile(`\x1b\[[\d;]*m`)
	hyperlink = regexp.MustCompile(`\x1b\]8;;(https?://[!-~]+)?\a`)
	concealed = regexp.MustCompile(`\x1b\[([\d;]*;)?[58][;m]`)
)

func FuzzOnlyColoursAndLinksComeOut(f *testing.F) {
	f.Add("# a &#27;[5m `&#x202e;` <b>&amp;#7;</b>\n```\n\x1b[8m&#155;\n```\n[x](http://a/&#27;]0;)")
	f.Add("<a href='http://a/?&#7;'>x</a> <img alt=&#27; src=file:///a> [y](javascript:a) http://a.bc/\u202e")
	f.Add("<details><summary>a</summary><table><tr><th>b<td rowspan=2><pre>c</table>")
	f.Add("> [!TIP]\n> - [x] d[^1]\n\n[^1]: e")
	f.Add("|a|b|\n|-|-:|\n|x<sup>2</sup>|:+1: #1|\n\n~~~suggestion\na b\n~~~")
	f.Add(strings.Repeat("> ", 500) + "deep")
	f.Fuzz(func(t *testing.T, text string) {
		frame := painted(ui.Document{Text: text, Open: true, URL: pageURL, Replaced: []string{"a c"}}, 40)
		rest := hyperlink.ReplaceAllString(colour.ReplaceAllString(frame, ""), "")
		obeyed := func(r rune) bool {
			return (unicode.IsControl(r) && r != '\n') || unicode.Is(unicode.Bidi_Control, r)
		}
		if strings.ContainsFunc(rest, obeyed) || concealed.MatchString(frame) {
			t.Fatalf("%q came out as %q", text, frame)
		}
	})
}
