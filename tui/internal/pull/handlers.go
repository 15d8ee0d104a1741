package pull

import (
	"errors"
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Scopes implements ui.Screen.
func (s *Screen) Scopes() []keys.Scope {
	scopes := []keys.Scope{keys.AnyPull, keys.Reading, keys.Everywhere}
	if s.at != Checks {
		scopes = slices.Insert(scopes, 0, keys.Talk)
	}
	if s.at == Files {
		return slices.Insert(scopes, 0, keys.Files)
	}
	return scopes
}

// Hints implements ui.Screen.
func (s *Screen) Hints() []ui.Hint {
	if !s.hasDetails() {
		return ui.Hints(keys.Back, keys.Refresh)
	}
	if s.isDetour {
		return append([]ui.Hint{{Action: keys.Back, Word: "threads"}}, s.Tabs[s.at].Hints()...)
	}
	hints := s.Tabs[s.at].Hints()
	if s.at == Conversation {
		hints = append(hints, ui.Hint{Action: keys.ShowRelated})
	}
	return append(hints, ui.Hint{Action: keys.Back})
}

// Handlers implements ui.Screen.
func (s *Screen) Handlers() ui.Handlers {
	const tabs = TabName(len(s.Tabs))
	const noList = "this pull request was not opened from a list"
	cannotStep := s.Step == nil || s.shown.Detail == nil
	handlers := ui.Handlers{
		ui.On(keys.NextTab, func() { s.at = (s.at + 1) % tabs }),
		ui.On(keys.PreviousTab, func() { s.at = (s.at + tabs - 1) % tabs }),
		{Action: keys.GoToTab, Run: func(press keys.Press) { s.at = min(TabName(press.Index), tabs-1) }},
		ui.On(keys.ShowChecks, func() { s.at = Checks }),
		ui.On(keys.ShowThreads, func() { s.at = Threads }),
		ui.On(keys.PeopleOnly, s.togglePeopleOnly),
		{Action: keys.Refresh, Run: s.refreshAll},
		ui.On(keys.NextPull, func() { s.Step(s.shown.Detail.ID, 1, s.at) }).OffIf(cannotStep, noList),
		ui.On(keys.PreviousPull, func() { s.Step(s.shown.Detail.ID, -1, s.at) }).OffIf(cannotStep, noList),
		s.inFiles(keys.ShowFiles),
		s.inFiles(keys.SinceReview),
		s.inFiles(keys.ChooseRange),
		s.inFiles(keys.NextHidden),
	}
	handlers = append(handlers, s.Related.Handlers()...)
	switch {
	case s.isDetour:
		back := ui.On(keys.Back, func() { s.at = Threads })
		return slices.Concat(handlers, s.Tabs[s.at].Handlers(), ui.Handlers{back})
	case s.hasDetails():
		return append(handlers, s.Tabs[s.at].Handlers()...)
	case s.at == Files, s.at == Threads: // a comment here is for a line, and must not go to the conversation
		wait := func() error { return errors.New("there is no line to comment on yet") }
		return append(handlers, ui.Handler{Action: keys.Comment, Disabled: wait})
	}
	return handlers
}

func (s *Screen) togglePeopleOnly() {
	s.BotFilter.TogglePeopleOnly()
	if s.BotFilter.IsPeopleOnly() {
		s.host.Flash("What bots say is hidden.")
	} else {
		s.host.Flash("What bots say is shown.")
	}
}

// Act does one of the screen's actions, as if its key had been pressed.
func (s *Screen) Act(press keys.Press) { s.Handlers().Dispatch(s.host, press) }

// inFiles goes to the Files tab, and passes it the action once the pull request has been read.
func (s *Screen) inFiles(action keys.Action) ui.Handler {
	return ui.Handler{Action: action, Run: func(press keys.Press) {
		s.at = Files
		if !s.hasDetails() {
			s.early = append(s.early, press)
			return
		}
		s.Tabs[Files].Handlers().Dispatch(s.host, press)
	}}
}

// refreshAll also lets the tabs try again any code that they could not read.
func (s *Screen) refreshAll(press keys.Press) {
	for _, tab := range []TabName{Files, Threads} {
		if retry, ok := s.Tabs[tab].Handlers().Find(press.Action); ok && retry.WhyOff() == nil {
			retry.Run(press)
		}
	}
	s.refresh()
}

// HandleMouse implements ui.MouseHandler.
func (s *Screen) HandleMouse(mouse ui.Mouse) {
	isOnTabBar := mouse.Y == len(s.header)-1 && mouse.Wheel == 0
	tab := slices.IndexFunc(s.tabEdges[:], func(edge int) bool { return mouse.X < edge })
	switch {
	case isOnTabBar && tab >= 0:
		s.at = TabName(tab)
	case s.hasDetails():
		mouse.Y -= len(s.header)
		s.Tabs[s.at].HandleMouse(mouse)
	}
}
