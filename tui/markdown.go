package tui

import (
	"context"
	"strings"

	"revq/tui/internal/ui"
)

type markdownKey struct {
	text  string
	width int
}

type markdownEntry struct {
	lines []ui.Line
	asked bool
}

type markdownCache struct {
	entries   map[markdownKey]*markdownEntry
	bytes     int
	rendering int
}

// Markdown implements ui.Host.
func (m *model) Markdown(text string, width int) []ui.Line {
	const mostBytes, atOnce = 1 << 20, 2
	if strings.TrimSpace(text) == "" {
		return nil
	}
	cache, key := &m.markdown, markdownKey{text, max(width, 10)}
	entry := cache.entries[key]
	if entry == nil {
		if cache.entries == nil || cache.bytes > mostBytes {
			cache.entries, cache.bytes = map[markdownKey]*markdownEntry{}, 0
		}
		entry = &markdownEntry{lines: ui.AsTyped(text, key.width)}
		cache.entries[key], cache.bytes = entry, cache.bytes+len(text)
	}
	if !entry.asked && cache.rendering < atOnce {
		entry.asked = true
		cache.rendering++
		m.Go(func(context.Context) func() {
			lines := ui.RenderMarkdown(text, key.width)
			return func() { entry.lines, cache.rendering = lines, cache.rendering-1 }
		})
	}
	return entry.lines
}
