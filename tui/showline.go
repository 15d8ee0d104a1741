package tui

import (
	"revq/internal/rules/pr"
	"revq/tui/internal/files"
	"revq/tui/internal/pull"
)

// showLine goes to a line of a pull request's diff, and first opens the pull request if it is not on screen.
func (m *model) showLine(p *pr.Pull, path string, side pr.Side, line int) {
	screen, isPull := m.top().(*pull.Screen)
	if !isPull || !isShowing(screen, p) {
		screen = m.openPull(p.Ref, p, pull.Files, len(m.stack) == 1 && m.list != nil)
	}
	screen.ShowTab(pull.Files)
	screen.Tabs[pull.Files].(*files.Tab).ShowLine(path, side, line)
}

func isShowing(screen *pull.Screen, p *pr.Pull) bool {
	targets := screen.Targets()
	return len(targets) == 1 && targets[0].Pull.ID == p.ID
}
