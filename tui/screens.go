package tui

import (
	"context"
	"errors"
	"fmt"
	"time"

	"revq/internal/ci"
	"revq/internal/inbox"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/tui/internal/checks"
	"revq/tui/internal/conversation"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/pull"
	"revq/tui/internal/ui"
	"revq/tui/internal/waiting"
)

func (m *model) openRow(row *pr.Pull, press *keys.Press) {
	if screen := m.openPull(row.Ref, row, pull.Conversation, true); press != nil {
		screen.Act(*press)
	}
}

func (m *model) openPull(ref pr.Ref, row *pr.Pull, tab pull.TabName, fromList bool) *pull.Screen {
	var screen *pull.Screen
	filesTab := files.New(m, files.Options{Pulls: m.Pulls, Reviews: m.Reviews, Habits: &m.habits, Pushed: func() { screen.Act(keys.Press{Action: keys.Refresh}) }})
	options := pull.Options{Pulls: m.Pulls, Start: tab, Look: m.look, Tabs: [...]pull.Tab{
		pull.Files: filesTab,
		pull.Conversation: conversation.New(m, conversation.Options{
			Login:      m.Pulls.Login,
			OpenPull:   func(other pr.Ref) { m.openPull(other, nil, pull.Conversation, false) },
			OpenCommit: func(commit pr.Event) { screen.ShowTab(pull.Files); filesTab.ShowCommit(commit) },
		}),
		pull.Checks: checks.New(m, checks.Options{
			Log: m.Landing.Log, Browse: m.browse,
			Start: func(d *pr.Detail, jobs []ci.Key) { m.actions.Start(ui.Target{Pull: &d.Pull, Detail: d, Jobs: jobs}) },
		}),
	}}
	if fromList {
		options.Step = func(from pr.ID, by int, tab pull.TabName) {
			next := m.list.StepFrom(from, by)
			if next == nil {
				m.Say("That is the end of the list.")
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

func (m *model) look(ref pr.Ref) {
	if m.list != nil {
		m.list.LookAt(ref)
	} else if ref != m.looking {
		m.looking = ref
		m.keeper.Look(inbox.Focus{Rows: []pr.Ref{ref}, Opened: true})
	}
}

func (m *model) openOutbox() { waiting.Open(m, m.Outbox, m.unsent, m.flush) }

// readUnsent keeps the footer's count true, and passes on what has happened to watched pull requests.
func (m *model) readUnsent() {
	if m.unsentStale = m.readingUnsent; m.readingUnsent {
		return
	}
	m.readingUnsent = true
	m.Go(func(context.Context) func() {
		unsent, _ := m.Outbox.List() // the outbox screen tells of any failure
		notices := m.Pulls.Notices()
		return func() {
			m.unsent, m.readingUnsent = unsent, false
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
		outcomes, _ := m.Outbox.Flush(ctx, false) // what cannot go yet stays in the footer
		return func() {
			m.flushing, m.flushedAt = false, time.Now()
			for _, outcome := range outcomes {
				m.reportLate(outcome)
			}
		}
	})
}

func (m *model) reportLate(outcome outbox.Outcome) {
	what := fmt.Sprintf("Your %s on %s", outbox.Describe(outcome.Action), outcome.Action.Ref)
	switch {
	case outcome.Err == nil:
		m.Say("✓ " + what + " is on GitHub.")
		m.keeper.Refresh()
	case !errors.As(outcome.Err, new(*outbox.Waiting)):
		m.Fail(fmt.Errorf("%s is held: %w. %s shows the outbox", what, outcome.Err, m.Key(keys.ShowOutbox)))
	}
}
