package tui

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// goToPlace shows the line that a log names: by showChanged if it is in the diff, else in the repository.
func (m *model) goToPlace(d *pr.Detail, place ci.Place, showChanged func(path string)) {
	from := m.top()
	show := func(file content.PlacedFile) {
		if file.IsChanged {
			showChanged(file.Path)
		} else {
			m.showRepoLine(d, file, place.Line)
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

// showRepoLine shows the lines around one of a file that the pull request leaves alone.
func (m *model) showRepoLine(d *pr.Detail, file content.PlacedFile, line int) {
	const linesBefore, linesAfter = 10, 60
	m.keyboard.awaitsScreen = true
	ui.Load(m, func(ctx context.Context) (rows []ui.Line, err error) {
		texts, err := m.Content.Texts(ctx, d.Ref.Repo, file.ID)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(texts[0], "\n")
		if line > len(lines) {
			return nil, fmt.Errorf("%s has no line %d at this head", file.Path, line)
		}
		for number := max(line-linesBefore, 1); number <= min(line+linesAfter, len(lines)); number++ {
			code := ui.Code(ui.Plain, strings.TrimSuffix(lines[number-1], "\r"))
			row := ui.Join(ui.Text(ui.Faint, fmt.Sprintf("%5d ", number)), code)
			rows = append(rows, ui.Cursor(row, number == line, row.Width()+1))
		}
		return rows, nil
	}, func(rows []ui.Line, err error) {
		if err != nil {
			m.Fail(err)
			return
		}
		dialog.Show(m, fmt.Sprintf("%s:%d at %s", file.Path, line, d.Head.Short()), func(int) []ui.Line { return rows })
	})
}
