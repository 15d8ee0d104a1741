package tui

import (
	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/tui/internal/around"
	"revq/tui/internal/checks"
	"revq/tui/internal/comments"
	"revq/tui/internal/conversation"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/pull"
	"revq/tui/internal/threads"
	"revq/tui/internal/ui"
)

func (m *model) openRow(row *pr.Pull, press *keys.Press) {
	screen := m.openPull(row.Ref, row, pull.Conversation, true)
	if press != nil {
		screen.Act(*press)
	}
}

func (m *model) openPull(ref pr.Ref, row *pr.Pull, tab pull.TabName, fromList bool) *pull.Screen {
	var screen *pull.Screen
	shown := func() *pull.Screen { return screen } // its tabs are made before it
	board := m.newBoard()
	panel := m.newPanel(shown, fromList)
	browser := m.newBrowser(shown)
	filesTab := files.New(m, files.Options{
		Around:    browser,
		Pulls:     m.Pulls,
		Content:   m.Content,
		Analysis:  m.Analysis,
		Marks:     m.Marks,
		Reviews:   m.Reviews,
		Related:   m.Related,
		Board:     board,
		ViewPrefs: &m.viewPrefs,
		Pushed:    func() { screen.Act(keys.Press{Action: keys.Refresh}) },
	})
	options := pull.Options{Pulls: m.Pulls, Marks: m.Marks, Start: tab, SetFocus: m.focusPull, Tabs: [...]pull.Tab{
		pull.Files: filesTab,
		pull.Conversation: conversation.New(m, conversation.Options{
			Login:       m.Pulls.Login,
			Board:       board,
			Related:     panel.Summary,
			OpenThreads: func() { screen.ShowTab(pull.Threads) },
			OpenPull:    func(other pr.Ref) { m.openPull(other, nil, pull.Conversation, false) },
			OpenCommit: func(commit pr.Event) {
				screen.ShowTab(pull.Files)
				filesTab.ShowCommit(commit)
			},
		}),
		pull.Threads: m.newThreadsTab(shown, board, filesTab),
		pull.Checks:  m.newChecksTab(shown, browser, filesTab),
	}}
	options.BotFilter = board
	options.Related = panel
	if fromList {
		options.Step = func(from pr.ID, by int, tab pull.TabName) {
			next := m.list.StepFrom(from, by)
			if next == nil {
				m.Flash("That is the end of the list.")
				return
			}
			m.Pop(screen)
			m.openPull(next.Ref, next, tab, true)
		}
	}
	screen = pull.New(m, options, ref, row)
	m.Push(screen)
	return screen
}

func (m *model) newThreadsTab(screen func() *pull.Screen, board *comments.Board, filesTab *files.Tab) pull.Tab {
	return threads.New(m, threads.Options{
		Login:   m.Pulls.Login,
		Board:   board,
		Content: m.Content,
		OpenThread: func(thread *pr.Thread) {
			screen().DetourToFiles()
			filesTab.ShowThread(thread)
		},
		OpenLine: func(path string, line int) {
			screen().DetourToFiles()
			filesTab.ShowLine(path, pr.Right, line)
		},
	})
}

func (m *model) newChecksTab(screen func() *pull.Screen, browser *around.Browser, filesTab *files.Tab) pull.Tab {
	return checks.New(m, checks.Options{
		Logs: m.Logs,
		Copy: m.copyText,
		GoTo: func(d *pr.Detail, place ci.Place, closeLog func()) {
			m.goToPlace(d, place, browser, func(path string) {
				closeLog()
				screen().ShowTab(pull.Files)
				filesTab.ShowLine(path, pr.Right, place.Line)
			})
		},
		Browse: m.browse,
		Start: func(d *pr.Detail, jobs []ci.Key) {
			m.actions.Start(ui.Target{Pull: &d.Pull, Detail: d, Jobs: jobs})
		},
	})
}

func (m *model) newBoard() *comments.Board {
	return comments.New(m, comments.Options{
		Pulls:           m.Pulls,
		Reviews:         m.Reviews,
		Marks:           m.Marks,
		Prefs:           &m.talkPrefs,
		WriteComment:    func() { m.actShared(keys.Press{Action: keys.Comment}) },
		EditDescription: func() { m.actShared(keys.Press{Action: keys.EditPull}) },
	})
}

// focusPull tells the refresher which pull request is open.
func (m *model) focusPull(ref pr.Ref) {
	if m.list != nil {
		m.list.FocusOn(ref)
	} else if ref != m.focused {
		m.focused = ref
		m.refresher.SetFocus(inbox.Focus{Rows: []pr.Ref{ref}, Opened: true})
	}
}
