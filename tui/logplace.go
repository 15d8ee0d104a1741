package tui

import (
	"context"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// goToPlace shows the changed file that a log means, whose path there is that of the runner.
func (m *model) goToPlace(d *pr.Detail, place ci.Place, showChanged func(path string)) {
	from := m.top()
	m.keyboard.awaitsScreen = true
	ui.Load(m, func(ctx context.Context) ([]string, error) {
		set, err := m.Content.Changes(ctx, d.Brief)
		if set == nil {
			return nil, err
		}
		var paths []string
		for _, file := range set.Files {
			paths = append(paths, file.Path)
		}
		return place.Among(paths), nil
	}, func(paths []string, err error) {
		switch {
		case m.top() != from: // the user has moved on
		case err != nil:
			m.Fail(err)
		case len(paths) == 0:
			m.Fail(fmt.Errorf("%s is not among the changed files", place.Path))
		default:
			m.choosePath(place, paths, showChanged)
		}
	})
}

func (m *model) choosePath(place ci.Place, paths []string, show func(path string)) {
	if len(paths) == 1 {
		show(paths[0])
		return
	}
	items := make([]dialog.Item, len(paths))
	for i, path := range paths {
		items[i].Text = path
	}
	dialog.Pick(m, "Which "+place.String()+"?", items, func(i int) { show(paths[i]) })
}

func (m *model) copyLines(text, what string) {
	m.emit(ansi.SetSystemClipboard(text))
	m.Flash("Sent to the terminal's clipboard: " + what)
}
