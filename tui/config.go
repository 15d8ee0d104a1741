package tui

import (
	"context"
	"fmt"

	"revq/internal/local"
	"revq/internal/rules/query"
	"revq/tui/internal/ui"
)

func (m *model) editConfig() {
	m.Exec(func(t ui.Terminal) error {
		path, err := m.ConfigFile()
		if err != nil {
			return err
		}
		return local.Edit(path, local.Streams(t))
	}, func(err error) {
		if err != nil {
			m.Fail(err)
			return
		}
		m.reload(func() error { return nil }, func() { m.Flash("The config is in effect.") })
	})
}

// reload keeps the old settings if the change or the file is broken.
func (m *model) reload(change func() error, done func()) {
	m.Write(func(context.Context) func() {
		if err := change(); err != nil {
			return func() { m.Fail(err) }
		}
		s, err := m.Reload()
		return func() {
			if err == nil {
				err = m.use(s)
			}
			if err != nil {
				m.Fail(fmt.Errorf("the old settings stay: %w", err))
				return
			}
			done()
		}
	})
}

func (m *model) saveQuery(saved query.Saved) {
	m.reload(func() error { return m.SaveQuery(saved) }, func() {
		m.list.Saved()
		m.list.Show(saved.Name)
		m.Flash("Saved " + saved.Name + ": " + saved.Search)
	})
}
