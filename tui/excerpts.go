package tui

import (
	"context"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/markdown"
	"revq/tui/internal/ui"
)

const (
	excerptsAtOnce = 2 // texts
	excerptsRest   = 30 * time.Second
)

// readExcerpts draws a text again with the lines of its permalinks. After a failure that may pass it
// rests, and a later frame tries again.
func (m *model) readExcerpts(entry *markdownEntry, doc ui.Document, width int) {
	cache := &m.markdown
	links := entry.drawn.Permalinks
	if len(links) == 0 || entry.isBusy || entry.hasExcerpts || cache.reading >= excerptsAtOnce {
		return
	}
	if time.Now().Before(entry.restsUntil) {
		return
	}
	entry.isBusy = true
	cache.reading++
	m.Go(func(ctx context.Context) func() {
		doc.Excerpts = map[pr.Permalink]ui.Excerpt{}
		isSettled := true
		for _, link := range links {
			lines, err := m.Content.Excerpt(ctx, link)
			doc.Excerpts[link] = ui.Excerpt{Lines: lines, Err: err}
			isSettled = isSettled && !content.IsUnreachable(err)
		}
		drawn := markdown.Render(doc, width)
		return func() {
			entry.drawn = drawn
			entry.isBusy = false
			entry.hasExcerpts = isSettled
			entry.restsUntil = time.Now().Add(excerptsRest)
			cache.reading--
		}
	})
}
