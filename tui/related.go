package tui

import (
	"revq/internal/rules/pr"
	rules "revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/pull"
	"revq/tui/internal/related"
)

// newPanel makes the relations of a pull request's screen, which is made after it.
func (m *model) newPanel(screen func() *pull.Screen, fromList bool) *related.Panel {
	return related.New(m, related.Options{
		Related: m.Related,
		Login:   m.Pulls.Login,
		Redraw:  func() { screen().RedrawSummary() },
		Refresh: func() { screen().Act(keys.Press{Action: keys.Refresh}) },
		Open:    m.openItem,
		Browse:  m.browse,
		StepTo: func(layer pr.Brief) {
			isListed := fromList && m.list.GoTo(layer.ID)
			m.openPull(layer.Ref, nil, screen().Tab(), isListed)
			m.Pop(screen()) // only now, since popping the last screen quits
		},
		Compare: func(shown, against pr.Brief) {
			if shown.Ref == screen().Ref() {
				screen().ShowAgainst(against)
			} else {
				m.openPull(shown.Ref, nil, pull.Files, false).ShowAgainst(against)
			}
		},
		CloseRivals: m.actions.CloseRivals,
	})
}

func (m *model) openItem(item rules.Item) {
	if item.IsIssue {
		related.OpenIssue(m, m.Related, item.Ref, m.browse)
		return
	}
	m.openPull(item.Ref, nil, pull.Conversation, false)
}
