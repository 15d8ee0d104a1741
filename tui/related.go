package tui

import (
	"context"

	"revq/internal/rules/pr"
	rules "revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/pull"
	"revq/tui/internal/related"
	"revq/tui/internal/ui"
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
		Unreadable:  func() { m.tryAsIssue(screen()) },
	})
}

func (m *model) openItem(item rules.Item) {
	if item.IsIssue {
		m.Push(related.NewIssue(m, m.Related, item.Ref, m.browse))
		return
	}
	m.openPull(item.Ref, nil, pull.Conversation, false)
}

// tryAsIssue replaces a screen that has nothing to show. A reference such as a/b#1 does not say which it names.
func (m *model) tryAsIssue(screen *pull.Screen) {
	ref := screen.Ref()
	read := func(ctx context.Context) (rules.Discussion, error) { return m.Related.Issue(ctx, ref) }
	ui.Load(m, read, func(_ rules.Discussion, err error) {
		if err == nil && m.top() == screen {
			screen.Close()
			m.stack[len(m.stack)-1] = related.NewIssue(m, m.Related, ref, m.browse)
		}
	})
}
