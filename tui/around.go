package tui

import (
	"revq/internal/rules/pr"
	"revq/tui/internal/around"
	"revq/tui/internal/files"
	"revq/tui/internal/pull"
	"revq/tui/internal/ui"
)

// newBrowser leads to the code around a pull request, whose screen is made after it.
func (m *model) newBrowser(screen func() *pull.Screen) *around.Browser {
	showFiles := func() *files.Tab {
		m.uncover(screen())
		screen().ShowTab(pull.Files)
		return screen().Tabs[pull.Files].(*files.Tab)
	}
	return around.New(m, around.Options{
		Content:    m.Content,
		Targets:    func() []ui.Target { return screen().Targets() },
		ShowLine:   func(path string, side pr.Side, line int) { showFiles().ShowLine(path, side, line) },
		ShowCommit: func(commit pr.Event) { showFiles().ShowCommit(commit) },
		OpenPull:   func(other pr.Ref) { m.openPull(other, nil, pull.Conversation, false) },
		Browse:     m.browse,
		Copy:       m.copy,
	})
}

// uncover closes the screens that were opened from one, such as a log and the files that it led to.
func (m *model) uncover(screen ui.Screen) {
	for m.top() != screen && len(m.stack) > 1 {
		m.Pop(m.top())
	}
}
