package tui

import (
	"context"
	"strings"

	"revq/tui/internal/ui"
)

const (
	markdownKept   = 16 << 20 // bytes, beyond what is on screen
	markdownRow    = 200      // bytes that a row takes, about
	markdownAtOnce = 2
)

type markdownKey struct {
	text  string
	width int
}

type markdownEntry struct {
	lines []ui.Line
	asked bool // to be rendered
	used  bool // since the last frame
}

type markdownCache struct {
	entries   map[markdownKey]*markdownEntry
	rendering int
}

// Markdown implements ui.Host.
func (m *model) Markdown(text string, width int) []ui.Line {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	cache := &m.markdown
	key := markdownKey{text, max(width, 10)}
	entry := cache.entry(key)
	if !entry.asked && cache.rendering < markdownAtOnce {
		entry.asked = true
		cache.rendering++
		m.Go(func(context.Context) func() {
			lines := ui.RenderMarkdown(text, key.width)
			return func() {
				entry.lines = lines
				cache.rendering--
			}
		})
	}
	return entry.lines
}

// Document implements ui.Host.
func (m *model) Document(doc ui.Document, width int) ui.Drawn {
	return ui.Drawn{Lines: m.Markdown(doc.Text, width), HasDetails: strings.Contains(doc.Text, "<details")}
}

func (c *markdownCache) entry(key markdownKey) *markdownEntry {
	if c.entries == nil {
		c.entries = map[markdownKey]*markdownEntry{}
	}
	entry := c.entries[key]
	if entry == nil {
		entry = &markdownEntry{lines: ui.AsTyped(key.text, key.width)}
		c.entries[key] = entry
	}
	entry.used = true
	return entry
}

// trim runs after each frame. It never drops what the frame used: that would be rendered again,
// which draws another frame, without end.
func (c *markdownCache) trim() {
	const perEntry = 16 << 10 // keeps the entries few enough to count at each frame
	kept := 0
	for key, entry := range c.entries {
		if entry.used {
			entry.used = false
			continue
		}
		kept += perEntry + len(key.text) + len(entry.lines)*markdownRow
		if kept > markdownKept {
			delete(c.entries, key)
		}
	}
}
