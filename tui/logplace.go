package tui

import (
	"context"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/around"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// goToPlace shows the line that a log names: by showChanged if it is in the diff, else in the repository.
func (m *model) goToPlace(d *pr.Detail, place ci.Place, browser *around.Browser, showChanged func(path string)) {
	from := m.top()
	show := func(file content.PlacedFile) {
		if file.IsChanged {
			showChanged(file.Path)
		} else {
			browser.OpenFile(d, file.Path, place.Line)
		}
	}
	locate := func(ctx context.Context) ([]content.PlacedFile, error) { return m.Content.Locate(ctx, d.Brief, place) }
	m.keyboard.awaitsScreen = true
	m.Flash("Looking for " + place.Path + "…")
	ui.Load(m, locate, func(files []content.PlacedFile, err error) {
		switch {
		case m.top() != from: // the user has moved on
		case err != nil:
			m.Fail(err)
		case len(files) == 1:
			m.Flash("")
			show(files[0])
		default:
			m.pickFile("Which "+place.String()+"?", files, show)
		}
	})
}

func (m *model) pickFile(title string, files []content.PlacedFile, show func(content.PlacedFile)) {
	items := make([]dialog.Item, len(files))
	for i, file := range files {
		items[i].Text = file.Path
		if file.IsChanged {
			items[i].Detail = "changed"
		}
	}
	dialog.Pick(m, title, items, func(i int) { show(files[i]) })
}
