package tui

import (
	"context"
	"strings"
	"time"

	"revq/tui/internal/markdown"
	"revq/tui/internal/ui"
)

const (
	markdownKept   = 16 << 20 // bytes, beyond what is on screen
	markdownRow    = 400      // bytes that a row takes, about
	markdownAtOnce = 2

	// longestSketch is in bytes. A text up to this long is laid out at once, so its rows do not jump.
	longestSketch = 8 << 10
)

// markdownKey is a ui.Document that can be compared, at a width.
type markdownKey struct {
	text, replaced, url string
	open, isFile        bool
	width               int
}

func keyOf(doc ui.Document, width int) markdownKey {
	key := markdownKey{text: doc.Text, url: doc.URL, open: doc.Open, isFile: doc.IsFile, width: width}
	if len(doc.Replaced) > 0 {
		key.replaced = strings.Join(doc.Replaced, "\n") + "\n"
	}
	return key
}

type markdownEntry struct {
	drawn ui.Drawn
	final bool // it is rendered in full, or that is under way
	used  bool // since the last frame

	isBusy      bool // it is being rendered, or its permalinks are being read
	hasExcerpts bool
	restsUntil  time.Time
}

type markdownCache struct {
	entries   map[markdownKey]*markdownEntry
	rendering int
	reading   int
}

// Document implements ui.Host.
func (m *model) Document(doc ui.Document, width int) ui.Drawn {
	if strings.TrimSpace(doc.Text) == "" {
		return ui.Drawn{}
	}
	width = max(width, 10)
	cache := &m.markdown
	entry := cache.entry(doc, width)
	if !entry.final && cache.rendering < markdownAtOnce {
		entry.final = true
		entry.isBusy = true
		cache.rendering++
		m.Go(func(context.Context) func() {
			drawn := markdown.Render(doc, width)
			return func() {
				entry.drawn = drawn
				entry.isBusy = false
				cache.rendering--
			}
		})
	}
	if entry.final {
		m.readExcerpts(entry, doc, width)
	}
	return entry.drawn
}

func (c *markdownCache) entry(doc ui.Document, width int) *markdownEntry {
	if c.entries == nil {
		c.entries = map[markdownKey]*markdownEntry{}
	}
	key := keyOf(doc, width)
	entry := c.entries[key]
	if entry == nil {
		entry = &markdownEntry{}
		if len(doc.Text) <= longestSketch {
			entry.drawn, entry.final = markdown.Sketch(doc, width)
		} else {
			entry.drawn.Lines = ui.AsTyped(doc.Text, width)
		}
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
		kept += perEntry + len(key.text) + len(key.replaced) + len(entry.drawn.Lines)*markdownRow
		if kept > markdownKept {
			delete(c.entries, key)
		}
	}
}
