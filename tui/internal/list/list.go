// Package list is the inbox: a tab for each query, a table, and a preview.
package list

import (
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/related"
	"revq/internal/rules/turn"
	"revq/internal/service/inbox"
	"revq/internal/service/marks"
	"revq/internal/service/pulls"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Inbox is where the rows come from.
type Inbox interface {
	View(query.Query) inbox.View
	Marks() (marks.Set, error)
	CacheProblem() error
	Progress() inbox.Progress
	Delay() inbox.Delay
	Use([]query.Query, time.Duration)
	SetFocus(inbox.Focus)
	Refresh()
}

// Pulls gives the preview its details.
type Pulls interface {
	Login() string
	Snapshot(pr.Ref) pulls.Snapshot
	Row(pr.Ref) *pr.Pull
	Viewer() turn.Viewer
}

// Options are the screen's services, and what it does with the user's choices.
type Options struct {
	Inbox   Inbox
	Pulls   Pulls
	Related Related
	// Open shows a pull request, and passes it a key that was meant for it.
	Open func(*pr.Pull, *keys.Press)
	// OpenItem shows what a typed reference names.
	OpenItem func(related.Item)
	Save     func(query.Saved)
}

// Screen is the inbox.
type Screen struct {
	Options
	host         ui.Host
	every        time.Duration
	repos        []string
	tabs         []*tab
	at           int
	typing       *ui.Input      // the filter, while it has the keyboard
	chosen       map[pr.ID]bool // marked for an action on several
	marks        marks.Set
	viewer       turn.Viewer
	related      related.Marks
	prover       prover
	cacheProblem error
	preview      preview
	looking      inbox.Focus

	reloading   bool
	reloadAgain bool // something changed during the reload

	// From the last Layout.
	tabBar        ui.Line
	tabEdges      []tabEdge
	tableRows     int
	mostTableRows int // if there were rows enough
}

// New starts on the front of the first query, which is all that the first frame waits for.
func New(
	host ui.Host, options Options, queries []query.Query, repos []string, every time.Duration, front inbox.View,
) *Screen {
	s := &Screen{Options: options, host: host, chosen: map[pr.ID]bool{}}
	s.Use(queries, repos, every)
	s.show(s.tabs[0], front, haystacks(front.Rows), nil)
	return s
}

// Targets implements ui.Targeter.
func (s *Screen) Targets() []ui.Target {
	if targets := s.chosenTargets(); len(targets) > 0 {
		return targets
	}
	if row := s.tab().selected(); row != nil {
		return []ui.Target{{Pull: row, URL: row.URL}}
	}
	return nil
}

func (s *Screen) chosenTargets() (targets []ui.Target) {
	if len(s.chosen) == 0 {
		return nil
	}
	for _, row := range s.tab().view.Rows {
		if s.chosen[row.ID] {
			targets = append(targets, ui.Target{Pull: row, URL: row.URL, Selected: true})
		}
	}
	return targets
}

// HoldTargets implements ui.Holder. The row keeps its place, whatever the action does to its sort key.
func (s *Screen) HoldTargets() { s.interact(s.tab().placeSelected) }

// Step moves to the next or the previous row, and returns it, or nil at an end.
func (s *Screen) Step(by int) *pr.Pull {
	t := s.tab()
	was := t.selected()
	t.pager.Move(by)
	if t.selected() == was {
		return nil
	}
	t.dropDeparted()
	return t.selected()
}

// StepFrom is Step from a pull request that may have left the list, whose successor then has the cursor.
func (s *Screen) StepFrom(id pr.ID, by int) *pr.Pull {
	defer s.tab().placeSelected()
	if row := s.tab().selected(); row != nil && row.ID != id && by > 0 {
		return row
	}
	return s.Step(by)
}

func (s *Screen) open(press *keys.Press) {
	if row := s.tab().selected(); row != nil {
		s.tab().placeSelected()
		s.Open(row, press)
	}
}

func (s *Screen) choose() {
	switch row := s.tab().selected(); {
	case row == nil:
	case s.chosen[row.ID]:
		delete(s.chosen, row.ID)
	default:
		s.chosen[row.ID] = true
		s.tab().placeSelected()
	}
	s.Step(1)
}
