// Package pull is an opened pull request: its header, its tabs, and the head that it stays on.
package pull

import (
	"context"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/pulls"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls is where the pull request comes from.
type Pulls interface {
	Login() string
	Snapshot(pr.Ref) pulls.Snapshot
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
	Enrich(context.Context, *pr.Detail) *pr.Detail
}

// Marks is told which head the user was shown.
type Marks interface {
	MarkSeen(pr.Brief) error
}

// Tab is one of the tabs.
type Tab interface {
	ui.Layouter
	Handlers() ui.Handlers
	Draw(width, height int) []ui.Line
	Hints() []ui.Hint
	HandleMouse(ui.Mouse)
	// Show gives it the pull request, again whenever that changes.
	Show(*pr.Detail)
}

// Narrower is a tab that has its own idea of what an action is for.
type Narrower interface {
	Narrow() (jobs []ci.Key, url string)
}

// Enterer is a tab that is told each time the user turns to it.
type Enterer interface{ Enter() }

// BotFilter hides what bots say, or shows it.
type BotFilter interface {
	IsPeopleOnly() bool
	TogglePeopleOnly()
}

// TabName says which tab.
type TabName int

// The tabs, in order.
const (
	Conversation TabName = iota
	Files
	Checks
	Threads

	tabCount
)

// Options are the screen's services and tabs.
type Options struct {
	Pulls     Pulls
	Marks     Marks
	Tabs      [tabCount]Tab
	BotFilter BotFilter
	Related   Related
	Start     TabName
	// Step replaces the screen with that of the next or the previous pull request.
	Step func(from pr.ID, by int, tab TabName)
	// SetFocus says that this pull request is on screen.
	SetFocus func(pr.Ref)
}

// Screen is an opened pull request.
type Screen struct {
	Options
	host       ui.Host
	ref        pr.Ref
	shown      pulls.Snapshot
	newer      *pr.Brief // a head that came after the one shown
	refreshing bool
	err        error
	closed     bool
	at         TabName
	isDetour   bool         // Files was opened from a thread, and Back returns there
	early      []keys.Press // pressed before there was anything to act on

	// From the last Layout.
	header   []ui.Line
	entered  Tab
	tabEdges [tabCount]int // the column where each label ends
}

// New shows the stored copy, or the row if one is given, and refreshes it once.
func New(host ui.Host, options Options, ref pr.Ref, row *pr.Pull) *Screen {
	s := &Screen{Options: options, host: host, ref: ref, at: options.Start, shown: pulls.OfRow(row)}
	s.reread()
	s.refresh()
	return s
}

// Close implements ui.Closer.
func (s *Screen) Close() { s.closed = true }

// Targets implements ui.Targeter.
func (s *Screen) Targets() []ui.Target {
	if s.shown.Detail == nil {
		return nil
	}
	target := ui.Target{Pull: &s.shown.Detail.Pull, URL: s.shown.Detail.URL}
	if s.hasDetails() {
		target.Detail = s.shown.Detail
	}
	if narrower, ok := s.Tabs[s.at].(Narrower); ok {
		var url string
		target.Jobs, url = narrower.Narrow()
		if url != "" {
			target.URL = url
		}
	}
	return []ui.Target{target}
}

// ShowTab goes to a tab.
func (s *Screen) ShowTab(tab TabName) { s.at = tab }

// DetourToFiles goes from Threads to Files, so that Back returns.
func (s *Screen) DetourToFiles() {
	s.at = Files
	s.isDetour = true
}
