package tui

import (
	"context"
	"fmt"
	"time"

	"revq/internal/service/outbox"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/waiting"
)

func (m *model) openOutbox() { waiting.Open(m, m.Outbox, m.unsent, m.flush) }

// readUnsent keeps the footer's count true, and passes on what has happened to watched pull requests.
func (m *model) readUnsent() {
	if m.readingUnsent {
		m.unsentStale = true
		return
	}
	m.unsentStale = false
	m.readingUnsent = true
	m.Go(func(context.Context) func() {
		unsent, _ := m.Outbox.List() // the outbox screen tells of any failure
		notices := m.Marks.Notices()
		return func() {
			m.unsent = unsent
			m.readingUnsent = false
			for _, notice := range notices {
				m.notify(notice)
			}
			if m.unsentStale {
				m.readUnsent()
			}
		}
	})
}

func (m *model) flush() {
	if m.flushing {
		return
	}
	m.flushing = true
	m.Go(func(ctx context.Context) func() {
		results, _ := m.Outbox.Flush(ctx, false) // what cannot go yet stays in the footer
		return func() {
			m.flushing = false
			m.flushedAt = time.Now()
			for _, result := range results {
				m.reportLate(result)
			}
		}
	})
}

func (m *model) reportLate(result outbox.Result) {
	switch {
	case outbox.IsWaiting(result.Err):
	case result.Action.NeedsUser():
		m.Fail(fmt.Errorf("%s. %s shows the outbox", result, m.Key(keys.ShowOutbox)))
	case result.Err != nil:
		m.Flash(result.String() + ".")
	case result.Action.Withdrawn != "":
		m.SetStatus(ui.Warn, result.String()+".")
		m.refresher.Refresh()
	default:
		m.Flash("✓ " + result.String() + ".")
		m.refresher.Refresh()
	}
}
