package pull

import (
	"fmt"
	"slices"

	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Layout implements ui.Layouter.
func (s *Screen) Layout(width, height int) {
	const leastForHeader = 12
	s.SetFocus(s.ref)
	s.header = s.layOutHeader(width)
	if height < leastForHeader {
		s.header = s.header[:1]
	}
	if s.hasDetails() {
		s.enterTab()
		s.Tabs[s.at].Layout(width, height-len(s.header))
	}
}

func (s *Screen) enterTab() {
	tab := s.Tabs[s.at]
	if tab == s.entered {
		return
	}
	s.entered = tab
	s.isDetour = s.isDetour && s.at == Files
	if enterer, ok := tab.(Enterer); ok {
		enterer.Enter()
	}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(width, height int) []ui.Line {
	return slices.Concat(s.header, s.drawBody(width, height-len(s.header)))
}

func (s *Screen) drawBody(width, height int) []ui.Line {
	switch {
	case s.hasDetails():
		return s.Tabs[s.at].Draw(width, height)
	case s.err != nil:
		retry := s.host.Key(keys.Refresh) + " tries again."
		return ui.Notice(ui.Bad, "This could not be read: "+s.err.Error()+".", retry, width, height)
	}
	return ui.Notice(ui.Faint, "Loading…", "", width, height)
}

func (s *Screen) layOutHeader(width int) []ui.Line {
	name := ui.Text(ui.Title, " "+s.ref.String())
	d := s.shown.Detail
	if d == nil {
		return []ui.Line{name}
	}
	spread := func(left, right ui.Line) ui.Line {
		return ui.Spread(left, ui.Join(ui.Space(2), right, ui.Space(1)), width)
	}
	title := name.Linked(d.URL).Add(ui.Bold, "  "+ui.Steady(d.Title))
	origin := ui.Join(ui.Text(ui.Plain, " "+d.Author).Add(ui.Faint, "  "+d.Head.Short()+"  "), present.Branches(d))
	signals := ui.JoinWith(" │ ",
		present.ReviewCell(&d.Pull, s.Pulls.Login()),
		ui.Join(ui.Text(ui.Faint, "CI "), present.CICell(d.CI)),
		ui.Join(ui.Text(ui.Faint, "Unicode "), present.FlagCell(d.Hidden)),
	)
	lines := []ui.Line{spread(title, present.State(d.Brief)), spread(origin, signals)}
	if banner := s.banner(); banner != "" {
		lines = append(lines, ui.Text(ui.Warn, " ! "+banner))
	}
	return append(lines, s.layOutTabs(width))
}

// banner says why what is shown is not what GitHub has, or is empty.
func (s *Screen) banner() string {
	refresh := s.host.Key(keys.Refresh)
	switch {
	case s.newer != nil && s.newer.Head == s.shown.Detail.Head:
		return fmt.Sprintf("The base is now %s, which may change the diff; %s moves on.", s.newer.Base, refresh)
	case s.newer != nil:
		const pushed = "Pushed to: the head is now %s. You are on %s; %s moves on."
		return fmt.Sprintf(pushed, s.newer.Head.Short(), s.shown.Detail.Head.Short(), refresh)
	case s.err != nil && s.hasDetails():
		return "This copy was stored " + present.Ago(s.shown.Detail.ReadAt) + ": " + s.err.Error()
	}
	return ""
}

func (s *Screen) layOutTabs(width int) ui.Line {
	labels := []string{
		Conversation: "Conversation",
		Files:        fmt.Sprint("Files ", s.shown.Detail.FileCount),
		Checks:       fmt.Sprint("Checks ", s.shown.Detail.CI.Total),
		Threads:      s.threadsLabel(),
	}
	line := ui.Text(ui.Border, "─")
	for i, label := range labels {
		style := ui.Faint
		if TabName(i) == s.at {
			style = ui.Style{Foreground: ui.Title.Foreground, Bold: true, Underline: true}
		}
		line = line.Add(ui.Plain, " ").Add(style, label).Add(ui.Border, " ─")
		s.tabEdges[i] = line.Width()
	}
	var notes ui.Line
	if s.BotFilter.IsPeopleOnly() {
		notes = ui.Text(ui.Accent, " people only ")
	}
	if s.refreshing {
		notes = notes.Add(ui.Faint, " refreshing… ")
	}
	notes = s.withBadge(notes, width-line.Width())
	return ui.Join(line, ui.Rule(ui.Line{}, width-line.Width()-notes.Width()), notes)
}

// threadsLabel counts the threads that are not resolved, of all.
func (s *Screen) threadsLabel() string {
	d := s.shown.Detail
	if len(d.Threads) == 0 {
		return "Threads"
	}
	if d.Unresolved() == len(d.Threads) {
		return fmt.Sprint("Threads ", len(d.Threads))
	}
	return fmt.Sprintf("Threads %d/%d", d.Unresolved(), len(d.Threads))
}
