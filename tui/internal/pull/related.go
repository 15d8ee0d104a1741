package pull

import (
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// Related is what the screen shows of other pull requests.
type Related interface {
	ui.Watcher
	Show(*pr.Detail)
	// Refreshed says that the pull request has been asked of GitHub, and how that went.
	Refreshed(error)
	Badge() ui.Line
	Handlers() ui.Handlers
}

// Comparer is a tab that can show how the pull request differs from another.
type Comparer interface{ ShowAgainst(other pr.Brief) }

// Ref names the pull request.
func (s *Screen) Ref() pr.Ref { return s.ref }

// Tab is the one on screen.
func (s *Screen) Tab() TabName { return s.at }

// RedrawSummary has the Conversation tab laid out again.
func (s *Screen) RedrawSummary() {
	if s.hasDetails() {
		s.Tabs[Conversation].Show(s.shown.Detail)
	}
}

// ShowAgainst goes to the Files tab, with only how the pull request differs from another.
func (s *Screen) ShowAgainst(other pr.Brief) {
	s.at = Files
	if comparer, ok := s.Tabs[Files].(Comparer); ok {
		comparer.ShowAgainst(other)
	}
}

// withBadge puts the relations after the tab bar's other notes, as far as there is room.
func (s *Screen) withBadge(notes ui.Line, room int) ui.Line {
	badge := s.Related.Badge()
	if badge.Width() == 0 {
		return notes
	}
	badge = ui.Join(ui.Space(1), badge.Clip(room-notes.Width()-3), ui.Space(1))
	return ui.Join(notes, badge).Add(ui.Border, "─")
}
