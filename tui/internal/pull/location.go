package pull

import "revq/tui/internal/ui"

// HasLocation implements ui.Locator.
func (s *Screen) HasLocation() bool {
	locator, ok := s.Tabs[s.at].(ui.Locator)
	return ok && s.hasDetails() && locator.HasLocation()
}

// Location implements ui.Locator.
func (s *Screen) Location() (ui.Location, error) { return s.Tabs[s.at].(ui.Locator).Location() }
