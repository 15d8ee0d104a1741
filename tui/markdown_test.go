package tui

import (
	"strings"
	"testing"

	"revq/tui/internal/ui"
)

func TestOneTextIsKeptApartForEachWayOfDrawingIt(t *testing.T) {
	const text = "<details>\n\n```suggestion\na\n```"
	docs := []ui.Document{
		{Text: text},
		{Text: text, Open: true},
		{Text: text, IsFile: true},
		{Text: text, URL: "https://github.example/a/b/pull/1"},
		{Text: text, Replaced: []string{""}},
		{Text: text, Replaced: []string{"", ""}},
	}
	var cache markdownCache
	for _, doc := range docs {
		cache.entry(doc, 80)
	}
	if len(cache.entries) != len(docs) {
		t.Errorf("%d entries for %d documents", len(cache.entries), len(docs))
	}
}

func TestOnlyAShortTextIsLaidOutAtOnce(t *testing.T) {
	var cache markdownCache
	short := cache.entry(ui.Document{Text: "**a**"}, 80)
	if got := short.drawn.Lines[0].String(); got != "a" || !short.final {
		t.Errorf("a short text is %q", got)
	}
	long := cache.entry(ui.Document{Text: "**a**" + strings.Repeat("\nb", longestSketch)}, 80)
	if got := long.drawn.Lines[0].String(); got != "**a**" || long.final {
		t.Errorf("a long text is %q", got)
	}
}
