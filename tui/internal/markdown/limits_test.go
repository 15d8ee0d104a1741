package markdown

import (
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"

	"github.com/alecthomas/chroma/v2"
)

const (
	fullDescription = 64 << 10
	fence           = "```"
	pageURL         = "https://github.com/acme/tools/pull/7"
)

// repeated fills a size with a unit, after a head.
func repeated(head, unit string) func(size int) string {
	return func(size int) string { return head + strings.Repeat(unit, (size-len(head))/len(unit)) }
}

func numbered(format string) func(size int) string {
	return func(size int) string {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
}

func tableHead(columns int) string {
	return strings.Repeat("|a", columns) + "|\n" + strings.Repeat("|-", columns) + "|\n"
}

const ordinarySection = "## Part %[1]d\n\nThis makes the **loader** read `config.json` once, as " +
	"[the issue](https://example.com/%[1]d) asks. It was read for each shard, which took most of the start.\n\n" +
	"- [x] a test of the cache\n- the manual\n  - and its index\n\n> It is faster now.\n\n" +
	"| model | before | after |\n|---|--:|--:|\n| small | 12.5 s | 3.1 s |\n\n" +
	fence + "python\ndef load(path):\n    return json.loads(read(path))  # once\n" + fence + "\n\n"

var descriptions = map[string]func(size int) string{
	"ordinary":     numbered(ordinarySection),
	"sparse table": repeated(tableHead(1024), "a\n"),
	"long table":   repeated(tableHead(20), "a\n"),
	"many tables":  repeated("", tableHead(2)+"\n"),
	"real table": func(n int) string {
		return tableHead(4) + numbered("| src/models/file_%d.py | 120 | 14 | 88.3%% |\n")(n)
	},
	"tall cell":       repeated(tableHead(20), "a "),
	"tall cells":      repeated("", tableHead(20)+strings.Repeat("|"+strings.Repeat("a ", 20), 20)+"\n\n"),
	"one cell":        repeated(tableHead(1), "a"),
	"links in cells":  func(n int) string { return tableHead(2) + numbered("|[a](b%[1]d)|http://a.bc/%[1]d|\n")(n) },
	"escaped bars":    repeated(tableHead(1), "`\\|`\n"),
	"fences":          repeated("", fence+"\na\n"+fence+"\n"),
	"languages":       numbered(fence + "x%d\na\n" + fence + "\n"),
	"long language":   repeated(fence, "a"),
	"python fences":   repeated("", fence+"py\na\n"+fence+"\n"),
	"code":            repeated(fence+"python\n", "x=f(1,'a')\n"),
	"code in a line":  repeated(fence+"js\n", "a=/("),
	"open strings":    repeated(fence+"c\n", strings.Repeat("a ", 400)+"\n"),
	"empty code":      repeated(fence+"go\n", "\n"),
	"word":            repeated("", "a"),
	"wide word":       repeated("", "分"),
	"accents":         repeated("a", "\u0301"),
	"controls":        repeated("", "\x01"),
	"some controls":   repeated("", "\x01 word "),
	"lines":           repeated("", "a\n"),
	"paragraphs":      repeated("", "a\n\n"),
	"headings":        repeated("", "# a\n"),
	"rules":           repeated("", "***\n"),
	"deep quote":      repeated("", ">"),
	"deep quotes":     repeated("", strings.Repeat(">", 16)+"a\n\n"),
	"lazy quote":      repeated(strings.Repeat("> ", 15), "a\n"),
	"deep list":       repeated("", "- "),
	"deep numbers":    repeated("", "1. "),
	"blanks in lists": repeated(strings.Repeat("- ", 16)+"a", "\n"),
	"items":           repeated("", "- a\n"),
	"empty items":     repeated("", "-\n"),
	"deep items":      repeated("", strings.Repeat("- ", 15)+"a\n"),
	"links":           repeated("", "[a](b) "),
	"open links":      repeated("", "[a]("),
	"open brackets":   repeated("", "["),
	"nested brackets": func(n int) string {
		return strings.Repeat("[", 999) + repeated("", "a\n")(n-2000) + strings.Repeat("]", 999)
	},
	"nested images":     repeated("", strings.Repeat("![", 300)+"a"+strings.Repeat("](b)", 300)+"\n\n"),
	"images":            repeated("", "![](a)\n\n"),
	"definitions":       numbered("[%d]:a\n"),
	"one definition":    func(n int) string { return repeated("[a]:", "b")(n/2) + repeated("\n\n", "[a]\n\n")(n/2) },
	"addresses":         repeated("", "www.a.bc "),
	"almost mail":       repeated("", "a_"),
	"emphasis":          repeated("", "*a* "),
	"odd emphasis":      repeated("", strings.Repeat("*a_ ", 999)+"\n\n"),
	"nested emphasis":   repeated("", strings.Repeat("*a ", 900)+strings.Repeat("a* ", 900)+"\n\n"),
	"backticks":         repeated("", "a`b``c```"),
	"entities":          repeated("", "&#27;&amp;"),
	"emoji":             repeated("", ":+1:\n\n"),
	"tags":              repeated("", "a<b><b><b>\n\n"),
	"html blocks":       repeated("", "<p>\n\n"),
	"html":              repeated("", "<div>"),
	"open comments":     repeated("", "a<!--"),
	"comment lines":     repeated("", "a<!--\n"),
	"open images":       repeated("", `<img src="`),
	"distinct tags":     numbered("a<b%d>\n\n"),
	"stray end tags":    repeated("<div>", "a</b>"),
	"open looks":        repeated("<div></b></i>"+strings.Repeat("<b><i>", 100), "<p>a"),
	"breaks":            repeated("<div>", "a<br>"),
	"html items":        repeated(strings.Repeat("<ul><li>", 30), "<li>a"),
	"html cells":        repeated("<table>", "<td>a"),
	"html rows":         repeated("<table>"+strings.Repeat("<td>", 100), "<tr><td>a"),
	"spans":             repeated("", "<table><td colspan=9999 rowspan=9999>a<tr><td>b</table>"),
	"nested tables":     repeated("", "<table><td>a"),
	"long labels":       repeated("<table><th>"+strings.Repeat("a", 100), "<tr><td><li>"),
	"wide first column": repeated(tableHead(200)+"|", "a "),
	"details":           repeated("", "<details>a"),
	"long summary":      repeated("<details><summary>", "a<br>"),
	"alerts":            repeated(strings.Repeat("> ", 3)+"[!TIP]\n", "a\n"),
	"footnotes":         numbered("[^%[1]d] [^0]\n\n[^%[1]d]:a\n\n"),
	"footnote lines":    repeated("[^a]\n\n[^a]: a", "\n"),
	"references":        repeated("", "#1 @a "),
	"long link":         repeated(`<div><a href="https://a.bc/`+strings.Repeat("d", 2000)+`">`, "<p>e.fg"),
	"suggestions":       repeated("", "~~~suggestion\na\n~~~\n"),
	"short code lines":  repeated("~~~\n", "a\n"),
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func textOf(lines []ui.Line) string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(rows, "\n")
}

func rendered(text string, width int) string {
	return textOf(Render(ui.Document{Text: text}, width).Lines)
}

func TestNoDescriptionAllocatesOver50MB(t *testing.T) {
	if racing() {
		t.Skip("the race detector changes what is allocated")
	}
	for name, description := range descriptions {
		text := description(fullDescription)
		if strings.HasPrefix(text, fence) && strings.Count(text, "\n") > 1 {
			continue // how far colouring gets depends on the machine
		}
		doc := ui.Document{Text: text, Open: true, URL: pageURL}
		if allocated := allocatedBy(func() { Render(doc, 110) }); allocated > 50e6 {
			t.Errorf("%s: %d MB", name, allocated/1e6)
		}
	}
}

// racing reports whether the race detector is on, under which pools keep little and all costs more.
func racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestALongOrdinaryDescriptionIsRenderedToItsEnd(t *testing.T) {
	text := descriptions["ordinary"](fullDescription)
	got, sections := rendered(text, 110), strings.Count(text, "## Part")
	if strings.Contains(got, "**") || strings.Contains(got, fence) || strings.Count(got, "─┼─") != 2*sections {
		t.Errorf("it ends in:\n%s", got[len(got)-1000:])
	}
	if got := rendered(descriptions["real table"](20_000), 110); strings.Contains(got, "|") {
		t.Errorf("a table of 400 rows came out as:\n%.500s", got)
	}
}

func TestWhatIsPastABoundKeepsItsWords(t *testing.T) {
	for name, test := range map[string]struct{ block, want string }{
		"cells":       {tableHead(20) + strings.Repeat("*b*\n", 500), "|-|\n*b*\n"},
		"grid":        {tableHead(2) + strings.Repeat("|*b*|c|\n", 4000), "\n\na: b\na: c\n\n"},
		"tall rows":   {tableHead(20) + "|" + strings.Repeat("b ", 10_000), "\n\nb b "},
		"places":      {"<table><td colspan=99999>b<td>c</table>", "\nb\n\nc\n"},
		"marks":       {strings.Repeat("*b* ", 2000), "\n*b* *b* "},
		"cell marks":  {tableHead(1) + strings.Repeat("*b* ", 2000), "\n*b* *b* "},
		"quotes":      {strings.Repeat(">", 18) + " b", "│ >> b"},
		"lists":       {strings.Repeat("- ", 18) + "b", "• - - b"},
		"definitions": {strings.Repeat("[b]:c\n", 1001), "\n[b]:c\n"},
		"footnotes":   {numbered("[^%d]: b c\n\n")(10_000), "\n[^500]: b c\n"},
		"tags":        {strings.Repeat("<hr>\n\n", 5001), "\n<hr>\n"},
		"elements":    {strings.Repeat("<div>", 64) + "<li>b" + strings.Repeat("</div>", 64), "\nb\n"},
	} {
		got := rendered("**before**\n\n"+test.block+"\n\n**after**", 110)
		hasEnds := strings.HasPrefix(got, "before\n") && strings.HasSuffix(got, "\nafter")
		if !hasEnds || !strings.Contains(got, test.want) {
			t.Errorf("%s came out as:\n%.300s", name, got)
		}
	}
	if got := rendered("**a** "+strings.Repeat("b", 256<<10), 110); !strings.HasPrefix(got, "**a**") {
		t.Errorf("too long a text came out as %.20s", got)
	}
}

func TestSuggestionsPastALimitAreDrawnAsCode(t *testing.T) {
	const made = mostSuggestions + 5
	for name, test := range map[string]struct {
		replaced []string
		diffs    int
	}{
		"many":       {[]string{"old"}, mostSuggestions},
		"many lines": {slices.Repeat([]string{"old"}, mostSuggestedLines/2), 1},
		"long lines": {[]string{strings.Repeat("o", mostSuggestedBytes/2)}, 1},
	} {
		doc := ui.Document{Text: strings.Repeat(pr.Suggest("new")+"\n", made), Replaced: test.replaced}
		got := textOf(Render(doc, 80).Lines)
		diffs, blocks := strings.Count(got, "\n+ new"), strings.Count(got, "\n  new")
		if diffs != test.diffs || diffs+blocks != made {
			t.Errorf("%s: %d diffs and %d blocks of code", name, diffs, blocks)
		}
	}
}

func TestColouringStopsAtItsLimits(t *testing.T) {
	colours := func(c colourer) bool { return c.colour([]string{"return"}, "go") != nil }
	fresh := colourer{bytesLeft: mostColoured}
	late := colourer{bytesLeft: mostColoured, spent: colouringTime}
	polyglot := colourer{bytesLeft: mostColoured, lexers: map[string]chroma.Lexer{}}
	for i := range mostLanguages {
		polyglot.lexers[fmt.Sprint(i)] = nil
	}
	if !colours(fresh) || colours(colourer{}) || colours(late) || colours(polyglot) {
		t.Error("a limit on colouring does not hold")
	}
}

func TestWrappingALineOfManyPiecesIsLinear(t *testing.T) {
	cost := func(pieces int) uint64 {
		line := ui.Text(ui.Plain, strings.Repeat("分 \x01", pieces))
		return allocatedBy(func() { line.Wrap(40) })
	}
	if small, large := cost(500), cost(5000); large > 15*small {
		t.Errorf("%d bytes, and %d for ten times the line", small, large)
	}
}

func BenchmarkMarkdown(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(descriptions)) {
		for _, size := range []int{fullDescription / 10, fullDescription} {
			text := descriptions[name](size)
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Render(ui.Document{Text: text, Open: true, URL: pageURL}, 110)
				}
			})
		}
	}
}
