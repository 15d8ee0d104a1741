package list

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Scopes implements ui.Screen.
func (s *Screen) Scopes() []keys.Scope {
	if s.typing != nil {
		return []keys.Scope{keys.Prompt}
	}
	return []keys.Scope{keys.Inbox, keys.AnyPull, keys.Everywhere}
}

// Hints implements ui.Screen.
func (s *Screen) Hints() []ui.Hint {
	filter := ui.Hint{Action: keys.Search, Word: "filter"}
	back := ui.Hint{Action: keys.Back, Word: "clear"}
	switch t := s.tab(); {
	case s.typing != nil:
		return ui.Hints(keys.Accept, keys.Dismiss)
	case len(s.chosen) > 0:
		return append(s.selectionHints(), back)
	case t.filter != "" || t.unsaved:
		return append(ui.Hints(keys.Open, keys.SaveQuery, keys.Approve), back, filter)
	case len(t.shown) == 0:
		return ui.Hints(keys.NextTab, keys.Refresh, keys.NewSearch, keys.Quit)
	}
	hints := ui.Hints(keys.Open, keys.Approve, keys.Reject, keys.Comment)
	hints = slices.Insert(hints, 1, s.doneHints()...)
	hints = append(hints, filter)
	return append(hints, ui.Hints(keys.Rerun, keys.Merge, keys.SinceReview, keys.Sort, keys.Quit)...)
}

func (s *Screen) selectionHints() []ui.Hint {
	merge := ui.Hint{Action: keys.Merge, Word: "approve and merge bumps"}
	return slices.Insert(ui.Hints(keys.Approve, keys.Rerun, keys.Labels, keys.MarkDone), 1, merge)
}

// doneHints offers the key where it is what the tab is for, and on a row that it has put aside.
func (s *Screen) doneHints() []ui.Hint {
	t := s.tab()
	switch state := s.viewer.Attention(t.selected()).State; {
	case state == pr.Done:
		return []ui.Hint{{Action: keys.MarkDone, Word: "not done"}}
	case state == pr.Wanted && t.query.IsOfMyTurn():
		return ui.Hints(keys.MarkDone)
	}
	return nil
}

// Handlers implements ui.Screen.
func (s *Screen) Handlers() ui.Handlers {
	handlers := slices.Concat(s.viewHandlers(), s.rowHandlers(), s.queryHandlers(), s.tab().pager.Handlers())
	handlers = append(handlers, s.relatedHandlers()...)
	for i, handler := range handlers {
		handlers[i].Run = func(press keys.Press) { s.interact(func() { handler.Run(press) }) }
	}
	return handlers
}

// interact does something for the user. From then on, news moves neither the cursor nor the rows.
func (s *Screen) interact(do func()) {
	t := s.tab()
	t.settled = t.settled || len(t.shown) > 0
	t.startWork()
	do()
	t.dropDeparted()
}

func (s *Screen) viewHandlers() ui.Handlers {
	t := s.tab()
	nextTab := func() { s.switchTo((s.at + 1) % len(s.tabs)) }
	previousTab := func() { s.switchTo((s.at + len(s.tabs) - 1) % len(s.tabs)) }
	const noPreview = "the preview is hidden"
	handlers := ui.Handlers{
		ui.On(keys.NextTab, nextTab),
		ui.On(keys.Right, nextTab),
		ui.On(keys.PreviousTab, previousTab),
		ui.On(keys.Left, previousTab),
		{Action: keys.GoToTab, Run: func(press keys.Press) { s.switchTo(press.Index) }},
		ui.On(keys.Refresh, s.refresh),
		ui.On(keys.Top, s.goToTop),
		ui.On(keys.Preview, func() { s.preview.hidden = !s.preview.hidden }),
		ui.On(keys.PreviewDown, func() { s.preview.scroll += previewStep }).OffIf(s.preview.hidden, noPreview),
		ui.On(keys.PreviewUp, func() { s.preview.scroll -= previewStep }).OffIf(s.preview.hidden, noPreview),
	}
	if len(s.chosen) > 0 || t.filter != "" || t.unsaved {
		handlers = append(handlers, ui.On(keys.Back, s.clear))
	}
	return handlers
}

func (s *Screen) rowHandlers() ui.Handlers {
	next := func() { s.Step(1) }
	previous := func() { s.Step(-1) }
	openWith := func(press keys.Press) { s.open(&press) }
	handlers := ui.Handlers{
		ui.On(keys.NextPull, next),
		ui.On(keys.NextItem, next),
		ui.On(keys.PreviousPull, previous),
		ui.On(keys.PrevItem, previous),
		ui.On(keys.Select, s.choose),
		ui.On(keys.Open, func() { s.open(nil) }),
		{Action: keys.ShowFiles, Run: openWith},
		{Action: keys.ShowChecks, Run: openWith},
		{Action: keys.ShowThreads, Run: openWith},
		{Action: keys.PeopleOnly, Run: openWith},
		{Action: keys.SinceReview, Run: openWith},
		{Action: keys.NextHidden, Run: openWith},
		{Action: keys.ChooseRange, Run: openWith},
	}
	for i, handler := range handlers {
		handlers[i] = handler.OffIf(s.tab().selected() == nil, "there is no pull request here")
	}
	return handlers
}

func (s *Screen) queryHandlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.Search, func() { s.typing = ui.NewInput(s.tab().filter) }),
		ui.On(keys.Dismiss, s.cancelFilter),
		ui.On(keys.Accept, s.acceptFilter),
		ui.On(keys.NewSearch, func() { s.askSearch(query.Saved{Repos: s.repos}) }),
		ui.On(keys.Sort, s.pickSort),
		ui.On(keys.SaveQuery, s.save).Unless(s.whyNoSave),
	}
}

func (s *Screen) refresh() {
	s.resort(s.tab())
	s.Inbox.Refresh()
}

func (s *Screen) goToTop() {
	s.resort(s.tab())
	s.tab().pager.Cursor = ui.Position{}
}

func (s *Screen) clear() {
	switch t := s.tab(); {
	case len(s.chosen) > 0:
		clear(s.chosen)
	case t.filter != "":
		s.setFilter("")
	case t.unsaved:
		s.tabs = s.tabs[:s.at]
		s.at--
		s.syncQueries()
	}
}

// HandleMouse implements ui.MouseHandler.
func (s *Screen) HandleMouse(mouse ui.Mouse) {
	t := s.tab()
	t.settled = true
	t.startWork()
	defer t.dropDeparted()
	switch {
	case mouse.Y == 0 && mouse.Wheel == 0:
		if at := slices.IndexFunc(s.tabEdges, func(e tabEdge) bool { return mouse.X <= e.end }); at >= 0 {
			s.switchTo(s.tabEdges[at].tab)
		}
	case mouse.Y >= tableTop+s.tableRows:
		s.preview.scroll += mouse.Wheel
	default:
		mouse.Y -= tableTop
		if t.pager.HandleMouse(mouse) {
			s.open(nil)
		}
	}
}
